import fc from 'fast-check';
import * as gfx1100 from '../../generated/entries/gfx1100';
import * as wave64 from '../../generated/entries/gfx1100-wave64';
import * as gfx1250 from '../../generated/entries/gfx1250';
import * as gfx900 from '../../generated/entries/gfx900';
import { assembleLine, load, toHex } from '../support/targets';

const { abs, bf16, bits, CodeBuffer, EncodeError, f16, f32, f64, lit, neg, off, s, sext, v, vccLo } = gfx1100;
// Most of these calls are wrong on purpose, as a JavaScript caller's may be.
const encode = gfx1100.encode as unknown as Record<string, (...operands: unknown[]) => Uint8Array>;
const emit = gfx1100.emit as unknown as Record<string, (...operands: unknown[]) => void>;

function refusalOf(call: () => unknown) {
  try {
    call();
  } catch (error) {
    return error as InstanceType<typeof EncodeError>;
  }
  throw new Error('the call was accepted');
}

test('the bytes are those of llvm-mc', () => {
  expect(toHex(gfx1250.encode.bufferLoadB32(v(5), off, s.x4(8), s(3), { offset: 8388607 }))).toBe(
    '030005c40510800000ffff7f',
  );
});

test.each<[string, () => Uint8Array, string]>([
  ['gfx1100', () => encode.vFmaF32(v(1), 0.5, s(3), v(4)), 'v_fma_f32 v1, 0.5, s3, v4'],
  ['gfx1100', () => encode.vAddF32(v(1), 1, v(2)), 'v_add_f32_e32 v1, 1.0, v2'],
  ['gfx1100', () => encode.vAddF32(v(1), bits(1), v(2)), 'v_add_f32_e32 v1, 1, v2'],
  [
    'gfx1100',
    () => encode.vAddF32(v(1), neg(abs(v(2))), s(2), { clamp: true, mul: 2 }),
    'v_add_f32_e64 v1, -|v2|, s2 clamp mul:2',
  ],
  [
    'gfx1100',
    () => encode.vAddF32(v(1), v(2), v(3), { rowShr: 1, boundCtrl: true }),
    'v_add_f32_dpp v1, v2, v3 row_shr:1 bound_ctrl:1',
  ],
  ['gfx1100', () => encode.vMovB32(v(1), 1), 'v_mov_b32 v1, 1'],
  ['gfx1100', () => encode.vMovB32(v(1), f32(1.5)), 'v_mov_b32 v1, 0x3fc00000'],
  ['gfx1100', () => encode.vMovB32(v(1), bf16(1.5)), 'v_mov_b32 v1, 0x3fc0'],
  ['gfx1100', () => encode.vMovB32(v(1), lit(1)), 'v_mov_b32 v1, lit(1)'],
  ['gfx1100', () => encode.vCndmaskB32(v(1), 1, v(2), vccLo), 'v_cndmask_b32 v1, 1, v2, vcc_lo'],
  [
    'gfx1100',
    () => encode.vPkAddF16(v(1), f16(1), v(2), { opSelHi: [0, 1] }),
    'v_pk_add_f16 v1, 1.0, v2 op_sel_hi:[0,1]',
  ],
  ['gfx1100', () => encode.vAddF16(v(1).h, v(2).l, v(200).h), 'v_add_f16_e64 v1.h, v2.l, v200.h'],
  ['gfx1100', () => encode.sMovB64(s.x2(0), f64(2)), 's_mov_b64 s[0:1], 2.0'],
  ['gfx1100', () => encode.sEndpgm(), 's_endpgm'],
  ['gfx1100', () => encode.flatAtomicAdd(v(1), v.x2(2), v(4), { glc: true }), 'flat_atomic_add_u32 v1, v[2:3], v4 glc'],
  [
    'gfx1100',
    () => encode.vDualMulF32AddF32(v(0), v(1), v(2), v(3), v(6), v(7)),
    'v_dual_mul_f32 v0, v1, v2 :: v_dual_add_f32 v3, v6, v7',
  ],
  [
    'gfx1100',
    () => encode.imageLoad(v(0), [v(4), v(9)], s.x8(8), { dmask: 1, dim: '2D' }),
    'image_load v0, [v4, v9], s[8:15] dmask:1 dim:2D',
  ],
  ['gfx1100,+wavefrontsize64', () => wave64.encode.vCmpEqU32(wave64.vcc, v(1), v(2)), 'v_cmp_eq_u32 vcc, v1, v2'],
  [
    'gfx900',
    () => gfx900.encode.vAddU32(v(1), sext(v(2)), v(3), { src0Sel: 'BYTE_1' }),
    'v_add_u32_sdwa v1, sext(v2), v3 src0_sel:BYTE_1',
  ],
  [
    'gfx900',
    () => gfx900.encode.bufferLoadDword(off, s.x4(4), 0, { lds: true }),
    'buffer_load_dword off, s[4:7], 0 lds',
  ],
  ['gfx1250', () => gfx1250.encode.sMovB64(s.x2(0), 2n ** 40n), 's_mov_b64 s[0:1], 0x10000000000'],
  [
    'gfx1250',
    () => gfx1250.encode.flatAtomicAddF32(v(1), v.x2(2), v(4), { th: 'TH_ATOMIC_RETURN' }),
    'flat_atomic_add_f32 v1, v[2:3], v4 th:TH_ATOMIC_RETURN',
  ],
  [
    'gfx1250',
    () => gfx1250.encode.flatAtomicAddF32(v.x2(2), v(4), { offset: 8 }),
    'flat_atomic_add_f32 v[2:3], v4 offset:8',
  ],
])('%s, case %#', async (name, call, text) => {
  expect(toHex(call())).toBe(assembleLine(await load(name), text));
});

