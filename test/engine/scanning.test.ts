/* The engine reads many bytes at once, and has short cuts for what is usual. These tests go along their edges. */
import fc from 'fast-check';
import { loadTarget, type Target } from '../../src';

let target: Target;
beforeAll(async () => void (target = await loadTarget('gfx942')));

const check = <Value>(values: fc.Arbitrary<Value>, test: (value: Value) => void) =>
  fc.assert(fc.property(values, test), { seed: 1, numRuns: 200 });

/** The bytes, or the first message. */
function outcome(source: string) {
  const { ok, bytes, diagnostics } = target.assemble(source, { output: 'bin' });
  return ok ? Buffer.from(bytes).toString('hex') : diagnostics[0].message;
}

const littleEndian = (value: bigint) => Buffer.from(BigUint64Array.of(value).buffer).toString('hex');

test('a number of any length has its value', () => {
  const number = fc.oneof(fc.stringMatching(/^0[xX][\da-fA-F]{1,16}$/), fc.stringMatching(/^[1-9]\d{0,18}$/));
  check(fc.tuple(number, fc.constantFrom('', ' ', ' ; 1', '\t', '/**/', '+0', ' +0', 'u')), ([text, after]) => {
    expect(outcome(`.quad ${text}${after}`)).toBe(littleEndian(BigInt(text)));
  });
});

test.each([
  ['.long 0x', 'invalid hexadecimal number'],
  ['.long 0x1g', 'unexpected token'],
  ['.long 010', '08000000'],
  ['.byte 0x100', expect.stringContaining('out of range')],
  ['v_mov_b32 v0, 0x1p1', 'f402007e'],
  ['v_mov_b64 v[010:011], 0', '8070107e'],
  ['v_mov_b64 v[8:011], 0', '8070107e'],
])('%s gives %s', (source, expected) => expect(outcome(source)).toEqual(expected));

test('blanks in a range of registers change nothing', () => {
  check(
    fc.tuple(fc.constantFrom('v', 's', 'a'), fc.nat(260), fc.integer({ min: -1, max: 3 })),
    ([file, first, more]) => {
      const last = Math.max(0, first + more);
      expect(outcome(`v_mov_b64 v[0:1], ${file}[${first}:${last}]`)).toBe(
        outcome(`v_mov_b64 v[0:1] , ${file}[ ${first} : ${last} ]`).replace(/\[ (\d+) : (\d+) ]/, '[$1:$2]'),
      );
    },
  );
});

test('names that differ in any one place are two symbols', () => {
  check(fc.tuple(fc.integer({ min: 1, max: 100 }), fc.nat()), ([length, place]) => {
    const name = 'x'.repeat(length);
    const other = `${name.slice(0, place % length)}y${name.slice((place % length) + 1)}`;
    expect(outcome(`${name} = 1\n${other} = 2\n${name}x = 3\n.byte ${name}, ${other}, ${name}x`)).toBe('010203');
  });
});

test('a fault has its line and column after any lines and line ends', () => {
  const blanks = fc.oneof(fc.nat(40), fc.nat(5000), fc.integer({ min: 2040, max: 2050 }));
  const line = fc.record({ blanks, isFaulty: fc.boolean(), end: fc.constantFrom('\n', '\r\n', '\r') });
  check(fc.array(line), (lines) => {
    const source = lines.map(({ blanks, isFaulty, end }) => `${' '.repeat(blanks)}${isFaulty ? '.err' : ';'}${end}`);
    expect(target.assemble(source.join('')).diagnostics.map(({ line, column }) => [line, column])).toEqual(
      lines.flatMap(({ blanks, isFaulty }, index) => (isFaulty ? [[index + 1, blanks + 1]] : [])),
    );
  });
});
