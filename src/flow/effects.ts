/* The effects of `generated/effects.ts`, each put together when it is first asked for. */

import { effectRows, kindLists, rests, uses } from '../../generated/effects';
import { blankEffect, type Effect, type EffectChoice, type EffectTree, type Use } from './effect';

const trees: EffectTree[] = [];

export function treeAt(index: number): EffectTree {
  if (trees[index] !== undefined) return trees[index];
  const [rest, kinds, ...own] = effectRows[index];
  if (kinds !== undefined) {
    const effect = blankEffect(
      kindLists[kinds],
      own.map((use) => uses[use] as Use),
    );
    return (trees[index] = Object.assign(effect, rests[rest]));
  }
  const choice = rests[rest] as EffectChoice<number>;
  return (trees[index] = { ...choice, within: treeAt(choice.within), outside: treeAt(choice.outside) });
}

/** By the line that the engine's record of it names. */
export const effectAt = (line: number): Effect => treeAt(line) as Effect;
