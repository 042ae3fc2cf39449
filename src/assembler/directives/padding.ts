/** Directives that fill and align. */
import { NOP_WORD } from '../../core/branch';
import { SourceError } from '../../engine/source-error';
import { SectionFlag } from '../../object/model';
import { hex } from '../../print/numbers';
import { COMMA } from '../../syntax/characters';
import { fitsBytes, type Integer, lowWord } from '../../syntax/integer';
import type { Assembler } from '../assembler';
import type { SymbolTerm } from '../expressions/symbols';
import type { Directive, DirectiveTable } from './directive';

const MAX_ALIGNMENT_POWER = 31;
const WORDS_BETWEEN_GAPS = 4096;

const listedValue = (value: Integer): string => (value < 0 ? String(value) : hex(value));

/** Takes `, value` if that is next, and warns if it has more bytes than are written. */
function fillValue(assembler: Assembler, size: number): Integer | undefined {
  const { scanner } = assembler;
  if (!scanner.accept(COMMA) || scanner.peek() === COMMA) return undefined;
  const at = scanner.at;
  const value = assembler.absolute();
  if (!fitsBytes(value, size)) assembler.warn(at, `the fill value ${value} has been truncated to ${8 * size} bits`);
  return value;
}

function space(assembler: Assembler): void {
  const { scanner, sections } = assembler;
  const at = scanner.tokenStart();
  const term = assembler.expression();
  const value = fillValue(assembler, 1) ?? 0;
  scanner.expectEndOfStatement();
  const count = Number(assembler.sizeFrom(term, at));
  if (count < 0) throw new SourceError(at, `invalid number of bytes: ${count}`);
  sections.fill(count, value, 1, at);
  if (assembler.listing) assembler.list(`.zero\t${term}${value === 0 ? '' : `,${value}`}`);
}

function fill(assembler: Assembler): void {
  const { scanner, sections } = assembler;
  const at = scanner.tokenStart();
  const term = assembler.expression();
  let size = 1;
  let sizeAt = at;
  if (scanner.accept(COMMA)) {
    sizeAt = scanner.tokenStart();
    size = Number(assembler.absolute());
  }
  // As in the GNU assembler, the pattern has 32 bits even where the size is larger.
  const valueAt = scanner.at;
  const value = fillValue(assembler, Math.max(1, Math.min(size, 4))) ?? 0;
  scanner.expectEndOfStatement();
  const count = Number(assembler.sizeFrom(term, at));
  if (size < 0) return assembler.warn(sizeAt, "'.fill' directive with negative size has no effect");
  if (count < 0) return assembler.warn(at, "'.fill' directive with negative repeat count has no effect");
  if (size > 8) assembler.warn(sizeAt, "'.fill' directive with size greater than 8 has been truncated to 8");
  if (size > 4 && value < 0) assembler.warn(valueAt, "'.fill' directive pattern has been truncated to 32-bits");
  const write = (copies: number, written: SymbolTerm = copies): void => {
    sections.fill(copies, lowWord(value), Math.min(size, 8), at);
    if (assembler.listing) assembler.list(`.fill\t${written}, ${Math.min(size, 8)}, ${listedValue(value)}`);
  };
  const isNop = size === 4 && lowWord(value) >>> 0 === NOP_WORD && sections.current.section.flags & SectionFlag.execute;
  if (isNop && assembler.job.options.longBranches && typeof term !== 'object')
    fillWithGaps(assembler, count, write, at);
  else write(count, term);
}

/** Writes nops so that now and then one is a fragment of its own, which an island of branches can follow. */
function fillWithGaps(assembler: Assembler, count: number, write: (copies: number) => void, at: number): void {
  let left = count;
  for (; left > WORDS_BETWEEN_GAPS; left -= WORDS_BETWEEN_GAPS) {
    for (const copies of [WORDS_BETWEEN_GAPS - 1, 1]) {
      write(copies);
      assembler.engine.exports.endFragment(copies === 1);
      assembler.engine.exports.beginFragment(at);
    }
  }
  write(left);
}

