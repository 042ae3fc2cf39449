import { roles } from '../../generated/processors';
import type { InstructionList } from './instruction-list';

/** What an instruction does, by mnemonic, where code that follows addresses must know. */
export const ROLES: ReadonlyMap<string, string> = new Map(
  Object.entries(roles).flatMap(([role, mnemonics]) => mnemonics.map((mnemonic) => [mnemonic, role] as const)),
);

/** The first mnemonic that has a role. */
export const mnemonicOf = (role: string): string => roles[role][0];

/** The instructions that have one of these roles. */
export function instructionsWith(
  { catalogue, operations, count }: InstructionList,
  wanted: readonly string[],
): number[] {
  const isWanted = catalogue.operations.map(({ mnemonic }): boolean => wanted.includes(ROLES.get(mnemonic)!));
  const found: number[] = [];
  for (let instruction = 0; instruction < count; instruction++) {
    if (isWanted[operations[instruction]]) found.push(instruction);
  }
  return found;
}
