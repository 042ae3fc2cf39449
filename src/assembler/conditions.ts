import { COMMA } from '../syntax/characters';
import type { Integer } from '../syntax/integer';
import { scanRawString } from '../syntax/literals';
import { SourceError } from '../syntax/source-error';
import type { Assembler } from './assembler';
import { Delimiters, skipToDelimiter } from './blocks';
import type { Frame } from './frame';
import { limitError, LIMITS } from './limits';
import { isForeignPredefined } from './predefined';

/** Reads the rest of an `.if` statement, and tells whether it holds. */
export type Test = (assembler: Assembler) => boolean;

const compares =
  (holds: (value: Integer) => boolean): Test =>
  (assembler) =>
    holds(assembler.absolute());
const not =
  (test: Test): Test =>
  (assembler) =>
    !test(assembler);

const isTrue: Test = (assembler) => assembler.absolute() !== 0;

const isDefined: Test = ({ scanner, name, symbols, evaluator, system }) => {
  const symbol = name.expect(scanner, "expected identifier after '.ifdef'").lookUp(symbols.table);
  if (!symbol || symbol.kind === 'undefined' || isForeignPredefined(symbol, system === 'amdhsa')) return false;
  return !symbol.formula || !evaluator.ofVariable(symbol, scanner.at).missing;
};

const isBlank: Test = ({ scanner }) => {
  const blank = scanner.atEndOfStatement();
  scanner.skipToEndOfStatement();
  return blank;
};

const isSameText: Test = ({ scanner }) => {
  const start = scanner.tokenStart();
  while (!scanner.atEndOfStatement() && scanner.peek() !== COMMA) {
    const byte = String.fromCharCode(scanner.peek());
    scanner.at = byte === '"' || byte === "'" ? scanner.quotedEnd(scanner.at) : scanner.at + 1;
  }
  const first = scanner.text(start, scanner.at);
  scanner.expect(COMMA, 'expected comma');
  const second = scanner.tokenStart();
  scanner.skipToEndOfStatement();
  return first.trim() === scanner.text(second, scanner.at).trim();
};

const isSameString: Test = ({ scanner }) => {
  const missing = "expected string parameter for '.ifeqs' directive";
  const first = scanRawString(scanner, missing);
  scanner.expect(COMMA, "expected comma after first string for '.ifeqs' directive");
  const second = scanRawString(scanner, missing);
  return first.length === second.length && first.every((byte, at) => byte === second[at]);
};

export const TESTS: Readonly<Record<string, Test>> = {
  '.if': isTrue,
  '.ifne': isTrue,
  '.ifeq': not(isTrue),
  '.ifge': compares((value) => value >= 0),
  '.ifgt': compares((value) => value > 0),
  '.ifle': compares((value) => value <= 0),
  '.iflt': compares((value) => value < 0),
  '.ifb': isBlank,
  '.ifnb': not(isBlank),
  '.ifc': isSameText,
  '.ifnc': not(isSameText),
  '.ifeqs': isSameString,
  '.ifnes': not(isSameString),
  '.ifdef': isDefined,
  '.ifndef': not(isDefined),
  '.ifnotdef': not(isDefined),
};

const BRANCH = new Delimiters(Object.keys(TESTS), ['.endif'], ['.else', '.elseif']);

interface Conditional {
  /** Whether one of its branches has been taken. */
  decided: boolean;
  afterElse: boolean;
  readonly frame: Frame;
  readonly at: number;
}

/** The `.if`s that are open. A branch that is not taken is passed over at once, so no statement has to ask. */
export class Conditions {
  private readonly open: Conditional[] = [];

  constructor(private readonly assembler: Assembler) {}

  get depth(): number {
    return this.open.length;
  }

  begin(test: Test, at: number): void {
    if (this.open.length === LIMITS.openBlocks) throw limitError(at, 'too many open .if blocks', LIMITS.openBlocks);
    const conditional = { decided: false, afterElse: false, frame: this.assembler.input.frame, at };
    this.open.push(conditional);
    this.branch(conditional, test);
  }

  elseIf(at: number): void {
    this.branch(this.dividable('.elseif', at), isTrue);
  }

  otherwise(at: number): void {
    const conditional = this.dividable('.else', at);
    conditional.afterElse = true;
    this.branch(conditional, () => true);
  }

  end(at: number): void {
    if (!this.open.pop()) throw new SourceError(at, "Encountered a .endif that doesn't follow an .if or .else");
    this.assembler.scanner.expectEndOfStatement();
  }

  /** Forgets the blocks that `.exitm` or `.end` leaves. */
  unwind(depth: number): void {
    this.open.length = Math.min(depth, this.open.length);
  }

  /** At the end of a frame: keeps the text of an `.if` that stays open, for the message that it may yet get. */
  outlive(frame: Frame): void {
    if (this.open.length > frame.conditionDepth) this.assembler.input.position(0);
  }

  reportUnclosed(): void {
    const last = this.open.at(-1);
    if (last) this.assembler.reporter.error(last, 'unmatched .ifs or .elses: this .if has no .endif');
  }

  private dividable(directive: string, at: number): Conditional {
    const conditional = this.open.at(-1);
    if (conditional && !conditional.afterElse) return conditional;
    throw new SourceError(at, `Encountered a ${directive} that doesn't follow an .if or an .elseif`);
  }

  private branch(conditional: Conditional, test: Test): void {
    const { assembler } = this;
    const { input, scanner } = assembler;
    if (!conditional.decided) {
      // A test that fails to parse takes no branch at all.
      conditional.decided = true;
      try {
        const holds = test(assembler);
        scanner.expectEndOfStatement();
        if (holds) return;
        conditional.decided = false;
      } catch (error) {
        assembler.recoverInPlace(error);
      }
    }
    if (skipToDelimiter(input, BRANCH)) return;
    this.open.pop();
    assembler.reporter.error(conditional, 'unmatched .ifs or .elses: this .if has no .endif');
  }
}
