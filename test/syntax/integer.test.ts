import fc from 'fast-check';
import { Operator } from '../../src/engine/protocol';
import { applyBinary, applyUnary, wrap } from '../../src/syntax/integer';

const truth = (holds: boolean) => (holds ? -1n : 0n);
const MEANINGS: Record<string, (left: bigint, right: bigint) => bigint | undefined> = {
  add: (left, right) => left + right,
  subtract: (left, right) => left - right,
  multiply: (left, right) => left * right,
  divide: (left, right) => (right ? left / right : undefined),
  remainder: (left, right) => (right ? left % right : undefined),
  and: (left, right) => left & right,
  or: (left, right) => left | right,
  xor: (left, right) => left ^ right,
  orNot: (left, right) => left | ~right,
  shiftLeft: (left, right) => left << (right & 63n),
  shiftRight: (left, right) => BigInt.asUintN(64, left) >> (right & 63n),
  equal: (left, right) => truth(left === right),
  less: (left, right) => truth(left < right),
  greaterOrEqual: (left, right) => truth(left >= right),
};

/** Values of every size, and those beside the powers of two at which a double or an int32 gives out. */
const integer = fc.oneof(
  fc
    .tuple(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }), fc.nat(63))
    .map(([value, shift]) => value >> BigInt(shift)),
  fc
    .tuple(fc.constantFrom(0n, 31n, 32n, 52n, 53n, 63n), fc.integer({ min: -2, max: 2 }), fc.constantFrom(1n, -1n))
    .map(([power, step, sign]) => BigInt.asIntN(64, sign * 2n ** power + BigInt(step))),
);

test.each(Object.keys(MEANINGS))('%s on doubles is exact to 64 bits', (name) => {
  fc.assert(
    fc.property(integer, integer, (left, right) => {
      const wanted = MEANINGS[name](left, right);
      const got = applyBinary(Operator[name as keyof typeof Operator], wrap(left), wrap(right));
      return Object.is(got, wanted === undefined ? undefined : wrap(wanted));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('unary operators are too', () => {
  fc.assert(
    fc.property(
      integer,
      (value) =>
        Object.is(applyUnary('-', wrap(value)), wrap(-value)) && Object.is(applyUnary('~', wrap(value)), wrap(~value)),
    ),
    { seed: 1, numRuns: 2000 },
  );
});
