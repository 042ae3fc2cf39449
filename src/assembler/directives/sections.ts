import { limitError, SourceError } from '../../engine/source-error';
import { type Section, SectionFlag } from '../../object/model';
import { FLAG_LETTERS, TYPE_NAMES } from '../../object/section-names';
import { hex } from '../../print/numbers';
import { AT, COMMA, HASH, PERCENT, QUOTE } from '../../syntax/characters';
import type { Integer } from '../../syntax/integer';
import { quoteBytes, scanString } from '../../syntax/literals';
import { isDigit, type Scanner, textOf } from '../../syntax/scanner';
import type { Assembler } from '../assembler';
import { LIMITS } from '../limits';
import { sectionNamed, type Subsection } from '../layout/sections';
import type { Directive, DirectiveTable } from './directive';
import { alignSection } from './padding';

const NULL_BYTE = Uint8Array.of(0);
const MAX_SUBSECTION = 2 ** 31 - 1;

const FLAG_WORDS: ReadonlyMap<string | undefined, number> = new Map([
  ['alloc', SectionFlag.alloc],
  ['execinstr', SectionFlag.execute],
  ['write', SectionFlag.write],
  ['tls', SectionFlag.tls],
]);

/** A section's name can hold nearly anything but a comma or a blank, as in `.note.GNU-stack`. */
function sectionName({ scanner }: Assembler): string {
  if (scanner.peek() === QUOTE) return scanner.nameText();
  const start = scanner.at;
  for (let end = start; !scanner.atEndOfStatement() && scanner.at === end; end++) {
    if (scanner.bytes[end] === COMMA || scanner.bytes[end] < 0x20 || scanner.bytes[end] > 0x7e) break;
    scanner.at++;
  }
  if (scanner.at === start) throw new SourceError(start, 'expected identifier');
  return /^\S*/.exec(scanner.text(start, scanner.at).replace('/*', ' '))![0];
}

/** `#alloc, #write`, as Sun's assembler had it and older compilers write it. */
function flagWords(scanner: Scanner): number {
  let flags = 0;
  do {
    const at = scanner.tokenStart();
    const flag = scanner.accept(HASH) ? FLAG_WORDS.get(scanner.identifier()) : undefined;
    if (!flag) throw new SourceError(at, `unknown flag: there are #${[...FLAG_WORDS.keys()].join(', #')}`);
    flags |= flag;
  } while (scanner.accept(COMMA));
  return flags;
}

function sectionFlags({ scanner }: Assembler): number {
  if (scanner.peek() === HASH) return flagWords(scanner);
  const at = scanner.tokenStart();
  const raw = scanner.rawString();
  const letters = textOf(raw, 0, raw.length);
  if (/^(\d{1,9}|0x[\da-f]{1,8})$/i.test(letters)) return Number(letters);
  return [...letters].reduce((flags, letter) => {
    const flag = FLAG_LETTERS.get(letter);
    if (flag === undefined)
      throw new SourceError(at, `unknown flag '${letter}': there are ${[...FLAG_LETTERS.keys()].join('')}`);
    return (flags | flag) >>> 0;
  }, 0);
}

function sectionType(assembler: Assembler): number {
  const { scanner } = assembler;
  const at = scanner.tokenStart();
  const expected = `expected '@<type>', '%<type>' or "<type>"`;
  if (!scanner.accept(AT) && !scanner.accept(PERCENT) && scanner.peek() !== QUOTE) throw new SourceError(at, expected);
  if (isDigit(scanner.peek())) return bounded(assembler, 'section type', 2 ** 32 - 1);
  const type = TYPE_NAMES.get(scanner.nameText(expected));
  if (type === undefined)
    throw new SourceError(at, `unknown section type: there are ${[...TYPE_NAMES.keys()].join(', ')}`);
  return type;
}

function bounded(assembler: Assembler, what: string, most: number): number {
  const at = assembler.scanner.tokenStart();
  const value = assembler.absolute();
  if (value < 0 || value > most) throw new SourceError(at, `${what} ${value} is not within [0,${most}]`);
  return Number(value);
}

const subsectionNumber = (assembler: Assembler): number =>
  assembler.scanner.atEndOfStatement() ? 0 : bounded(assembler, 'subsection number', MAX_SUBSECTION);

/** Takes `, word` if that is next. */
function acceptWord({ scanner }: Assembler, word: string): boolean {
  const start = scanner.at;
  if (scanner.accept(COMMA) && scanner.identifier() === word) return true;
  scanner.at = start;
  return false;
}