test.each<[string, unknown[], string, RegExp]>([
  ['sAddU32', [s(0), 100, 200], 'illegal-combination', /only one unique literal/],
  [
    'globalLoadB32',
    [v(0), v.x2(2), off, { offset: 5000 }],
    'invalid-modifier',
    /offset is 5000; allowed: -4096 to 4095/,
  ],
  ['globalLoadB32', [v(0), v.x2(2), off, { offset: 1.5 }], 'invalid-modifier', /offset is 1.5/],
  ['globalLoadB32', [v(0), v.x2(2), off, { offset: NaN }], 'invalid-modifier', /offset is NaN/],
  ['globalLoadB32', [v(0), v.x2(2), off, { offset: '4' }], 'invalid-modifier', /offset is "4"/],
  ['globalLoadB32', [v(0), v.x2(2), off, { glc: 1 }], 'invalid-modifier', /glc is 1; allowed: true or false/],
  ['globalLoadB32', [v(0), v.x2(2), off, { ofset: 4 }], 'unknown-modifier', /ofset; it takes offset, glc, slc, dlc/],
  ['globalLoadB32', [v(0), v.x2(2)], 'operand-count', /takes 3 operands \(vdst, vaddr, saddr\), and got 2/],
  ['globalLoadB32', [v.x2(0), v.x2(2), off], 'invalid-operand', /vdst is v\[0:1\]; allowed: a VGPR/],
  ['vMovB32', [v(0), v(1), v(2)], 'operand-count', /takes 2 operands/],
  ['vMovB32', [v(0), 1.5], 'invalid-operand', /write f32\(1.5\) for a float/],
  ['vMovB32', [v(0), 2 ** 32], 'invalid-operand', /does not fit b32/],
  ['vMovB32', [v(0), 'v1'], 'invalid-operand', /src0 is "v1"/],
  ['vAddF32', [v(0), NaN, v(1)], 'invalid-operand', /NaN/],
  ['vAddF32', [v(0), f16(1), v(1)], 'invalid-operand', /f16\(1\)/],
  ['vAddF32', [v(0), v(1), v(2), { mul: 2, div: 2 }], 'illegal-combination', /div does not go with mul/],
  ['vAddF32E32', [v(0), neg(v(1)), v(2)], 'invalid-operand', /cannot be negated in this encoding/],
  ['vAddF32Dpp', [v(0), v(1), v(2)], 'missing-modifier', /needs/],
  ['vFmaF32', [v(0), s(0), s(1), s(2)], 'illegal-combination', /constant bus.*src2 is s2/],
  ['vPkAddF16', [v(0), 1, v(1)], 'invalid-operand', /packed operand takes only f16\(\) or bits\(\)/],
  ['vAddF64', [v.x2(0), 1.1, v.x2(2)], 'invalid-operand', /low bits are not zero/],
  ['flatAtomicAddU32', [v(0), v.x2(2), v(4)], 'missing-modifier', /must use glc/],
  ['flatAtomicAddU32', [v.x2(2), v(4), { glc: true }], 'invalid-modifier', /must not use glc/],
  ['sWaitcnt', [{ vmcnt: 64 }], 'invalid-operand', /vmcnt/],
])('%s is refused, case %#', (name, operands, code, message) => {
  const buffer = new CodeBuffer();
  buffer.word(7);
  const error = refusalOf(() => emit[name](buffer, ...operands));
  expect(error).toBeInstanceOf(EncodeError);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message), instruction: expect.any(String) });
  expect(toHex(buffer.bytes())).toBe('07000000');
});

