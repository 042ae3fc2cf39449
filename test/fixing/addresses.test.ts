import { bytesOf, loading, targets } from './support';

loading('gfx900', 'gfx1250');

const PC = 's_getpc_b64 s[0:1]';
const JUMP = 's_setpc_b64 s[0:1]';

/** How many literals became a label, and what is said of each read of the program counter. */
function traced(id: string, lines: string) {
  const bytes = bytesOf(id, `${lines.replaceAll('|', '\n')}\n.rept 100\ns_sleep 1\n.endr`);
  const { text } = targets[id].disassemble(bytes);
  expect(bytesOf(id, text)).toEqual(bytes);
  return [
    text.match(/-\.Lpc/g)?.length ?? 0,
    ...Array.from(text.matchAll(/its target is ([^:]*):/g), ([, what]) => what),
  ];
}

test.each([
  ['a distance in a register', `${PC}|s_mov_b32 s4, 0x100|s_add_u32 s0, s0, s4|${JUMP}`, [1]],
  ['one that is shifted', `${PC}|s_mov_b32 s4, 0x100|s_lshl_b32 s4, s4, 1|s_add_u32 s0, s0, s4`, [0, 'unknown']],
  ['one that a pair overwrites', `${PC}|s_mov_b32 s5, 0x100|s_not_b64 s[4:5], 0|s_add_u32 s0, s0, s5`, [0, 'unknown']],
  [
    'one that a comparison overwrites',
    `${PC}|s_mov_b32 vcc_lo, 0x100|v_cmp_eq_u32 vcc, v0, v1|s_add_u32 s0, s0, vcc_lo`,
    [0, 'unknown'],
  ],
  [
    'one that is overwritten on one path',
    `${PC}|s_mov_b32 s4, 0x100|s_cbranch_scc0 l|s_not_b32 s4, s9|l: s_add_u32 s0, s0, s4`,
    [0, 'unknown'],
  ],
  ['one that is a number too', `${PC}|s_mov_b32 s4, 0x100|v_mov_b32 v0, s4|s_add_u32 s0, s0, s4`, [0, 'unknown']],
  [
    'one that is added to something else too',
    `${PC}|s_mov_b32 s4, 0x100|s_add_u32 s7, s7, s4|s_add_u32 s0, s0, s4`,
    [0, 'unknown'],
  ],
  [
    'one whose sign is tested',
    `${PC}|s_add_i32 s4, 0x100, 4|s_cmp_ge_i32 s4, 0|s_cbranch_scc1 l|s_abs_i32 s4, s4|s_sub_u32 s0, s0, s4|${JUMP}|l: s_add_u32 s0, s0, s4|${JUMP}`,
    [1],
  ],
  [
    'a choice of distances',
    `${PC}|s_mov_b32 s4, 0x100|s_cmov_b32 s4, 0x104|s_cselect_b32 s5, s4, 0x108|s_add_u32 s0, s0, s5`,
    [3],
  ],
  ['sums in other registers', `${PC}|s_mov_b64 s[2:3], s[0:1]|s_add_u32 s4, s0, 0x100|s_add_u32 s6, s2, 0x104`, [2]],
  ['a sum far on, past a call', `${PC}|.rept 99|v_nop|.endr|s_swappc_b64 s[8:9], s[8:9]|s_add_u32 s4, s0, 0x200`, [1]],
  [
    'a sum in a routine that a sum leads to',
    `${PC}|.Lpc: s_add_u32 s4, s0, r-.Lpc|s_setpc_b64 s[4:5]|r: s_add_u32 s4, s0, 0x100`,
    [2],
  ],
  ['an address that is overwritten', `${PC}|s_load_dwordx2 s[0:1], s[4:5], 0|s_add_u32 s0, s0, 0x100`, [0]],
  ['an address that is only jumped to', `${PC}|${JUMP}`, [0]],
  ['a constant without a literal', `${PC}|s_sub_u32 s0, s0, 4|${JUMP}`, [0, '-4 bytes from its end']],
  [
    'one sum for two addresses',
    `${PC}|s_cbranch_scc0 l|${PC}|l: s_add_u32 s4, s0, 0x100`,
    [0, '256 bytes from its end', '256 bytes from its end'],
  ],
  [
    'one distance for two addresses',
    `${PC}|s_getpc_b64 s[2:3]|s_mov_b32 s4, 0x100|s_add_u32 s0, s0, s4|s_add_u32 s2, s2, s4`,
    [0, 'unknown', 'unknown'],
  ],
  ['a load by an offset', `${PC}|s_load_dword s4, s[0:1], 0x100`, [0, 'unknown']],
])('%s', (_, lines, expected) => expect(traced('gfx900', lines)).toEqual(expected));

test.each([
  ['s_prefetch_inst s[0:1], 0x100, m0, 0', [0]],
  [
    'v_writelane_b32 v0, s0, 3|v_writelane_b32 v0, s9, 4|v_readlane_b32 s6, v0, 4|s_not_b32 s6, s6|v_readlane_b32 s4, v0, 3|s_prefetch_inst s[4:5], 0, m0, 0',
    [0],
  ],
  ['v_writelane_b32 v0, s0, 3|v_readlane_b32 s4, v0, 3|s_not_b32 s4, s4', [0, 'unknown']],
])('gfx1250: %s', (lines, expected) => expect(traced('gfx1250', `s_get_pc_i64 s[0:1]|${lines}`)).toEqual(expected));
