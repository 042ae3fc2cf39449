/* Reads one operand of assembly into the value that the typed API would take for it. */

import { CHANNELS } from '../core/checks';
import { type Constant, floatConstant, integerConstant, LIT, LIT64 } from '../core/constant';
import type { OperandKind } from '../core/form';
import type { Isa } from '../core/isa';
import { ABS, NEG, SEXT } from '../core/operand-bits';
import { INVALID_OPERAND } from '../core/operand-fault';
import { OFF_REGISTER, Register } from '../core/register';
import { NameTable } from '../syntax/name-table';
import { isIdentifierStart, type Scanner } from '../syntax/scanner';
import { SourceError } from '../syntax/source-error';
import { BAR, CLOSE_BRACKET, CLOSE, COMMA, MINUS, OPEN_BRACKET, OPEN } from '../syntax/characters';
import type { Deferred, InstructionHost } from './host';
import { bareInteger, parseFloatToken, parseInteger } from './number-parser';
import { RegisterParser } from './register-parser';
import { parseSymbolic } from './symbolic';

const FUNCTIONS = new NameTable<number>();
for (const [name, flag] of Object.entries({ neg: NEG, abs: ABS, sext: SEXT, lit: LIT, lit64: LIT64 }))
  FUNCTIONS.set(name, flag);

const CLOSING = 'expected closing parentheses';

export class OperandParser {
  readonly registers: RegisterParser;
  /** The expression of the last deferred operand, and where it starts. */
  deferred: Deferred | undefined = undefined;
  deferredAt: number = 0;

  constructor(
    private readonly isa: Isa,
    private readonly host: InstructionHost,
  ) {
    this.registers = new RegisterParser(isa, host);
  }

  /** Takes a bare integer, or a register after `-` or in bars, where that is all there is to the operand. */
  quick(scanner: Scanner): Register | Constant | undefined {
    const { bytes, at: start } = scanner;
    const integer = bareInteger(scanner);
    if (integer === integer) return integerConstant(integer, 0);
    const negated = bytes[start] === MINUS ? 1 : 0;
    const barred = bytes[start + negated] === BAR ? 1 : 0;
    const register = this.registers.met(scanner, start + negated + barred);
    if (register !== undefined && (barred === 0 || bytes[scanner.at++] === BAR))
      return register.modified(negated * NEG + barred * ABS);
    scanner.at = start;
    return undefined;
  }

  /** A register or a constant, with its source modifiers. It is not a bare register: the caller has looked. */
  source(scanner: Scanner): Register | Constant {
    if (this.takes(scanner, SEXT)) return this.closed(scanner, this.plain(scanner, SEXT, false));
    if (this.takes(scanner, NEG)) return this.closed(scanner, this.magnitude(scanner, NEG));
    if (scanner.peek() !== MINUS) return this.magnitude(scanner, 0);
    // Before a number or a symbol, a minus sign is part of the expression.
    const start = scanner.at++;
    const next = scanner.peek();
    if (next === MINUS) throw new SourceError(start, "invalid syntax, expected 'neg' modifier");
    if (next === BAR || this.functionAt(scanner) === ABS) return this.magnitude(scanner, NEG);
    const register = isIdentifierStart(next) || next === OPEN_BRACKET ? this.registers.parse(scanner) : undefined;
    if (register !== undefined) return this.modified(register, NEG, start);
    scanner.at = start;
    return this.constant(scanner, 0, false);
  }

  /** An operand with a syntax of its own. */
  special(scanner: Scanner, kind: OperandKind): unknown {
    const at = scanner.at;
    if (kind.syntax === 'symbolic') return parseSymbolic(kind.symbolic!, this.isa.symbols, scanner, this.host);
    if (kind.syntax === 'list') return this.addresses(scanner);
    const word = scanner.identifier();
    if (word === undefined) throw new SourceError(at, `${INVALID_OPERAND}: allowed here: ${kind.allowed}`);
    if (kind.syntax === 'attribute') return attribute(word, at, kind);
    if (!kind.values!.has(word))
      throw new SourceError(at, `${kind.refusals?.range ?? INVALID_OPERAND}: allowed: ${kind.allowed}`);
    return word;
  }

