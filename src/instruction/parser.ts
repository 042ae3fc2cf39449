/* Assembles one instruction: reads its operands and modifiers, then calls the encoders of the typed API. */

import { CHECKED, handover } from '../core/checks';
import type { CodeBuffer } from '../core/code-buffer';
import { Constant } from '../core/constant';
import type { Encoder } from '../core/form';
import { INVALID_OPERAND } from '../core/operand-fault';
import type { Register } from '../core/register';
import type { Name } from '../syntax/name';
import { hashStep } from '../syntax/name-table';
import { isIdentifierPart, isIdentifierStart, type Scanner } from '../syntax/scanner';
import { SourceError } from '../syntax/source-error';
import type { InstructionSet } from '../target/load';
import { COLON, COMMA, LINE_FEED, OPEN_BRACKET, SPACE } from '../syntax/characters';
import type { InstructionHost } from './host';
import { Lister } from './listing';
import { type Attempt, type Mnemonic, type Mnemonics, mnemonicsOf } from './mnemonics';
import type { ModifierWord } from './modifier-index';
import { parseModifierValue } from './modifier-parser';
import { OperandParser } from './operand-parser';
import { refusal, unknownModifier } from './refusal';
import { MOST_MODIFIERS, MOST_OPERANDS, Statement, withImplied } from './statement';
import { parseLeadingFormat } from './symbolic';
import { unknownMnemonic } from './unknown-mnemonic';

const TRUNCATED = "Can't encode literal as exact 64-bit floating-point operand. Low 32-bits will be set to zero";

/** A form that refuses appends nothing, which is how the parser knows. */
const NOTHING: Encoder = (): void => {};

const MODIFIER: unique symbol = Symbol('modifier');
const LAST_POSITION = 1 << MOST_OPERANDS;

export class InstructionParser {
  /** The highest register of each file that has been named, or -1. */
  readonly highest: Record<'s' | 'v' | 'a', number>;
  private readonly mnemonics: Mnemonics;
  private readonly operands: OperandParser;
  private readonly statement: Statement = new Statement();
  private lister: Lister | undefined = undefined;
  /** Of the last instruction: its form, and where it went. */
  private chosen: Attempt = undefined!;
  private code: CodeBuffer = undefined!;
  private offset: number = 0;
  private hasFloat: boolean = false;
  /** The bits of a buffer format in its old spelling, or -1. */
  private leadingFormat: number = -1;

  constructor(
    private readonly set: InstructionSet,
    private readonly host: InstructionHost,
  ) {
    this.mnemonics = mnemonicsOf(set);
    this.operands = new OperandParser(set.isa, host);
    this.highest = this.operands.registers.highest;
  }

  /** From the mnemonic, which has been read as `name`, to the end of the statement. It appends nothing when it throws. */
  assemble(scanner: Scanner, name: Name, code: CodeBuffer): void {
    const { statement } = this;
    statement.start = scanner.at;
    statement.mnemonic = this.takeMnemonic(scanner, name);
    statement.operandCount = 0;
    statement.modifierCount = 0;
    this.operands.deferred = undefined;
    this.leadingFormat = -1;
    this.hasFloat = false;
    this.readItems(scanner);
    if (this.leadingFormat >= 0) this.addLeadingFormat();
    this.code = code;
    this.offset = code.end;
    if (!this.encode(code)) throw refusal(this.set, statement, scanner, code);
    if (this.operands.deferred !== undefined) this.addFixup(code);
    if (this.hasFloat) this.warnOfLostBits();
  }

  /** The last instruction as llvm-mc lists it. */
  listing(): string {
    this.lister ??= new Lister(this.set);
    return this.lister.list(this.statement, this.chosen, this.code, this.offset, this.operands.deferred);
  }

  private takeMnemonic(scanner: Scanner, name: Name): Mnemonic {
    // A name in quotes has bytes of its own.
    if (name.bytes !== scanner.bytes)
      throw new SourceError(scanner.at, 'invalid instruction: a mnemonic has no quotes');
    const mnemonic = name.lookUp(this.mnemonics.known) ?? this.mnemonics.find(name.toString());
    if (mnemonic === undefined) throw new SourceError(name.start, unknownMnemonic(this.set, name.toString()));
    scanner.at = name.end;
    return mnemonic;
  }

