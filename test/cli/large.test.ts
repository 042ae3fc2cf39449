import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { command, env, workFolder } from './support';

const { folder, inFolder, mc } = workFolder();

/** 3 MiB, with addresses and branches all through it. */
const SOURCE = `
  .macro block
    top\\@: s_getpc_b64 s[0:1]
    base\\@: s_add_u32 s0, s0, (end - base\\@) & 0xffffffff
    s_addc_u32 s1, s1, 0
    .rept 100
      v_mad_f32 v0, v1, v2, v3
    .endr
    s_cbranch_scc0 top\\@
  .endm
  .rept 4000
    block
  .endr
  end: s_endpgm
`;

function disassemble(temporary: string) {
  const words = [command, '-mcpu=gfx900', '-disassemble', '-filetype=bin', 'large.bin', '-o', 'again.s'];
  return spawnSync(process.execPath, words, { cwd: folder, env: { ...env, TMPDIR: temporary }, encoding: 'utf8' });
}

beforeAll(() => {
  writeFileSync(inFolder('large.s'), SOURCE);
  expect(mc('-mcpu=gfx900 -filetype=bin large.s -o large.bin')).toMatchObject({ status: 0, err: '' });
});

test('large code comes back whole, with its addresses, and leaves no temporary file', () => {
  mkdirSync(inFolder('temporary'));
  expect(disassemble(inFolder('temporary'))).toMatchObject({ status: 0, stderr: '' });
  expect(readdirSync(inFolder('temporary'))).toEqual([]);
  expect(readFileSync(inFolder('again.s'), 'utf8').match(/\.Lpc\w+: s_getpc_b64 s\[0:1\]\n/g)).toHaveLength(4000);
  expect(mc('-mcpu=gfx900 -filetype=bin again.s -o again.bin').status).toBe(0);
  expect(readFileSync(inFolder('again.bin')).equals(readFileSync(inFolder('large.bin')))).toBe(true);
});

test('a missing directory for temporary files is named', () => {
  expect(disassemble(inFolder('absent'))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/absent.amdgpu-mc-\S+: no such file or directory\n$/),
  });
});

describe('a large source, which is read straight into the engine', () => {
  const TARGET = '.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\n';
  const NOPS = 's_nop 1 ; é\n'.repeat(10_000);

  test.each([
    ['as it should be', `${TARGET}${NOPS}s_endpgm\n`],
    ['with a byte-order mark, CRLF and no last line end', `\ufeff${TARGET}${NOPS}s_endpgm`.replaceAll('\n', '\r\n')],
    ['with its target at the end', `${NOPS}s_endpgm\n${TARGET}`],
  ])('%s', (_, source) => {
    writeFileSync(inFolder('nops.s'), source);
    expect(mc('-filetype=bin nops.s -o nops.bin')).toMatchObject({ status: 0, err: '' });
    expect(readFileSync(inFolder('nops.bin'), 'hex')).toBe(`${'010080bf'.repeat(10_000)}000081bf`);
  });

  test('has its faults placed', () => {
    writeFileSync(inFolder('faulty.s'), `\ufeff${TARGET}${NOPS} s_nothing`);
    expect(mc('faulty.s -filetype=null').err).toMatch(
      /^faulty\.s:10002:2: error: invalid instruction.*\n s_nothing\n \^\n$/,
    );
  });

  test('may turn out to be an object to link', () => {
    writeFileSync(inFolder('space.s'), `${TARGET}.space 100000\n`);
    expect(mc('-filetype=obj space.s -o space.o').status).toBe(0);
    expect(mc('-filetype=hsaco space.o -o space.hsaco')).toMatchObject({ status: 0, err: '' });
    expect(readFileSync(inFolder('space.hsaco')).length).toBeGreaterThan(100_000);
  });
});
