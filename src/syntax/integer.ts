import { Operator } from '../engine/protocol';

/** A 64-bit integer: a `number` wherever that is exact, else a signed `bigint`. */
export type Integer = number | bigint;

export type UnaryOperator = '-' | '+' | '~' | '!';

/** Wraps to 64 signed bits. */
export function wrap(value: bigint): Integer {
  const wrapped = BigInt.asIntN(64, value);
  const rounded = Number(wrapped);
  return Number.isSafeInteger(rounded) ? rounded : wrapped;
}

/** Whether some bytes can hold a value, read as signed or as unsigned. */
export function fitsBytes(value: Integer, size: number): boolean {
  if (size >= 8) return true;
  const count = size === 4 ? 0x1_0000_0000 : 2 ** (8 * size);
  return value < count && value >= -count / 2;
}

export const lowWord = (value: Integer): number =>
  typeof value === 'number' ? value >>> 0 : Number(BigInt.asUintN(32, value));

export const highWord = (value: Integer): number =>
  typeof value === 'number' ? Math.floor(value / 0x1_0000_0000) >>> 0 : lowWord(value >> 32n);

function applyToBigInts(operator: Operator, left: bigint, right: bigint): bigint | undefined {
  switch (operator) {
    case Operator.add:
      return left + right;
    case Operator.subtract:
      return left - right;
    case Operator.multiply:
      return left * right;
    case Operator.divide:
      return right === 0n ? undefined : left / right;
    case Operator.remainder:
      return right === 0n ? undefined : left % right;
    case Operator.shiftLeft:
      return left << (right & 63n);
    case Operator.shiftRight:
      return BigInt.asUintN(64, left) >> (right & 63n);
    case Operator.and:
      return left & right;
    case Operator.or:
      return left | right;
    case Operator.xor:
      return left ^ right;
    default:
      return left | ~right;
  }
}

/** As in the GNU assembler, a comparison that holds is -1, while `&&` and `||` give 1. */
function applyLogical(operator: Operator, left: Integer, right: Integer): number {
  switch (operator) {
    case Operator.logicalOr:
      return left !== 0 || right !== 0 ? 1 : 0;
    case Operator.logicalAnd:
      return left !== 0 && right !== 0 ? 1 : 0;
    case Operator.equal:
      return left === right ? -1 : 0;
    case Operator.notEqual:
      return left !== right ? -1 : 0;
    case Operator.less:
      return left < right ? -1 : 0;
    case Operator.lessOrEqual:
      return left <= right ? -1 : 0;
    case Operator.greater:
      return left > right ? -1 : 0;
    default:
      return left >= right ? -1 : 0;
  }
}

/** The result in 64-bit two's complement, or nothing for a division by zero. */
export function applyBinary(operator: Operator, left: Integer, right: Integer): Integer | undefined {
  if (operator < Operator.add) return applyLogical(operator, left, right);
  const result = applyToBigInts(operator, BigInt(left), BigInt(right));
  return result === undefined ? undefined : wrap(result);
}

export const add = (left: Integer, right: Integer): Integer => wrap(BigInt(left) + BigInt(right));
export const subtract = (left: Integer, right: Integer): Integer => wrap(BigInt(left) - BigInt(right));

export function applyUnary(operator: UnaryOperator, value: Integer): Integer {
  if (operator === '-') return subtract(0, value);
  if (operator === '~') return subtract(-1, value);
  return operator === '+' ? value : Number(value === 0);
}
