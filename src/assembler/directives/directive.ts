import { COMMA } from '../../syntax/characters';
import type { Assembler } from '../assembler';

/** Reads a directive's operands, and does what it says. `at` is where its name starts. */
export type Directive = (assembler: Assembler, at: number) => void;

/** Directives by their lower-case names. A key may hold several names, with blanks between them. */
export type DirectiveTable = Readonly<Record<string, Directive>>;

/** Reads operands up to the statement's end, with commas between them. There may be none. */
export function forEachOperand({ scanner }: Assembler, read: (at: number) => void): void {
  if (scanner.atEndOfStatement()) return;
  do read(scanner.tokenStart());
  while (scanner.accept(COMMA));
  scanner.expectEndOfStatement('unexpected token');
}
