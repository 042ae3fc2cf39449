/* `src/core/branch.ts` must do without a target, so this holds its numbers to the definitions. */
import { join } from 'node:path';
import { resolveAll } from '../../codegen/generate';
import { load } from '../../codegen/load';
import { BRANCH_REACH, FAULTY_DISTANCE, hasFaultyDistance, NOP_WORD } from '../../src/core/branch';
import { root } from './support';

const { definitions } = load(join(root, 'defs'));
const generations = resolveAll(definitions, undefined);
const [nop] = definitions.roles.get('nop')!.value;

test('the nop has one word in every generation', () => {
  const words = generations.map(
    ({ instructions }) => instructions.find((each) => each.mnemonic === nop)!.forms[0].words,
  );
  expect(new Set(words.flat())).toEqual(new Set([NOP_WORD]));
});

test('every branch has its distance in the low bits of its word, and the same reach', () => {
  const fields = generations
    .flatMap(({ instructions }) => instructions.flatMap(({ forms }) => forms))
    .flatMap(({ signature }) => signature.operands.filter(({ kind }) => kind.syntax === 'branch'))
    .map(({ bits }) => `from bit ${bits[0]}, ${4 * 2 ** (bits.length - 1)} bytes`);
  expect(new Set(fields)).toEqual(new Set([`from bit 0, ${BRANCH_REACH} bytes`]));
});

test('the faulty distance is that in the name of its feature', () => {
  const features = [...generations[0].context.knownFeatures].filter((name) => hasFaultyDistance(new Set([name])));
  expect(features).toEqual([`offset-${(FAULTY_DISTANCE / 4).toString(16)}-bug`]);
});
