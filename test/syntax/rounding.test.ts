/* The wanted bits are llvm-mc 22's. */
import fc from 'fast-check';
import { roundDecimal, roundHexadecimal } from '../../src/syntax/rounding';
import { assembleLine, load } from '../support/targets';

const hexOf = (littleEndian: string) => littleEndian.match(/../g)!.reverse().join('');

test.each([
  ['.float 16777217.000000001', '4b800001'],
  ['.float 16777217', '4b800000'],
  ['.single 16777218.999999999', '4b800001'],
  ['.dc.s -1.00000005960464477539062500000000000000001', 'bf800001'],
  [`.float 16777217.${'0'.repeat(500)}1`, '4b800001'],
  ['.float 340282356779733661637539395458142568447', '7f7fffff'],
  ['.float 340282356779733661637539395458142568448', '7f800000'],
  ['.float 7.00649232162408535461864791644958065641e-46', '00000001'],
  ['.float 7.00649232162408535461864791644958065640e-46', '00000000'],
  ['.float 1e1000000000000000000000', '7f800000'],
  ['.float 0x1.000001000000000001p0', '3f800001'],
  ['.float 0x1.000000000000000001p-150', '00000001'],
  ['.double 0x1.00000000000000001p-1075', '0000000000000001'],
  ['.double 0x1.7fffffffffffffffffp-1074', '0000000000000001'],
  ['.quad 0x1.7fffffffffffffffffp-1074', '0000000000000001'],
  [`.double 0x1.${'0'.repeat(300)}p0`, '3ff0000000000000'],
  ['v_ceil_f64 v[0:1], 0x1.00000001000p-1030', '0000100000001000' + '7e0030fe'],
  // llvm-mc takes an operand by way of a double, and its bytes come first.
  ['v_mov_b32 v0, 16777217.000000001', '4b800000' + '7e0002ff'],
])('%s', async (line, wanted) => {
  expect(hexOf(assembleLine(await load('gfx1250'), line))).toBe(wanted);
});

test('a number beside the tie of two floats goes to its own side', () => {
  const float = (bits: number) => new Float32Array(Uint32Array.of(bits).buffer)[0];
  const property = fc.property(fc.integer({ min: 0, max: 0x7f7ffffe }), fc.constantFrom(-1n, 0n, 1n), (bits, side) => {
    const tie = BigInt((float(bits) + float(bits + 1)) * 2 ** 199);
    const wanted = float(side === 0n ? bits + (bits % 2) : bits + Number(side > 0n));
    expect(roundDecimal(String(tie * 5n ** 200n + side), '', -200, 4)).toBe(wanted);
    expect(roundHexadecimal((tie + side).toString(16), '', -200, 4)).toBe(wanted);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
