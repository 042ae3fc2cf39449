/** Cuts an object down to one kernel, and to the functions and data that it refers to. */
import { decode, encode } from '@msgpack/msgpack';
import { cached } from '../../core/cached';
import { fallsOffEnd } from '../../flow/reachability';
import { type Location } from '../../object/address-map';
import { lastAtOrBefore } from '../../core/search';
import { DESCRIPTOR_SIZE, KERNEL_CODE_SIZE } from '../../object/descriptor';
import { viewOf } from '../../object/elf-image';
import {
  type Descriptor,
  findAllDescriptors,
  findDescriptors,
  findKernelCode,
  kernelName,
} from '../../object/kernel-symbols';
import { joinBytes, type ObjectSymbol, type Section, SectionType, SymbolType } from '../../object/model';
import { metadataNote, noteRecords } from '../../object/note';
import { invalidObject } from '../../object/object-error';
import type { ReadObject } from '../../object/read';
import { hardwareOf } from '../../target/hardware';
import type { InstructionSet } from '../../target/instruction-set';
import { nearest } from '../../target/suggest';
import { CodeWriter } from '../text/code';
import { DataWriter } from '../text/data';
import type { Island } from '../text/islands';
import { entryOf } from './kernels';
import { Names } from '../text/names';
import { References } from '../text/references';
import { inMemory } from '../text/section-text';
import { isCode } from './section';

/** A function, a kernel, a variable, or what lies between two of them. */
interface Unit extends Location {
  readonly end: number;
}

const isPlaced = (symbol: ObjectSymbol): symbol is ObjectSymbol & { place: Section } =>
  typeof symbol.place !== 'string';

/** Where the padding starts that keeps the instruction prefetch within a section, if it has that. */
function prefetchPaddingOf({ target }: InstructionSet, section: Section): number | undefined {
  const { paddingWord, prefetchedLines, instructionCacheLine } = hardwareOf(target);
  if (!isCode(section) || prefetchedLines === 0) return undefined;
  const view = viewOf(section.bytes);
  let start = section.size;
  while (start >= 4 && view.getUint32(start - 4, true) === paddingWord) start -= 4;
  return section.size - start >= prefetchedLines * instructionCacheLine ? start : undefined;
}

class Reach {
  readonly units = new Map<Section, Unit[]>();
  readonly kept = new Set<Unit>();
  /** The symbols in no section that are used. */
  readonly placeless = new Set<ObjectSymbol>();
  private readonly names: Names;
  private readonly references: References;
  private readonly entries = new Map<Unit | undefined, Location | undefined>();
  private readonly stops = new Map<Section, number[]>();
  /** Variables and descriptors, which may lie among code. */
  private readonly data: ReadonlySet<Unit | undefined>;
  private readonly paddings = new Map<Section, number | undefined>();
  /** By unit of code: the offsets in it that have been referred to since its flow was last followed. */
  private readonly newStarts = new Map<Unit, number[]>();

  constructor(
    private readonly set: InstructionSet,
    private readonly object: ReadObject,
  ) {
    const { sections, symbols, addresses } = object;
    this.names = new Names(sections, symbols, addresses !== undefined);
    this.references = new References(sections, this.names, addresses, set.target);
    const descriptors = findDescriptors(symbols).map((each) => [each, entryOf(each, this.references)] as const);
    const bounds = new Map(sections.map((section) => [section, new Set([0, section.size])]));
    for (const [{ section, offset }, entry] of descriptors) {
      // Its symbol may have neither type nor size.
      bounds
        .get(section)
        ?.add(offset)
        .add(offset + DESCRIPTOR_SIZE);
      if (entry) bounds.get(entry.section)?.add(entry.offset);
    }
    for (const { place, type, value, size } of symbols.filter(isPlaced)) {
      // Code may run on past a label, and padding belongs to the code before it.
      if (type !== SymbolType.none) bounds.get(place)?.add(Number(value));
      if (type === SymbolType.object && size > 0) bounds.get(place)?.add(Number(value) + Number(size));
    }
    for (const [section, offsets] of bounds) {
      this.paddings.set(section, prefetchPaddingOf(set, section));
      offsets.add(this.paddings.get(section) ?? 0);
      const sorted = [...offsets].filter((at) => at >= 0 && at <= section.size).sort((one, other) => one - other);
      this.units.set(
        section,
        sorted.slice(1).map((end, index) => ({ section, offset: sorted[index], end })),
      );
      this.stops.set(section, [...this.references.of(section).keys()]);
    }
    for (const [descriptor, entry] of descriptors) this.entries.set(this.unitAt(descriptor), entry);
    const tables = symbols.filter(isPlaced).filter(({ type }): boolean => type === SymbolType.object);
    const locations = tables.map(({ place, value }): Location => ({ section: place, offset: Number(value) }));
    this.data = new Set([...locations, ...descriptors.map(([each]) => each)].map((each) => this.unitAt(each)));
    this.names.onUse = (used): void => this.use(used);
  }

  unitAt({ section, offset }: Location): Unit | undefined {
    const units = this.units.get(section) ?? [];
    return units[lastAtOrBefore(units, (index) => units[index].offset, offset)];
  }