/** Reads `"flags", @type, entry size, group, comdat, unique, number` into a new section, and declares it. */
function describedSection(assembler: Assembler, wanted: Section, at: number): Section {
  const { scanner, sections } = assembler;
  const flags = sectionFlags(assembler);
  const typed = scanner.accept(COMMA);
  wanted.flags = (wanted.flags | flags) >>> 0;
  if (typed) wanted.type = sectionType(assembler);
  if (flags & SectionFlag.merge) {
    scanner.expect(COMMA, typed ? 'expected the entry size' : 'Mergeable section must specify the type');
    wanted.entrySize = bounded(assembler, 'entry size', MAX_SUBSECTION);
  }
  if (flags & SectionFlag.group) {
    scanner.expect(COMMA, typed ? 'expected group name' : 'Group section must specify the type');
    const signature = scanner.nameText('invalid group name');
    wanted.group = { signature, comdat: acceptWord(assembler, 'comdat') };
  }
  let unique: Integer | undefined;
  if (acceptWord(assembler, 'unique')) {
    scanner.expect(COMMA, 'expected comma');
    unique = assembler.absolute();
  }
  scanner.expectEndOfStatement('expected end of directive');

  const section = sections.declare(wanted, unique);
  const changed = (what: string, value: number): SourceError =>
    new SourceError(at, `changed section ${what} for ${section.name}, expected: ${hex(value)}`);
  if (typed && section.type !== wanted.type) throw changed('type', section.type);
  if ((flags !== 0 || typed) && section.flags !== wanted.flags) throw changed('flags', section.flags);
  if ((flags !== 0 || typed) && section.entrySize !== wanted.entrySize) throw changed('entsize', section.entrySize);
  return section;
}

/** A later subsection starts where the earlier ones end, which is only known after the pass. */
function enter(assembler: Assembler, section: Section, number: number, at: number): void {
  const { sections, guesses } = assembler;
  const known = sections.parts.get(section)!.has(number);
  const part = sections.subsection(section, number, at);
  if (!known && number > 0) {
    part.start = Number(guesses.guess(assembler.keep(at), () => sections.startOf(part)));
    part.skip(part.start);
  }
  sections.switchTo(part, sections.current);
}

const section =
  (push: boolean): Directive =>
  (assembler, at) => {
    const { scanner, sections } = assembler;
    if (push && sections.stack.length === LIMITS.openBlocks)
      throw limitError(at, 'too many .pushsections', LIMITS.openBlocks);
    const wanted = sectionNamed(sectionName(assembler));
    let described = scanner.accept(COMMA);
    let number = 0;
    if (push && described && scanner.peek() !== QUOTE) {
      number = subsectionNumber(assembler);
      described = scanner.accept(COMMA);
    }
    if (!described) scanner.expectEndOfStatement('expected end of directive');
    const found = described ? describedSection(assembler, wanted, at) : sections.declare(wanted);
    if (push) sections.stack.push([sections.current, sections.previous]);
    enter(assembler, found, number, at);
    assembler.listAsWritten(at);
  };

const numbered =
  (pick: (assembler: Assembler) => Section): Directive =>
  (assembler, at) => {
    const number = subsectionNumber(assembler);
    assembler.scanner.expectEndOfStatement();
    enter(assembler, pick(assembler), number, at);
    assembler.listAsWritten(at);
  };

const goBack =
  (
    find: (assembler: Assembler) => readonly [Subsection | undefined, Subsection | undefined] | undefined,
    fault: string,
  ): Directive =>
  (assembler, at) => {
    assembler.scanner.expectEndOfStatement();
    const [next, previous] = find(assembler) ?? [];
    if (!next) throw new SourceError(at, fault);
    assembler.sections.switchTo(next, previous);
    assembler.listAsWritten(at);
  };

/** Adds a line to `.comment`, which names the tools that made an object. */
function identify(assembler: Assembler, at: number): void {
  const { scanner, sections } = assembler;
  const text = scanString(scanner);
  scanner.expectEndOfStatement('expected end of directive');
  const comment = { ...sectionNamed('.comment'), flags: SectionFlag.merge | SectionFlag.strings, entrySize: 1 };
  sections.within(sections.declare(comment), at, () => {
    if (sections.current.offset === 0) sections.appendBytes(NULL_BYTE, at);
    sections.appendBytes(text, at);
    sections.appendBytes(NULL_BYTE, at);
  });
  if (assembler.listing) assembler.list(`.ident\t${quoteBytes(text)}`);
}

/** Adds a record to `.note`, which only a runtime for amdhsa loads. */
export function addNote(assembler: Assembler, record: Uint8Array, at: number): void {
  const { sections } = assembler;
  const section = sections.named('.note');
  if (assembler.system === 'amdhsa') section.flags |= SectionFlag.alloc;
  sections.within(section, at, () => {
    alignSection(assembler, 2, at);
    sections.appendBytes(record, at);
  });
}

const shorthand = (name: string): [string, Directive] => [name, numbered(({ sections }) => sections.named(name))];

export const SECTION_DIRECTIVES: DirectiveTable = {
  ...Object.fromEntries(
    ['.text', '.data', '.bss', '.rodata', '.tdata', '.tbss', '.data.rel', '.data.rel.ro'].map(shorthand),
  ),
  '.section': section(false),
  '.pushsection': section(true),
  '.subsection': numbered(({ sections }) => sections.current.section),
  '.popsection': goBack(({ sections }) => sections.stack.pop(), '.popsection without corresponding .pushsection'),
  '.previous': goBack(
    ({ sections }) => [sections.previous, sections.current],
    '.previous without corresponding .section',
  ),
  '.ident': identify,
};
