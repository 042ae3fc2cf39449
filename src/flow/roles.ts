import { roles } from '../../generated/processors';
import type { InstructionList } from './instruction-list';

/** What an instruction does, by mnemonic, where code that follows addresses must know. */
export const ROLES: ReadonlyMap<string, string> = new Map(
  Object.entries(roles).flatMap(([role, mnemonics]) => mnemonics.map((mnemonic) => [mnemonic, role] as const)),
);

/** The first mnemonic that has a role. */
export const mnemonicOf = (role: string): string => roles[role][0];

/** The instructions that have one of these roles. */
export function instructionsWith({ catalogue, operations }: InstructionList, wanted: readonly string[]): number[] {
  const found: number[] = [];
  for (const { index, mnemonic } of catalogue.operations) {
    if (!wanted.includes(ROLES.get(mnemonic)!)) continue;
    for (let at = operations.indexOf(index); at >= 0; at = operations.indexOf(index, at + 1)) found.push(at);
  }
  return found.sort((one, other): number => one - other);
}
