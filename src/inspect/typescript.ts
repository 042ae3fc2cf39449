/** `-filetype=ts`: machine code as a TypeScript module of `emit` calls that gives the same bytes. */
import { EncodeError } from '../core/errors';
import { groupBy } from '../core/group';
import { decodeAll, type UndecodedWord } from '../flow/decode-code';
import type { Instruction } from '../decode/instruction';
import { wordsOf } from '../object/elf-image';
import { hex } from '../print/numbers';
import { type InstructionSet, withHalves } from '../target/instruction-set';
import { CallPrinter } from './call';

/** Code, with what is known about it beside its bytes. */
export interface CodeSection {
  /** Its function is named after it: `.text` gives `emitText`. */
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly labels?: readonly { readonly name: string; readonly offset: number }[];
  /** Places that a linker fills in. No call has their value, so a section with any is refused. */
  readonly relocations?: readonly { readonly offset: number; readonly symbol: string }[];
}

/** A string literal that is also safe in a line comment, which U+2028 and U+2029 would end. */
const quoted = (text: string): string =>
  JSON.stringify(text).replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Makes distinct identifiers out of any names. The prefix keeps them apart from keywords and imports. */
class Identifiers {
  private readonly uses = new Map<string, number>();

  constructor(private readonly prefix: string) {}

  from(name: string): string {
    const words = name.match(/[A-Za-z\d]+/g) ?? ['_'];
    const stem = this.prefix + words.map((word): string => word[0].toUpperCase() + word.slice(1)).join('');
    const count = (this.uses.get(stem) ?? 0) + 1;
    this.uses.set(stem, count);
    return count === 1 ? stem : `${stem}_${count}`;
  }
}

/** The labels that stand between instructions, and one for each branch target there that has none. */
function placeLabels(
  section: CodeSection,
  items: readonly (Instruction | UndecodedWord)[],
): { name: string; offset: number; variable: string }[] {
  const starts = new Set([...items.map(({ offset }): number => offset), section.bytes.length]);
  const labels = (section.labels ?? []).filter(({ offset }): boolean => starts.has(offset));
  const named = new Set(labels.map(({ offset }): number => offset));
  for (const item of items) {
    const offset = item.mnemonic !== undefined && item.exact ? item.branchTarget : undefined;
    if (offset === undefined || !starts.has(offset) || named.has(offset)) continue;
    named.add(offset);
    labels.push({ name: hex(offset), offset });
  }
  const variables = new Identifiers('at');
  return labels
    .sort((first, second): number => first.offset - second.offset)
    .map(({ name, offset }) => ({ name, offset, variable: variables.from(name) }));
}

function rawStatement(bytes: Uint8Array): string {
  if (bytes.length % 4 !== 0) return `code.raw(Uint8Array.of(${bytes.join(', ')}));`;
  return wordsOf(bytes)
    .map((word): string => `code.word(${hex(word)});`)
    .join(' ');
}

function checkLinked({ name, relocations: [first] = [] }: CodeSection): void {
  if (first === undefined) return;
  const cause = `only a linker knows the value of the reference to ${quoted(first.symbol)} at ${hex(first.offset)} of ${quoted(name)}`;
  const remedy =
    'write a distance within the section as a difference of labels, or link with -filetype=hsaco and give the result to -disassemble -filetype=ts';
  throw new EncodeError('invalid-argument', `this code cannot be written as typed calls: ${cause}; ${remedy}`);
}

function statementsOf(set: InstructionSet, printer: CallPrinter, section: CodeSection): string[] {
  checkLinked(section);
  const items = decodeAll(set, section.bytes);
  const labels = placeLabels(section, items);
  const labelsAt = groupBy(labels, ({ offset }): number => offset);
  const lines = labels.map(({ name, variable }): string => `const ${variable} = code.label(${quoted(name)});`);
  const bind = (offset: number): void => {
    for (const { variable } of labelsAt.get(offset) ?? []) lines.push('', `code.bind(${variable});`);
  };

  for (const item of items) {
    const { offset, size } = item;
    const bytes = section.bytes.subarray(offset, offset + size);
    bind(offset);
    if (item.mnemonic === undefined) lines.push(rawStatement(bytes));
    else if (!item.exact) lines.push(`${rawStatement(bytes)} // nearly ${item.text}`);
    else lines.push(`${printer.call(item, labelsAt.get(item.branchTarget ?? -1)?.[0].variable)};`);
  }
  bind(section.bytes.length);
  return lines;
}

function entryPointOf({ target: { processor, waveSize } }: InstructionSet): string {
  return `amdgpu-encoder/${processor.name}${waveSize === processor.waveSizes[0] ? '' : `/wave${waveSize}`}`;
}

export function printTypeScript(source: InstructionSet, sections: readonly CodeSection[]): string {
  const set = withHalves(source);
  const printer = new CallPrinter(set);
  const names = new Identifiers('emit');
  const functions = sections.map((section): string => {
    const body = statementsOf(set, printer, section).map((line): string => (line ? `  ${line}\n` : '\n'));
    return `export function ${names.from(section.name)}(code: CodeBuffer): void {\n${body.join('')}}\n`;
  });
  const imports = ['type CodeBuffer', ...[...printer.imports].sort()];
  return [`import { ${imports.join(', ')} } from '${entryPointOf(set)}';\n`, ...functions].join('\n');
}
