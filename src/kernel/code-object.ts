/* Gathers kernels, functions and data, and links them into a code object. */

import { Encoder } from '@msgpack/msgpack';
import { DESCRIPTOR_ENTRY_OFFSET, DESCRIPTOR_SIZE, KERNEL_ALIGNMENT } from '../object/descriptor';
import { type CodeObjectVersion, DEFAULT_CODE_OBJECT_VERSION, objectHeader, targetId } from '../object/header';
import { writeSharedObject } from '../object/link';
import {
  alignUp,
  Binding,
  createSection,
  type ObjectSymbol,
  RelocationType,
  type Section,
  SectionFlag,
  SectionType,
  SymbolType,
  Visibility,
} from '../object/model';
import { metadataNote } from '../object/note';
import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';

const { alloc, execute, write } = SectionFlag;
const SECTIONS = {
  '.text': [SectionType.progbits, alloc | execute],
  '.rodata': [SectionType.progbits, alloc],
  '.data': [SectionType.progbits, alloc | write],
  '.bss': [SectionType.nobits, alloc | write],
} as const;

/** A symbol with its bytes. */
export interface Definition {
  readonly name: string;
  readonly section: keyof typeof SECTIONS;
  readonly alignment: number;
  /** Empty in `.bss`. */
  readonly bytes: Uint8Array;
  readonly size: number;
  readonly references: readonly Reference[];
}

export interface Reference {
  readonly offset: number;
  /** A `RelocationType`. */
  readonly type: number;
  readonly name: string;
  readonly addend: number;
}

/** A kernel's code and its descriptor. */
export function kernelDefinitions(code: Omit<Definition, 'section' | 'size'>, descriptor: Uint8Array): Definition[] {
  const { name, alignment, bytes, references } = code;
  const offset = DESCRIPTOR_ENTRY_OFFSET;
  return [
    { name, section: '.text', alignment: Math.max(alignment, KERNEL_ALIGNMENT), bytes, size: bytes.length, references },
    {
      name: `${name}.kd`,
      section: '.rodata',
      alignment: DESCRIPTOR_SIZE,
      bytes: descriptor,
      size: DESCRIPTOR_SIZE,
      references: [{ offset, type: RelocationType.rel64, name, addend: offset }],
    },
  ];
}

function fillWords(bytes: Uint8Array, start: number, end: number, word: number): void {
  const view = new DataView(bytes.buffer);
  for (let at = alignUp(start, 4); at < end; at += 4) view.setUint32(at, word, true);
}

function gather(
  target: TargetChoice,
  name: Definition['section'],
  definitions: readonly Definition[],
  symbols: Map<string, ObjectSymbol>,
): Section {
  const [type, flags] = SECTIONS[name];
  const isCode = name === '.text';
  const section = createSection(name, type, flags, 1, new Uint8Array(0));
  const offsets = definitions.map(({ name: symbol, alignment, size }): number => {
    const value = alignUp(section.size, alignment);
    section.size = value + size;
    section.alignment = Math.max(section.alignment, alignment);
    symbols.set(symbol, {
      name: symbol,
      place: section,
      value,
      size,
      binding: Binding.global,
      type: isCode ? SymbolType.function : SymbolType.object,
      visibility: Visibility.protected,
    });
    return value;
  });
  // The prefetch reads past the last instruction, and must not leave the mapped memory.
  const { instructionCacheLine: line, prefetchedLines, paddingWord } = hardwareOf(target);
  if (isCode && prefetchedLines > 0) section.size = alignUp(section.size, line) + prefetchedLines * line;
  if (type === SectionType.nobits) return section;
  section.bytes = new Uint8Array(section.size);
  definitions.forEach(({ bytes, size }, index): void => {
    section.bytes.set(bytes, offsets[index]);
    if (isCode) fillWords(section.bytes, offsets[index] + size, offsets[index + 1] ?? section.size, paddingWord);
  });
  return section;
}

const packer = new Encoder({ sortKeys: true, ignoreUndefined: true });

/** @param kernels The metadata of each. */
export function linkDefinitions(
  target: TargetChoice,
  definitions: readonly Definition[],
  kernels: readonly object[],
  version: CodeObjectVersion = DEFAULT_CODE_OBJECT_VERSION,
): Uint8Array {
  const symbols = new Map<string, ObjectSymbol>();
  const sections: Section[] = [];
  for (const name of Object.keys(SECTIONS) as Definition['section'][]) {
    const members = definitions.filter(({ section }): boolean => section === name);
    if (members.length > 0) sections.push(gather(target, name, members, symbols));
  }
  for (const definition of definitions) {
    const { place, value } = symbols.get(definition.name)!;
    for (const { offset, type, name, addend } of definition.references) {
      (place as Section).relocations.push({ offset: Number(value) + offset, type, symbol: symbols.get(name), addend });
    }
  }
  const metadata = packer.encodeSharedRef({
    'amdhsa.kernels': kernels,
    'amdhsa.target': `amdgcn-amd-amdhsa--${targetId(target)}`,
    'amdhsa.version': [1, version >= 5 ? 2 : 1],
  });
  sections.push(createSection('.note', SectionType.note, alloc, 4, metadataNote(metadata)));
  return writeSharedObject({ header: objectHeader(target, version), sections, symbols: [...symbols.values()] });
}
