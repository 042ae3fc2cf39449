/* The command loses no file, and no part of one. */
import { spawnSync } from 'node:child_process';
import { linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { parseFlags } from '../../src/cli/flags';
import { writeBundle } from '../../src/container/bundle';
import { kernelSource, objectFor } from '../container/support';
import { command, env, workFolder } from './support';

const { folder, inFolder, mc } = workFolder();
const fine = { status: 0, err: '' };
const write = (name: string, content: string | Uint8Array) => writeFileSync(inFolder(name), content);
const targeted = (id: string, body: string) => `.amdgcn_target "amdgcn-amd-amdhsa--${id}"\n${body}\n`;

/** It follows no link, since one leads back to the folder. */
const allFiles = (within = '.'): unknown[] =>
  readdirSync(inFolder(within), { withFileTypes: true }).map((entry) => {
    const name = `${within}/${entry.name}`;
    return [name, entry.isDirectory() ? allFiles(name) : entry.isFile() && readFileSync(inFolder(name), 'hex')];
  });

beforeAll(async () => {
  for (const name of ['out', 'other', 'links']) mkdirSync(inFolder(name));
  write('x.s', targeted('gfx900', kernelSource('k')));
  write('y.s', targeted('gfx1030', kernelSource('k')));
  write('includes.asm', targeted('gfx900', '.include "out/plain.s"\n.incbin "blob"'));
  write('plain.asm', targeted('gfx900', 's_nop 1'));
  write('out/plain.s', 's_nop 2');
  write('blob', 'data');
  write('arguments', 'x.s');
  symlinkSync('x.s', inFolder('soft'));
  linkSync(inFolder('x.s'), inFolder('hard'));
  symlinkSync('.', inFolder('here'));
  symlinkSync('y.o', inFolder('links/x.o'));
  expect(mc('-filetype=hsaco -g x.s -o x.hsaco')).toMatchObject(fine);
  expect(mc('-filetype=bundle x.s y.s -o b.hipfb')).toMatchObject(fine);
  write('other/b.hipfb', readFileSync(inFolder('b.hipfb')));
  write('b-1-gfx900.hsaco', await objectFor('gfx900'));
});

test.each([
  ['x.s -o x.s', 'the output x.s would replace the input x.s'],
  ['x.s -o soft', 'would replace the input x.s'],
  ['soft -o x.s', 'would replace the input soft'],
  ['x.s -o hard', 'would replace the input x.s'],
  ['x.s -o here/x.s', 'would replace the input x.s'],
  ['@arguments -o arguments', 'would replace the input arguments'],
  ['includes.asm -o out/plain.s', 'would replace the input out/plain.s'],
  ['includes.asm -filetype=obj -o blob', 'would replace the input blob'],
  ['includes.asm x.s -filetype=hsaco -o blob', 'would replace the input blob'],
  ['-filetype=hsaco plain.asm x.s -o x.s', 'would replace the input x.s'],
  ['-filetype=bundle b.hipfb -o b.hipfb', 'would replace the input b.hipfb'],
  ['-disassemble x.hsaco -o x.hsaco', 'would replace the input x.hsaco'],
  ['-disassemble -source x.hsaco -o x.s', 'would replace the input'],
  ['-disassemble -source x.hsaco -out-dir .', 'would replace the input'],
  ['-list b.hipfb -o b.hipfb', 'would replace the input b.hipfb'],
  ['-extract -object=1 b.hipfb -o b.hipfb', 'would replace the input b.hipfb'],
  ['-replace x.s b.hipfb -o b.hipfb', 'would replace the input b.hipfb'],
  ['-replace x.s b.hipfb -o x.s', 'would replace the input x.s'],
  ['-out-dir here y.s', 'the output for y.s would replace the input y.s'],
  ['-out-dir out plain.asm y.s includes.asm', 'the output out/plain.s would replace the input out/plain.s'],
  ['-out-dir links -filetype=obj x.s y.s', 'x.s and y.s would both be written to links/y.o'],
  ['-out-dir new -disassemble b.hipfb b-1-gfx900.hsaco', 'b.hipfb(object 1) and b-1-gfx900.hsaco would both be'],
  ['-out-dir new -extract b.hipfb other/b.hipfb', 'would both be written to new/b-1-gfx900.hsaco'],
  ['-out-dir here -extract b.hipfb b-1-gfx900.hsaco', 'would replace the input b-1-gfx900.hsaco'],
])('%s is refused, and no file changes', (flags, message) => {
  const before = allFiles();
  expect(mc(flags)).toMatchObject({ status: 1, err: expect.stringContaining(message) });
  expect(allFiles()).toEqual(before);
});

test('an output does not replace the file behind standard input', () => {
  const { status, stderr } = spawnSync('sh', ['-c', `'${process.execPath}' '${command}' -o y.s < y.s`], {
    cwd: folder,
    env,
  });
  expect([status, String(stderr)]).toEqual([1, expect.stringContaining('would replace the input <stdin>')]);
});

test('a second build replaces the outputs of the first, and leaves nothing else', () => {
  expect(mc('-filetype=bin -out-dir again plain.asm x.s')).toMatchObject(fine);
  write('again/plain.bin', 'stale');
  expect(mc('-filetype=bin -out-dir again plain.asm x.s y.s')).toMatchObject(fine);
  expect(readdirSync(inFolder('again'))).toEqual(['plain.bin', 'x.bin', 'y.bin']);
  expect(readFileSync(inFolder('again/plain.bin'), 'hex')).toBe('010080bf');
});

describe('-replace', () => {
  const edited = (id: string, nop: number) => targeted(id, kernelSource('k', `s_nop ${nop}\ns_endpgm`));
  const nopsIn = (file: string) =>
    [1, 2].map((each) => /s_nop (\d)/.exec(mc(`-disassemble -object=${each} ${file}`).out)?.[1]);

  test.each([
    '-replace x1.s -replace y2.s',
    '-replace y2.s -object=2 -replace x1.s -object=1',
    '-replace x1.s -mcpu=gfx900 -replace y2.s -mcpu=gfx1030',
  ])('%s puts both back', (flags) => {
    write('x1.s', edited('gfx900', 1));
    write('y2.s', edited('gfx1030', 2));
    expect(mc(`${flags} b.hipfb -o both.hipfb`)).toMatchObject(fine);
    expect(nopsIn('both.hipfb')).toEqual(['1', '2']);
  });

  test('is refused twice for one object', () => {
    expect(mc('-replace x.s -replace x.hsaco b.hipfb').err).toContain('code object 1 would be replaced twice');
  });

  test('names the kernel that would go, and the debug sections that do', () => {
    write('two.s', targeted('gfx900', kernelSource('first') + kernelSource('second')));
    expect(mc('-filetype=bundle -g two.s -o two.hipfb')).toMatchObject(fine);
    expect(mc('-disassemble -kernel=second two.hipfb -o one.s')).toMatchObject(fine);
    expect(mc('-replace one.s -kernel=second two.hipfb')).toMatchObject({
      status: 1,
      out: '',
      err: expect.stringContaining('it lacks the kernel first'),
    });
    const warning = expect.stringMatching(/code object 1 loses the debug sections .*\.debug_line/);
    expect(mc('-replace two.s two.hipfb')).toMatchObject({ status: 0, err: warning });
    expect(mc('-replace two.s two.hipfb -fatal-warnings')).toMatchObject({ status: 1, out: '', err: warning });
  });
});

test('a bundle of a bundle keeps the code of the host', async () => {
  const bundle = writeBundle([
    { id: 'host-x86_64-unknown-linux-gnu-', bytes: Buffer.from('host code') },
    { id: 'hipv4-amdgcn-amd-amdhsa--gfx900', bytes: await objectFor('gfx900') },
  ]);
  expect(mc('-filetype=bundle', bundle).bytes).toEqual(Buffer.from(bundle));
});

test('each -mcpu of a bundle counts', () => {
  const listed = mc('-list - -json', mc('-filetype=bundle -mcpu=gfx900 -mcpu=gfx1030', kernelSource('k')).bytes).out;
  expect(JSON.parse(listed)).toMatchObject([{ target: 'gfx900' }, { target: 'gfx1030' }]);
});

test.each(['-filetype=ts print.s', '-explain -json print.s', '-replace print.s b.hipfb'])(
  '%s keeps what .print says apart',
  (flags) => {
    write('print.s', targeted('gfx900', `.print "hello"\n${kernelSource('k')}`));
    expect(mc(flags)).toMatchObject({ status: 0, out: expect.not.stringContaining('hello'), err: 'hello\n' });
  },
);

test.each([
  ['a -o b -o c', '-o can be given once, and is b and c'],
  ['-disassemble a -kernel=b -kernel=c', '-kernel can be given once'],
  ['-extract a -mcpu=gfx900 -mcpu=gfx942', '-mcpu can be given once'],
  ['-replace a b -object=1 -object=2', 'or once for each -replace'],
  ['-describe a -describe b', '-describe can be given once'],
])('%s is refused', (words, message) => expect(() => parseFlags(words.split(' '))).toThrow(message));

test.each(['-list', '-disassemble', '-filetype=hsaco', '-filetype=bundle', '-filetype=obj'])(
  '%s names a file of another format',
  (flag) => {
    const opencl = Buffer.concat([Buffer.from('\x7fELF\x02\x01\x01'), Buffer.alloc(57)]);
    opencl.writeUInt16LE(0xaf5b, 18);
    expect(mc(`${flag} -`, opencl).err).toContain("AMD's old OpenCL format");
    expect(mc(`${flag} -`, Buffer.concat([Buffer.from('KPAK\x01'), Buffer.alloc(59)])).err).toContain(
      'ROCm kpack archive',
    );
  },
);
