/* What `emit` and `encode` of a run-time target answer for a name that the processor does not have. */

import { formerNames } from '../../generated/catalogue';
import { EncodeError } from '../core/errors';
import { functionName } from '../core/names';
import { mnemonicOwners } from '../parse/catalogue';
import { unknownMnemonic } from '../parse/unknown-mnemonic';
import type { InstructionSet } from '../target/instruction-set';
import { nearest } from '../target/suggest';

const SUFFIX = /(E64Dpp|E32|E64|Dpp|Sdwa)?$/;

function splitSuffix(name: string): [stem: string, suffix: string] {
  const { index } = SUFFIX.exec(name)!;
  return [name.slice(0, index), name.slice(index)];
}

const formerByGeneration = new Map<string, ReadonlyMap<string, string>>();

/** The function that a later generation has renamed to this. */
export function formerName({ target }: InstructionSet, name: string): string | undefined {
  const { generation } = target.processor;
  if (!formerByGeneration.has(generation)) {
    const pairs = formerNames[generation].split(' ').map((pair) => pair.split('=') as [string, string]);
    formerByGeneration.set(generation, new Map(pairs));
  }
  const [stem, suffix] = splitSuffix(name);
  const former = formerByGeneration.get(generation)!.get(stem);
  return former && former + suffix;
}

let knownHeads: ReadonlySet<string> | undefined;

/** Other names, such as `then` and `toJSON`, are asked for by tools, and must stay undefined. */
export function looksLikeOpcode(name: string): boolean {
  knownHeads ??= new Set(Array.from(mnemonicOwners().keys(), (mnemonic): string => mnemonic.split('_')[0]));
  return knownHeads.has(/^[a-z]*/.exec(name)![0]);
}

function causeOf(set: InstructionSet, functions: object, name: string): [cause: string, mnemonic?: string] {
  if (functionName(name) !== name && functionName(name) in functions) return [`it is spelled ${functionName(name)}`];
  const [stem, suffix] = splitSuffix(name);
  const mnemonic = [...mnemonicOwners().keys()].find((each): boolean => functionName(each) === stem);
  if (mnemonic === undefined) {
    const near = nearest(name, Object.keys(functions));
    return [near.length > 0 ? `did you mean ${near.join(', ')}?` : 'no instruction of this target has that name'];
  }
  return [unknownMnemonic(set, mnemonic + suffix.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)), mnemonic];
}

export function refuseName(set: InstructionSet, functions: object, name: string): never {
  const [cause, mnemonic] = causeOf(set, functions, name);
  throw new EncodeError('unknown-mnemonic', `${set.target.processor.name} has no ${name}: ${cause}`, mnemonic);
}
