import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { createBundle, link, openContainer } from '../../src';
import { assemble } from '../../src/assembler/assemble';
import { readLines } from '../../src/object/dwarf/read-lines';
import { readObject } from '../../src/object/read';
import { kernelSource, objectFor } from '../container/support';
import { linkerView, load, loadedBytes, sourceOf, toHex } from '../object/support';

const folder = mkdtempSync(join(tmpdir(), 'amdgpu-files-'));
afterAll(() => rmSync(folder, { recursive: true }));

function run(command: string, input?: string | Uint8Array): Buffer {
  const [tool, ...flags] = command.split(' ');
  const { status, stderr, stdout } = spawnSync(`${tool}-22`, flags, { input, cwd: folder, maxBuffer: 2 ** 28 });
  expect([status, String(stderr)]).toEqual([0, '']);
  return stdout;
}

const save = (name: string, bytes: string | Uint8Array) => (writeFileSync(join(folder, name), bytes), name);
const compile = (flags: string) =>
  run(`clang -w -cl-std=CL2.0 -mcpu=gfx900 -nogpulib ${flags} ${__dirname}/sources/calls.cl -o -`);

/** Every section with its relocations, whether it is loaded or not. */
function wholeView(file: Uint8Array) {
  const object = readObject(file);
  const sections = object.sections
    .filter(({ name }) => name !== '.llvm_addrsig')
    .map(({ bytes, relocations, ...rest }) => ({
      ...rest,
      bytes: toHex(bytes),
      relocations: relocations
        .map(({ symbol, ...row }) => JSON.stringify([row, symbol?.name || (symbol?.place as any)?.name]))
        .sort(),
    }));
  return { ...linkerView(file), sections: Object.fromEntries(sections.map((each) => [each.name, each])) };
}

