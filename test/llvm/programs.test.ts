/** The program builder's descriptors, metadata and occupancy beside clang's, for the same kernels. */
import { execFileSync } from 'node:child_process';
import { loadTarget } from '../../src';
import { unpackKernelDescriptor } from '../../src/object/descriptor';
import { readObject } from '../../src/object/read';
import { bytesOfSymbol, kernelsOf } from '../kernel/support';
import { sectionOf, toHex } from '../object/support';

const PROCESSORS = [
  'gfx700',
  'gfx803',
  'gfx900',
  'gfx90a',
  'gfx942',
  'gfx950',
  'gfx1010',
  'gfx1030',
  'gfx1100',
  'gfx1102',
  'gfx1201',
  'gfx1250',
];

function clang(processor: string, source: string, ...flags: string[]): Buffer {
  const common = ['-x', 'cl', '-cl-std=CL2.0', '-O2', '-nogpulib', '--target=amdgcn-amd-amdhsa', `-mcpu=${processor}`];
  return execFileSync('clang-22', [...common, ...flags, '-', '-o', '-'], { input: source });
}

const ids = (name: string) => [...'xyz'].map((axis) => `__builtin_amdgcn_${name}_id_${axis}()`);

/** Each has its source, its description, and what its code asks of the builder. */
const KERNELS: Record<string, [string, any, (kernel) => void]> = {
  plain: [
    `__attribute__((amdgpu_flat_work_group_size(1, 512))) kernel void plain(char c, global int *p, short h, double d) {
       p[${ids('workgroup')[0]}] = c + h + d + ${ids('workitem')[0]}; }`,
    { args: { c: 'i8', p: 'pointer', h: 'i16', d: 'f64' }, maxWorkgroupSize: 512 },
    () => {},
  ],
  cube: [
    `__attribute__((reqd_work_group_size(8, 4, 2))) kernel void cube(global int *p) {
       volatile local int tile[100];
       tile[p[0]] = ${[...ids('workgroup'), ...ids('workitem')].join(' + ')};
       p[1] = tile[p[2]]; }`,
    { args: { p: 'pointer' }, workgroupSize: [8, 4, 2] },
    ({ lds }) => lds('tile', 400),
  ],
  packet: [
    `kernel void packet(global long *p) { *p = ((constant int *)__builtin_amdgcn_dispatch_ptr())[3]; }`,
    { args: { p: 'pointer' }, inputs: ['dispatchPacket'] },
    () => {},
  ],
  spilling: [
    `kernel void spilling(global int *p) { volatile int own[64]; own[p[0]] = 1; p[1] = own[p[2]]; }`,
    { args: { p: 'pointer' } },
    () => {},
  ],
  hidden: [
    `kernel void hidden(global int *p, int n) { *p = ((constant int *)__builtin_amdgcn_implicitarg_ptr())[1]; }`,
    {
      args: { p: 'pointer', n: 'i32' },
      hiddenArgs: [
        ...['blockCount', 'groupSize', 'remainder', 'globalOffset'].flatMap((name) =>
          [...'XYZ'].map((axis) => name + axis),
        ),
        'gridDims',
      ],
    },
    () => {},
  ],
};

/** These follow from the instructions, which are not the same. */
const OF_THE_CODE = /next_free|accum_offset|reserve_(vcc|flat_scratch)|inst_pref_size/;
const LAUNCH_KEYS = /segment|workgroup|wavefront_size|\.name|\.symbol/;

function launchOf(gpu, file: Uint8Array, name: string) {
  const { values } = unpackKernelDescriptor(gpu.set.target, bytesOfSymbol(file, `${name}.kd`), () => -1);
  const metadata = kernelsOf(file).find((kernel) => kernel['.name'] === name);
  return {
    ...Object.fromEntries([...values].filter(([directive]) => !OF_THE_CODE.test(directive))),
    ...Object.fromEntries(Object.entries(metadata).filter(([key]) => LAUNCH_KEYS.test(key))),
    args: metadata['.args'].map((each) => [
      each['.offset'],
      each['.size'],
      each['.value_kind'],
      each['.address_space'],
    ]),
  };
}

