import { readFileSync, writeFileSync } from 'node:fs';
import { kernelOf } from '../analysis/support';
import { workFolder } from './support';

const { inFolder, mc } = workFolder();
const BODY = 's_waitcnt vmcnt(0) / l: v_add_f32 v1, v7, v0 / s_cbranch_execnz l / s_endpgm';

beforeAll(() => {
  writeFileSync(inFolder('k.s'), `.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\n${kernelOf('gfx900', BODY)}`);
  for (const flags of ['hsaco k.s -o k.hsaco', 'bundle k.s -o k.hipfb'])
    expect(mc(`-filetype=${flags}`).status).toBe(0);
});

test('the report', () => {
  expect(mc('-analyze k.s').out.split('\n')).toEqual([
    'kernel k: 4 instructions',
    '  occupancy   4 waves for each SIMD, limited by 64 vector registers; 16 fewer would gain a wave',
    '  most live   1 VGPR at line 3',
    '  never used  s[0:33], v[2:6], v[8:63]',
    '  loop        depth 1, at line 4: 2 instructions (1 valu, 1 control); at least 4 cycles a round, bound by valu',
    "  wait        's_waitcnt vmcnt(0)' at line 3: needless",
    '',
    'Cycles come from a model of issue rates, which leaves latency out.',
    '',
  ]);
});

test.each(['k.s', 'k.hsaco', 'k.hipfb', '-disassemble k.hsaco', '-kernel=k k.hipfb', '-kernel=k k.s'])(
  '-analyze -json %s',
  (input) => {
    expect(JSON.parse(mc(`-analyze -json ${input}`).out).kernels).toMatchObject([
      { name: 'k', instructions: 4, loops: [{ offset: 4, depth: 1 }], needlessWaits: [{ offset: 0, enough: '' }] },
    ]);
  },
);

test.each(['-filetype=asm k.s', '-show-encoding k.s', '-disassemble k.hsaco'])(
  'the comments of %s still assemble',
  (flags) => {
    const { out } = mc(`-analyze ${flags}`);
    expect(out).toMatch(/s_waitcnt vmcnt\(0\) .*; live s:0 v:1 \| occupancy: .* \| needless\n/);
    expect(out).toMatch(/v_add_f32.*loop of depth 1/);
    expect(mc('-filetype=hsaco', out).bytes).toEqual(mc('-filetype=hsaco', mc(flags).out).bytes);
  },
);

test.each(['k.hsaco', 'k.hipfb'])('-check %s prints only findings', (input) => {
  expect(mc(`-check ${input}`)).toMatchObject({
    status: 0,
    out: '',
    err: expect.stringMatching(/reads v7.*\[unwritten-register\]/),
  });
  expect(mc(`-check -fatal-warnings ${input}`).status).toBe(1);
  expect(mc(`-check ${input} -o text.s`).err).toContain('writes no file');
});

test('-out-dir gives a report for each input', () => {
  expect(mc('-analyze -json -out-dir reports k.s').status).toBe(0);
  expect(JSON.parse(readFileSync(inFolder('reports/k.json'), 'utf8')).kernels).toHaveLength(1);
});

test.each(['-analyze', '-check'])('%s of a damaged object is an error', (flag) => {
  const damaged = readFileSync(inFolder('k.hsaco')).subarray(0, 300);
  expect(mc(flag, damaged)).toMatchObject({
    status: 1,
    out: '',
    err: expect.stringMatching(/^amdgpu-mc: error: <stdin>: truncated.*\n$/),
  });
});
