import { CodeBuffer, loadTarget } from '../../src';
import { sectionOf, toHex } from '../object/support';
import { bytesOfSymbol, kernelsOf, linesOf, refusal } from './support';

async function prepared(id: string, source: string, spec = {}) {
  const gpu = await loadTarget(id);
  const { bytes, diagnostics } = gpu.assemble(source, { output: 'bin' });
  expect(diagnostics).toEqual([]);
  return { gpu, code: bytes, kernel: gpu.kernel({ name: 'k', ...spec }) };
}

const codes = (findings) => findings.map(({ code }) => code);
const LDS = 'ds_write_b32 v0, v1\ns_endpgm';
const SCRATCH = 'scratch_store_dword v0, v1, off\ns_endpgm';
const WIDE = 'v_mov_b32 v128, 0\ns_endpgm';

test.each<[string, string, object, string[]]>([
  ['gfx900', 's_endpgm', {}, []],
  ['gfx900', 's_cbranch_scc0 1\ns_endpgm\ns_nop 0', {}, ['runs-off-end']],
  ['gfx900', 's_cbranch_scc0 100\ns_endpgm', {}, ['runs-off-end']],
  ['gfx1100', 's_cbranch_scc0 1\ns_endpgm\ns_code_end', {}, ['runs-off-end']],
  ['gfx900', 's_setpc_b64 s[0:1]', {}, []],
  ['gfx900', LDS, {}, ['lds-without-size']],
  ['gfx900', LDS, { ldsSize: 4 }, []],
  ['gfx900', LDS, { dynamicLds: true }, []],
  ['gfx900', `s_endpgm\n${LDS}`, {}, []],
  ['gfx900', 'ds_bpermute_b32 v0, v1, v2\nds_swizzle_b32 v3, v1\ns_endpgm', {}, []],
  ['gfx942', 'global_load_lds_dword v[0:1], off\ns_endpgm', {}, ['lds-without-size']],
  ['gfx942', LDS, { ldsSize: 4, descriptor: { tg_split: 1 } }, ['lds-with-tg-split']],
  ['gfx942', SCRATCH, {}, ['scratch-without-size']],
  ['gfx942', SCRATCH, { scratchSize: 4 }, []],
  ['gfx942', SCRATCH, { descriptor: { uses_dynamic_stack: 1 } }, []],
  ['gfx900', 's_endpgm', { scratchSize: 131056 }, []],
  ['gfx942', WIDE, { maxWorkgroupSize: 1024 }, ['too-many-vgprs']],
  ['gfx942', WIDE, { maxWorkgroupSize: 512 }, []],
  ['gfx942', 'v_accvgpr_write_b32 a127, v0\ns_endpgm', { workgroupSize: [32, 32] }, ['too-many-vgprs']],
  ['gfx1100', WIDE, { maxWorkgroupSize: 1024 }, []],
  ['gfx1100', WIDE, { maxWorkgroupSize: 1024, descriptor: { workgroup_processor_mode: 0 } }, ['too-many-vgprs']],
  ['gfx900', 's_load_dword s4, s[0:1], 0\nv_mov_b32 v0, s4\ns_endpgm', {}, ['missing-wait']],
  ['gfx900', 'v_mov_b32 v1, 0\nv_mov_b32 v0, v1 row_shr:1\ns_endpgm', {}, ['hazard']],
])('%s: %j with %j has the findings %j, and builds', async (id, source, spec, expected) => {
  const { kernel, code } = await prepared(id, source, spec);
  expect(codes(kernel.check(code))).toEqual(expected);
  expect(kernelsOf(kernel.build(code))).toHaveLength(1);
});

