import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { version } from '../../package.json';
import { parseFlags } from '../../src/cli/flags';
import { KERNEL } from '../assembler/support';
import { workFolder } from './support';

const { folder, inFolder, mc } = workFolder();

beforeAll(() => writeFileSync(inFolder('k.s'), KERNEL));

describe('flags', () => {
  const parse = (words: string) => parseFlags(words.split(' '));

  test('have one dash or two, and their values after = or a blank', () => {
    const flags = parse(
      '--mcpu gfx900 -mattr -xnack -mattr=+a,+b -Ia -I b -I=c --defsym=x=-0x10 -defsym y=010 -o - -- -k.s',
    );
    expect(flags).toMatchObject({
      processor: 'gfx900',
      attributes: ['-xnack', '+a', '+b'],
      includeDirectories: ['a', 'b', 'c'],
      symbols: { x: -16n, y: 8n },
      output: undefined,
      input: '-k.s',
    });
  });

  test.each([
    ['-triple=amdgcn', 'none'],
    ['-triple=amdgcn--amdpal', 'amdpal'],
    ['-triple amdgcn-amd-amdhsa', 'amdhsa'],
    ['-arch=amdgcn', undefined],
  ])('%s chooses the system', (words, system) => expect(parse(words).system).toBe(system));

  test.each([
    ['-show-encodin', 'did you mean -show-encoding?'],
    ['-constructor', 'Unknown command line argument'],
    ['-mcpu', '-mcpu requires a value'],
    ['-filetype=exe', 'the types are asm, obj'],
    ['-triple=x86_64', 'the only architecture is amdgcn'],
    ['-defsym=a=b', 'sym=value'],
    ['a.s b.s', 'one input file'],
    ['-disassemble -filetype=obj', 'writes text'],
    ['-json', 'goes with'],
  ])('%s is refused', (words, message) => expect(() => parse(words)).toThrow(message));
});

test('good lines are listed, bad ones reported, and the status is 1', () => {
  expect(mc('-mcpu=gfx900 -show-encoding', 's_endpgm\n .long ,')).toMatchObject({
    status: 1,
    out: '\ts_endpgm                                ; encoding: [0x00,0x00,0x81,0xbf]\n',
    err: '<stdin>:2:8: error: unknown token in expression\n .long ,\n       ^\n',
  });
});

test('a kernel names its processor, and comes back from its code object', () => {
  expect(mc('-filetype=hsaco k.s -o k.hsaco')).toMatchObject({ status: 0, out: '', err: '' });
  const source = mc('-disassemble k.hsaco').out;
  expect(mc('-filetype=hsaco', source).bytes).toEqual(readFileSync(inFolder('k.hsaco')));
  expect(mc('-disassemble -filetype=ts k.hsaco').out).toContain('emit.sEndpgm(');
});

test('bytes come as text or raw', () => {
  const raw = mc('-mcpu=gfx900 -filetype=bin', '.print "hello"\ns_endpgm');
  expect([raw.bytes.toString('hex'), raw.err]).toEqual(['000081bf', 'hello\n']);
  expect(mc('-mcpu=gfx900 -disassemble -filetype=bin', raw.bytes).out).toContain('\ts_endpgm');
  expect(mc('-mcpu=gfx900 -disassemble', '[0x00,0x00,0x81,0xbf]\nzz')).toMatchObject({
    status: 1,
    out: '\ts_endpgm\n',
    err: expect.stringMatching(/^<stdin>:2:1: error: invalid input token/),
  });
});

test('questions are answered', () => {
  expect(mc('-version').out).toBe(`amdgpu-mc ${version}\n`);
  expect(mc('-mcpu=help').out).toContain('gfx1250');
  expect(JSON.parse(mc('-list -mcpu=gfx900 -json').out)).toContain('s_endpgm');
  expect(JSON.parse(mc('-describe s_endpgm -json').out).mnemonic).toBe('s_endpgm');
  expect(mc('-explain -mcpu=gfx900 -disassemble', '0 0 0x81 0xbf').out).toBe(
    mc('-explain -mcpu=gfx900', 's_endpgm').out,
  );
});

test('included files are found through -I, and beside the file that asks', () => {
  mkdirSync(inFolder('inc'));
  writeFileSync(inFolder('inc/a.inc'), '.byte n');
  writeFileSync(inFolder('inc/b.s'), '.include "a.inc"');
  expect(mc('-mcpu=gfx900 -I inc -defsym=n=1', '.include "a.inc"').out).toContain('.byte\t1');
  expect(mc('-mcpu=gfx900 -defsym=n=2 inc/b.s').out).toContain('.byte\t2');
});

test.each(['asm', 'obj'])('an error leaves the %s file as it was', (type) => {
  writeFileSync(inFolder('old'), 'old');
  const before = readdirSync(folder);
  expect(mc(`-mcpu=gfx900 -filetype=${type} -o old`, 's_endpgm\nbad').status).toBe(1);
  expect([readFileSync(inFolder('old'), 'utf8'), readdirSync(folder)]).toEqual(['old', before]);
});

test.each([
  ['none.s', 'none.s: no such file or directory'],
  ['k.s -o none/k.o', 'none/k.o: no such file or directory'],
  ['-mcpu=gfx9000', 'did you mean gfx900'],
  ['-show-encoding', 'no processor is given'],
])('%s is one line without a stack trace', (flags, message) => {
  const { status, err } = mc(flags, 's_endpgm');
  expect([status, err]).toEqual([1, expect.stringMatching(/^amdgpu-mc: error: .*\n$/)]);
  expect(err).toContain(message);
});

test('-color colours', () => {
  expect(mc('-mcpu=gfx900 -color', 'bad').err).toContain('\x1b[1;31merror: ');
});
