import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { processors } from '../../generated/processors';
import { link } from '../../src';
import { assemble } from '../../src/assembler/assemble';
import { objectTarget } from '../../src/disassembler/target';
import { defineKernel } from '../../src/kernel/kernel';
import { checkKernelDirective, packKernelDescriptor } from '../../src/object/descriptor';
import { descriptorFields } from '../../src/object/descriptor-fields';
import { objectHeader } from '../../src/object/header';
import { writeSharedObject } from '../../src/object/link';
import { readObject } from '../../src/object/read';
import { loadInstructionSet } from '../../src/target/load';
import { selectTarget } from '../../src/target/select';
import { build, linkerView, load, loadedBytes, sectionOf, toHex, sourceOf } from '../object/support';

const GENERATIONS = [
  'gfx700',
  'gfx803',
  'gfx900',
  'gfx90a',
  'gfx942',
  'gfx950',
  'gfx1030',
  'gfx1100',
  'gfx1200',
  'gfx1250',
];
const folder = mkdtempSync(join(tmpdir(), 'amdgpu-objects-'));
afterAll(() => rmSync(folder, { recursive: true }));

const spawn = (tool: string, flags: string[], input?: string) =>
  spawnSync(`${tool}-22`, flags, { input, timeout: 30_000, maxBuffer: 2 ** 28 });

function run(tool: string, flags: string[], input?: string): Buffer {
  const { status, stderr, stdout } = spawn(tool, flags, input);
  expect([status, String(stderr)]).toEqual([0, '']);
  return stdout;
}

function saved(bytes: Uint8Array): string {
  writeFileSync(join(folder, 'input'), bytes);
  return join(folder, 'input');
}

const mcFlags = (id: string) => ['-triple=amdgcn-amd-amdhsa', `-mcpu=${id}`, '-filetype=obj'];
const llvmMc = (id: string, source: string) => run('llvm-mc', mcFlags(id), source);
const lld = (object: Uint8Array) => run('ld.lld', ['-shared', saved(object), '-o', '-']);
const clang = (id: string, ...flags: string[]) =>
  run('clang', [
    '-w',
    '-cl-std=CL2.0',
    '--target=amdgcn-amd-amdhsa',
    `-mcpu=${id}`,
    '-nogpulib',
    '-O2',
    '-c',
    ...flags,
    `${__dirname}/sources/calls.cl`,
    '-o',
    '-',
  ]);

describe.each(GENERATIONS)("clang's output for %s", (id) => {
  describe.each([[[]], [['-ffunction-sections', '-fdata-sections', '-g']]])('with %j', (flags) => {
    let object: Buffer;
    let linked: Buffer;
    beforeAll(() => (linked = lld((object = clang(id, ...flags)))));

    test('is linked as ld.lld links it', () => {
      expect(loadedBytes(writeSharedObject(readObject(object)))).toBe(loadedBytes(linked));
    });

    test('comes back from its source, through either assembler', async () => {
      const set = await loadInstructionSet(objectTarget(readObject(object)));
      const source = sourceOf(set, object);
      expect(linkerView(build(set, source, 'obj'))).toEqual(linkerView(object));
      expect(linkerView(llvmMc(id, source))).toEqual(linkerView(object));

      const linkedSource = sourceOf(set, linked);
      expect(linkedSource).not.toMatch(/target is unknown|; no \./);
      expect(loadedBytes(build(set, linkedSource))).toBe(loadedBytes(linked));
      expect(loadedBytes(lld(llvmMc(id, linkedSource)))).toBe(loadedBytes(linked));
    });
  });
});

describe.each(['gfx900', 'gfx942', 'gfx1100', 'gfx1250'])("clang's output for %s", (id) => {
  const compile = (name: string, ...flags: string[]) =>
    run('clang', [
      '--target=amdgcn-amd-amdhsa',
      `-mcpu=${id}`,
      '-nogpulib',
      '-O2',
      ...flags,
      `${__dirname}/sources/${name}`,
      '-o',
      '-',
    ]);

  test('with constructors is linked as ld.lld links it, and comes back from its source', async () => {
    const set = await load(id);
    const object = compile('constructors.cpp', '-c');
    const { bytes, diagnostics } = link([object]);
    expect(diagnostics).toEqual([]);
    expect(loadedBytes(bytes)).toBe(loadedBytes(lld(object)));
    const source = String(compile('constructors.cpp', '-S'));
    expect(loadedBytes(build(set, source))).toBe(loadedBytes(lld(build(set, source, 'obj'))));
    expect(loadedBytes(build(set, sourceOf(set, bytes)))).toBe(loadedBytes(bytes));
  });

  test('has no warning where LDS limits its occupancy', async () => {
    const source = compile('much-lds.cl', '-S', '-w', '-cl-std=CL2.0');
    expect(assemble(await load(id), source, { output: 'hsaco' }).diagnostics).toEqual([]);
  });
});

