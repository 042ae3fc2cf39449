import { importGeneration } from '../../generated/generations';
import type { Form, Generation } from '../core/form';
import { createIsa, type Isa } from '../core/isa';
import { prefixOf } from '../core/names';
import type { TargetChoice } from './select';

/** A target with its generation's tables. */
export interface InstructionSet {
  readonly target: TargetChoice;
  readonly isa: Isa;
  readonly generation: Generation;
}

const generations = new Map<string, Generation>();
/** The parser and the decoder keep tables for each set, so equal choices share one. */
const sets = new Map<string, InstructionSet>();

/** The set for a choice whose generation is loaded. */
export function instructionSetFor(target: TargetChoice): InstructionSet | undefined {
  const { processor, features, xnack, sramecc } = target;
  const generation = generations.get(processor.generation);
  if (generation === undefined) return undefined;
  const key = [processor.name, xnack, sramecc, ...features].join();
  if (!sets.has(key)) sets.set(key, { target, isa: createIsa(generation, processor, features), generation });
  return sets.get(key);
}

export async function loadInstructionSet(target: TargetChoice): Promise<InstructionSet> {
  const name = target.processor.generation;
  if (!generations.has(name)) generations.set(name, (await importGeneration[name]()).generation);
  return instructionSetFor(target)!;
}

/** The mnemonic that a name stands for in this generation. */
export function resolveAlias({ aliases }: Generation, name: string): string {
  return Object.hasOwn(aliases, name) ? aliases[name] : name;
}

/** All forms of a mnemonic in a generation, those that a given processor lacks included. */
export function formsOf({ families }: Generation, mnemonic: string): readonly Form[] {
  const prefix = prefixOf(mnemonic);
  return (
    families
      .find(({ prefixes, table }): boolean => prefixes.includes(prefix) && Object.hasOwn(table(), mnemonic))
      ?.table()[mnemonic] ?? []
  );
}
