/* Says why a name is no instruction of this target, and what to write instead. */

import { successors } from '../../generated/catalogue';
import { availableForms } from '../core/isa';
import { PAIR_SEPARATOR, splitSuffix } from '../core/names';
import { formsOf, type InstructionSet, resolveAlias } from '../target/instruction-set';
import { nearest } from '../target/suggest';
import { describeOwners, mnemonicOwners, otherNames } from './catalogue';

function wrongSuffix(set: InstructionSet, name: string, suffix: string): string | undefined {
  const forms = availableForms(set.isa, formsOf(set.generation, name));
  if (forms.length === 0) return undefined;
  const suffixes = [...new Set(forms.map(([signature]): string => signature.encoding.suffix))].filter(Boolean);
  const cause = suffixes.length > 0 ? `it has ${suffixes.join(', ')}` : 'it takes no suffix';
  return `${suffix.slice(1)} variant of this instruction is not supported: on ${set.isa.processor.name}, ${cause}`;
}

/** For a mnemonic that the processor has, but not in this wave size, or not as the first half of a pair. */
function wrongUse({ isa, generation }: InstructionSet, name: string): string {
  const secondOnly = generation.tables.some((table): boolean =>
    Object.keys(table).some(
      (each): boolean => each.endsWith(PAIR_SEPARATOR + name) && availableForms(isa, table[each]).length > 0,
    ),
  );
  if (secondOnly) return `invalid instruction: ${name} can only be the second half of a dual-issue pair`;
  const other = isa.waveSize === 32 ? 64 : 32;
  return `instruction requires wavesize=${other}: assemble with -mattr=+wavefrontsize${other}`;
}

function elsewhere(processor: string, name: string, owners: readonly string[]): string {
  const isHere = (each: string): boolean => mnemonicOwners().get(each)?.includes(processor) ?? false;
  const successor = Object.hasOwn(successors, name) && isHere(successors[name].name) ? successors[name] : undefined;
  const local = successor ? `${successor.name}, ${successor.note}` : otherNames(name).find(isHere);
  const hint = local === undefined ? '' : `; on ${processor} it is ${local}`;
  return `instruction not supported on this GPU: ${name} exists on ${describeOwners(owners)}${hint}`;
}

export function unknownMnemonic(set: InstructionSet, written: string): string {
  const processor = set.isa.processor.name;
  const [stem, suffix] = splitSuffix(written.toLowerCase());
  const name = resolveAlias(set.generation, stem);
  const owners = mnemonicOwners().get(stem);
  if (owners?.includes(processor)) return wrongSuffix(set, name, suffix) ?? wrongUse(set, name);
  if (owners !== undefined) return elsewhere(processor, stem, owners);
  const here = [...mnemonicOwners()]
    .filter(([, each]): boolean => each.includes(processor))
    .map(([each]): string => each);
  const near = nearest(stem, here);
  return near.length === 0 ? 'invalid instruction' : `invalid instruction, did you mean: ${near.join(', ')}?`;
}