describe('our own objects', () => {
  const sample = readFileSync(`${__dirname}/../object/sample.s`, 'utf8');
  const many = Array.from({ length: 40 }, (_, index) => `.globl f${index}\nf${index}: s_endpgm\n`).join('');
  const arrays = (names: string[]) =>
    names.map((name, index) => `.section ${name},"aw"\n.quad ${index + 1}\n`).join('');
  const through = (...names: string[]) => names.map((name) => `s_mov_b32 s0, ${name}@gotpcrel32@lo\n`).join('');
  const SEGMENT_BOUNDS = ['_etext', '_edata', '__bss_start', '_end'];
  const constructor = '.section .init_array,"aw",@init_array\n.quad helper\n.comm shared, 24, 4\n';

  test.each([
    ['the sample', sample],
    ['many symbols', many],
    ['constructors and a common symbol', sample + constructor],
    ['arrays out of order', arrays(['.fini_array', '.init_array.10', '.data.rel.ro', '.init_array', '.init_array.9'])],
    ['old arrays', arrays(['.ctors.00200', '.dtors.3', '.ctors', '.ctors.00100', '.dtors', '.preinit_array'])],
    ['the bounds of missing arrays', through('__init_array_start', '__fini_array_end', '__preinit_array_end')],
    ['the bounds of the file', through('__ehdr_start', '__executable_start', '__dso_handle', '_DYNAMIC')],
    ['the bounds of a section', through('__start_tab', '__stop_tab', '__start_none') + arrays(['tab'])],
    [
      'the bounds of the segments',
      `${SEGMENT_BOUNDS.map((name) => `.hidden ${name}\n`).join('')}${through(...SEGMENT_BOUNDS)}.bss\n.zero 8`,
    ],
    ['nothing', ''],
  ])('of %s are what ld.lld makes of them, and llvm-readelf reads them', async (_, source) => {
    const set = await load('gfx900');
    const [object, shared] = [build(set, source, 'obj'), build(set, source)];
    expect(loadedBytes(shared)).toBe(loadedBytes(lld(object)));
    expect(String(run('llvm-readelf', ['--all', saved(object)]))).toContain('REL (Relocatable file)');
    expect(String(run('llvm-readelf', ['--all', saved(shared)]))).toContain('DYN (Shared object file)');
    const hashed = String(run('llvm-readelf', ['--hash-symbols', saved(shared)])).match(/ f\d+$/gm);
    expect(hashed?.length ?? 0).toBe(source === many ? 80 : 0);
  });

  test.each(GENERATIONS)('from the kernel builder for %s are what LLVM makes of their source', async (id) => {
    const set = await load(id);
    const spec = { name: 'k', args: { out: 'pointer', n: 'u32' }, scratchSize: 16, dimensions: 2 } as const;
    const file = defineKernel(set, spec).build(build(set, 'v_mov_b32 v17, s33\ns_endpgm', 'bin'));
    expect(loadedBytes(lld(llvmMc(id, sourceOf(set, file))))).toBe(loadedBytes(file));
  });
});

// LLVM 22 no longer knows gfx940 and gfx941.
test.each(processors.map(({ name }) => name).filter((name) => !/^gfx94[01]$/.test(name)))(
  'random descriptors and the header for %s are those of llvm-mc',
  (id) => {
    const target = selectTarget(id);
    const fields = [...descriptorFields(target).values()];
    const upTo = (max: number) => fc.noBias(fc.nat(max));
    const optional = fc
      .constantFrom(...fields)
      .chain(({ directive, maximum }) => fc.tuple(fc.constant(directive), upTo(Math.min(maximum, 300))));
    const blocks = fc.sample(fc.tuple(upTo(280), upTo(110), upTo(8), fc.array(optional, { maxLength: 6 })), {
      seed: 5,
      numRuns: 150,
    });
    const cases = blocks.map(([vgprs, sgprs, accum, more]) => {
      const values = new Map([['.amdhsa_next_free_vgpr', vgprs], ['.amdhsa_next_free_sgpr', sgprs], ...more] as [
        string,
        number,
      ][]);
      if (!checkKernelDirective(target, '.amdhsa_accum_offset')) values.set('.amdhsa_accum_offset', 4 * accum);
      const { bytes, problems } = packKernelDescriptor(target, values);
      const ok =
        [...values.keys()].every((name) => !checkKernelDirective(target, name)) &&
        !problems.some(({ severity }) => severity === 'error');
      return { bytes, ok, lines: [...values].map((entry) => entry.join(' ')).join('\n') };
    });
    const source = (list: typeof cases) =>
      list.map(({ lines }, index) => `.amdhsa_kernel k${index}\n${lines}\n.end_amdhsa_kernel\n`).join('');

    const accepted = cases.filter(({ ok }) => ok);
    const object = llvmMc(id, `.rodata\n${source(accepted)}`);
    expect(readObject(object).header).toEqual(objectHeader(target));
    expect(toHex(sectionOf(object, '.rodata').bytes).match(/.{128}/g)).toEqual(
      accepted.map(({ bytes }) => toHex(bytes)),
    );

    // After an error llvm-mc reads the rest of a block as unknown directives, so each block has an error of its own or none.
    const refused = cases.filter(({ ok }) => !ok);
    const text = source(refused);
    const blockOfLine = text
      .split('\n')
      .map((_, line, lines) => lines.slice(0, line + 1).findLast((each) => each.startsWith('.amdhsa_kernel ')));
    const errors = [...String(spawn('llvm-mc', mcFlags(id), text).stderr).matchAll(/^<stdin>:(\d+):\d+: error/gm)];
    const faulty = new Set(errors.map(([, line]) => blockOfLine[Number(line) - 1]));
    expect(refused.filter((_, index) => !faulty.has(`.amdhsa_kernel k${index}`)).map(({ lines }) => lines)).toEqual([]);
  },
);
