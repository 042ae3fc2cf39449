/** `-list`: the processors, or one processor's mnemonics. */
import { processors } from '../../generated/processors';
import { availableForms, type Processor } from '../core/isa';
import { PAIR_SEPARATOR } from '../core/names';
import { formsOf, type InstructionSet } from '../target/instruction-set';
import { columns } from './table';

export interface ProcessorInfo {
  readonly name: string;
  /** Older names, such as `tonga`. */
  readonly aliases: readonly string[];
  /** Processors of one generation share their instruction formats. */
  readonly generation: string;
  /** The default comes first. */
  readonly waveSizes: readonly (32 | 64)[];
  /** How many registers of each file an instruction can name. */
  readonly registers: { readonly s: number; readonly v: number; readonly a: number; readonly ttmp: number };
  /** The settings that its target ID can have. */
  readonly settings: readonly ('sramecc' | 'xnack')[];
  /** `EF_AMDGPU_MACH`. */
  readonly elfMachine: number;
}

/** Every processor, by version, and then the generic targets. */
export function listProcessors(): ProcessorInfo[] {
  const rank = ({ name, version: [major, minor, stepping] }: Processor): number =>
    (Number(name.includes('generic')) << 24) | (major << 16) | (minor << 8) | stepping;
  return processors
    .toSorted((first, second) => rank(first) - rank(second))
    .map(({ name, aliases, generation, waveSizes, registers, features, elfMachine }) => ({
      name,
      aliases: [...aliases],
      generation,
      waveSizes: [...waveSizes],
      registers: { ...registers },
      settings: (['sramecc', 'xnack'] as const).filter((setting): boolean => features.includes(`${setting}-support`)),
      elfMachine,
    }));
}

/** A heading, then a row for each processor. */
export function processorRows(list: readonly ProcessorInfo[]): string[][] {
  const rows = list.map(({ name, aliases, generation, waveSizes, registers: { s, v, a, ttmp }, settings }) =>
    [name, generation, waveSizes.join(', '), s, v, a, ttmp, settings.join(', '), aliases.join(', ')].map(String),
  );
  return [['processor', 'generation', 'wave', 's', 'v', 'a', 'ttmp', 'settings', 'other names'], ...rows];
}

export const formatProcessors = (list: readonly ProcessorInfo[]): string => columns(processorRows(list));

/** The mnemonics of the tables that the target has. A dual-issue pair is one. */
export const tableMnemonics = ({ isa, generation }: InstructionSet): string[] =>
  generation.tables.flatMap((table): string[] =>
    Object.keys(table).filter((mnemonic): boolean => availableForms(isa, table[mnemonic]).length > 0),
  );

/** The other names that the target has for a mnemonic. */
export function aliasesOf({ isa, generation }: InstructionSet, mnemonic: string): string[] {
  if (availableForms(isa, formsOf(generation, mnemonic)).length === 0) return [];
  return Object.keys(generation.aliases).filter((alias): boolean => generation.aliases[alias] === mnemonic);
}

/** Sorted, without aliases and suffixes. Each half of a dual-issue pair is listed by itself. */
export const listMnemonics = (set: InstructionSet): string[] =>
  [...new Set(tableMnemonics(set).flatMap((mnemonic): string[] => mnemonic.split(PAIR_SEPARATOR)))].sort();
