import {
  AMPERSAND,
  APOSTROPHE,
  AT,
  BAR,
  CARET,
  CLOSE,
  CLOSE_BRACKET,
  COMMA,
  DOLLAR,
  DOT,
  EQUALS,
  EXCLAMATION,
  GREATER,
  LESS,
  MINUS,
  OPEN,
  OPEN_BRACKET,
  PERCENT,
  PLUS,
  SLASH,
  SPACE,
  STAR,
  TILDE,
  ZERO,
} from './characters';
import { Binary, Call, type Expression, type Named, Reference, type Term, Unary, withSpecifier } from './expression';
import { applyBinary, applyUnary, type Integer, Operator, type UnaryOperator } from './integer';
import { atFloat, floatBits, scanCharacter, scanFloat, scanInteger } from './literals';
import { Name } from './name';
import { isDigit, isIdentifierPart, isIdentifierStart, type Scanner } from './scanner';
import { SourceError } from './source-error';

/** How deep parentheses, calls and unary operators nest. */
export const MAX_NESTING = 256;
/** How many operations stand on top of each other in an expression that is not constant. */
export const MAX_DEFERRED_DEPTH = 2000;

export interface ExpressionFunction {
  /** Absent where it takes any number of operands. */
  readonly arity?: number;
  /** Nothing where the operands are out of its domain. */
  apply(operands: readonly Integer[]): Integer | undefined;
}

/** What the names in an expression mean. */
export interface Scope<S extends Named> {
  /** The symbol's value if that is a constant by now, else a reference to it. */
  valueOf(name: Name): Term<S>;
  reference(name: Name, specifier: string): Reference<S>;
  /** `.` */
  here(): Reference<S>;
  /** `1b` and `1f`. */
  numericLabel(label: Integer, forward: boolean, at: number): Reference<S>;
  functionNamed(name: string): ExpressionFunction | undefined;
  readonly specifiers: ReadonlyMap<string, unknown>;
  /** Told of each node of a tree, which may be kept until the end. */
  countNode(at: number): void;
}

/** By `Operator`. These are the GNU assembler's, in which `|` binds tighter than `+`, and `<<` as tight as `*`. */
const PRECEDENCE = Uint8Array.of(0, 1, 2, 3, 3, 3, 3, 3, 3, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6);
const LENGTH = Uint8Array.of(0, 2, 2, 2, 2, 1, 2, 1, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2);
const BACKWARD = 0x62;
const FORWARD = 0x66;

/** The operator that a byte is by itself, and `PAIRED` for one that depends on the byte after it. */
const OPERATOR_OF_BYTE = new Uint8Array(256);
const PAIRED = 0xff;
OPERATOR_OF_BYTE[PLUS] = Operator.add;
OPERATOR_OF_BYTE[MINUS] = Operator.subtract;
OPERATOR_OF_BYTE[STAR] = Operator.multiply;
OPERATOR_OF_BYTE[PERCENT] = Operator.remainder;
OPERATOR_OF_BYTE[CARET] = Operator.xor;
for (const byte of [SLASH, BAR, AMPERSAND, EQUALS, EXCLAMATION, LESS, GREATER]) OPERATOR_OF_BYTE[byte] = PAIRED;

function pairedOperator(byte: number, next: number): Operator {
  switch (byte) {
    case SLASH:
      return next === SLASH ? Operator.none : Operator.divide;
    case BAR:
      return next === BAR ? Operator.logicalOr : Operator.or;
    case AMPERSAND:
      return next === AMPERSAND ? Operator.logicalAnd : Operator.and;
    case EQUALS:
      return next === EQUALS ? Operator.equal : Operator.none;
    case EXCLAMATION:
      return next === EQUALS ? Operator.notEqual : Operator.orNot;
    case LESS:
      if (next === LESS) return Operator.shiftLeft;
      return next === EQUALS ? Operator.lessOrEqual : next === GREATER ? Operator.notEqual : Operator.less;
    default:
      return next === GREATER ? Operator.shiftRight : next === EQUALS ? Operator.greaterOrEqual : Operator.greater;
  }
}

