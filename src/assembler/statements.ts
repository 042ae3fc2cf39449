/** The loop over the source, which tells labels, assignments, macro calls, directives and instructions apart. */
import { CARRIAGE_RETURN, COLON, DOT, EQUALS, HASH, LINE_FEED } from '../syntax/characters';
import { scanInteger } from '../syntax/literals';
import { isDigit, isIdentifierStart, lineEnd } from '../syntax/scanner';
import { SourceError } from '../syntax/source-error';
import type { Assembler } from './assembler';
import { skipHashComment } from './comments';
import { runDirective } from './directives';
import { assign } from './directives/symbols';

/** Reads the whole source, going on after each bad statement. It is false if it had to stop early. */
export function readStatements(assembler: Assembler): boolean {
  const { input, scanner } = assembler;
  for (;;) {
    try {
      readUntilFault(assembler);
      return true;
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      if (!assembler.reportFault(error)) return false;
      scanner.at = input.statementStart;
      scanner.skipLine();
    }
  }
}

function readUntilFault(assembler: Assembler): void {
  const { input, scanner, name, macros, conditions } = assembler;
  const macroTable = macros.table;
  for (;;) {
    if (scanner.at >= input.frame.end) {
      conditions.outlive(input.frame);
      if (!input.advance()) return;
      continue;
    }
    input.statementStart = scanner.at;
    const first = scanner.peek();
    const at = scanner.at;
    if (first === LINE_FEED || first === CARRIAGE_RETURN) {
      scanner.at++;
      continue;
    }
    if (isIdentifierStart(first)) name.takePlain(scanner);
    else if (!name.accept(scanner)) {
      readUnnamed(assembler, first);
      continue;
    }

    const next = scanner.peek();
    if (next === COLON) {
      scanner.at++;
      assembler.defineLabel(at);
    } else if (next === EQUALS && scanner.bytes[scanner.at + 1] !== EQUALS) {
      scanner.at++;
      assign(assembler, at, true);
    } else {
      const macro = macroTable.values.length > 0 ? name.lookUp(macroTable) : undefined;
      if (macro) macros.call(macro, at);
      else if (first === DOT) runDirective(assembler, at);
      else assembler.instruction(at);
    }
  }
}

/** A statement that does not start with a name is a comment or a numeric label. */
function readUnnamed(assembler: Assembler, first: number): void {
  const { scanner } = assembler;
  const at = scanner.at;
  if (first === HASH) skipHashComment(assembler);
  else if (scanner.atEndOfStatement()) scanner.at = lineEnd(scanner.bytes, at);
  else {
    const number = isDigit(first) ? scanInteger(scanner) : undefined;
    if (number === undefined || !scanner.accept(COLON))
      throw new SourceError(at, 'unexpected token at start of statement');
    assembler.placeLabel(assembler.symbols.defineNumeric(number, at), at);
  }
}
