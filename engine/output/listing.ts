/* The listing's lines for instructions, data and assignments. */
import { FixupSort, PLACEHOLDER } from '../../src/engine/protocol';
import { CLOSE_BRACKET, COMMA, LINE_FEED, MINUS, QUOTE, SPACE, TAB } from '../../src/syntax/characters';
import { assembly, beginListed, endListed } from '../base/assembly';
import { Buffer } from '../base/buffer';
import { Output } from '../base/sections';
import { putHex, putNumber } from '../base/text';
import { Term } from '../expressions/terms';
import { printTerm, printValue } from '../expressions/text';
import { isOperandWord } from '../parse/instruction';
import { letter } from '../syntax/numbers';
import { byteAt, identifierEnd } from '../syntax/scanner';
import { SymbolRecord } from '../syntax/symbols';
import { Fixup } from './fixups';

const COMMENT_COLUMN = 40;

/** Quotes the symbol that a term starts with, if an operand would take it for something else. Further on, every name is a symbol. */
function printOperand(to: Buffer, term: Term): void {
  const first = to.size;
  printTerm(to, term);
  store<u8>(to.reserve(2), LINE_FEED);
  const start = to.start + first + usize(byteAt(to.start + first) == MINUS);
  const end = identifierEnd(start);
  if (!isOperandWord(start, end, true)) return;
  memory.copy(end + 2, end, to.end - end);
  memory.copy(start + 1, start, end - start);
  store<u8>(start, QUOTE);
  store<u8>(end + 1, QUOTE);
  to.size += 2;
}

/** Fills a line with blanks up to its comment. It counts as a JavaScript string does. */
function padToComment(to: Buffer, lineStart: usize): void {
  let column = 0;
  for (let at = to.start + lineStart; at < to.end; at++) column += i32(byteAt(at) >> 6 != 2) + i32(byteAt(at) >= 0xf0);
  if (column < COMMENT_COLUMN) memory.fill(to.extend(COMMENT_COLUMN - column), <u8>SPACE, COMMENT_COLUMN - column);
}

/** As `llvm-mc -show-encoding` prints the last bytes of the present section, with a letter for each that is not known yet. */
function printEncoding(to: Buffer, size: i32, fixup: Fixup | null): void {
  const code = Output.current.end - size;
  const offset = fixup ? size - <i32>(Output.current.offset - fixup.offset) : size;
  padToComment(to, assembly.lastListed);
  to.put(' ; encoding: [');
  for (let index = 0; index < size; index++) {
    if (fixup && <u32>(index - offset) < fixup.size) to.putByte(letter('A'));
    else to.end = putHex(to.reserve(4), load<u8>(code + index), 2);
    to.putByte(index + 1 < size ? COMMA : CLOSE_BRACKET);
  }
  if (!fixup) return;
  to.putByte(LINE_FEED);
  padToComment(to, to.size);
  to.put(';   fixup A - offset: ');
  putNumber(to, offset);
  to.put(', value: ');
  printTerm(to, fixup.term);
  if (fixup.sort == FixupSort.branch) return to.put(', kind: fixup_si_sopp_br');
  to.put(fixup.isPcRelative ? ', kind: FK_PCRel_' : ', kind: FK_Data_');
  putNumber(to, fixup.size);
}

/** For the instruction that has just been written. Its text has a placeholder for any fixup's term. */
export function listInstruction(text: usize, textEnd: usize, size: i32, fixup: Fixup | null, at: usize): void {
  const to = beginListed();
  to.putByte(TAB);
  if (fixup) {
    fixup.listed = <i32>assembly.lastListed;
    for (let next = text; next < textEnd; next++) {
      if (byteAt(next) == PLACEHOLDER) printOperand(to, fixup.term);
      else to.putByte(byteAt(next));
    }
  } else to.append(text, textEnd);
  if (assembly.showsEncoding) printEncoding(to, size, fixup);
  endListed(at);
}

export function listData(term: Term | null, value: i64, size: i32, at: usize): void {
  beginListed().put(size == 1 ? '\t.byte\t' : size == 2 ? '\t.short\t' : size == 4 ? '\t.long\t' : '\t.quad\t');
  printValue(assembly.listing, term, value);
  endListed(at);
}

export function listAssignment(symbol: SymbolRecord, term: Term | null, value: i64, at: usize): void {
  const to = beginListed();
  to.put('.set ');
  symbol.name.print(to);
  to.put(', ');
  printValue(to, term, value);
  endListed(at);
}
