import fc from 'fast-check';
import { decodeAll } from '../../src/flow/decode-code';
import { disassembleHex } from '../../src/disassembler/hex';
import { disassembleCode } from '../../src/disassembler/raw';
import { build, load, toHex } from '../object/support';

let set;
beforeAll(async () => (set = await load('gfx900')));

const words = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);

describe('raw code', () => {
  test('has labels, and data for what is no exact instruction', () => {
    const bytes = Uint8Array.from([...words(0xbf820001, 0xffffffff, 0xbf82fffd, 0xbf820040, 0xbe801c05), 7]);
    expect(disassembleCode(set, bytes).split('\n')).toEqual([
      '\t.text',
      expect.stringContaining('-editable writes it as text'),
      '.L0:',
      '\ts_branch .L8',
      '\t.long 0xffffffff',
      '.L8:',
      '\ts_branch .L0',
      '\ts_branch 64',
      '\t.long 0xbe801c05 ; s_getpc_b64 s[0:1]',
      '\t.byte 0x07',
      '',
    ]);
  });

  test('takes no word of an unknown format for opcode 0', async () => {
    const text = disassembleCode(await load('gfx1100'), words(0, 0x60ac0000));
    expect(text).toBe('\t.text\n\tv_illegal\n\t.long 0x60ac0000\n');
  });

  test('has padding once', () => {
    expect(disassembleCode(set, words(...Array(20).fill(0xbf800000)))).toBe(
      '\t.text\n\t.rept 20\n\ts_nop 0\n\t.endr\n',
    );
  });

  // Random words are rarely instructions, so most have few bits set below those that pick a format.
  const uniform = fc.noBias(fc.integer());
  const sparse = fc
    .tuple(uniform, uniform, uniform, fc.constantFrom(0, 0xff000000, 0xffff0000))
    .map(([a, b, c, keep]) => a & ((b & c) | keep));
  const branch = fc
    .integer({ min: -8, max: 8 })
    .chain((by) => fc.constantFrom(0xbf820000, 0xbfa00000).map((opcode) => opcode | (by & 0xffff)));
  const code = fc.tuple(
    fc.array(fc.oneof(uniform, sparse, sparse, branch), { maxLength: 200, size: 'max' }),
    fc.nat(3),
  );

  test.each(['gfx600', 'gfx803', 'gfx900', 'gfx950', 'gfx1030', 'gfx1100', 'gfx1200', 'gfx1250'])(
    'of any bytes assembles back to them on %s',
    async (id) => {
      const of = await load(id);
      fc.assert(
        fc.property(code, ([values, cut]) => {
          const bytes = words(...values, 0x01020304).subarray(0, 4 * values.length + cut);
          expect(toHex(build(of, disassembleCode(of, bytes), 'bin'))).toBe(toHex(bytes));
        }),
        { seed: 4, numRuns: Number(process.env.RUNS ?? 40) },
      );
    },
  );
});

test('decoding accounts for every byte', () => {
  const items = decodeAll(set, Uint8Array.from([...words(0x7e0002ff, 0x12345678, 0xffffffff, 0xbf82fffc), 1, 2]));
  expect(items).toMatchObject([
    { mnemonic: 'v_mov_b32_e32', offset: 0, size: 8, literalOffset: 4 },
    { mnemonic: undefined, offset: 8, size: 4 },
    { mnemonic: 's_branch', offset: 12, size: 4, branchTarget: 0 },
    { mnemonic: undefined, offset: 16, size: 2 },
  ]);
});

describe('bytes as text', () => {
  const run = (text: string, showEncoding = false) => {
    const { text: listing, diagnostics } = disassembleHex(set, '', Buffer.from(text), { showEncoding });
    return [
      listing,
      ...diagnostics.map(({ severity, column, message }) => `${column - 1} ${severity}: ${message.split(':')[0]}`),
    ];
  };

  test('is listed as llvm-mc lists it', () => {
    expect(run('0,0,0x80,0xbf', true)).toEqual([`\ts_nop 0${' '.repeat(33)}; encoding: [0x00,0x00,0x80,0xbf]\n`]);
  });

  test.each([
    ['[0X00 0b0\t0200 191] # é\r\n0 0 ; a\r\n0x81,0xBF// b', ['\ts_nop 0\n\ts_endpgm\n']],
    ['0xff 0xff 0xff 0xff 0 0 0x81 0xbf', ['\ts_endpgm\n', '0 warning: invalid instruction encoding']],
    ['[0xff 0xff 0xff 0xff 0 0 0x81 0xbf]', ['', '1 error: invalid instruction encoding']],
    ['[0xff 2 0 0x7e] [0 0 0x81 0xbf]', ['\ts_endpgm\n', '1 error: invalid instruction encoding']],
    ['[0 0x100 0x80 0xbf]\n[0 0 0x81 0xbf]', ['\ts_endpgm\n', '3 error: invalid input token']],
    ['bf81000', ['', '0 error: invalid input token']],
    [
      '[[0 0 0x81 0xbf]]',
      [
        '\ts_endpgm\n',
        '1 error: nested atomic blocks make no sense',
        '16 error: attempt to close atomic block without opening',
      ],
    ],
    ['[', ['', '0 error: unclosed atomic block']],
    [
      '5 0x1c 0x80 0xbe',
      [
        '\ts_getpc_b64 s[0:1]\n',
        '0 warning: the text of this instruction does not assemble to the same bytes; -editable adds a comment that keeps them',
      ],
    ],
  ])('%j', (text, expected) => {
    expect(run(text)).toEqual(expected);
  });
});