test.each<[string, string, object, string]>([
  ['gfx900', 's_nop 0', {}, 'no-end'],
  ['gfx900', 'loop: s_branch loop\ns_endpgm', {}, 'no-end'],
  ['gfx1100', 's_code_end', {}, 'no-end'],
  ['gfx900', '', {}, 'empty-code'],
  ['gfx900', '.long -1\ns_endpgm', {}, 'undecoded-word'],
  ['gfx900', 's_nop 0\n.byte 0', {}, 'undecoded-word'],
  ['gfx900', 's_endpgm', { scratchSize: 131057 }, 'scratch-too-large'],
  ['gfx1201', 's_endpgm', { scratchSize: 2097145 }, 'scratch-too-large'],
  ['gfx900', 's_endpgm', { descriptor: { ieee_mode: 2 } }, 'invalid-descriptor'],
])('%s: %j with %j is refused as %s', async (id, source, spec, expected) => {
  const { kernel, code } = await prepared(id, source, spec);
  const findings = kernel.check(code);
  expect(codes(findings)).toEqual([expected]);
  expect(() => kernel.build(code)).toThrow(expect.objectContaining({ code: 'invalid-kernel', findings }));
});

describe('code that was emitted for another target', () => {
  async function ending(id: string, options = {}) {
    const [inner, code] = [new CodeBuffer(), new CodeBuffer()];
    (await loadTarget(id, options)).emit.sEndpgm(inner);
    code.append(inner);
    return code;
  }

  test.each([
    ['gfx942', {}, 'gfx1100', ['other-instruction-set']],
    ['gfx1100', {}, 'gfx1201', ['other-instruction-set']],
    ['gfx900', {}, 'gfx942', ['other-generation']],
    ['gfx1100', { waveSize: 64 }, 'gfx1100', ['other-wave-size']],
    ['gfx942', {}, 'gfx950', []],
  ])('%s with %j in a kernel for %s', async (from, options, id, expected) => {
    const [code, kernel] = [await ending(from, options), (await loadTarget(id)).kernel({ name: 'k' })];
    expect(codes(kernel.check(code))).toEqual(expected);
    if (expected[0] !== 'other-instruction-set') expect(kernelsOf(kernel.build(code))).toHaveLength(1);
    else expect(() => kernel.build(code)).toThrow(`emitted for ${from}, and this is ${id}`);
  });

  test('is known from an entry point too, and forgotten by reset', async () => {
    const gpu = await loadTarget('gfx1030');
    const [code, kernel] = [new CodeBuffer(), gpu.kernel({ name: 'k' })];
    require('../../generated/entries/gfx942').emit.sEndpgm(code);
    expect(codes(kernel.check(code))).toEqual(['other-instruction-set']);
    code.reset();
    gpu.emit.sEndpgm(code);
    expect(kernel.check(code)).toEqual([]);
  });
});

test.each([
  ['after the end', 's_endpgm\nv_mov_b32 v200, s90\n.long -1', 1],
  ['behind a branch', 's_branch on\nv_mov_b32 v200, s90\non: v_mov_b32 v5, 0\ns_endpgm', 6],
  // The word is the first half of an instruction, and would swallow the next.
  ['that looks like half an instruction', 's_branch on\n.long 0xd10100c8\non: v_mov_b32 v5, 0\ns_endpgm', 6],
  ['that a jump through a register may reach', 's_setpc_b64 s[0:1]\nv_mov_b32 v200, 0\ns_endpgm\n.long -1', 201],
])('the VGPRs of code with data %s', async (_, source, count) => {
  const { kernel, code } = await prepared('gfx900', source);
  expect(kernel.check(code)).toEqual([]);
  expect(kernelsOf(kernel.build(code))[0]['.vgpr_count']).toBe(count);
});

test.each([
  ['gfx900', 4, ''],
  ['gfx90a', 64 + 1024, '000080bf'],
  ['gfx950', 64 + 1024, '000080bf'],
  ['gfx1030', 64 + 192, '00009fbf'],
  ['gfx1201', 128 + 384, '00009fbf'],
])('the code for %s is padded to %d bytes for the prefetch', async (id, size, word) => {
  const { kernel, code } = await prepared(id, 's_endpgm');
  const file = kernel.build(code);
  expect(toHex(sectionOf(file, '.text').bytes)).toBe(toHex(code) + word.repeat(size / 4 - 1));
  expect(bytesOfSymbol(file, 'k')).toHaveLength(4);
});