  /** Most operands are bare registers between single blanks and commas, and never leave this loop. */
  private readItems(scanner: Scanner): void {
    const { statement } = this;
    const registers = this.operands.registers;
    const bytes = scanner.bytes;
    let at = scanner.at;
    for (;;) {
      if (bytes[at] === SPACE) at++;
      if (bytes[at] === LINE_FEED) break;
      const usual =
        statement.modifierCount === 0 &&
        ((statement.mnemonic.unusual | LAST_POSITION) & (1 << statement.operandCount)) === 0;
      const register = usual ? registers.met(scanner, at) : undefined;
      if (register !== undefined) {
        statement.addOperand(register, at, scanner.at);
      } else {
        scanner.at = at;
        if (scanner.atEndOfStatement()) return;
        this.readItem(scanner);
      }
      at = scanner.at;
      if (bytes[at] === COMMA) at++;
      else if (bytes[at] !== LINE_FEED) at = scanner.peek() === COMMA ? scanner.at + 1 : scanner.at;
    }
    scanner.at = at;
  }

  private readItem(scanner: Scanner): void {
    const { statement } = this;
    const { mnemonic, operandCount } = statement;
    const start = scanner.at;
    const first = scanner.bytes[start];
    let operand: unknown;
    if (mnemonic.unusual & (1 << operandCount) && this.readUnusual(scanner)) return;
    if (isIdentifierStart(first)) {
      operand = this.readWord(scanner);
      if (operand === MODIFIER) return;
    } else if (first === COLON && scanner.bytes[start + 1] === COLON) {
      return this.readSecondHalf(scanner);
    } else {
      operand = this.operands.quick(scanner);
    }
    if (operand === undefined) {
      operand = this.operands.source(scanner);
      if (operand instanceof Constant && operand.kind === 'float') this.hasFloat = true;
    }
    if (statement.modifierCount > 0 || operandCount === MOST_OPERANDS)
      throw unknownModifier(this.set, statement, scanner, start);
    statement.addOperand(operand, start, scanner.at);
  }

  /** Takes an operand with a syntax of its own, or the `dfmt:`, `nfmt:` or `format:` before the last operand. */
  private readUnusual(scanner: Scanner): boolean {
    const { statement } = this;
    const start = scanner.at;
    const special = statement.mnemonic.specials[statement.operandCount];
    if (special === undefined) {
      if (this.leadingFormat >= 0) return false;
      this.leadingFormat = parseLeadingFormat(this.set.isa.symbols, scanner, this.host);
      if (this.leadingFormat >= 0 && scanner.peek() === COMMA)
        throw new SourceError(scanner.at, 'unknown token in expression');
      return this.leadingFormat >= 0;
    }
    if (special.syntax === 'list' && scanner.bytes[start] !== OPEN_BRACKET) return false;
    if (statement.modifierCount > 0) throw unknownModifier(this.set, statement, scanner, start);
    statement.addOperand(this.operands.special(scanner, special), start, scanner.at);
    return true;
  }

  private addLeadingFormat(): void {
    const { statement } = this;
    const word = statement.mnemonic.leadingFormat!;
    if (statement.modifierCount > 0 && statement.words[0] === word)
      throw new SourceError(statement.modifierStarts[0], 'duplicate format');
    const { words, values, modifierStarts, modifierCount } = statement;
    for (const list of [words, values, modifierStarts]) list.copyWithin(1, 0, modifierCount);
    statement.modifierCount = 0;
    statement.addModifier(word, this.leadingFormat, statement.start);
    statement.modifierCount = Math.min(modifierCount + 1, MOST_MODIFIERS);
  }

  /** Takes a modifier or a register. Any other name starts an expression, or a source modifier. */
  private readWord(scanner: Scanner): Register | typeof MODIFIER | undefined {
    const bytes = scanner.bytes;
    const start = scanner.at;
    let end = start;
    let hash = 0;
    while (isIdentifierPart(bytes[end])) hash = hashStep(hash, bytes[end++]);
    // `a16` is a modifier before it is a register.
    const word = this.mnemonics.modifiers.words.getHashed(hash, bytes, start, end);
    if (word !== undefined && this.readModifier(scanner, word, end)) return MODIFIER;
    const register = this.operands.registers.word(scanner, hash, end);
    if (register !== undefined || bytes[end] !== COLON || bytes[end + 1] === COLON) return register;
    throw unknownModifier(this.set, this.statement, scanner, start);
  }

