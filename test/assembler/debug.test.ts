import { disassemble } from '../../src/disassembler';
import { readLines } from '../../src/object/dwarf/read-lines';
import { readObject } from '../../src/object/read';
import { load, sectionOf } from '../object/support';
import { hex, messages, output } from './support';

let set;
beforeAll(async () => (set = await load('gfx900')));

const rowsOf = (file: Uint8Array) =>
  readLines(readObject(file)).map(
    ({ section, offset, file: source, line }) => `${section.name}+${offset} ${source!.path}:${line}`,
  );

const COMPILED = `.file 1 "src" "k.c"
.cfi_sections .debug_frame
k: .cfi_startproc
.loc 1 3 0
s_nop 0
.cfi_def_cfa 64, 8
.loc 1 40 7 prologue_end is_stmt 0
.p2align 4
s_endpgm
.cfi_endproc
`;

// The bytes are llvm-mc's.
test.each([
  [
    '.debug_line',
    '3d00000004001f000000040101fb0e0d00010101010000000100000173726300006b2e6300010000000009020000000000000000140507060a03254a0201000101',
  ],
  ['.debug_frame', '0c000000ffffffff04000800040410001c0000000000000000000000000000001400000000000000410c400800000000'],
])('%s', (name, bytes) => expect(hex(sectionOf(output(COMPILED, {}), name).bytes)).toBe(bytes));

describe.each(['obj', 'hsaco'] as const)('in an %s', (type) => {
  test('a .loc belongs to the next instruction, past any padding', () => {
    expect(rowsOf(output(COMPILED, { output: type }))).toEqual(['.text+0 src/k.c:3', '.text+16 src/k.c:40']);
  });

  test.each([2, 3, 4, 5] as const)('-g gives the lines of the source in DWARF %i', (version) => {
    const source = '.macro two\ns_nop 0\ns_nop 1\n.endm\nk: two\n.include "b.s"\n# 70 "c.S"\ns_endpgm';
    const debug = { lines: true, version, mainFile: '/old/a.s', prefixMap: { '/old': '/new' } };
    const file = output(source, { output: type, debug, include: () => '\ns_nop 2' });
    expect(rowsOf(file)).toEqual(['.text+0 /new/a.s:5', '.text+4 /new/a.s:5', '.text+8 b.s:2', '.text+12 c.S:70']);
    expect(sectionOf(file, '.text').bytes).toEqual(
      sectionOf(output(source, { output: type, include: () => 's_nop 2' }), '.text').bytes,
    );
  });

  test('a disassembly shows the lines, and says what it leaves out', () => {
    const file = output(COMPILED, { output: type });
    expect(disassemble(set, file).text).toContain('; The debug information is left out: .debug_frame, .debug_line\n');
    expect(disassemble(set, file, { lineNumbers: true }).text).toContain('\t; src/k.c:40\n\ts_endpgm');
    const { text } = disassemble(set, file, { source: (path) => `\n\n  in ${path}\x1b;` });
    expect(text).toContain('k:\n\t; src/k.c:3: in src/k.c_;\n\ts_nop 0');
  });
});

test('a table may hold the text, and lines that cannot be shown are remarked on', () => {
  const lines = (source: string) => disassemble(set, output(source, {}), { source: () => undefined }).text;
  expect(lines('.file 0 "/d" "k.c" source "one\\ntwo"\n.loc 0 2\ns_endpgm')).toContain('; /d/k.c:2: two\n');
  expect(lines(COMPILED)).toContain('; No text is shown of src/k.c, which was not found.');
  expect(lines('s_endpgm')).toContain('; No source lines are shown: the object has no line table');
  expect(lines('.section .debug_line\n.long 3\n.short 4\n.byte 0')).toContain('the line table is truncated or damaged');
});

test("the source's own .file ends -g, and one without a number is a symbol", () => {
  const file = output(`.file "k.c"\n${COMPILED}`, { debug: { lines: true } });
  expect([rowsOf(file).length, sectionOf(file, '.debug_info')]).toEqual([2, undefined]);
  expect(readObject(file).symbols[0]).toMatchObject({ name: 'k.c', type: 4 });
});

test.each([
  ['.loc 1 1', "1:6 error: unassigned file number in '.loc' directive"],
  ['.file 1 "a"\n.loc 1 -1', '2:8 error: line number less than zero'],
  ['.file 1 "a"\n.loc 1 1 1 views', "2:12 error: unknown sub-directive in '.loc' directive"],
  ['.file 1 "a"\n.file 1 "b"', '2:1 error: file number already allocated'],
  ['.file 4000000000 "a"', '0:0 error: unassigned file number: 1'],
  ['.cfi_endproc', '1:1 error: this directive must appear between'],
  ['.cfi_startproc', '1:1 error: Unfinished frame'],
  [
    '.cfi_startproc\n.cfi_lsda 0, x\n.cfi_lsda 0, x\n.cfi_endproc',
    '2:1 warning: .cfi_lsda is not supported, so each call frame that has one is left out',
  ],
  ['.cg_profile a, b, 1', '1:1 warning: .cg_profile is not supported, and is left out'],
])('%j', (source, message) => expect(messages(source).map((each) => each.slice(0, message.length))).toEqual([message]));
