/** The reader of pasted hex, which needs no browser. The dumps are as the named tools print them. */
import { loadTarget } from '../../src';
import { bytesInComment } from '../../src/disassembler/hex/listing';
import { isHexLine, readHex } from '../../src/disassembler/hex/text';

const CODE = '0000fdd1021001047fc08cbf0a00987d6a208cbe';

const read = (text: string) =>
  readHex(text.split('\n')).blocks.map(({ address, bytes }) => [address, Buffer.from(bytes).toString('hex')]);

test.each<[string, number | undefined, string]>([
  ['bytes', undefined, '00 00 fd d1 02 10 01 04\n[0x7f,0xc0,0x8c,0xbf] 0xa,0x0,0x98,0x7d ; comment\n6a 20 8c be'],
  ['words', undefined, 'D1FD0000 04011002\n0xBF8CC07F 7D98000A be8c206a'],
  ['a word, then bytes', undefined, 'D1FD0000 02 10 01 04\nbf8cc07f 7d98000a be8c206a'],
  [
    'a C array',
    undefined,
    'const uint32_t code[] = {\n 0xd1fd0000u, 0x04011002, /* wait */ 0xbf8cc07f,\n0xbe8c206a7d98000a\n};',
  ],
  [
    'a C string',
    undefined,
    '"\\x00\\x00\\xfd\\xd1\\x02\\x10\\x01\\x04\\x7f\\xc0"\n"\\x8c\\xbf\\x0a\\x00\\x98\\x7d\\x6a\\x20\\x8c\\xbe";',
  ],
  ['xxd -p', undefined, '0000fdd1021001047fc08cbf0a00987d\n6a208cbe'],
  [
    'xxd',
    0x20,
    '00000020: 0000 fdd1 0210 0104 7fc0 8cbf 0a00 987d  ...............}\n00000030: 6a20 8cbe                                j ..',
  ],
  [
    'xxd -e',
    0x20,
    '00000020: d1fd0000 04011002 bf8cc07f 7d98000a  ...............}\n00000030: be8c206a                             j ..',
  ],
  [
    'xxd -g4',
    0x20,
    '00000020: 0000fdd1 02100104 7fc08cbf 0a00987d  ...............}\n00000030: 6a208cbe                             j ..',
  ],
  ['hexdump', 0x20, '0000020 0000 d1fd 1002 0401 c07f bf8c 000a 7d98\n0000030 206a be8c\n0000034'],
  [
    'hexdump -C',
    0x20,
    '00000020  00 00 fd d1 02 10 01 04  7f c0 8c bf 0a 00 98 7d  |...............}|\n00000030  6a 20 8c be                                       |j ..|\n00000034',
  ],
  ['od -tx4', 0x20, '0000040 d1fd0000 04011002 bf8cc07f 7d98000a\n0000060 be8c206a\n0000064'],
  ['od -Ad -tx4', 32, '0000032 d1fd0000 04011002 bf8cc07f 7d98000a\n0000048 be8c206a\n0000052'],
  ['od -Ad -x', 32, '0000032 0000 d1fd 1002 0401 c07f bf8c 000a 7d98\n0000048 206a be8c\n0000052'],
  ['od -tx8', 32, '0000040 04011002d1fd0000 7d98000abf8cc07f\n0000060 00000000be8c206a\n0000064'],
  ['od -Ad -tx8', 32, '0000032 04011002d1fd0000 7d98000abf8cc07f\n0000048 00000000be8c206a\n0000052'],
  [
    'od -Ax -tx8z',
    32,
    '000020 04011002d1fd0000 7d98000abf8cc07f  >...............}<\n000030 00000000be8c206a                   >j ..<\n000034',
  ],
  [
    'objdump -s',
    0x1620,
    'Contents of section .text:\n 1620 0000fdd1 02100104 7fc08cbf 0a00987d  ...............}\n 1630 6a208cbe                             j ..',
  ],
  [
    'readelf -x',
    0x1620,
    '0x00001620 0000fdd1 02100104 7fc08cbf 0a00987d ...............}\n0x00001630 6a208cbe                            j ..',
  ],
  [
    'gdb',
    0x7ff620,
    '0x7ff620 <add+32>:\t0xd1fd0000\t0x04011002\t0xbf8cc07f\t0x7d98000a\n0x7ff630 <add+48>:\t0xbe8c206a',
  ],
  ['words after addresses', 0x20, '00000020 d1fd0000 04011002 bf8cc07f\n0000002c 7d98000a be8c206a'],
])('%s', (_, address, text) => {
  expect(readHex(text.split('\n')).faults).toEqual([]);
  expect(read(text)).toEqual([[address, CODE]]);
  expect(text.split('\n').filter((line, index) => !isHexLine(line, index > 0))).toEqual([]);
});

test('a star repeats the row before it, within a limit', () => {
  expect(read('0000000 0000 bf80\n*\n000000c 0000 bf81\n*\n0000014')).toEqual([
    [0, '000080bf'.repeat(3) + '000081bf'.repeat(2)],
  ]);
  expect(readHex(['0000000 0000 bf80', '*', 'fffffff']).faults).toMatchObject([{ line: 2 }]);
});

