/* Assembles one instruction: reads its operands and modifiers, then calls the encoders of the typed API. */

import type { CodeBuffer } from '../core/code-buffer';
import { Constant } from '../core/constant';
import { TOO_FEW } from '../core/diagnose';
import type { Encoder } from '../core/form';
import { INVALID_OPERAND } from '../core/operand-fault';
import { hashStep } from '../syntax/name-table';
import { isIdentifierPart, isIdentifierStart, type Scanner } from '../syntax/scanner';
import { SourceError } from '../syntax/source-error';
import type { InstructionSet } from '../target/load';
import { COLON, COMMA, OPEN_BRACKET } from '../syntax/characters';
import type { InstructionHost } from './host';
import { Lister } from './listing';
import { type Attempt, type Mnemonic, type Mnemonics, mnemonicsOf } from './mnemonics';
import { parseModifierValue } from './modifier-parser';
import { OperandParser } from './operand-parser';
import { refusal, unknownModifier } from './refusal';
import { MOST_MODIFIERS, MOST_OPERANDS, Statement, withImplied } from './statement';
import { parseLeadingFormat } from './symbolic';
import { unknownMnemonic } from './unknown-mnemonic';

const TRUNCATED = "Can't encode literal as exact 64-bit floating-point operand. Low 32-bits will be set to zero";