  private readModifier(scanner: Scanner, word: ModifierWord, end: number): boolean {
    const { statement } = this;
    const start = scanner.at;
    const use = statement.mnemonic.use(word, statement.operandCount);
    if (use === undefined) return false;
    const bare = use.syntax === 'flag' || use.syntax === 'word';
    scanner.at = end;
    if (bare ? statement.operandCount < statement.mnemonic.fewest : !scanner.accept(COLON)) {
      scanner.at = start;
      return false;
    }
    if (statement.modifierCount === MOST_MODIFIERS)
      throw new SourceError(start, `${INVALID_OPERAND}: no instruction has so many modifiers`);
    statement.addModifier(
      word,
      bare ? !word.negated : parseModifierValue(scanner, this.host, this.set.isa, use),
      start,
    );
    return true;
  }

  private readSecondHalf(scanner: Scanner): void {
    const { statement } = this;
    const { pairs, name } = statement.mnemonic;
    const colons = scanner.at;
    if (pairs === undefined)
      throw new SourceError(colons, `${INVALID_OPERAND}: ${name} is not the first half of a dual-issue pair`);
    scanner.at += 2;
    if (!isIdentifierStart(scanner.peek())) throw new SourceError(scanner.at, 'expected a VOPDY instruction after ::');
    const start = scanner.at;
    const end = (scanner.at = scanner.identifierEnd(start));
    const pair =
      pairs.get(scanner.bytes, start, end) ?? this.mnemonics.findPair(statement.mnemonic, scanner.text(start, end));
    if (pair === undefined)
      throw new SourceError(start, `invalid VOPDY instruction: ${scanner.text(start, end)} cannot follow ${name}`);
    if (!(pair.firstHalfCounts & (1 << statement.operandCount))) {
      throw new SourceError(
        colons,
        `${INVALID_OPERAND}: ${name} cannot have ${statement.operandCount} operands before this second half`,
      );
    }
    statement.mnemonic = pair;
  }

  private encode(code: CodeBuffer): boolean {
    const { statement } = this;
    const { operandCount, modifierCount, operands } = statement;
    const end = code.end;
    operands[operandCount] = modifierCount === 0 ? undefined : CHECKED;
    operands[operandCount + 1] = undefined;
    for (let attempt = statement.mnemonic.first; attempt !== undefined; attempt = attempt.next) {
      if (attempt.count !== operandCount) continue;
      if (modifierCount === 0) {
        this.call(attempt, code);
      } else {
        handover.values = attempt.modifiers.values;
        if (attempt.modifiers.apply(this.set.isa, statement)) this.call(attempt, code);
        attempt.modifiers.restore(statement);
      }
      if (code.end === end) continue;
      this.chosen = attempt;
      return true;
    }
    return false;
  }

  private call(attempt: Attempt, code: CodeBuffer): void {
    const { operands, operandCount } = this.statement;
    const encode = attempt.encode ?? this.bind(attempt);
    if (attempt.implied !== undefined) encode(code, ...withImplied(operands, attempt.implied), operands[operandCount]);
    else if (operandCount <= 4)
      encode(code, operands[0], operands[1], operands[2], operands[3], operands[4], operands[5]);
    else
      encode(
        code,
        operands[0],
        operands[1],
        operands[2],
        operands[3],
        operands[4],
        operands[5],
        operands[6],
        operands[7],
        operands[8],
        operands[9],
      );
  }

  private bind(attempt: Attempt): Encoder {
    const [signature, opcode, opcode2 = 0] = attempt.form;
    return (attempt.encode = signature.routine(this.set.isa, NOTHING, opcode | 0, opcode2 | 0));
  }

  private addFixup(code: CodeBuffer): void {
    const { encoding, operands } = this.chosen.form[0];
    const literalAt = this.offset + encoding.format.size;
    const isBranch = operands.some(({ kind }): boolean => kind.syntax === 'branch');
    const kind = isBranch ? 'branch' : code.end - literalAt === 8 ? 'literal64' : 'literal32';
    if (isBranch && this.operands.deferred!.depth > 1) {
      code.end = this.offset;
      throw new SourceError(
        this.operands.deferredAt,
        `expected an absolute expression or a label: ${this.operands.deferred} is neither`,
      );
    }
    this.host.fixup(kind, isBranch ? this.offset : literalAt, this.operands.deferred!, this.operands.deferredAt);
  }

  private warnOfLostBits(): void {
    const { operands, operandCount, start } = this.statement;
    for (let index = 0; index < operandCount; index++) {
      const operand = operands[index];
      if (operand instanceof Constant && operand.truncated) this.host.warn(start, TRUNCATED);
    }
  }
}
