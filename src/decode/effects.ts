/* Finds the effect of a form. The tables are text, of which only the lines that are asked for get parsed. */

import { effectLines, formLines, generationNames } from '../../generated/effects';
import type { Effect, EffectChoice, EffectTree } from './effect';

const trees: EffectTree[] = [];

function treeAt(index: number): EffectTree {
  if (trees[index] !== undefined) return trees[index];
  const line = JSON.parse(effectLines[index]) as Effect | EffectChoice<number>;
  return (trees[index] =
    'bits' in line ? { ...line, within: treeAt(line.within), outside: treeAt(line.outside) } : line);
}

/** One for each form that a mnemonic has in a generation. */
export function effectsOf(generation: string, mnemonic: string): EffectTree[] {
  const key = `\n${mnemonic}=`;
  const start = formLines.indexOf(key);
  if (start < 0) return [];
  const columns = formLines.slice(start + key.length, formLines.indexOf('\n', start + 1)).split(';');
  const column = columns[generationNames.indexOf(generation)];
  return column ? column.split(',').map((index): EffectTree => treeAt(Number(index))) : [];
}

/** By the line that the engine's record of it names. */
export const effectAt = (line: number): Effect => treeAt(line) as Effect;
