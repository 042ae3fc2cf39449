import { SubsectionFields } from '../../../generated/engine/layout';
import type { Engine } from '../../engine/engine';
import type { Address } from '../../engine/exports';
import { limitError } from '../../engine/source-error';
import { createSection, joinBytes, type Section, SectionFlag, SectionType } from '../../object/model';
import { type Integer, writeInteger } from '../../syntax/integer';
import { MOST_KEPT_BYTES } from '../../engine/pool';
import { Budget, LIMITS } from '../limits';

const NO_BYTES = new Uint8Array(0);
const { alloc, write, execute, tls } = SectionFlag;

/** The type and flags that a section has for its name alone, or its name's first part. */
const WELL_KNOWN: readonly (readonly [RegExp, number, number])[] = [
  [/^\.(text(\.|$)|init$|fini$)/, SectionType.progbits, alloc | execute],
  [/^\.rodata(\.|1?$)/, SectionType.progbits, alloc],
  [/^\.data(\.|1?$)/, SectionType.progbits, alloc | write],
  [/^\.bss(\.|$)/, SectionType.nobits, alloc | write],
  [/^\.note/, SectionType.note, 0],
  [/^\.tdata(\.|$)/, SectionType.progbits, alloc | write | tls],
  [/^\.tbss(\.|$)/, SectionType.nobits, alloc | write | tls],
  [/^\.init_array(\.|$)/, SectionType.initArray, alloc | write],
  [/^\.fini_array(\.|$)/, SectionType.finiArray, alloc | write],
  [/^\.preinit_array(\.|$)/, SectionType.preinitArray, alloc | write],
];

/** An empty section with the type and flags of its name. */
export function sectionNamed(name: string): Section {
  const [, type, flags] = WELL_KNOWN.find(([pattern]) => pattern.test(name)) ?? [undefined, SectionType.progbits, 0];
  return createSection(name, type, flags, name === '.text' ? 4 : 1, NO_BYTES);
}

/** A part of a section that grows at its end. Most sections have only subsection 0. The engine has its bytes. */
export class Subsection {
  /** Where it is taken to start in its section. */
  start: number = 0;

  constructor(
    private readonly engine: Engine,
    readonly address: Address,
    readonly section: Section,
    readonly number: number,
  ) {}

  get offset(): number {
    return this.base + this.engine.int(this.address + SubsectionFields.size);
  }

  /** Moves on without writing anything. */
  skip(size: number): void {
    this.engine.setLong(this.address + SubsectionFields.base, this.base + size);
  }

  private get base(): number {
    return Number(this.engine.long(this.address + SubsectionFields.base));
  }
}

/** The sections of the object, and the one that statements go to. */
export class Sections {
  current: Subsection;
  previous: Subsection | undefined = undefined;
  /** What `.pushsection` saved. */
  readonly stack: (readonly [Subsection, Subsection | undefined])[] = [];
  /** Each section, in the order of first use, with its subsections by number. */
  readonly parts: Map<Section, Map<number, Subsection>> = new Map();
  /** The engine knows a section by its place here. */
  private readonly all: (Section | undefined)[] = [undefined];
  private readonly numbers = new Map<Section | undefined, number>([[undefined, 0]]);
  private readonly byKey = new Map<string, Section>();
  private readonly starts = new Map<Subsection, number>();
  private readonly count = new Budget(LIMITS.sections, 'too many sections');

  constructor(private readonly engine: Engine) {
    this.current = this.subsection(this.named('.text'), 0, 0);
    this.switchTo(this.current, undefined);
  }

  /** The section of this name, group and unique number: an earlier one, or else the one given. */
  declare(section: Section, unique: Integer = -1): Section {
    const { name, group } = section;
    const key = group || unique !== -1 ? [name, group?.signature, unique].join('\0') : name;
    if (!this.byKey.has(key)) {
      this.byKey.set(key, section);
      this.parts.set(section, new Map());
      this.numbers.set(section, this.all.push(section) - 1);
    }
    return this.byKey.get(key)!;
  }