test.each<[() => unknown, string, RegExp]>([
  [() => s.x2(1), 'invalid-register', /s\[1:2\] must start at a multiple of 2/],
  [() => v(256), 'invalid-register', /the last is v255/],
  [() => (v as (...given: unknown[]) => unknown)(4, 7), 'invalid-register', /v\(first, 7\): it takes only the first/],
  [() => (s.x2 as (...given: unknown[]) => unknown)(4, 5, 6), 'invalid-register', /s.x2\(first, 5\)/],
  [() => v('length' as never), 'invalid-register', /invalid register index: "length"/],
  [() => v.tuple('1' as never, 1), 'invalid-register', /invalid register index: "1"/],
  [() => v(1.5), 'invalid-register', /1.5/],
  [() => v.tuple(0, 13), 'invalid-register', /1 to 12, 16 or 32/],
  [() => v.x2(4).at(2), 'invalid-register', /v\[4:5\] has no/],
  [() => v.x2(4).l, 'invalid-register', /only a single VGPR has halves/],
  [() => f16(1e9), 'invalid-constant', /overflows/],
  [() => bits(0.5), 'invalid-constant', /bits\(0.5\)/],
  [() => emit.sNop(0), 'invalid-argument', /first argument of an emit call is a CodeBuffer/],
  [() => emit.sNop({}, 0), 'invalid-argument', /first argument of an emit call is a CodeBuffer/],
])('a wrong operand is refused where it is made, case %#', (call, code, message) => {
  expect(refusalOf(call)).toMatchObject({ code, message: expect.stringMatching(message) });
});

test('registers exist once, and a tuple gives its parts', () => {
  expect(v.x4(8).at(1)).toBe(v(9));
  expect(s.x4(8).slice(2, 2)).toBe(s.x2(10));
  expect([...v.tuple(6, 2)]).toEqual([v(6), v(7)]);
  expect([0, 201].map(v).map(String)).toEqual(['v0', 'v201']);
  expect(neg(neg(v(1)))).toBe(v(1));
  expect(String(neg(abs(v(1).h)))).toBe('-|v1.h|');
});

test('each function has its name, and needs no object to be called on', () => {
  const { vAddF32, vAddF32E64, flatAtomicAdd } = gfx900.emit;
  expect([vAddF32.name, vAddF32E64.name, flatAtomicAdd.name]).toEqual(['vAddF32', 'vAddF32E64', 'flatAtomicAdd']);
  const code = new CodeBuffer();
  vAddF32(code, v(1), v(2), v(3));
  expect(toHex(code.bytes())).toBe('02070202');
  expect(gfx900.emit.vAddF32).toBe(vAddF32);
});

test('a function can be replaced, before its first use too', () => {
  const replacement = () => new Uint8Array();
  encode.sSleep = replacement;
  expect(encode.sSleep).toBe(replacement);
  encode.sSleep = wave64.encode.sSleep as never;
  expect(Object.keys(encode)).toContain('sSleep');
});

test('any arguments give either an instruction or an EncodeError', () => {
  const operand = fc.oneof(
    fc.constantFrom<unknown>(
      v(1),
      v(200).h,
      v.x2(2),
      v.x4(4),
      s(1),
      s.x2(2),
      s.x4(4),
      off,
      vccLo,
      neg(v(1)),
      f16(1),
      lit(3),
      [v(0), v(2)],
    ),
    fc.dictionary(
      fc.constantFrom('offset', 'glc', 'clamp', 'opSel', 'dim', 'dmask', 'rowShl', 'constructor'),
      fc.anything({ maxDepth: 1 }),
    ),
    fc.anything({ maxDepth: 1, withBigInt: true, withNullPrototype: true }),
  );
  const property = fc.property(
    fc.constantFrom(...Object.keys(encode)),
    fc.array(operand, { maxLength: 6 }),
    (name, operands) => {
      try {
        return encode[name](...operands).length >= 4;
      } catch (error) {
        return error instanceof EncodeError && !error.message.includes('no form takes');
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test('f16 rounds to nearest, ties to even', () => {
  const valueOf = (half: number) =>
    half < 0x400 ? half * 2 ** -24 : (1 + (half & 0x3ff) / 1024) * 2 ** ((half >> 10) - 15);
  const rounded = (value: number) => new DataView(encode.sMovB32(s(0), lit(f16(value))).buffer).getUint32(4, true);
  const property = fc.property(fc.integer({ min: 0x400, max: 0x7bfe }), (half) => {
    const [low, high] = [valueOf(half), valueOf(half + 1)];
    expect([low, low + (high - low) / 4, (low + high) / 2].map(rounded)).toEqual([half, half, half + (half & 1)]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
