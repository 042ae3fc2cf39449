/* Runs the rules of docs/builds.md with the real tools, in a folder whose name has a blank. */
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const root = resolve(__dirname, '../..');
const manual = readFileSync(join(root, 'docs/builds.md'), 'utf8');
const blocksIn = (language: string) =>
  Array.from(manual.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\`$`, 'gm')), ([, code]) => code);

const TARGET = '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n';
const INCLUDED = 'my parts/nop 1.inc';
let folder: string;
const write = (name: string, content: string) => writeFileSync(join(folder, name), content);

function shell(script: string) {
  const env = { ...process.env, PATH: `${folder}/bin:${process.env.PATH}` };
  const { status, stdout } = spawnSync('bash', ['-c', `exec 2>&1; ${script}`], { cwd: folder, env, encoding: 'utf8' });
  return { status, stdout };
}

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'amdgpu builds-'));
  for (const name of ['bin', 'my parts']) mkdirSync(join(folder, name));
  symlinkSync(join(root, 'dist/amdgpu-mc.js'), join(folder, 'bin/amdgpu-mc'));
  write('kernel.s', `${TARGET}.include "${INCLUDED}"\n`);
  write(INCLUDED, 's_nop 1\n');
});
afterEach(() => rmSync(folder, { recursive: true }));

/** Builds, and returns the operand of the nop in the output, which it then spoils so that the next build shows. */
function build(command: string, output: string): string | undefined {
  expect(shell(command)).toEqual({ status: 0, stdout: expect.any(String) });
  const nop = /s_nop (\d+)/.exec(shell(`amdgpu-mc -disassemble ${output}`).stdout)?.[1];
  expect(shell(`cp -p ${output} stamp; : > ${output}; touch -r stamp ${output}`).status).toBe(0);
  return nop;
}

/** A file system may count in whole seconds. */
function edit(name: string, content: string) {
  write(name, content);
  utimesSync(join(folder, name), new Date(), new Date(Date.now() + 2000));
}

test.each([
  ['make', 'Makefile', 'make', 'kernel.hsaco'],
  ['ninja', 'build.ninja', 'ninja', 'kernel.hsaco'],
  ['cmake', 'CMakeLists.txt', 'cmake -S . -B out -G Ninja && cmake --build out', 'out/kernel.hsaco'],
])(
  '%s builds again when an included file changes, and only then',
  (language, file, command, output) => {
    write(file, blocksIn(language)[0]);
    expect([build(command, output), build(command, output)]).toEqual(['1', undefined]);
    edit(INCLUDED, 's_nop 2\n');
    expect(build(command, output)).toBe('2');
  },
  60_000,
);

test('make goes on when an included file has been removed', () => {
  write('Makefile', blocksIn('make')[0]);
  build('make', 'kernel.hsaco');
  rmSync(join(folder, INCLUDED));
  edit('kernel.s', `${TARGET}s_nop 3\n`);
  expect(build('make', 'kernel.hsaco')).toBe('3');
});

test('a .S file goes through cpp', () => {
  write('Makefile', blocksIn('make')[1]);
  write('kernel.S', `#include "count.h"\n${TARGET}s_nop COUNT\n`);
  write('count.h', '#define COUNT 4\n');
  expect([build('make', 'kernel.hsaco'), build('make', 'kernel.hsaco')]).toEqual(['4', undefined]);
  edit('count.h', '#define COUNT v0\n');
  expect(shell('make')).toEqual({ status: 2, stdout: expect.stringMatching(/^kernel\.S:3:\d+: error/m) });
});

test('the Python client builds each good source, and reports a bad one', () => {
  cpSync(join(root, 'examples/vector-add.s'), join(folder, 'vector add.s'));
  write('bad.s', `${TARGET}s_bad\n`);
  const client = `python3 ${join(root, 'examples/worker-client.py')}`;
  expect(shell(`${client} bad.s 'vector add.s' kernel.s`)).toEqual({
    status: 1,
    stdout: expect.stringContaining('bad.s:2:1: error'),
  });
  expect(
    shell("amdgpu-mc -filetype=hsaco 'vector add.s' | cmp - 'vector add.hsaco' && test -s kernel.hsaco").status,
  ).toBe(0);
  expect(shell(`${client} kernel.s`)).toEqual({ status: 0, stdout: '' });
});
