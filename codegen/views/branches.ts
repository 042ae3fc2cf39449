/* The facts about branches and padding that all processors must have in common. */

import { DefinitionError, type Definitions, type Place } from '../definitions';
import { resolveHardware } from '../resolve/hardware';
import type { Resolved } from './catalogue';
import { literal, word } from './source-text';

const WORD = 4;
/** A buffer, the engine and the linker all fill a branch in as the lower half of its word. */
const BRANCH_BITS = 16;

function theOne(values: readonly number[], place: Place, what: string): number {
  const [one, other] = new Set(values);
  if (other !== undefined)
    throw new DefinitionError(place, `${what} must be the same everywhere, and is ${one} and ${other}`);
  return one ?? 0;
}

function checkBranchFields({ instructions }: Definitions, generations: readonly Resolved[]): void {
  for (const { mnemonic, forms } of generations.flatMap((each) => each.instructions)) {
    const fields = forms.flatMap(({ signature }) => signature.operands.filter(({ kind }) => kind.syntax === 'branch'));
    if (fields.every(({ bits }): boolean => bits.length === BRANCH_BITS && bits.every((bit, at) => bit === at)))
      continue;
    throw new DefinitionError(
      instructions.get(mnemonic)!.place,
      `a branch's distance must be in bits ${BRANCH_BITS - 1}:0`,
    );
  }
}

export function branchesView(definitions: Definitions, generations: readonly Resolved[]): object {
  checkBranchFields(definitions, generations);
  const {
    value: [nop],
    place,
  } = definitions.roles.get('nop')!;
  const nops = generations.flatMap(({ instructions }) => instructions.filter(({ mnemonic }) => mnemonic === nop));
  const nopWord = theOne(
    nops.map(({ forms }): number => forms[0].words[0]),
    place,
    `the word of ${nop}`,
  );
  const faulty = generations
    .flatMap(({ context }) => context.generation.processors)
    .map((processor) => ({
      name: processor.name,
      words: Number(resolveHardware(definitions, processor).facts.faultyBranchWords),
    }))
    .filter(({ words }): boolean => words > 0);
  const faultyWords = theOne(
    faulty.map(({ words }): number => words),
    definitions.hardware.get('faultyBranchWords')!.place,
    'a number other than 0',
  );
  return {
    nop,
    nopWord: word(nopWord),
    bits: BRANCH_BITS,
    reach: WORD * 2 ** (BRANCH_BITS - 1),
    faultyDistance: WORD * faultyWords,
    faultyProcessors: literal(faulty.map(({ name }): string => name)),
  };
}
