/* The operators of expressions, on 64-bit integers. */
import { Operator, OPERATOR_SPELLINGS } from '../../src/engine/protocol';
import {
  AMPERSAND,
  BAR,
  CARET,
  EQUALS,
  EXCLAMATION,
  GREATER,
  LESS,
  MINUS,
  PERCENT,
  PLUS,
  SLASH,
  STAR,
  TILDE,
} from '../../src/syntax/characters';
import { byteAt, Cursor, peek } from '../syntax/scanner';

/** By `Operator`. These are the GNU assembler's, in which `|` binds tighter than `+`, and `<<` as tight as `*`. */
const PRECEDENCES = memory.data<u8>([0, 1, 2, 3, 3, 3, 3, 3, 3, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6]);

export function precedenceOf(operator: Operator): i32 {
  return load<u8>(operator, PRECEDENCES);
}

export function spellingOfOperator(operator: Operator): string {
  return unchecked(OPERATOR_SPELLINGS[operator]);
}

export function peekOperator(): Operator {
  const byte = peek();
  const next = byteAt(Cursor.at + 1);
  switch (byte) {
    case PLUS:
      return Operator.add;
    case MINUS:
      return Operator.subtract;
    case STAR:
      return Operator.multiply;
    case PERCENT:
      return Operator.remainder;
    case CARET:
      return Operator.xor;
    case SLASH:
      return next == SLASH ? Operator.none : Operator.divide;
    case BAR:
      return next == BAR ? Operator.logicalOr : Operator.or;
    case AMPERSAND:
      return next == AMPERSAND ? Operator.logicalAnd : Operator.and;
    case EQUALS:
      return next == EQUALS ? Operator.equal : Operator.none;
    case EXCLAMATION:
      return next == EQUALS ? Operator.notEqual : Operator.orNot;
    case LESS:
      if (next == LESS) return Operator.shiftLeft;
      return next == EQUALS ? Operator.lessOrEqual : next == GREATER ? Operator.notEqual : Operator.less;
    case GREATER:
      return next == GREATER ? Operator.shiftRight : next == EQUALS ? Operator.greaterOrEqual : Operator.greater;
    default:
      return Operator.none;
  }
}

export function dividesByZero(operator: Operator, right: i64): bool {
  return right == 0 && (operator == Operator.divide || operator == Operator.remainder);
}

/** As in the GNU assembler, a comparison that holds is -1, while `&&` and `||` give 1. */
export function apply(operator: Operator, left: i64, right: i64): i64 {
  switch (operator) {
    case Operator.logicalOr:
      return i64(left != 0 || right != 0);
    case Operator.logicalAnd:
      return i64(left != 0 && right != 0);
    case Operator.equal:
      return -i64(left == right);
    case Operator.notEqual:
      return -i64(left != right);
    case Operator.less:
      return -i64(left < right);
    case Operator.lessOrEqual:
      return -i64(left <= right);
    case Operator.greater:
      return -i64(left > right);
    case Operator.greaterOrEqual:
      return -i64(left >= right);
    case Operator.add:
      return left + right;
    case Operator.subtract:
      return left - right;
    case Operator.or:
      return left | right;
    case Operator.orNot:
      return left | ~right;
    case Operator.xor:
      return left ^ right;
    case Operator.and:
      return left & right;
    case Operator.multiply:
      return left * right;
    case Operator.divide:
      // The least integer over -1 would trap.
      return right == -1 ? -left : left / right;
    case Operator.remainder:
      return left % right;
    case Operator.shiftLeft:
      return left << right;
    default:
      return left >>> right;
  }
}

/** The operator is its character. */
export function applyUnary(operator: i32, value: i64): i64 {
  return operator == MINUS ? -value : operator == TILDE ? ~value : operator == PLUS ? value : i64(value == 0);
}
