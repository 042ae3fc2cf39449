/* From definitions to the text of every generated file, before Prettier. Nothing here touches `generated/`. */

import type { Definitions } from './definitions';
import { addEffects, type Effects } from './effects/files';
import { TABLES_START } from '../src/engine/protocol';
import { packTables } from './engine/packing';
import { engineTables } from './engine/tables';
import type { Loaded } from './load';
import type { Files } from './output';
import { processorFiles } from './processor-files';
import { render } from './render';
import type { ResolvedSignature } from './resolve/classes';
import { resolveGenerations } from './resolve/generations';
import { resolveAliases, type ResolvedForm, resolveInstructions } from './resolve/instructions';
import { type Context, whereHolds } from './resolve/scope';
import { symbolsView } from './symbols';
import { Declarations, targetTypeName } from './views/api';
import { catalogueView, type Resolved } from './views/catalogue';
import { Choosers } from './views/choosers';
import { descriptionsView } from './views/descriptions';
import { Encoders } from './views/encoders';
import { familiesView, functionsView } from './views/functions';
import { Kinds } from './views/kinds';
import { Modifiers } from './views/modifiers';
import { outlinesView } from './views/outlines';
import { groupBy } from './views/naming';
import { processorKey } from './views/processors';
import { palRegistersView } from './views/pal-registers';
import { registersView, specialCodes, specialKeys } from './views/registers';
import { literal } from './views/source-text';
import { typedFunctions, typedTargets } from './views/typed-forms';

export function resolveAll(definitions: Definitions, only: readonly string[] | undefined): Resolved[] {
  const generations = resolveGenerations(definitions);
  const features = generations.flatMap(({ configurations }) =>
    configurations.flatMap((each): string[] => [...each.features]),
  );
  const knownFeatures = new Set([...features, ...definitions.switchableFeatures.keys()]);
  return generations
    .filter(({ name }): boolean => only?.includes(name) ?? true)
    .map((generation): Resolved => {
      const context: Context = { definitions, generation, knownFeatures };
      const instructions = resolveInstructions(context);
      return { context, instructions, aliases: resolveAliases(context, instructions) };
    });
}

function addEntries(files: Files, context: Context): void {
  for (const target of typedTargets(context)) {
    const { processor, waveSize, features } = target;
    const view = {
      name: processor.name,
      key: processorKey(processor.name),
      generation: context.generation.name,
      waveSize,
      type: targetTypeName(target),
      registers: specialKeys(context, features).join(', '),
    };
    files.set(
      `entries/${processor.name}${waveSize === processor.waveSizes[0] ? '' : `-wave${waveSize}`}.ts`,
      render('entry', view),
    );
  }
  for (const { name, aliases } of context.generation.processors) {
    for (const alias of aliases) files.set(`entries/${alias}.ts`, render('entry-alias', { name }));
  }
}

const signaturesOf = (owners: readonly { forms: readonly ResolvedForm[] }[]): ResolvedSignature[] => [
  ...new Set(owners.flatMap(({ forms }) => forms.map(({ signature }) => signature))),
];

function addGeneration(
  files: Files,
  { symbols }: Loaded,
  { context, instructions, aliases }: Resolved,
  effects: Effects,
): void {
  const { name, firstTtmp } = context.generation;
  const add = (file: string, view: object, layout: string = file): void =>
    void files.set(`${name}/${file}.ts`, render(layout, view));
  const signatures = signaturesOf(instructions);
  const functions = typedFunctions(context, instructions, aliases);
  const kinds = new Kinds(
    context,
    signatures.flatMap(({ operands }) => operands.map(({ kind }) => kind)),
  );
  const modifiers = new Modifiers(signatures, signaturesOf(functions));
  const encoders = new Encoders(functions, kinds, modifiers);
  const choosers = new Choosers(functions, kinds, encoders);
  const declarations = new Declarations(context, functions, effects);

  const families = groupBy(functions, ({ family }): string => family);
  for (const [family, members] of families)
    add(`instructions/${family}`, functionsView(context, members, choosers, encoders, declarations), 'instructions');
  add('functions', familiesView(families));
  add('guards', choosers.guardsView());
  add('operands', kinds.view());
  add('modifiers', modifiers.readersView());
  add('spellings', modifiers.spellingsView());
  add('api', declarations.view());
  add('options', declarations.optionsView());
  add('descriptions', descriptionsView(instructions, kinds, modifiers));
  const holds = (condition: string): 'always' | 'never' | 'sometimes' => {
    const ways = whereHolds(context, { file: 'defs/symbols.json', path: '' }, condition);
    return ways.length === 0 ? 'never' : ways[0].length === 0 ? 'always' : 'sometimes';
  };
  add('symbols', symbolsView(symbols, holds));
  add(
    'index',
    {
      name,
      firstTtmp,
      formFeatures: literal(choosers.features),
      aliases: literal(aliases),
      specials: specialCodes(context),
    },
    'generation',
  );
  addEntries(files, context);
}

/** @param only The generations to generate, where not all are wanted. */
export function generate(loaded: Loaded, only?: readonly string[]): Files {
  const { definitions } = loaded;
  const generations = resolveAll(definitions, only);
  const files: Files = new Map();
  const effects = addEffects(files, loaded, generations);
  for (const resolved of generations) {
    addGeneration(files, loaded, resolved, effects);
    const tables = packTables(engineTables(resolved, loaded.symbols, effects.pointers), TABLES_START);
    files.set(`${resolved.context.generation.name}/engine-tables.json`, Buffer.from(JSON.stringify(tables)));
  }
  const processors = generations.flatMap(({ context }) => context.generation.processors);
  for (const [name, text] of processorFiles(definitions, processors)) files.set(name, text);
  files.set(
    'generations.ts',
    render('generations', { names: generations.map(({ context }): string => context.generation.name) }),
  );
  const names = generations.map(({ context }): string => context.generation.name);
  for (const list of ['engine-generations', 'command-generations', 'generations-at-once'])
    files.set(`${list}.ts`, render(list, { names }));
  files.set('registers.ts', render('registers', { registers: registersView(definitions) }));
  files.set(
    'tables.ts',
    render('tables', {
      tables: [...definitions.tables].map(([name, { value }]) => ({ name, values: literal(value) })),
    }),
  );
  files.set('outlines.ts', render('outlines', outlinesView(generations)));
  files.set('pal-registers.ts', render('pal-registers', palRegistersView(definitions)));
  files.set('catalogue.ts', render('catalogue', catalogueView(definitions, generations)));
  return files;
}