test('a fault or a jump in the addresses starts a new block', () => {
  expect(read('10: 01 02\n20: 03 04')).toEqual([
    [0x10, '0102'],
    [0x20, '0304'],
  ]);
  const text = '01 02\n03 0g\n0000 bf81\n00000010: 05 06 zz 08\n09';
  expect(read(text)).toEqual([
    [undefined, '0102'],
    [undefined, '09'],
  ]);
  expect(readHex(text.split('\n')).faults).toMatchObject([
    { line: 2, column: 4 },
    { line: 3, column: 1, message: expect.stringContaining('either order') },
    { line: 4, column: 17 },
  ]);
});

test.each([
  'fadd v0, v1',
  'fadd a0, a1, a2',
  'face',
  'fadd32 v0',
  'de v0',
  '00001600:',
  '1:',
  '10: s_nop 0',
  'face:',
  'ab = 12',
  'add 10, 20',
  'dead_end 1',
  '.long 0',
  '; 7e020280',
  '',
  '*',
])('%j is not hex', (line) => expect(isHexLine(line, false)).toBe(false));

test("a listing's comment gives its bytes", () => {
  expect(bytesInComment('s_branch 9 // 000000001634: BF820009 <add+0x5c>')?.bytes).toEqual([9, 0, 0x82, 0xbf]);
  expect(bytesInComment('s_branch x ; encoding: [A,A,0xa0,0xbf]')?.bytes).toEqual([undefined, undefined, 0xa0, 0xbf]);
  expect(bytesInComment('s_nop 0 // deadbeef')).toBeUndefined();
});

test.each(['$7E020280', 'BFB00000h', '80-02-02-7e', '80:02:02:7e', '\\x80\\x02\\x02\\x7e', 'bfb0_0000'])(
  '%j is hex in an unknown form, and gets the known ones',
  (line) => {
    expect(isHexLine(line, false)).toBe(true);
    expect(readHex([line]).faults).toMatchObject([{ message: expect.stringMatching(/a word .* C array .* xxd/) }]);
  },
);

describe('od', () => {
  const ROW = '0000000 bf800000 bf800000 bf800000 bf800000';

  test.each([
    ['0000040', 32],
    ['0000048', 48],
  ])('a star up to %s gives %d bytes', (end, size) => {
    expect(read(`${ROW}\n*\n${end}`)).toEqual([[0, '000080bf'.repeat(size / 4)]]);
  });

  test('a star is refused where the addresses fit two bases', () => {
    expect(readHex([ROW, '*', '0000160']).faults).toMatchObject([{ line: 2, message: expect.stringContaining('-v') }]);
  });

  test.each(['0000014', '0000012'])('the padding of one row that ends at %s is left out', (end) => {
    expect(read(`0000000 bfb000007e020280 00000000bf800001\n${end}`)).toEqual([[0, '8002027e0000b0bf010080bf']]);
  });

  test('has numbers where its characters do not tell', () => {
    expect(read('0000000 bf800001 bf800002  >........<')).toEqual([[0, '010080bf020080bf']]);
  });

  test('-An -tx8 has numbers', () => {
    expect(read(' 04011002d1fd0000 7d98000abf8cc07f\n bfb000007e020280')).toEqual([
      [undefined, `${CODE.slice(0, 32)}8002027e0000b0bf`],
    ]);
  });
});

describe('disassembling text', () => {
  const disassemble = async (...lines: string[]) => (await loadTarget('gfx1100')).disassemble(lines.join('\n'));

  test("llvm-objdump's zeros keep their room, and what it leaves open is told", async () => {
    const { ok, text, diagnostics } = await disassemble(
      '\ts_add_u32 s0, s0, lit(0x0)  // 000000000004: 8000FF00 00000000',
      '\t\t0000000000000008:  R_AMDGPU_REL32_LO\text+0x4',
      '\t\t...',
      '',
      '0000000000000044 <loc>:',
      '\ts_endpgm  // 000000000044: BFB00000',
      '\t\t...',
    );
    expect([ok, text]).toEqual([true, '\ts_add_u32 s0, s0, lit(0x0)\n\t.zero 56\n\ts_endpgm\n']);
    expect(diagnostics).toMatchObject([
      { line: 2, message: expect.stringContaining('ext+0x4 (R_AMDGPU_REL32_LO)') },
      { line: 7, message: expect.stringContaining('llvm-objdump -z') },
    ]);
  });

  test("words that are an ELF file's start in the other order are still only words", async () => {
    expect((await disassemble('7f454c46 02010100 ffffffff')).ok).toBe(true);
  });

  test.each([
    ['; encoding: [0x00,0x00,0xb0,0xbf]', 'in a comment'],
    ['bfb00000bf8000ff', 'better as one number'],
  ])('%j has a warning', async (line, cause) => {
    expect((await disassemble(line)).diagnostics.map(({ message }) => message).join()).toContain(cause);
  });
});

test("a tool's heading may end in blanks", () => {
  const heading = 'Disassembly of section .text: \t';
  expect([isHexLine(heading, false), readHex([heading]).faults]).toEqual([true, []]);
});