  numbered(number: number): Section | undefined {
    return this.all[number];
  }

  numberOf(section: Section | undefined): number {
    return this.numbers.get(section)!;
  }

  /** The plain section of this name. */
  named(name: string): Section {
    return this.byKey.get(name) ?? this.declare(sectionNamed(name));
  }

  subsection(section: Section, number: number, at: number): Subsection {
    const parts = this.parts.get(section)!;
    if (!parts.has(number)) {
      this.count.spend(1, at);
      const isExecutable = (section.flags & execute) !== 0;
      const hasContents = section.type !== SectionType.nobits;
      const address = this.engine.exports.createSubsection(this.numberOf(section), isExecutable, hasContents);
      parts.set(number, new Subsection(this.engine, address, section, number));
    }
    return parts.get(number)!;
  }

  switchTo(next: Subsection, previous: Subsection | undefined): void {
    this.engine.exports.enterSubsection(next.address);
    this.current = next;
    this.previous = previous;
  }

  /** Writes to another section for a moment. */
  within(section: Section, at: number, write: () => void): void {
    const { current, previous } = this;
    this.switchTo(this.subsection(section, 0, at), previous);
    try {
      write();
    } finally {
      this.switchTo(current, previous);
    }
  }

  /** Makes the present section longer, and returns a view of the new bytes, which are yet to be written. */
  private extend(size: number, at: number): Uint8Array {
    const start = this.engine.exports.extendOutput(Math.min(size, LIMITS.outputBytes + 1), at);
    return this.engine.bytes.subarray(start, start + size);
  }

  appendBytes(bytes: Uint8Array, at: number): void {
    this.extend(bytes.length, at).set(bytes);
  }

  /** Appends `count` copies of a value's low bytes, eight at most. */
  fill(count: number, value: Integer, size: number, at: number): void {
    const { current } = this;
    const total = count * size;
    if (total === 0) return;
    if (value === 0 && current.section.type === SectionType.nobits) {
      if (current.offset + total > LIMITS.reservedBytes) {
        throw limitError(at, `section '${current.section.name}' is too large`, LIMITS.reservedBytes);
      }
      current.skip(total);
      return;
    }
    const bytes = this.extend(total, at);
    writeInteger(bytes, 0, size, value);
    for (let done = size; done < total; done *= 2) bytes.copyWithin(done, 0, done);
  }

  /** Where a subsection truly starts. It is only asked once all have their sizes. */
  startOf(part: Subsection): number {
    if (!this.starts.has(part)) {
      let start = 0;
      for (const each of this.inOrder(part.section)) {
        this.starts.set(each, start);
        start += each.offset - each.start;
      }
    }
    return this.starts.get(part)!;
  }

  /** A section's subsections, in the order in which they are laid out. */
  private inOrder(section: Section): Subsection[] {
    return [...this.parts.get(section)!.values()].sort((left, right) => left.number - right.number);
  }

  /**
   * Gives each section its bytes and size.
   *
   * @param isLastUse Whether no other round will empty the engine's heap while the sections are in use.
   */
  close(isLastUse: boolean): void {
    for (const section of this.parts.keys()) {
      const parts = this.inOrder(section);
      section.size = parts.reduce((size, part) => size + part.offset - part.start, 0);
      const contents = parts.map(({ address }) => this.engine.contents(address));
      // No later source gets an engine of that size, so its memory lasts as long as the section.
      if (isLastUse && parts.length === 1 && contents[0].length > MOST_KEPT_BYTES) this.lendBytes(parts[0]);
      else section.bytes = joinBytes(contents);
    }
  }

  /** Leaves a section's bytes in the engine. Each use makes a new view, since the last is empty if the engine has grown. */
  private lendBytes({ section, address }: Subsection): void {
    let replacement: Uint8Array | undefined;
    Object.defineProperty(section, 'bytes', {
      get: () => replacement ?? this.engine.contents(address),
      set: (bytes: Uint8Array) => void (replacement = bytes),
    });
  }
}
