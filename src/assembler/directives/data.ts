/** Directives that write values. The engine has those for integers of up to 64 bits. */
import { SourceError } from '../../engine/source-error';
import { leb128 } from '../../object/dwarf/leb128';
import { COMMA, DOT, MINUS, PLUS, QUOTE } from '../../syntax/characters';
import { type Integer, wrap } from '../../syntax/integer';
import { floatBits, quoteBytes, scanFloat, scanString, scanStringText } from '../../syntax/literals';
import { isDigit, type Scanner } from '../../syntax/scanner';
import type { Assembler } from '../assembler';
import { type Directive, type DirectiveTable, forEachOperand } from './directive';

const writeValue = ({ engine }: Assembler, value: Integer, size: number, at: number): void =>
  engine.exports.writeValue(0, BigInt(value), size, at);

function octaWords(assembler: Assembler): void {
  const { scanner } = assembler;
  forEachOperand(assembler, (at) => {
    if (!isDigit(scanner.peek())) throw new SourceError(at, 'unknown token in expression');
    const value = scanner.unboundedInteger();
    if (value >> 128n !== 0n) throw new SourceError(at, 'out of range literal value: it does not fit in 128 bits');
    writeValue(assembler, wrap(value), 8, at);
    writeValue(assembler, wrap(value >> 64n), 8, at);
  });
}

/** The bits of a number with its sign, `inf` or `nan`. */
function scanReal(scanner: Scanner, size: 4 | 8): Integer {
  const negative = scanner.accept(MINUS);
  if (!negative) scanner.accept(PLUS);
  const first = scanner.peek();
  const at = scanner.at;
  let value = Infinity;
  if (first === DOT && isDigit(scanner.bytes[at + 1])) value = scanFloat(scanner, size);
  else if (isDigit(first) && (scanner.atFloat() || (scanner.bytes[at + 1] | 0x20) !== 0x78))
    value = scanFloat(scanner, size);
  else {
    const word = scanner.identifier()?.toLowerCase();
    // LLVM's NaN has every bit of its payload set.
    if (word === 'nan') return wrap((1n << BigInt(8 * size - (negative ? 0 : 1))) - 1n);
    if (word !== 'inf' && word !== 'infinity') throw new SourceError(at, 'invalid floating point literal');
  }
  return floatBits(negative ? -value : value, size);
}

const reals =
  (size: 4 | 8): Directive =>
  (assembler) =>
    forEachOperand(assembler, (at) => writeValue(assembler, scanReal(assembler.scanner, size), size, at));

function writeBytes(assembler: Assembler, bytes: Uint8Array, at: number): void {
  assembler.sections.appendBytes(bytes, at);
  // In fragments, so that a huge file meets the listing's limit before it has become one string.
  for (let start = 0; assembler.listing && start < bytes.length; start += 1024) {
    assembler.list(`.ascii\t${quoteBytes(bytes.subarray(start, start + 1024))}`);
  }
}

const strings =
  (terminated: boolean): Directive =>
  (assembler) => {
    const { scanner } = assembler;
    forEachOperand(assembler, (at) => {
      do writeBytes(assembler, scanString(scanner), at);
      while (!terminated && scanner.peek() === QUOTE);
      if (terminated) writeValue(assembler, 0, 1, at);
    });
  };

const variableLength =
  (signed: boolean): Directive =>
  (assembler) =>
    forEachOperand(assembler, (at) => {
      const { sections } = assembler;
      const term = assembler.expression();
      const value = assembler.sizeFrom(term, at);
      sections.appendBytes(Uint8Array.from(leb128(value, signed)), at);
      if (assembler.listing) assembler.list(`.${signed ? 's' : 'u'}leb128 ${term}`);
    });

function includeBinary(assembler: Assembler): void {
  const { scanner, job, engine } = assembler;
  const at = scanner.tokenStart();
  const name = scanStringText(scanner, "expected string in '.incbin' directive");
  const operand = (what: string): number | undefined => {
    if (!scanner.accept(COMMA) || scanner.peek() === COMMA) return undefined;
    const operandAt = scanner.at;
    const value = Number(assembler.absolute());
    if (value < 0) throw new SourceError(operandAt, `${what} is negative`);
    return value;
  };
  const skip = operand('skip') ?? 0;
  const count = operand('count') ?? Infinity;
  scanner.expectEndOfStatement();
  const { text } = job.includes.find(name, job.frames.fileName(engine.exports.frame()), at, 'incbin');
  // An included file is in memory, so its head is all of it.
  writeBytes(assembler, text.head.subarray(skip, skip + count), at);
}

export const DATA_DIRECTIVES: DirectiveTable = {
  '.octa': octaWords,
  '.float .single .dc.s': reals(4),
  '.double .dc.d': reals(8),
  '.ascii': strings(false),
  '.asciz .string': strings(true),
  '.uleb128': variableLength(false),
  '.sleb128': variableLength(true),
  '.incbin': includeBinary,
};