test('build fixes, or refuses what lacks a wait, when it is asked to', async () => {
  const { gpu, kernel, code } = await prepared('gfx900', 's_load_dword s4, s[0:1], 0\nv_mov_b32 v0, s4\ns_endpgm');
  expect(linesOf(gpu, kernel.build(code, { hazards: 'fix' }))[1]).toBe('s_waitcnt lgkmcnt(0)');
  expect(() => kernel.build(code, { hazards: 'check' })).toThrow(/at offset 8.*s4.*insert s_waitcnt lgkmcnt\(0\)/);
  expect(() => kernel.build(code, { hazards: true } as any)).toThrow('allowed are check, fix');
});

test('build reaches a far label', async () => {
  const gpu = await loadTarget('gfx900');
  const code = new CodeBuffer({ longBranches: true });
  const end = code.label();
  gpu.emit.sCbranchScc0(code, end);
  for (let count = 0; count < 33_000; count++) gpu.emit.sNop(code, 0);
  code.bind(end);
  gpu.emit.sEndpgm(code);
  const kernel = gpu.kernel({ name: 'k' });
  expect(bytesOfSymbol(kernel.build(code), 'k').length).toBeGreaterThan(code.offset);
  expect(kernel.check(code)).toEqual([]);
});

describe('preloaded arguments', () => {
  const spec = { args: { p: 'pointer', q: 'pointer', n: 'u32' }, descriptor: { user_sgpr_kernarg_preload_length: 5 } };

  test('get an entry for older firmware, but not a second one', async () => {
    const { gpu, kernel, code } = await prepared('gfx942', 's_endpgm', spec);
    const file = kernel.build(code);
    expect(linesOf(gpu, file).filter((line) => line !== 's_nop 0')).toEqual([
      's_load_dwordx2 s[2:3], s[0:1], 0x0',
      's_load_dwordx2 s[4:5], s[0:1], 0x8',
      's_load_dword s6, s[0:1], 0x10',
      's_waitcnt lgkmcnt(0)',
      's_branch 56',
      's_endpgm',
    ]);
    expect(bytesOfSymbol(file, 'k')).toHaveLength(260);
    expect(kernel.build(bytesOfSymbol(file, 'k'))).toEqual(file);
  });

  test.each([
    ['gfx942', 's_endpgm\n.p2align 8\nv_mov_b32 v9, 0\ns_endpgm', 264],
    ['gfx1250', 'v_mov_b32 v9, 0\ns_endpgm', 8],
  ])('on %s, %j needs none', async (id, source, size) => {
    const { kernel, code } = await prepared(id, source, spec);
    const file = kernel.build(code);
    expect([bytesOfSymbol(file, 'k').length, kernelsOf(file)[0]['.vgpr_count']]).toEqual([size, 10]);
  });
});

test('common slips are told their cause', async () => {
  const gpu = await loadTarget('gfx1100');
  const [code, kernel] = [new CodeBuffer(), gpu.kernel({ name: 'k' })];
  expect(() => kernel.workgroupId[1]).toThrow(
    refusal('invalid-kernel', 'workgroupId[1] needs dimensions: 2, and it has 1'),
  );
  expect(() => kernel.build([code] as any)).toThrow(
    'the code is a list, and no CodeBuffer or Uint8Array: pass the buffer',
  );
  expect(() => gpu.emit.vCmpEqU32(code, gpu.vcc, 0, gpu.v(0))).toThrow('the lane mask of wave32 is vcc_lo (vccLo');
  expect(() => gpu.emit.vCndmaskB32(code, gpu.v(0), 0, gpu.v(0), gpu.vcc)).toThrow('the lane mask of wave32 is vcc_lo');
});
