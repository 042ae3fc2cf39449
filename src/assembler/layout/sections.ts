import { CodeBuffer } from '../../core/code-buffer';
import { limitError } from '../../engine/source-error';
import { createSection, type Section, SectionFlag, SectionType } from '../../object/model';
import { highWord, type Integer, lowWord } from '../../syntax/integer';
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

/** A part of a section that grows at its end. Most sections have only subsection 0. */
export class Subsection {
  readonly code: CodeBuffer = new CodeBuffer(0);
  /** How far into the section `code` starts: the earlier subsections, and in `.bss` what has only been counted. */
  base: number = 0;
  /** The first of those two. */
  start: number = 0;

  constructor(
    readonly section: Section,
    readonly number: number,
  ) {}

  get offset(): number {
    return this.base + this.code.offset;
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
  /** How many bytes the subsections other than the current one hold. */
  private elsewhere: number = 0;

  constructor() {
    this.current = this.subsection(this.named('.text'), 0, 0);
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
      parts.set(number, new Subsection(section, number));
    }
    return parts.get(number)!;
  }

  switchTo(next: Subsection, previous: Subsection | undefined): void {
    this.elsewhere += this.current.code.offset - next.code.offset;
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

  /** Checks that the object may grow by this much, and returns where to append. */
  reserve(size: number, at: number): CodeBuffer {
    const { code } = this.current;
    if (this.elsewhere + code.offset + size > LIMITS.outputBytes) {
      throw limitError(at, 'the output is too large', LIMITS.outputBytes);
    }
    return code;
  }

  appendBytes(bytes: Uint8Array, at: number): void {
    this.reserve(bytes.length, at).raw(bytes);
  }

  /** Appends the low bytes of a value, eight at most. */
  appendInteger(value: Integer, size: number, at: number): void {
    const code = this.reserve(size, at);
    for (let done = 0; done < size; done += 4) {
      const word = done === 0 ? lowWord(value) : highWord(value);
      if (size - done >= 4) code.word(word);
      else for (let byte = 0; byte < size - done; byte++) code.byte((word >>> (8 * byte)) & 0xff);
    }
  }

  /** Appends `count` copies of a value. */
  fill(count: number, value: Integer, size: number, at: number): void {
    const { current } = this;
    const total = count * size;
    if (total === 0) return;
    if (value === 0 && current.section.type === SectionType.nobits) {
      if (current.offset + total > LIMITS.reservedBytes) {
        throw limitError(at, `section '${current.section.name}' is too large`, LIMITS.reservedBytes);
      }
      current.base += total;
      return;
    }
    const code = this.reserve(total, at);
    const start = code.offset;
    this.appendInteger(value, size, at);
    code.fill(total - size, 0);
    if (value === 0) return;
    const bytes = code.view();
    for (let done = size; done < total; done *= 2) bytes.copyWithin(start + done, start, start + done);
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

  /** Gives each section its bytes and size. */
  close(): void {
    for (const section of this.parts.keys()) {
      const [first, ...others] = this.inOrder(section);
      if (!first) continue;
      section.size = others.reduce((size, part) => size + part.offset - part.start, first.offset - first.start);
      for (const part of others) first.code.append(part.code);
      section.bytes = first.code.view();
    }
  }
}
