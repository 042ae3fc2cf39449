/* What instructions do: `effects.ts` and `form-effects.ts` for the host, and each generation's `behaviour.ts` for the engine. */

import { type Effect, type EffectTree, possibleEffects, UNKNOWN_EFFECT } from '../../src/flow/effect';
import { TABLES_END } from '../../src/engine/protocol';
import { type Pointer, remembering } from '../engine/image';
import { packTables } from '../engine/packing';
import type { Files } from '../output';
import type { Loaded } from '../load';
import { render } from '../render';
import type { ResolvedSignature } from '../resolve/classes';
import type { ResolvedForm } from '../resolve/instructions';
import type { Resolved } from '../views/catalogue';
import { parsedList } from '../views/source-text';
import { BehaviourWriter } from './behaviour';
import { checkEffectClasses } from './classes';
import { FormEffects } from './forms';
import type { GenerationHazards } from './hazard';
import { HazardResolver } from './hazards';
import { Numbering } from './numbering';
import { scalarCodesOf } from './scalar-codes';

const NO_HAZARDS: GenerationHazards = {
  hazards: [],
  modes: {},
  members: {},
  waitInstructions: [],
  nop: { mnemonic: '', most: 1 },
};

/** A string literal that holds JSON, which is parsed only if it is needed. */
const quoted = (value: unknown): string => JSON.stringify(JSON.stringify(value));

export interface Effects {
  /** Where each form's effects are in its generation's behaviour. */
  readonly pointers: ReadonlyMap<ResolvedForm, Pointer>;
  /** By signature, and then by mnemonic. */
  readonly trees: ReadonlyMap<ResolvedSignature, ReadonlyMap<string, EffectTree>>;
}

export function addEffects(files: Files, loaded: Loaded, generations: readonly Resolved[]): Effects {
  const { effects, hazards } = loaded.behaviour;
  if (effects) checkEffectClasses(loaded.definitions, effects.value);
  const lines = new Numbering<object>('effects');
  const lineOf: (tree: EffectTree) => number = remembering((tree: EffectTree): number =>
    lines.of('bits' in tree ? { ...tree, within: lineOf(tree.within), outside: lineOf(tree.outside) } : tree),
  );
  const columns = new Map<string, string[]>();
  const pointers = new Map<ResolvedForm, Pointer>();
  const bySignature = new Map<ResolvedSignature, Map<string, EffectTree>>();

  generations.forEach(({ context, instructions }, column): void => {
    const rules = effects && new FormEffects(context, effects, loaded.symbols);
    const trees = new Map(
      instructions.map((each) => [each.mnemonic, rules?.of(each) ?? each.forms.map(() => UNKNOWN_EFFECT)]),
    );
    const possible = new Map([...trees].map(([mnemonic, list]) => [mnemonic, list.flatMap(possibleEffects)]));
    const table = rules && hazards ? new HazardResolver(context, rules, possible).resolve(hazards) : NO_HAZARDS;
    const plain = (mnemonic: string): Effect => possible.get(mnemonic)?.[0] ?? UNKNOWN_EFFECT;
    const writer = new BehaviourWriter(context, table, lineOf, plain);
    for (const { mnemonic, forms } of instructions) {
      const list = trees.get(mnemonic)!;
      forms.forEach((form, position): void => {
        pointers.set(form, writer.choiceOf(list[position]));
        bySignature.set(form.signature, (bySignature.get(form.signature) ?? new Map()).set(mnemonic, list[position]));
      });
      if (!columns.has(mnemonic)) columns.set(mnemonic, []);
      columns.get(mnemonic)![column] = list.map((tree): number => lineOf(tree)).join();
    }
    const packed = JSON.stringify(packTables(writer.finish(), TABLES_END));
    files.set(`${context.generation.name}/behaviour.ts`, render('behaviour', { packed }));
  });

  const names = generations.map(({ context }): string => context.generation.name);
  const formLines = [...columns].map(([mnemonic, lists]): string => `\n${mnemonic}=${lists.join(';')}`).sort();
  files.set('form-effects.ts', render('form-effects', { names, formLines: JSON.stringify(`${formLines.join('')}\n`) }));
  const [kinds, uses, rests] = ['kinds', 'uses', 'rests'].map((name) => new Numbering<object>(name));
  const rows = (lines.items as Partial<Effect>[]).map((line): string => {
    const { kinds: ownKinds, uses: ownUses, ...rest } = line;
    const shared = ownKinds && ownUses ? [kinds.of(ownKinds), ...ownUses.map((use): number => uses.of(use))] : [];
    return JSON.stringify([rests.of(rest), ...shared]);
  });
  const listed = ({ items }: Numbering<object>): string => parsedList(items.map((item) => JSON.stringify(item)));
  const lists = { rows: parsedList(rows), rests: listed(rests), kinds: listed(kinds), uses: listed(uses) };
  files.set('effects.ts', render('effects', lists));
  const codes = generations.map(({ context }) => ({
    name: context.generation.name,
    json: quoted(scalarCodesOf(context)),
  }));
  files.set('behaviours.ts', render('behaviours', { generations: codes }));
  return { pointers, trees: bySignature };
}
