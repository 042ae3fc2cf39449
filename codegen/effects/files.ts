/* `generated/effects.ts` and `generated/hazards.ts`. All generations share them, and only analysis loads them. */

import type { Effect, ScalarCodes } from '../../src/decode/effect';
import type { EffectTree } from '../../src/decode/effects';
import { listOf } from '../definitions';
import type { Files } from '../generate';
import type { Loaded } from '../load';
import { render } from '../render';
import { valueIn } from '../resolve/generations';
import type { Context } from '../resolve/scope';
import type { Resolved } from '../views/catalogue';
import { specialsOf } from '../views/registers';
import { FormEffects } from './forms';
import { HazardResolver } from './hazards';

/** A string literal that holds JSON, which is parsed only if it is needed. */
const quoted = (value: unknown): string => JSON.stringify(JSON.stringify(value));

const leavesOf = (tree: EffectTree): Effect[] =>
  'bits' in tree ? [...leavesOf(tree.outside), ...leavesOf(tree.within)] : [tree];

function scalarCodesOf({ definitions, generation }: Context): ScalarCodes {
  const specials = specialsOf(definitions).flatMap(({ name, code, offset, width }) => {
    const first = valueIn(generation, code);
    return first === undefined ? [] : [[name, first + offset, listOf(width)[0]] as const];
  });
  return { specials, firstTtmp: generation.firstTtmp };
}

export function addEffects(files: Files, { behaviour, symbols }: Loaded, generations: readonly Resolved[]): void {
  const lines = new Map<string, number>();
  const indexes = new Map<EffectTree, number>();
  const indexOf = (tree: EffectTree): number => {
    if (!indexes.has(tree)) {
      const line = quoted(
        'bits' in tree ? { ...tree, within: indexOf(tree.within), outside: indexOf(tree.outside) } : tree,
      );
      indexes.set(tree, lines.get(line) ?? lines.set(line, lines.size).get(line)!);
    }
    return indexes.get(tree)!;
  };

  const columns = new Map<string, string[]>();
  const hazards: { name: string; json: string }[] = [];
  generations.forEach(({ context, instructions }, column): void => {
    if (behaviour.effects === undefined) return;
    const forms = new FormEffects(context, behaviour.effects, symbols);
    const trees = instructions.map((each) => [each.mnemonic, forms.of(each)] as const);
    for (const [mnemonic, list] of trees) {
      if (!columns.has(mnemonic)) columns.set(mnemonic, []);
      columns.get(mnemonic)![column] = list.map(indexOf).join();
    }
    if (behaviour.hazards === undefined) return;
    const kinds = new Set(Object.keys(behaviour.effects.value.kinds));
    const effects = new Map(trees.map(([mnemonic, list]) => [mnemonic, list.flatMap(leavesOf)]));
    const resolved = new HazardResolver(context, kinds, forms, effects).resolve(behaviour.hazards);
    hazards.push({ name: context.generation.name, json: quoted(resolved) });
  });

  const formLines = [...columns].map(([mnemonic, lists]): string => `\n${mnemonic}=${lists.join(';')}`).sort();
  files.set(
    'effects.ts',
    render('effects', {
      generations: generations.map(({ context }) => ({
        name: context.generation.name,
        json: quoted(scalarCodesOf(context)),
      })),
      formLines: JSON.stringify(`${formLines.join('')}\n`),
      effectLines: [...lines.keys()],
    }),
  );
  files.set('hazards.ts', render('hazards', { hazards }));
}