function peekOperator(scanner: Scanner): Operator {
  const byte = scanner.peek();
  const operator = OPERATOR_OF_BYTE[byte];
  return operator === PAIRED ? pairedOperator(byte, scanner.bytes[scanner.at + 1]) : (operator as Operator);
}

/** Reads expressions and folds them as it goes, so a constant one allocates nothing. */
export class ExpressionParser<S extends Named> {
  private readonly name: Name = new Name();

  constructor(private readonly scope: Scope<S>) {}

  expression(scanner: Scanner, nesting: number = 0): Term<S> {
    const term = this.operations(scanner, this.primary(scanner, nesting), 1, nesting);
    return scanner.bytes[scanner.at] === AT ? this.trailingSpecifier(scanner, term) : term;
  }

  /** Applies to `left` the operators that follow it, as far as they have at least this precedence. */
  private operations(scanner: Scanner, left: Term<S>, precedence: number, nesting: number): Term<S> {
    let operator = peekOperator(scanner);
    while (PRECEDENCE[operator] >= precedence) {
      const at = scanner.at;
      scanner.at += LENGTH[operator];
      let right = this.primary(scanner, nesting);
      let next = peekOperator(scanner);
      if (PRECEDENCE[next] > PRECEDENCE[operator]) {
        right = this.operations(scanner, right, PRECEDENCE[operator] + 1, nesting);
        next = peekOperator(scanner);
      }
      const folded: Integer | undefined =
        typeof left === 'object' || typeof right === 'object' ? undefined : applyBinary(operator, left, right);
      left = folded ?? this.keep(new Binary(operator, left, right), at);
      operator = next;
    }
    return left;
  }

  /** One term with its unary operators. */
  primary(scanner: Scanner, nesting: number = 0): Term<S> {
    const byte = scanner.peek();
    if (isDigit(byte)) return this.number(scanner);
    if (byte === DOT || !isIdentifierStart(byte)) return this.otherPrimary(scanner, byte, nesting);
    this.name.takePlain(scanner);
    const next = scanner.bytes[scanner.at];
    // A call or a specifier may follow, also after a blank or a comment.
    const plain = next > SPACE && next !== OPEN && next !== AT && next !== SLASH;
    return plain ? this.scope.valueOf(this.name) : this.named(scanner, nesting);
  }

  private otherPrimary(scanner: Scanner, byte: number, nesting: number): Term<S> {
    if (byte === DOT && this.atFraction(scanner)) return floatBits(scanFloat(scanner), 8);
    if (this.name.accept(scanner)) return this.named(scanner, nesting);

    const at = scanner.at;
    if (nesting >= MAX_NESTING)
      throw new SourceError(at, `an expression cannot be nested more than ${MAX_NESTING} deep`);
    switch (byte) {
      case OPEN:
      case OPEN_BRACKET: {
        scanner.at++;
        const term = this.expression(scanner, nesting + 1);
        if (byte === OPEN) scanner.expect(CLOSE, "expected ')'");
        else scanner.expect(CLOSE_BRACKET, "expected ']' in brackets expression");
        return term;
      }
      case MINUS:
      case PLUS:
      case TILDE:
      case EXCLAMATION: {
        scanner.at++;
        const operator = String.fromCharCode(byte) as UnaryOperator;
        const operand = this.primary(scanner, nesting + 1);
        return typeof operand === 'object'
          ? this.keep(new Unary(operator, operand), at)
          : applyUnary(operator, operand);
      }
      case APOSTROPHE:
        return scanCharacter(scanner);
      default:
        throw new SourceError(at, byte === DOLLAR ? 'invalid token in expression' : 'unknown token in expression');
    }
  }

  /** `.5` and `.5e3` are numbers, and `.5x` is a name. */
  private atFraction({ bytes, at }: Scanner): boolean {
    let end = at + 1;
    while (isDigit(bytes[end])) end++;
    return end > at + 1 && (!isIdentifierPart(bytes[end]) || (bytes[end] | 0x20) === 0x65);
  }

