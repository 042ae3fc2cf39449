/** What an instruction does, as far as following the program counter and counting registers need to know. */
export type Role =
  'readPc' | 'add' | 'addCarry' | 'add64' | 'subtract' | 'absolute' | 'move' | 'addToPc' | 'setVgprBanks';

const roles: Readonly<Record<Role, readonly string[]>> = {
  readPc: ['s_getpc_b64', 's_get_pc_i64'],
  add: ['s_add_u32', 's_add_i32', 's_add_co_u32', 's_add_co_i32'],
  addCarry: ['s_addc_u32', 's_add_co_ci_u32'],
  add64: ['s_add_nc_u64'],
  subtract: ['s_sub_u32', 's_sub_co_u32'],
  absolute: ['s_abs_i32'],
  move: ['s_mov_b32'],
  addToPc: ['s_add_pc_i64'],
  setVgprBanks: ['s_set_vgpr_msb'],
};

export const ROLES: ReadonlyMap<string, Role> = new Map(
  Object.entries(roles).flatMap(([role, mnemonics]) => mnemonics.map((mnemonic) => [mnemonic, role as Role] as const)),
);
