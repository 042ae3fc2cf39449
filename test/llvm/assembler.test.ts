import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { LANGUAGE_CASES, loadTargets, output } from '../assembler/support';
import { crowdedBlocks, sourceOf } from '../fixing/random-branches';
import { linkerView } from '../object/support';

const PROCESSORS =
  'gfx700 gfx803 gfx900 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1151 gfx1200 gfx1250'.split(' ');

beforeAll(() => loadTargets(...PROCESSORS));

const tool = (name: string, flags: string[], input?: string) =>
  spawnSync(`${name}-22`, flags, { input, timeout: 30_000 });
const llvmMc = (id: string, source: string) =>
  tool('llvm-mc', ['-triple=amdgcn-amd-amdhsa', `-mcpu=${id}`, '-filetype=obj'], source);

/** Absolute local symbols mean nothing to a linker, and frame tables are debug information here. */
function contents(bytes: Uint8Array) {
  const { header, sections, symbols } = linkerView(bytes);
  return {
    header,
    sections: sections.filter(({ name }) => name !== '.eh_frame'),
    symbols: symbols.filter(({ name, place, binding }) => name && (binding > 0 || place !== 'absolute')),
  };
}

function expectSameObject(id: string, source: string) {
  const { status, stdout, stderr } = llvmMc(id, source);
  expect([status, String(stderr)]).toEqual([0, '']);
  expect(contents(output(source, { output: 'obj' }, id))).toEqual(contents(stdout));
}

test.each(LANGUAGE_CASES)('language.txt: $name', ({ source, valid, answer }) => {
  if (valid) expectSameObject('gfx900', source);
  else expect(String(llvmMc('gfx900', source).stderr)).toContain(`:${answer.replace(' ', ': error: ')}\n`);
});

describe.each(PROCESSORS)("clang's assembly for %s", (id) => {
  test.each([
    ['calls.cl', []],
    ['image.cl', []],
    ['image.cl', ['-g', '-ffunction-sections', '-fdata-sections', '-mcode-object-version=5']],
  ])("of %s %j gives llvm-mc's object", (file, flags) => {
    const target = ['--target=amdgcn-amd-amdhsa', `-mcpu=${id}`, '-nogpulib'];
    const { status, stdout } = tool('clang', [
      '-w',
      '-cl-std=CL2.0',
      ...target,
      '-O2',
      '-S',
      ...flags,
      `${__dirname}/sources/${file}`,
      '-o',
      '-',
    ]);
    expect(status).toBe(0);
    expectSameObject(id, String(stdout));
  });
});

test('gfx10.1 has the same branches padded', () => {
  const samples = fc.sample(crowdedBlocks, { seed: 1010, numRuns: 300 });
  const sections = samples.map(
    (blocks, index) => `.section .text.s${index}\n${sourceOf(blocks).replace(/\bl(?=\d)/g, `l${index}_`)}`,
  );
  expectSameObject('gfx1010', sections.join(''));
  expectSameObject(
    'gfx1010',
    '.globl g\ns_branch g\ns_call_b64 s[0:1], g\ns_cbranch_execz h\ng: s_endpgm\n.section .text.h\nh:',
  );
});