  /** The units that are added on the way get their turn too. */
  follow(start: Location): void {
    this.use(start);
    const headers = new Set(findKernelCode(this.object.symbols).map((header) => this.unitAt(header)));
    const { set, names, references } = this;
    const context = { set, names, references, options: {}, store: inMemory, findings: { hasOddBits: false } };
    for (const unit of this.kept) {
      const { section, offset, end } = unit;
      const entry = this.entries.get(unit);
      if (entry) this.use(entry);
      // Writing it names all that it refers to.
      const data = new DataWriter(section, references.of(section), this.stops.get(section)!);
      const first = headers.has(unit) ? offset + KERNEL_CODE_SIZE : offset;
      (isCode(section) && !entry ? new CodeWriter(data, context) : data).write(first, end);
      references.insertions(section, offset, end);
      this.followFallThroughs(headers);
    }
  }

  private followFallThroughs(headers: ReadonlySet<Unit | undefined>): void {
    for (const [unit, starts] of this.newStarts) {
      this.newStarts.delete(unit);
      const { section, offset, end } = unit;
      const first = headers.has(unit) ? KERNEL_CODE_SIZE : 0;
      const entries = starts.map((start): number => Math.max(first, start - offset));
      if (end < section.size && fallsOffEnd(this.set, section.bytes.subarray(offset, end), entries))
        this.use({ section, offset: end });
    }
  }

  private use(used: ObjectSymbol | Location): void {
    if ('place' in used && !isPlaced(used)) return void this.placeless.add(used);
    const { section, offset } = 'place' in used ? { section: used.place, offset: Number(used.value) } : used;
    const unit = this.unitAt({ section, offset });
    if (!unit) return;
    this.kept.add(unit);
    const padding = this.paddings.get(section);
    if (padding !== undefined) this.kept.add(this.unitAt({ section, offset: padding })!);
    if (!isCode(section) || this.data.has(unit) || offset % 4 !== 0) return;
    cached(this.newStarts, unit, () => []).push(offset);
  }
}

/** A note with only these kernels. Any other, or one that cannot be read, stays whole. */
function narrowed(record: Uint8Array, metadata: Uint8Array | undefined, symbols: ReadonlySet<string>): Uint8Array {
  try {
    const root = (metadata && decode(metadata)) as Record<string, Record<string, string>[]>;
    root['amdhsa.kernels'] = root['amdhsa.kernels'].filter((kernel) => symbols.has(kernel['.symbol']));
    return root['amdhsa.kernels'].length > 0 ? metadataNote(encode(root)) : new Uint8Array(0);
  } catch {
    return record;
  }
}

function narrowNotes(section: Section, symbols: ReadonlySet<string>): void {
  const { bytes } = section;
  const records = [...noteRecords(bytes)].map(({ start, end, metadata }) =>
    narrowed(bytes.subarray(start, end), metadata, symbols),
  );
  section.bytes = joinBytes(records);
  section.size = section.bytes.length;
}

/** What is left out of a section. What follows a gap keeps its alignment. */
function gapsOf(section: Section, kept: readonly Unit[]): Island[] {
  const starts = [...kept.map(({ offset }) => offset), section.size];
  return starts.flatMap((end, index) => {
    const start = kept[index - 1]?.end ?? 0;
    const alignment = index === kept.length ? 1 : Math.min(section.alignment, end & -end);
    return start < end
      ? [{ start, end, block: start > 0 && alignment > 1 ? `.p2align ${Math.log2(alignment)}` : '' }]
      : [];
  });
}

function findKernel({ symbols }: ReadObject, name: string): Descriptor {
  const kernels = findAllDescriptors(symbols);
  const found = kernels.find((kernel) => kernelName(kernel) === name);
  if (found) return found;
  const names = kernels.map(kernelName);
  const near =
    names.find((each) => each.includes(name)) ?? nearest(name, names, Math.min(2, Math.floor(name.length / 3)))[0];
  const hint = near === undefined ? '-list names the kernels' : `did you mean ${JSON.stringify(near)}?`;
  throw invalidObject(`there is no kernel ${JSON.stringify(name)}; ${hint}`);
}

/** Takes the other symbols, relocations and metadata out of the object. Returns the gaps of each section that stays. */
export function keepOneKernel(set: InstructionSet, object: ReadObject, name: string): Map<Section, Island[]> {
  const kernel = findKernel(object, name);
  const reach = new Reach(set, object);
  reach.follow(kernel);
  const isKept = (section: Section, offset: number): boolean => reach.kept.has(reach.unitAt({ section, offset })!);
  object.symbols = object.symbols.filter((symbol) =>
    isPlaced(symbol) ? isKept(symbol.place, Number(symbol.value)) : reach.placeless.has(symbol),
  );
  const gaps = new Map<Section, Island[]>();
  for (const [section, units] of reach.units) {
    const kept = units.filter((unit) => reach.kept.has(unit));
    if (section.type === SectionType.note && section.relocations.length === 0) {
      narrowNotes(section, new Set(object.symbols.map((symbol) => symbol.name)));
      gaps.set(section, []);
    } else if (kept.length > 0) {
      section.relocations = section.relocations.filter(({ offset }) => isKept(section, offset));
      gaps.set(section, gapsOf(section, kept));
    }
  }
  return gaps;
}
