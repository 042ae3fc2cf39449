/* Finds the effect of a form. The tables are text, of which only the lines that are asked for get parsed. */

import { effectLines, formLines, generationNames } from '../../generated/effects';
import { type Effect, type EffectChoice, fieldValue } from './effect';

export type EffectTree = Effect | EffectChoice<EffectTree>;

const trees: EffectTree[] = [];

function treeAt(index: number): EffectTree {
  if (trees[index] !== undefined) return trees[index];
  const line = JSON.parse(effectLines[index]) as Effect | EffectChoice<number>;
  return (trees[index] =
    'bits' in line ? { ...line, within: treeAt(line.within), outside: treeAt(line.outside) } : line);
}

/** One for each form that a mnemonic has in a generation; none if the definitions say nothing of effects. */
export function effectsOf(generation: string, mnemonic: string): EffectTree[] {
  const key = `\n${mnemonic}=`;
  const start = formLines.indexOf(key);
  if (start < 0) return [];
  const columns = formLines.slice(start + key.length, formLines.indexOf('\n', start + 1)).split(';');
  const column = columns[generationNames.indexOf(generation)];
  return column ? column.split(',').map((index): EffectTree => treeAt(Number(index))) : [];
}

/** The effect of the instruction at `offset`. */
export function effectIn(tree: EffectTree, code: Uint8Array, offset: number): Effect {
  if (!('bits' in tree)) return tree;
  const value = fieldValue(code, offset, tree.bits);
  return effectIn(value >= tree.least && value <= tree.most ? tree.within : tree.outside, code, offset);
}

/** Every effect that a form can have. */
export const possibleEffects = (tree: EffectTree): Effect[] =>
  'bits' in tree ? [...possibleEffects(tree.outside), ...possibleEffects(tree.within)] : [tree];
