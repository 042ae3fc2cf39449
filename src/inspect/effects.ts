import { formLines, generationNames } from '../../generated/form-effects';
import type { EffectTree } from '../flow/effect';
import { treeAt } from '../flow/effects';

/** One for each form that a mnemonic has in a generation. */
export function effectsOf(generation: string, mnemonic: string): EffectTree[] {
  const key = `\n${mnemonic}=`;
  const start = formLines.indexOf(key);
  if (start < 0) return [];
  const columns = formLines.slice(start + key.length, formLines.indexOf('\n', start + 1)).split(';');
  const column = columns[generationNames.indexOf(generation)];
  return column ? column.split(',').map((index): EffectTree => treeAt(Number(index))) : [];
}
