import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { KERNEL } from '../assembler/support';
import { command, env, workFolder } from './support';

const { folder, inFolder, mc } = workFolder();
const read = (name: string) => readFileSync(inFolder(name));
const targeted = (processor: string, body: string) => `.amdgcn_target "amdgcn-amd-amdhsa--${processor}"\n${body}\n`;

beforeAll(() => {
  mkdirSync(inFolder('other'));
  writeFileSync(inFolder('k.s'), KERNEL);
  writeFileSync(inFolder('old.s'), targeted('gfx900', 's_endpgm'));
  writeFileSync(inFolder('new.s'), targeted('gfx1100', 's_endpgm'));
  writeFileSync(inFolder('other/new.asm'), targeted('gfx1100', 's_nop 0'));
  writeFileSync(inFolder('bad.s'), targeted('gfx900', 's_bad'));
});

describe('-out-dir', () => {
  test('each file names its own target, and the directory is made', () => {
    expect(mc('-filetype=bin -out-dir made/here old.s new.s')).toMatchObject({ status: 0, out: '', err: '' });
    expect(read('made/here/old.bin').toString('hex')).toBe('000081bf');
    expect(read('made/here/new.bin').toString('hex')).toBe('0000b0bf');
  });

  test('an output equals that of the file by itself, in both directions', () => {
    expect(mc('-filetype=hsaco -out-dir there k.s old.s').status).toBe(0);
    expect(read('there/k.hsaco')).toEqual(mc('-filetype=hsaco k.s').bytes);
    expect(mc('-disassemble -out-dir back there/k.hsaco there/old.hsaco').status).toBe(0);
    expect(read('back/k.s').toString()).toBe(mc('-disassemble there/k.hsaco').out);
  });

  test('a bad or missing file gets its error and no output, and the others are written', () => {
    mkdirSync(inFolder('mixed'));
    writeFileSync(inFolder('mixed/bad.o'), 'earlier');
    const { status, err } = mc('-filetype=obj -out-dir mixed old.s bad.s absent.s new.s');
    expect(status).toBe(1);
    expect(err).toMatch(/^bad.s:2:1: error: invalid instruction[^]*absent.s: no such file/);
    expect(readdirSync(inFolder('mixed'))).toEqual(['bad.o', 'new.o', 'old.o']);
    expect(read('mixed/bad.o').toString()).toBe('earlier');
  });

  test.each([
    ['-filetype=obj -out-dir never old.s new.s other/new.asm', 'new.s and other/new.asm would both be written to'],
    ['-out-dir . old.s', 'the output for old.s would replace the input old.s'],
    ['-out-dir never -o x old.s', '-o and -out-dir exclude each other'],
    ['-out-dir never', 'it needs files'],
  ])('%s is refused before any work', (flags, message) => {
    expect(mc(flags)).toMatchObject({ status: 1, err: expect.stringContaining(message) });
    expect(existsSync(inFolder('never'))).toBe(false);
  });

  test('with enough work for several threads, diagnostics still come in the order of the files', () => {
    const numbers = Array.from({ length: 60 }, (_, number) => number);
    const isBad = (number: number) => number % 3 === 1;
    for (const number of numbers) {
      // Long files between short ones let a thread overtake another.
      const body = `s_movk_i32 s0, ${number}\n`.repeat(number % 4 === 0 ? 40_000 : 1);
      writeFileSync(inFolder(`f${number}.s`), isBad(number) ? `${body}s_bad` : body);
    }
    const { status, err } = mc(
      `-mcpu=gfx900 -filetype=bin -out-dir many ${numbers.map((each) => `f${each}.s`).join(' ')}`,
    );
    expect(status).toBe(1);
    expect(Array.from(err.matchAll(/^f(\d+)\.s:/gm), ([, number]) => Number(number))).toEqual(numbers.filter(isBad));
    const good = numbers.filter((number) => !isBad(number));
    expect(readdirSync(inFolder('many'))).toHaveLength(good.length);
    expect(good.map((number) => read(`many/f${number}.bin`)[0])).toEqual(good);
  });

  test('a terminal shows progress, and is left clean', () => {
    // util-linux's `script` provides the terminal.
    const words = `'${process.execPath}' '${command}' -filetype=obj -out-dir shown old.s new.s`;
    const { stdout } = spawnSync('script', ['-qc', words, '/dev/null'], {
      cwd: folder,
      env: { ...env, TERM: 'xterm' },
    });
    expect(String(stdout)).toContain('1 of 2 files');
    expect(String(stdout).endsWith('\r\x1b[K')).toBe(true);
  });
});

describe('@FILE', () => {
  test('holds flags and files, with quotes, CRLF, a byte-order mark and other lists', () => {
    writeFileSync(inFolder('with blank.s'), read('old.s'));
    writeFileSync(inFolder('inner.txt'), 'new.s');
    writeFileSync(inFolder('outer.txt'), '\ufeff-filetype=obj\t-out-dir listed\r\n"with blank.s"\r\n@inner.txt\r\n');
    expect(mc('@outer.txt').status).toBe(0);
    expect(readdirSync(inFolder('listed'))).toEqual(['new.o', 'with blank.o']);
  });

  test.each([
    ['old.s\n "new.s', 'list.txt:2:2: this quotation mark is not closed'],
    ['@list.txt', 'nested more than 16 deep'],
    ['@absent.txt', 'absent.txt: no such file'],
    [Buffer.from('\ufeffold.s', 'utf16le'), 'this is binary or UTF-16'],
  ])('%j is refused', (content, message) => {
    writeFileSync(inFolder('list.txt'), content);
    expect(mc('@list.txt')).toMatchObject({ status: 1, err: expect.stringContaining(message) });
  });
});
