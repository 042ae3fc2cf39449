/* Says why a name is no instruction of this target, and what to write instead. */

import { cached } from '../core/cached';
import { successors } from '../../generated/catalogue';
import type { Form } from '../core/form';
import { availableForms, type Isa } from '../core/isa';
import { PAIR_SEPARATOR, splitSuffix } from '../core/names';
import { formsOf, type InstructionSet, resolveAlias } from '../target/instruction-set';
import { Suggester } from '../target/suggest';
import { describeOwners, equivalentNames, mnemonicOwners, otherNames } from './catalogue';
import { flagFor, type Mode, otherModes } from './modes';
import { withSuffix } from './statement';

const NOT_SUPPORTED = 'instruction not supported on this GPU';

const formsIn = (isa: Isa, name: string, suffix: string): Form[] =>
  withSuffix(availableForms(isa, formsOf(isa.generation, name)), suffix);

function wrongSuffix({ isa }: InstructionSet, name: string, suffix: string): string | undefined {
  const forms = formsIn(isa, name, '');
  if (forms.length === 0) return undefined;
  const suffixes = [...new Set(forms.map(([signature]): string => signature.encoding.suffix))].filter(Boolean);
  const cause = suffixes.length > 0 ? `it has ${suffixes.join(', ')}` : 'it takes no suffix';
  return `${suffix.slice(1)} variant of this instruction is not supported: on ${isa.processor.name}, ${cause}`;
}

const halvesByIsa = new WeakMap<Isa, readonly ReadonlySet<string>[]>();

/** The mnemonics that can be the first half of a dual-issue pair, and those that can be the second. */
function halvesOf(isa: Isa): readonly ReadonlySet<string>[] {
  return cached(halvesByIsa, isa, () => {
    const pairs = isa.generation.tables
      .flatMap((table) => Object.entries(table))
      .filter(([name, forms]): boolean => name.includes(PAIR_SEPARATOR) && availableForms(isa, forms).length > 0)
      .map(([name]): string[] => name.split(PAIR_SEPARATOR));
    return [new Set(pairs.map(([first]) => first)), new Set(pairs.map(([, second]) => second))];
  });
}

const isHalf = (isa: Isa, name: string): boolean => halvesOf(isa).some((half): boolean => half.has(name));

/** For a mnemonic that the processor has, but not under these flags, with this suffix, or as the first half of a pair. */
function wrongUse(set: InstructionSet, name: string, suffix: string): string {
  const { isa } = set;
  const modes = otherModes(set);
  const withForms = (wanted: string): Mode | undefined =>
    modes.find((each): boolean => formsIn(each.isa, name, wanted).length > 0);
  let mode = withForms(suffix);
  const ofSuffix = mode === undefined ? wrongSuffix(set, name, suffix) : undefined;
  if (ofSuffix !== undefined) return ofSuffix;
  if (mode === undefined && isHalf(isa, name)) {
    return halvesOf(isa)[0].has(name)
      ? `${suffix.slice(1)} variant of this instruction is not supported: a dual-issue pair takes no suffix`
      : `invalid instruction: ${name} can only be the second half of a dual-issue pair`;
  }
  mode ??= withForms('') ?? modes.find((each): boolean => isHalf(each.isa, name));
  if (mode === undefined) return `${NOT_SUPPORTED}: ${isa.processor.name} lacks ${name} with these features`;
  const needed = mode.isa.waveSize === isa.waveSize ? '16-bit registers' : `wavesize=${mode.isa.waveSize}`;
  return `instruction requires ${needed}: assemble with ${flagFor(mode)}`;
}

/** How many operands some text has. Modifiers follow the last without a comma. */
const countOperands = (text: string): number =>
  text.replace(/\[[^[\]]*\]|\([^()]*\)|(;|\/\/).*/g, '').split(',').length;

function elsewhere({ isa }: InstructionSet, name: string, owners: readonly string[], operands: string): string {
  const processor = isa.processor.name;
  const isHere = (each: string): boolean => mnemonicOwners().get(each)?.includes(processor) ?? false;
  const successor = Object.hasOwn(successors, name) && isHere(successors[name].name) ? successors[name] : undefined;
  const takesOperands = (each: string): boolean =>
    formsIn(isa, each, '').some(([signature]): boolean => signature.operands.length === countOperands(operands));
  const local = successor
    ? `${successor.name}, ${successor.note}`
    : (equivalentNames(name).find(takesOperands) ?? otherNames(name).find(isHere));
  const hint = local === undefined ? '' : `; on ${processor} it is ${local}`;
  return `${NOT_SUPPORTED}: ${name} exists on ${describeOwners(owners)}${hint}`;
}

const suggesters = new Map<string, Suggester>();

function suggesterFor(processor: string): Suggester {
  return cached(suggesters, processor, () => {
    const here = [...mnemonicOwners()].filter(([, owners]): boolean => owners.includes(processor));
    return new Suggester(here.map(([name]): string => name));
  });
}

/** @param operands The rest of the line. */
export function unknownMnemonic(set: InstructionSet, written: string, operands: string = ''): string {
  const processor = set.target.processor.name;
  const [stem, suffix] = splitSuffix(written.toLowerCase());
  const owners = mnemonicOwners().get(stem);
  if (owners?.includes(processor)) return wrongUse(set, resolveAlias(set.generation, stem), suffix);
  if (owners !== undefined) return elsewhere(set, stem, owners, operands);
  const near = suggesterFor(processor).likely(stem);
  return near.length === 0 ? 'invalid instruction' : `invalid instruction, did you mean: ${near.join(', ')}?`;
}
