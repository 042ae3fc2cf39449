import fc from 'fast-check';
import { loadTargets, output } from '../assembler/support';

beforeAll(() => loadTargets('gfx900'));

const truth = (holds: boolean) => (holds ? -1n : 0n);
const MEANINGS: Record<string, (left: bigint, right: bigint) => bigint | undefined> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => (right ? left / right : undefined),
  '%': (left, right) => (right ? left % right : undefined),
  '&': (left, right) => left & right,
  '|': (left, right) => left | right,
  '^': (left, right) => left ^ right,
  '!': (left, right) => left | ~right,
  '<<': (left, right) => left << (right & 63n),
  '>>': (left, right) => BigInt.asUintN(64, left) >> (right & 63n),
  '==': (left, right) => truth(left === right),
  '<': (left, right) => truth(left < right),
  '>=': (left, right) => truth(left >= right),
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

/** What an expression of `a` and `b` comes to, where those are set before it and where they are set after it. */
function valuesOf(expression: string, left: bigint, right: bigint) {
  const settings = `a = ${BigInt.asUintN(64, left)}\nb = ${BigInt.asUintN(64, right)}\n`;
  const sources = [`${settings}.quad ${expression}\n`, `.quad ${expression}\n${settings}`];
  return sources.map((source) => Buffer.from(output(source)).readBigInt64LE());
}

function check(expression: string, meaning: (left: bigint, right: bigint) => bigint | undefined) {
  fc.assert(
    fc.property(integer, integer, (left, right) => {
      const wanted = meaning(left, right);
      fc.pre(wanted !== undefined);
      expect(valuesOf(expression, left, right).map(String)).toEqual(Array(2).fill(String(BigInt.asIntN(64, wanted))));
    }),
    { seed: 1, numRuns: 100 },
  );
}

test.each(Object.keys(MEANINGS))('a %s b is exact to 64 bits', (operator) =>
  check(`a ${operator} b`, MEANINGS[operator]),
);

test('so are unary operators and functions', () => {
  const unsigned = (value: bigint) => BigInt.asUintN(64, value);
  check('-a + ~b', (left, right) => -left + ~right);
  check('max(a, b, -5)', (left, right) => [left, right, -5n].reduce((most, each) => (each > most ? each : most)));
  check('alignto(a, b)', (left, right) =>
    right ? ((unsigned(left) + unsigned(right) - 1n) / unsigned(right)) * unsigned(right) : undefined,
  );
});