  /** `[v0, v7, v[2:4]]`. With one element it is that register. */
  private addresses(scanner: Scanner): Register | Register[] {
    scanner.at++;
    const list: Register[] = [];
    do {
      scanner.peek();
      const register = this.registers.parse(scanner);
      if (register === undefined) throw new SourceError(scanner.at, 'expected a register');
      list.push(register);
    } while (scanner.accept(COMMA));
    scanner.expect(CLOSE_BRACKET, 'expected a comma or a closing square bracket');
    return list.length === 1 ? list[0] : list;
  }

  private functionAt(scanner: Scanner): number {
    return isIdentifierStart(scanner.peek())
      ? (FUNCTIONS.get(scanner.bytes, scanner.at, scanner.identifierEnd(scanner.at)) ?? 0)
      : 0;
  }

  /** Takes the name of one of some functions with its parenthesis, and says which it was. */
  private takes(scanner: Scanner, flags: number): number {
    const flag = this.functionAt(scanner) & flags;
    if (flag === 0) return 0;
    const start = scanner.at;
    const end = (scanner.at = scanner.identifierEnd(start));
    if (!scanner.accept(OPEN))
      throw new SourceError(scanner.at, `expected left paren after ${scanner.text(start, end)}`);
    return flag;
  }

  private closed<T>(scanner: Scanner, inner: T): T {
    scanner.expect(CLOSE, CLOSING);
    return inner;
  }

  private magnitude(scanner: Scanner, flags: number): Register | Constant {
    if (this.takes(scanner, ABS)) return this.closed(scanner, this.literal(scanner, flags | ABS, false));
    if (!scanner.accept(BAR)) return this.literal(scanner, flags, false);
    const inner = this.literal(scanner, flags | ABS, true);
    scanner.expect(BAR, 'expected vertical bar');
    return inner;
  }

  private literal(scanner: Scanner, flags: number, inBars: boolean): Register | Constant {
    const forced = this.takes(scanner, LIT | LIT64);
    if (forced === 0) return this.plain(scanner, flags, inBars);
    scanner.peek();
    const at = scanner.at;
    // As in llvm-mc, `lit` does nothing under a source modifier.
    const inner = this.plain(scanner, flags || forced, false);
    if (inner instanceof Register) throw new SourceError(at, 'expected immediate with lit modifier');
    return this.closed(scanner, inner);
  }

  private plain(scanner: Scanner, flags: number, inBars: boolean): Register | Constant {
    const next = scanner.peek();
    const start = scanner.at;
    const register = isIdentifierStart(next) || next === OPEN_BRACKET ? this.registers.parse(scanner) : undefined;
    if (register !== undefined) return this.modified(register, flags & (NEG | ABS | SEXT), start);
    if (flags !== 0 && (next === BAR || this.functionAt(scanner) !== 0))
      throw new SourceError(start, 'expected register or immediate');
    return this.constant(scanner, flags, inBars);
  }

  private modified(register: Register, flags: number, start: number): Register {
    if (register === OFF_REGISTER && flags !== 0)
      throw new SourceError(start, `${INVALID_OPERAND}: off takes no source modifier`);
    return register.modified(flags);
  }

  private constant(scanner: Scanner, flags: number, inBars: boolean): Constant {
    const start = scanner.at;
    const float = parseFloatToken(scanner);
    if (float === float) return floatConstant('float', float, flags);
    const value = inBars ? this.host.primaryExpression(scanner) : parseInteger(scanner, this.host);
    if (typeof value !== 'object') return integerConstant(value, flags);
    if (flags & (NEG | ABS | SEXT)) {
      throw new SourceError(
        start,
        `expected an absolute expression: the value of ${value} is not known here, so it takes no source modifier`,
      );
    }
    this.deferred = value;
    this.deferredAt = start;
    return floatConstant('deferred', 0, flags);
  }
}

function attribute(word: string, at: number, { range, allowed }: OperandKind): unknown {
  const refuse = (headline: string): never => {
    throw new SourceError(at, `${headline}: allowed: ${allowed}`);
  };
  const channel = word.at(-1);
  if (!word.startsWith('attr')) refuse('invalid interpolation attribute');
  if (word.at(-2) !== '.' || !CHANNELS.includes(channel)) refuse('invalid or missing interpolation attribute channel');
  if (!/^\d+$/.test(word.slice(4, -2))) refuse('invalid or missing interpolation attribute number');
  const attr = Number(word.slice(4, -2));
  return attr > range![1] ? refuse('out of bounds interpolation attribute number') : { attr, channel };
}
