import { lastAtOrBefore } from '../../core/search';
import { DESCRIPTOR_ENTRY_OFFSET, DESCRIPTOR_SIZE, KERNEL_ALIGNMENT } from '../../object/descriptor';
import { equalBytes } from '../../object/elf-image';
import { findKernelCode } from '../../object/kernel-symbols';
import { type ObjectSymbol, type Section, SectionFlag, SectionType, SymbolType } from '../../object/model';
import { noteRecords } from '../../object/note';
import { CodeWriter } from '../text/code';
import { DataWriter } from '../text/data';
import { alignmentLine, symbolInsertions } from './declarations';
import { asComment, type Context, type Island } from '../text/islands';
import { type FoundKernel, kernelCode } from './kernels';
import { type Insertion, Order, type TextParts } from '../text/section-text';
import { printMetadata } from '../../object/metadata/print';
import type * as DriverNotes from './driver-notes';
import type * as OddBits from '../text/odd-bits';

/** What lies in one section, besides its bytes. */
export interface Contents {
  readonly symbols: ObjectSymbol[];
  readonly descriptors: FoundKernel[];
  /** Where kernels start. */
  readonly entries: number[];
  /** Where it is loaded. */
  readonly address?: number;
  /** What is left out of it. */
  readonly gaps?: readonly Island[];
  readonly comments?: readonly Insertion[];
}

export const isCode = ({ flags, type }: Section): boolean =>
  (flags & SectionFlag.execute) !== 0 && type !== SectionType.nobits;

/** Writes one section in two steps, because code in any other may yet need a label in it. */
export class SectionWriter {
  private data: DataWriter | undefined;
  /** The symbols that their `.amdhsa_kernel` block defines. */
  private readonly defined = new Set<ObjectSymbol>();

  constructor(
    readonly section: Section,
    private readonly contents: Contents,
    private readonly context: Context,
  ) {}

  writeContents(): void {
    const { section } = this;
    const { references, options } = this.context;
    const { symbols, gaps = [], address = 0 } = this.contents;
    const headers = findKernelCode(symbols).map((header) => kernelCode().kernelCodeIsland(header, this.context));
    const islands = [...gaps, ...this.descriptorIslands(), ...headers, ...this.noteIslands(), ...this.dataIslands()];
    const starts = symbols.map(({ value }) => Number(value));
    const labels = isCode(section) ? [] : this.insertions().map(({ offset }) => offset);
    const stops = [...references.of(section).keys(), ...labels].sort((one, other) => one - other);
    const data = (this.data = new DataWriter(section, references.of(section), stops));
    const usual = isCode(section) ? new CodeWriter(data, this.context) : data;

    // Decoding starts afresh at each symbol.
    const marks: Island[] = [...islands, ...[...starts, section.size].map((start) => ({ start, end: start }))];
    let offset = 0;
    for (const { start, end, block, comment } of marks.sort((one, other) => one.start - other.start)) {
      if (start < offset || end > section.size) continue;
      offset = usual.write(offset, start);
      if (offset === start && block !== undefined) {
        data.text.addPart({ offset: start, text: block && `\n\t${block}` });
        offset = end;
      } else offset = data.write(offset, end, comment);
    }
    if (options.showEncoding && usual instanceof CodeWriter) usual.addEncodings(address);
  }

  finish(): TextParts {
    return this.data?.text.finish(this.section.size, this.insertions()) ?? [];
  }

  private insertions(): Insertion[] {
    const { section, contents } = this;
    const { names, references } = this.context;
    const { gaps = [] } = contents;
    const isInGap = (offset: number): boolean =>
      offset < (gaps[lastAtOrBefore(gaps, (index) => gaps[index].start, offset)]?.end ?? 0);
    const aligned = (offset: number, alignment: number): Insertion[] =>
      offset > 0 && offset % alignment === 0 && section.alignment >= alignment
        ? [{ offset, order: Order.alignment, text: (here) => (here === '.' ? alignmentLine(alignment) : '') }]
        : [];
    return [
      ...contents.entries.flatMap((offset) => aligned(offset, KERNEL_ALIGNMENT)),
      ...findKernelCode(contents.symbols).flatMap(({ offset }) => aligned(offset, KERNEL_ALIGNMENT)),
      ...contents.descriptors.flatMap(({ offset }) => aligned(offset, DESCRIPTOR_SIZE)),
      ...contents.symbols.flatMap((symbol) =>
        this.defined.has(symbol) ? [] : symbolInsertions(symbol, names.of(symbol), section),
      ),
      ...names.insertions(section),
      ...references.insertions(section),
      ...(contents.comments ?? []).filter(({ offset }) => !isInGap(offset)),
    ];
  }

  private descriptorIslands(): Island[] {
    const { set, names, references, isHsa, findings } = this.context;
    return this.contents.descriptors.map((kernel): Island => {
      const { offset: start, code, entry, directives, hasOddBits } = kernel;
      const end = start + DESCRIPTOR_SIZE;
      findings.hasOddBits ||= hasOddBits;
      if (code && isHsa) {
        this.defined.add(kernel.symbol);
        const lines = directives.map((directive) => `\n\t\t${directive}`).join('');
        const flips = hasOddBits
          ? (require('#disassembler/text/odd-bits') as typeof OddBits).descriptorFlips(
              set.target,
              kernel.values,
              kernel.bytes,
            )
          : '';
        return { start, end, block: `.amdhsa_kernel ${names.of(code)}${lines}\n\t.end_amdhsa_kernel${flips}` };
      }
      if (entry) references.pointAt(kernel, start + DESCRIPTOR_ENTRY_OFFSET, entry);
      return {
        start,
        end,
        comment: asComment('no .amdhsa_kernel block gives this descriptor. The nearest has:', directives),
      };
    });
  }

  private noteIslands(): Island[] {
    const { section, context } = this;
    const { name, type, flags, bytes, relocations } = section;
    if (type !== SectionType.note) return [];
    const takesBlocks = name === '.note' && flags === SectionFlag.alloc && relocations.length === 0;
    return [...noteRecords(bytes)].map((note): Island => {
      const { start, end, metadata } = note;
      if (!context.isHsa)
        return (require('#disassembler/elf/driver-notes') as typeof DriverNotes).noteIsland(section, note, context);
      const read = metadata && printMetadata(metadata);
      if (!read) return { start, end };
      if (takesBlocks && read.note && equalBytes(read.note, bytes.subarray(start, end)))
        return { start, end, block: `.amdgpu_metadata\n${read.yaml}\t.end_amdgpu_metadata` };
      const lines = read.yaml.trimEnd().split('\n');
      return { start, end, comment: asComment('no .amdgpu_metadata block gives this note. It reads:', lines) };
    });
  }

  private dataIslands(): Island[] {
    if (!isCode(this.section)) return [];
    const objects = this.contents.symbols.filter(({ type, size }) => type === SymbolType.object && size > 0);
    return objects.map(({ value, size }) => ({ start: Number(value), end: Number(value) + Number(size) }));
  }
}