describe.each(PROCESSORS)('on %s', (processor) => {
  test("descriptors, metadata and padding are clang's", async () => {
    const gpu = await loadTarget(processor);
    const canPreload = gpu.features.has('kernarg-preload');
    const flags = [
      '-c',
      '-Xclang',
      '-fdenormal-fp-math-f32=ieee',
      '-mllvm',
      `-amdgpu-kernarg-preload-count=${Number(canPreload)}`,
    ];
    // The builder uses scratch instructions wherever there are any.
    if (gpu.has('scratch_load_b32')) flags.push('-Xclang', '-target-feature', '-Xclang', '+enable-flat-scratch');
    const theirs = clang(
      processor,
      Object.values(KERNELS)
        .map(([source]) => source)
        .join('\n'),
      ...flags,
    );
    const program = gpu.program();
    for (const [name, [, spec, write]] of Object.entries(KERNELS)) {
      const launch = launchOf(gpu, theirs, name);
      const scratchSize = launch['.private_segment_fixed_size'] as number;
      // clang asks for the inputs of scratch memory even where it uses none.
      const idle = ['user_sgpr_private_segment_buffer', 'user_sgpr_flat_scratch_init'].filter(
        (field) => !scratchSize && launch[`.amdhsa_${field}`],
      );
      const descriptor = Object.fromEntries(idle.map((field) => [field, 1]));
      // Before gfx9, it adds the apertures to any hidden arguments.
      const apertures = spec.hiddenArgs && !gpu.features.has('gfx9-insts') ? ['privateBase', 'sharedBase'] : [];
      const hiddenArgs = [...(spec.hiddenArgs ?? []), ...apertures];
      program.kernel({ ...spec, name, preloadArgs: 1, scratchSize, descriptor, hiddenArgs }, (kernel) => {
        write(kernel);
        gpu.emit.sEndpgm(kernel.code);
      });
    }
    const ours = program.build();
    for (const name of Object.keys(KERNELS)) expect(launchOf(gpu, ours, name)).toEqual(launchOf(gpu, theirs, name));

    const paddingOf = (file: Uint8Array) => {
      const { bytes } = sectionOf(file, '.text');
      const ends = readObject(file).symbols.map(({ type, value, size }) =>
        type === 2 ? Number(value) + Number(size) : 0,
      );
      const line = gpu.features.has('gfx11-insts') ? 128 : 64;
      return toHex(bytes.subarray(Math.ceil(Math.max(...ends) / line) * line));
    };
    expect(paddingOf(ours)).toBe(paddingOf(theirs));
  });

  test("the occupancy is clang's", async () => {
    const gpu = await loadTarget(processor);
    const cases = [64, 256].flatMap((workgroupSize) =>
      [8, 41, 85, 129, 250].flatMap((vgprs) =>
        [0, 10_240, 40_960].map((ldsSize) => ({ workgroupSize, vgprs, ldsSize })),
      ),
    );
    const source = cases.map(
      ({ workgroupSize, vgprs, ldsSize }, index) => `__attribute__((reqd_work_group_size(${workgroupSize}, 1, 1)))
        kernel void k${index}() {
          ${ldsSize > 0 ? `volatile local char tile[${ldsSize}]; tile[${ids('workitem')[0]}] = 1;` : ''}
          __asm volatile("" ::: "v${vgprs - 1}"); }`,
    );
    const theirs = String(clang(processor, source.join('\n'), '-S')).match(/(?<=; Occupancy: )\d+/g)!;
    expect(cases.map((each) => [each, gpu.occupancy(each)])).toEqual(
      cases.map((each, index) => [each, Number(theirs[index])]),
    );
  });
});