/** A form that refuses appends nothing, which is how the parser knows. */
const NOTHING: Encoder = (): void => {};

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

  constructor(
    private readonly set: InstructionSet,
    private readonly host: InstructionHost,
  ) {
    this.mnemonics = mnemonicsOf(set);
    this.operands = new OperandParser(set.isa, host);
    this.highest = this.operands.registers.highest;
  }

  /** From the mnemonic to the end of the statement. It appends nothing when it throws. */
  assemble(scanner: Scanner, code: CodeBuffer): void {
    const { statement } = this;
    statement.start = scanner.at;
    statement.mnemonic = this.readMnemonic(scanner);
    statement.operandCount = 0;
    statement.modifierCount = 0;
    statement.modifiers = undefined;
    this.operands.deferred = undefined;
    this.hasFloat = false;
    while (!scanner.atEndOfStatement()) {
      if (statement.operandCount === statement.mnemonic.leadingFormat && statement.modifiers === undefined)
        this.readLeadingFormat(scanner);
      this.readItem(scanner);
      scanner.accept(COMMA);
    }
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

  private readMnemonic(scanner: Scanner): Mnemonic {
    const bytes = scanner.bytes;
    const start = scanner.at;
    let end = start;
    let hash = 0;
    while (isIdentifierPart(bytes[end])) hash = hashStep(hash, bytes[end++]);
    scanner.at = end;
    const mnemonic =
      this.mnemonics.known.getHashed(hash, bytes, start, end) ?? this.mnemonics.find(scanner.text(start, end));
    if (mnemonic === undefined) throw new SourceError(start, unknownMnemonic(this.set, scanner.text(start, end)));
    return mnemonic;
  }

  private readItem(scanner: Scanner): void {
    const { statement, operands } = this;
    const { mnemonic, operandCount } = statement;
    const start = scanner.at;
    const first = scanner.bytes[start];
    const special = operandCount < mnemonic.specials.length ? mnemonic.specials[operandCount] : undefined;
    let operand: unknown;
    if (special !== undefined && (first === OPEN_BRACKET || special.syntax !== 'list'))
      operand = operands.special(scanner, special);
    else if (first === COLON && scanner.bytes[start + 1] === COLON) return this.readSecondHalf(scanner);
    else if (isIdentifierStart(first)) {
      // `a16` is a modifier before it is a register.
      if (operandCount >= mnemonic.fewest && first !== 0x76 && this.readModifier(scanner)) return;
      operand = operands.registers.parse(scanner);
      if (operand === undefined && (this.readModifier(scanner) || this.refuseIfModifier(scanner))) return;
    }
    if (operand === undefined) {
      operand = operands.source(scanner);
      if (operand instanceof Constant && operand.kind === 'float') this.hasFloat = true;
    }
    if (statement.modifierCount > 0 || operandCount === MOST_OPERANDS)
      throw unknownModifier(this.set, statement, scanner, start);
    statement.operands[operandCount] = operand;
    statement.operandSpans[2 * operandCount] = start;
    statement.operandSpans[2 * operandCount + 1] = scanner.at;
    statement.operandCount++;
  }

  /** A name before a colon can only be meant as a modifier. */
  private refuseIfModifier(scanner: Scanner): false {
    const end = scanner.identifierEnd(scanner.at);
    if (scanner.bytes[end] !== COLON || scanner.bytes[end + 1] === COLON) return false;
    throw unknownModifier(this.set, this.statement, scanner, scanner.at);
  }

  private readModifier(scanner: Scanner): boolean {
    const { statement } = this;
    const start = scanner.at;
    const end = scanner.identifierEnd(start);
    const word = this.mnemonics.words.get(scanner.bytes, start, end);
    const spelling = word && statement.mnemonic.spelling(word, statement.operandCount);
    if (word === undefined || spelling === undefined) return false;
    const bare = spelling.syntax === 'flag' || spelling.syntax === 'word';
    scanner.at = end;
    if (bare ? statement.operandCount < statement.mnemonic.fewest : !scanner.accept(COLON)) {
      scanner.at = start;
      return false;
    }
    const modifiers = (statement.modifiers ??= {});
    if (modifiers[word.key] !== undefined || statement.modifierCount === MOST_MODIFIERS) {
      throw new SourceError(
        start,
        `${spelling.symbolic === 'bufferFormat' ? 'duplicate format' : INVALID_OPERAND}: ${spelling.name} is given twice`,
      );
    }
    modifiers[word.key] = bare ? !word.negated : parseModifierValue(scanner, this.host, this.set.isa, spelling);
    statement.words[statement.modifierCount] = word;
    statement.modifierStarts[statement.modifierCount++] = start;
    return true;
  }

  /** `dfmt:` and `nfmt:`, or a numeric `format:`, may stand before the last operand. */
  private readLeadingFormat(scanner: Scanner): void {
    const format = parseLeadingFormat(this.set.isa.symbols, scanner, this.host);
    if (format >= 0) this.statement.modifiers = { format };
    if (scanner.atEndOfStatement()) throw new SourceError(this.statement.start, `${TOO_FEW}: soffset is missing`);
  }

  private readSecondHalf(scanner: Scanner): void {
    const { statement } = this;
    const { pairs, name } = statement.mnemonic;
    if (pairs === undefined)
      throw new SourceError(scanner.at, `${INVALID_OPERAND}: ${name} is not the first half of a dual-issue pair`);
    scanner.at += 2;
    if (!isIdentifierStart(scanner.peek())) throw new SourceError(scanner.at, 'expected a VOPDY instruction after ::');
    const start = scanner.at;
    const end = (scanner.at = scanner.identifierEnd(start));
    const pair =
      pairs.get(scanner.bytes, start, end) ?? this.mnemonics.findPair(statement.mnemonic, scanner.text(start, end));
    if (pair === undefined)
      throw new SourceError(start, `invalid VOPDY instruction: ${scanner.text(start, end)} cannot follow ${name}`);
    const wanted = pair.forms.map(([{ operands }]): number =>
      operands.findIndex(({ separator }): boolean => separator !== undefined),
    );
    const position = wanted.indexOf(statement.operandCount);
    if (position < 0)
      throw new SourceError(
        start - 3,
        `${INVALID_OPERAND}: ${name} takes ${wanted[0]} operands, and got ${statement.operandCount}`,
      );
    statement.mnemonic = pair;
  }

  private encode(code: CodeBuffer): boolean {
    const { statement } = this;
    const { operandCount, modifiers } = statement;
    const attempts = statement.mnemonic.attempts;
    const end = code.end;
    statement.operands[operandCount] = modifiers;
    statement.operands[operandCount + 1] = undefined;
    for (let index = 0; index < attempts.length; index++) {
      const attempt = attempts[index];
      if (attempt.count !== operandCount || (modifiers !== undefined && !this.inOrder(attempt.ranks))) continue;
      const encode = (attempt.encode ??= attempt.form[0].routine(
        this.set.isa,
        NOTHING,
        attempt.form[1] | 0,
        (attempt.form[2] ?? 0) | 0,
      ));
      const given = statement.operands;
      if (attempt.implied !== undefined) encode(code, ...withImplied(given, attempt.implied), modifiers);
      else if (operandCount <= 4) encode(code, given[0], given[1], given[2], given[3], given[4], given[5]);
      else
        encode(
          code,
          given[0],
          given[1],
          given[2],
          given[3],
          given[4],
          given[5],
          given[6],
          given[7],
          given[8],
          given[9],
        );
      if (code.end === end) continue;
      this.chosen = attempt;
      return true;
    }
    return false;
  }

  /** Whether a form has all the modifiers, and they come in its order. */
  private inOrder(ranks: Int8Array): boolean {
    const { words, modifierCount } = this.statement;
    for (let index = 0, least = 0; index < modifierCount; index++) {
      const rank = ranks[words[index].number];
      if (rank < least) return false;
      least = rank;
    }
    return true;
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