async function expectAsLlvm(source: string, system: 'amdhsa' | 'amdpal' | 'mesa3d' = 'amdhsa', version?: 2 | 3 | 5) {
  const ours = assemble(await load('gfx900'), source, { system, debug: { version, directory: '/build' } });
  expect(ours.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  const vendor = system === 'mesa3d' ? 'mesa' : 'amd';
  const flags = `-triple=amdgcn-${vendor}-${system} -mcpu=gfx900 -filetype=obj -dwarf-version=${version ?? 4}`;
  const theirs = run(`llvm-mc ${flags} -fdebug-compilation-dir=/build`, source);
  expect(wholeView(ours.bytes)).toEqual(wholeView(theirs));
  return theirs;
}

describe.each(['', ' -compress'])('clang-offload-bundler%s', (flag) => {
  const targets = ['gfx900:xnack-', 'gfx1030'];
  const ids = `-targets=host-x86_64-unknown-linux-gnu,${targets.map((id) => `hipv4-amdgcn-amd-amdhsa--${id}`)}`;

  test('writes what we read, also once it is linked into a library', async () => {
    const objects = await Promise.all(targets.map((id) => objectFor(id)));
    const inputs = [new Uint8Array(0), ...objects].map((bytes, index) => `-input=${save(`in${index}`, bytes)}`);
    run(`clang-offload-bundler -type=o -bundle-align=4096 ${ids} ${inputs.join(' ')} -output=bundle${flag}`);
    if (!flag) expect(toHex(await createBundle(objects))).toBe(toHex(readFileSync(join(folder, 'bundle'))));
    run(
      'llvm-mc -triple=x86_64-linux -filetype=obj -o host.o',
      '.section .hip_fatbin,"a"\n.p2align 12\n.incbin "bundle"',
    );
    const container = await openContainer(run('ld.lld -shared host.o host.o -o -'));
    expect(container.objects.map(({ target }) => target)).toEqual([...targets, ...targets]);
    expect(toHex(await container.extract(container.objects[3]))).toBe(toHex(objects[1]));
  });

  test.each(flag ? (['zlib', 'zstd'] as const) : [undefined])('reads what we write with %s', async (compression) => {
    const objects = await Promise.all(targets.map((id) => objectFor(id)));
    run(
      `clang-offload-bundler -type=o -unbundle ${ids} -input=${save('ours', await createBundle(objects, { compression }))} -output=0 -output=1 -output=2`,
    );
    expect(['1', '2'].map((name) => readFileSync(join(folder, name), 'hex'))).toEqual(objects.map(toHex));
  });
});

test('several objects are linked as ld.lld links them', async () => {
  const other = `${kernelSource('k', 's_add_u32 s0, s0, counter@rel32@lo')}.data\n.globl imported\n.type imported,@object\nimported: .long 1\n.weak counter\ncounter: .long 2`;
  const objects = [
    await objectFor('gfx900', other, { output: 'obj' }),
    compile('--target=amdgcn-amd-amdhsa -O2 -g -c'),
  ];
  const theirs = run(`ld.lld -shared ${objects.map((bytes, index) => save(`${index}.o`, bytes)).join(' ')} -o -`);
  const { bytes, diagnostics } = link(objects);
  expect([diagnostics, loadedBytes(bytes)]).toEqual([[], loadedBytes(theirs)]);
  expect(String(run('llvm-dwarfdump --verify -', bytes))).toContain('No errors');
});

test.each(['-O2 -g', '-O0 -gdwarf-4', '-O1 -g -ffunction-sections -gembed-source', '-O2 -gdwarf-2'])(
  "clang's output with %s gives the object of llvm-mc, whose lines we read",
  async (flags) => {
    const object = await expectAsLlvm(String(compile(`--target=amdgcn-amd-amdhsa -S ${flags}`)));
    const rows = [
      ...String(run('llvm-dwarfdump --debug-line -', object)).matchAll(/^0x(\w{16}) +(\d+) (?!.*end_sequence)/gm),
    ];
    expect(readLines(readObject(object)).map(({ offset, line }) => [offset, line])).toEqual(
      rows.map(([, address, line]) => [parseInt(address, 16), Number(line)]),
    );
  },
);

test.each([2, 3, 5] as const)('random lines and frames in DWARF %i are those of llvm-mc', async (version) => {
  const small = fc.nat(90);
  const statement = fc.oneof(
    fc
      .tuple(
        fc.nat(1),
        small,
        small,
        fc.subarray([
          'basic_block',
          'prologue_end',
          'epilogue_begin',
          'is_stmt 0',
          'is_stmt 1',
          'isa 2',
          'discriminator 300',
        ]),
      )
      .map(([file, line, column, words]) => `.loc ${file + 1} ${line} ${column} ${words.join(' ')}\ns_nop 0`),
    small.map((count) => `.rept ${count}\ns_nop 0\n.endr`),
    fc
      .tuple(fc.constantFrom('def_cfa', 'offset', 'rel_offset', 'val_offset', 'register', 'escape'), small, small)
      .map(([name, one, other]) => `.cfi_${name} ${one}, ${other}`),
    fc
      .tuple(fc.constantFrom('restore', 'undefined', 'same_value', 'def_cfa_register', 'adjust_cfa_offset'), small)
      .map(([name, one]) => `.cfi_${name} ${one}`),
    fc.constantFrom('.cfi_remember_state', '.cfi_restore_state', '.cfi_endproc\n.cfi_startproc'),
  );
  const body = fc.sample(statement, { seed: version, numRuns: 500 }).join('\n');
  await expectAsLlvm(
    `.file 1 "a/b.c"\n.file 2 "/d" "e.c"\n.cfi_sections .eh_frame, .debug_frame\n.cfi_startproc\n${body}\n.cfi_endproc\n.cfi_startproc\n.cfi_signal_frame\ns_nop 0\n.cfi_endproc`,
    'amdhsa',
    version,
  );
});

test.each([2, 4, 5] as const)('-g in DWARF %i is sound, and has the lines of llvm-mc', async (version) => {
  const source = `k: s_nop 0\n.rept 2\ns_nop 1\n.endr\n${version > 2 ? '.section .text.f,"ax"\n' : ''}f: s_endpgm`;
  const { bytes } = assemble(await load('gfx900'), source, {
    fileName: 'k.s',
    debug: { lines: true, version, directory: folder },
  });
  const theirs = run(
    `llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj -g -dwarf-version=${version} ${save('k.s', source)}`,
  );
  const view = (file: Uint8Array) => [
    String(run('llvm-dwarfdump --debug-info -', file)).match(
      /DW_TAG_\w+|DW_AT_(?:name|comp_dir|decl_line|low_pc|high_pc).*|\[0x.*/g,
    ),
    readLines(readObject(file)).map(({ offset, line, file: entry }) => [offset, line, entry!.path]),
  ];
  expect(view(bytes)).toEqual(view(theirs));
  expect(String(run('llvm-dwarfdump --verify -', link([bytes]).bytes))).toContain('No errors');
});

test.each([
  ['mesa3d', 'amdgcn-mesa-mesa3d', readFileSync(`${__dirname}/sources/kernel.ll`, 'utf8')],
  [
    'amdpal',
    'amdgcn-amd-amdpal',
    readFileSync(`${__dirname}/sources/kernel.ll`, 'utf8').replace('amdgpu_kernel', 'amdgpu_cs'),
  ],
] as const)("llc's output for %s gives the object of llvm-mc, and comes back", async (system, triple, module) => {
  const object = await expectAsLlvm(String(run(`llc -mtriple=${triple} -mcpu=gfx900`, module)), system);
  const source = sourceOf(await load('gfx900'), object);
  expect(source).toContain(system === 'mesa3d' ? '\t.amd_kernel_code_t' : '\t.amdgpu_pal_metadata');
  expect(linkerView(assemble(await load('gfx900'), source).bytes)).toEqual(linkerView(object));
});
