import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parseFlags } from '../../src/cli/flags';
import { writeBundle } from '../../src/container/bundle';
import { fatBinary, kernelSource, objectFor } from '../container/support';
import { workFolder } from './support';

const { inFolder, mc } = workFolder();
const fine = { status: 0, err: '' };

beforeAll(() => {
  writeFileSync(inFolder('k.s'), kernelSource('k'));
  expect(mc('-filetype=bundle -compress=zstd -mcpu=gfx900,gfx1030 k.s -o k.hipfb')).toMatchObject(fine);
  writeFileSync(inFolder('lib.so'), fatBinary(readFileSync(inFolder('k.hipfb'))));
});

test('-list shows a file, as text and as JSON', () => {
  expect(mc('-list lib.so -mcpu=gfx900').out).toMatch(
    /^object 1: gfx900, \d+ bytes, in bundle 1 \(zstd\), 1 kernel\n +size VGPRs AGPRs SGPRs +LDS scratch wave occupancy {2}kernel\n +4 +100 +0 +16 +0 +0 +64 +2 {2}k\n$/,
  );
  const listed = JSON.parse(mc('-list - -json', readFileSync(inFolder('k.hipfb'))).out);
  expect(listed).toMatchObject([{ number: 1 }, { target: 'gfx1030', kernels: [{ name: 'k', waveSize: 32 }] }]);
});

test('of several objects one must be chosen, or all go to a folder', () => {
  expect(mc('-disassemble lib.so')).toMatchObject({
    status: 1,
    err: expect.stringMatching(
      /2 code objects, for gfx900, gfx1030; choose with -mcpu=.*-object=NUMBER \(1, 2\), or write them all with -out-dir/,
    ),
  });
  expect(mc('-disassemble lib.so -out-dir all')).toMatchObject(fine);
  expect(readdirSync(inFolder('all'))).toEqual(['lib-1-gfx900.s', 'lib-2-gfx1030.s']);
  expect(mc('-disassemble -object=2', readFileSync(inFolder('lib.so'))).out).toBe(
    readFileSync(inFolder('all/lib-2-gfx1030.s'), 'utf8'),
  );
});

test('an edited disassembly goes back into a copy of its library', () => {
  writeFileSync(
    inFolder('edited.s'),
    mc('-disassemble -mcpu=gfx1030 lib.so').out.replace('s_endpgm', 's_nop 7\ns_endpgm'),
  );
  expect(mc('-replace edited.s lib.so -o new.so')).toMatchObject(fine);
  expect(mc('-extract -object=2 new.so').bytes).toEqual(mc('-filetype=hsaco edited.s').bytes);
});

test('a name in a file leads no write out of the folder, and no control code to the terminal', async () => {
  const id = 'hipv4-amdgcn-amd-amdhsa--../../\x1b[2J/x';
  writeFileSync(inFolder('odd.hipfb'), writeBundle([{ id, bytes: await objectFor('gfx900') }]));
  expect(mc('-extract odd.hipfb -out-dir odd')).toMatchObject(fine);
  expect(readdirSync(inFolder('odd'))).toEqual(['odd-1-________2J_x.hsaco']);
  expect(mc('-list odd.hipfb').out).toContain('object 1: ../../_[2J/x, ');
});

test('objects and sources are linked, and a source takes the target of the others', () => {
  writeFileSync(inFolder('caller.s'), kernelSource('caller', 's_add_u32 s0, s0, k@rel32@lo'));
  expect(mc('-mcpu=gfx900 -filetype=obj --amdhsa-code-object-version=5 k.s -o k.o')).toMatchObject(fine);
  expect(mc('-filetype=hsaco caller.s k.o -o both.hsaco')).toMatchObject(fine);
  expect(mc('-disassemble both.hsaco').out).toMatch(/version 5\n[^]*_kernel caller\n[^]*_kernel k\n/);
  expect(mc('-filetype=hsaco k.o k.s')).toMatchObject({
    status: 1,
    out: '',
    err: expect.stringContaining('k.s: error: duplicate symbol: k: k.o'),
  });
});

test.each([
  ['-extract -disassemble a', 'exclude each other'],
  ['-replace a b -out-dir c', 'writes one file'],
  ['-kernel=k a.s', 'chooses within a file'],
  ['-editable a.s', 'goes with -disassemble'],
  ['-disassemble -explain -kernel=k a', 'neither -explain'],
  ['-disassemble -object=0 a', 'from 1 on'],
  ['-compress=zstd a', 'goes with -filetype=bundle'],
  ['-filetype=bundle -compress=xz a', 'it takes zlib, zstd'],
  ['--amdhsa-code-object-version=3', 'it takes 4, 5, 6'],
])('%s is refused', (words, message) => expect(() => parseFlags(words.split(' '))).toThrow(message));

test.each([
  ['', 0, /warning: /],
  [' --fatal-warnings', 1, /error: /],
  [' --no-warn', 0, /^$/],
])('a warning with the flags "%s"', (flags, status, err) => {
  const done = mc(`-mcpu=gfx900 -filetype=obj -position-independent${flags}`, '.warning "w"');
  expect([done.status, done.err, done.bytes.length > 0]).toEqual([status, expect.stringMatching(err), status === 0]);
});

test("a triple alone gives llvm-mc's processor, with a warning", () => {
  expect(mc('-triple=amdgcn -show-encoding', 's_mov_b32 s0, 0')).toMatchObject({
    status: 0,
    out: expect.stringContaining('[0x80,0x03,0x80,0xbe]'),
    err: expect.stringContaining('warning: no processor is given, so the code is for gfx600'),
  });
});
