import { roles } from '../../generated/processors';

/** What an instruction does, by mnemonic, where code that follows addresses must know. */
export const ROLES: ReadonlyMap<string, string> = new Map(
  Object.entries(roles).flatMap(([role, mnemonics]) => mnemonics.map((mnemonic) => [mnemonic, role] as const)),
);

/** The first mnemonic that has a role. */
export const mnemonicOf = (role: string): string => roles[role][0];