/** Pads up to an offset in the section: `.org offset` and `. = offset`. */
export function advanceTo(assembler: Assembler, term: SymbolTerm, value: Integer, at: number): void {
  const { sections } = assembler;
  const { section, offset } = sections.current;
  const wanted = Number(assembler.sizeFrom(term, at, section));
  if (wanted < offset) throw new SourceError(at, `invalid .org offset '${wanted}' (at offset '${offset}')`);
  sections.fill(wanted - offset, value, 1, at);
  if (assembler.listing) assembler.list(`.org ${term}, ${value}`);
}

function origin(assembler: Assembler): void {
  const at = assembler.scanner.tokenStart();
  const term = assembler.expression();
  const value = fillValue(assembler, 1) ?? 0;
  assembler.scanner.expectEndOfStatement();
  advanceTo(assembler, term, value, at);
}

/** Takes an alignment, in bytes or as a power of two, and returns the power. */
export function alignmentPower(assembler: Assembler, inBytes: boolean): number {
  const at = assembler.scanner.tokenStart();
  const given = Number(assembler.absolute());
  const power = inBytes ? Math.log2(given || 1) : given;
  if (!Number.isInteger(power) || (inBytes && given > 0 && 2 ** power !== given)) {
    throw new SourceError(at, `alignment must be a power of 2: it is ${given}`);
  }
  if (power < 0 || power > MAX_ALIGNMENT_POWER) {
    throw new SourceError(
      at,
      `invalid alignment value: it is 2 to the power of ${power}, and the powers go from 0 to ${MAX_ALIGNMENT_POWER}`,
    );
  }
  return power;
}

/** Without a fill value, code is padded with instructions that do nothing. */
export function alignSection({ sections }: Assembler, power: number, at: number, fill?: Fill): void {
  const { section, offset } = sections.current;
  const alignment = 2 ** power;
  const padding = (alignment - (offset % alignment)) % alignment;
  const { value, size, most } = fill ?? { value: undefined, size: 1, most: Infinity };
  section.alignment = Math.max(section.alignment, alignment);
  if (padding === 0 || padding > most) return;
  if (value === undefined && section.flags & SectionFlag.execute) {
    sections.fill(padding % 4, 0, 1, at);
    sections.fill(Math.floor(padding / 4), NOP_WORD, 4, at);
  } else if (padding % size === 0) sections.fill(padding / size, value ?? 0, size, at);
  else throw new SourceError(at, `the padding of ${padding} bytes is no multiple of the fill value's ${size}`);
}

interface Fill {
  readonly value: Integer | undefined;
  readonly size: number;
  /** Where more padding than this is needed, there is none. */
  readonly most: number;
}

const align =
  (inBytes: boolean, size: number): Directive =>
  (assembler, at) => {
    const { scanner } = assembler;
    if (!inBytes && size === 1 && scanner.atEndOfStatement()) {
      return assembler.warn(scanner.at, 'p2align directive with no operand(s) is ignored');
    }
    const power = alignmentPower(assembler, inBytes);
    const value = fillValue(assembler, size);
    let most = Infinity;
    if (scanner.accept(COMMA)) {
      const mostAt = scanner.tokenStart();
      most = Number(assembler.absolute());
      if (most < 1) throw new SourceError(mostAt, 'alignment directive can never be satisfied in this many bytes');
    }
    scanner.expectEndOfStatement();
    alignSection(assembler, power, at, { value, size, most });
    if (!assembler.listing) return;
    const operands = [power, value === undefined ? '' : listedValue(value), most === Infinity ? '' : most];
    assembler.list(`.p2align${size === 1 ? '' : size === 2 ? 'w' : 'l'}\t${operands.join(', ').replace(/(, )+$/, '')}`);
  };

export const PADDING_DIRECTIVES: DirectiveTable = {
  '.zero .space .skip': space,
  '.fill': fill,
  '.org': origin,
  '.align .balign': align(true, 1),
  '.balignw': align(true, 2),
  '.balignl .align32': align(true, 4),
  '.p2align': align(false, 1),
  '.p2alignw': align(false, 2),
  '.p2alignl': align(false, 4),
};