  private number(scanner: Scanner): Term<S> {
    const { bytes, at: start } = scanner;
    // Nearly every number is a short decimal one.
    let value = bytes[start] - ZERO;
    let end = start + 1;
    if (value !== 0) while (isDigit(bytes[end]) && end - start < 9) value = value * 10 + bytes[end++] - ZERO;
    if (!isIdentifierPart(bytes[end])) {
      scanner.at = end;
      return value;
    }

    // In an expression a floating-point number stands for the bits of its double.
    if (atFloat(scanner)) return floatBits(scanFloat(scanner), 8);
    const integer = scanInteger(scanner);
    const suffix = bytes[scanner.at];
    if ((suffix !== BACKWARD && suffix !== FORWARD) || isIdentifierPart(bytes[scanner.at + 1])) return integer;
    scanner.at++;
    const label = this.scope.numericLabel(integer, suffix === FORWARD, start);
    return bytes[scanner.at] === AT ? new Reference(label.symbol, this.specifier(scanner)) : label;
  }

  /** What follows a name, which has been taken. */
  private named(scanner: Scanner, nesting: number): Term<S> {
    const { name, scope } = this;
    if (name.end - name.start === 1 && name.bytes[name.start] === DOT) return scope.here();
    if (scanner.bytes[scanner.at] === AT) return scope.reference(name, this.specifier(scanner));
    const end = scanner.at;
    if (scanner.peek() === OPEN) {
      const text = name.toString();
      const called = scope.functionNamed(text);
      if (called) return this.call(scanner, text, called, nesting);
    }
    scanner.at = end;
    return scope.valueOf(name);
  }

  private call(scanner: Scanner, name: string, called: ExpressionFunction, nesting: number): Term<S> {
    const at = scanner.at++;
    if (nesting >= MAX_NESTING)
      throw new SourceError(at, `an expression cannot be nested more than ${MAX_NESTING} deep`);
    const operands: Term<S>[] = [];
    do {
      if (scanner.accept(CLOSE)) {
        const fault = operands.length === 0 ? 'empty' : 'mismatch of commas in';
        throw new SourceError(scanner.tokenStart(), `${fault} ${name} expression`);
      }
      this.scope.countNode(at);
      operands.push(this.expression(scanner, nesting + 1));
    } while (scanner.accept(COMMA));
    scanner.expect(CLOSE, `unexpected token in ${name} expression`);
    if (operands.length !== (called.arity ?? operands.length)) {
      throw new SourceError(at, `${name} takes ${called.arity} operands, and has ${operands.length}`);
    }
    const constant = operands.every((operand) => typeof operand !== 'object');
    return (constant ? called.apply(operands) : undefined) ?? this.keep(new Call(name, operands), at);
  }

  /** Takes `@rel32@lo` or the like, at the cursor. */
  private specifier(scanner: Scanner): string {
    const start = scanner.at + 1;
    while (scanner.bytes[scanner.at] === AT) scanner.at = scanner.identifierEnd(scanner.at + 1);
    const written = scanner.text(start, scanner.at);
    const { specifiers } = this.scope;
    if (specifiers.has(written.toLowerCase())) return written.toLowerCase();
    throw new SourceError(start, `invalid variant '${written}': there are @${[...specifiers.keys()].join(', @')}`);
  }

  private trailingSpecifier(scanner: Scanner, term: Term<S>): Term<S> {
    const at = scanner.at + 1;
    const specifier = this.specifier(scanner);
    if (typeof term !== 'object') throw new SourceError(at, `invalid modifier '${specifier}' (no symbols present)`);
    return withSpecifier(term, specifier);
  }

  private keep(node: Expression<S>, at: number): Expression<S> {
    if (node.depth > MAX_DEFERRED_DEPTH) {
      throw new SourceError(
        at,
        `an expression that is not constant can chain ${MAX_DEFERRED_DEPTH} operations at most`,
      );
    }
    this.scope.countNode(at);
    return node;
  }
}
