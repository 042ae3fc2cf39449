/* From definitions to the text of every generated file, before Prettier. Nothing here touches `generated/`. */

import { camelCase } from '../src/core/names';
import * as core from '../src/core';
import { DefinitionError, type Definitions } from './definitions';
import { addBinary } from './engine/compile';
import { engineTables } from './engine/tables';
import type { Loaded } from './load';
import { render } from './render';
import { resolveGenerations } from './resolve/generations';
import { resolveAliases, resolveInstructions } from './resolve/instructions';
import { type Context, whereHolds } from './resolve/scope';
import { symbolsView } from './symbols';
import { apiView, targetTypeName, typedTargets } from './views/api';
import { catalogueView, type Resolved } from './views/catalogue';
import { familyView, formatsView } from './views/family';
import { Parts } from './views/parts';
import { registersView, specialCodes, specialKeys } from './views/registers';
import { literal } from './views/source-text';

/** By path below `generated/`. */
export type Files = Map<string, string | Uint8Array>;

/** Renders twice: the first time shows which of the core's functions the file needs to import. */
function renderWithImports(name: string, view: object): string {
  const used = new Set(
    render(name, view)
      .replace(/"(?:\\.|[^"\\])*"|\/\*.*?\*\/|\/\/.*/g, '')
      .match(/(?<![.\w])(?:\w+(?=[([])|[A-Z]\w+)/g),
  );
  return render(name, {
    ...view,
    imports: Object.keys(core)
      .filter((exported): boolean => used.has(exported))
      .sort(),
  });
}

function resolveAll(definitions: Definitions, only: readonly string[] | undefined): Resolved[] {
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

const processorKey = (name: string): string => camelCase(name.replaceAll('-', '_'));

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

function addGeneration(files: Files, { symbols }: Loaded, { context, instructions, aliases }: Resolved): void {
  const { name, firstTtmp } = context.generation;
  const parts = new Parts(context);
  const { kinds, sets } = parts;
  const families = [...new Set(instructions.map(({ family }): string => family))];
  for (const family of families) {
    const view = familyView(
      instructions.filter((each): boolean => each.family === family),
      parts,
    );
    files.set(`${name}/instructions/${family}.ts`, renderWithImports('family', view));
  }
  const holds = (condition: string): 'always' | 'never' | 'sometimes' => {
    const ways = whereHolds(context, { file: 'defs/symbols.json', path: '' }, condition);
    return ways.length === 0 ? 'never' : ways[0].length === 0 ? 'always' : 'sometimes';
  };
  files.set(`${name}/api.ts`, render('api', apiView(context, instructions, aliases, sets)));
  files.set(`${name}/parts.ts`, renderWithImports('parts', parts.view()));
  files.set(`${name}/operands.ts`, renderWithImports('operands', kinds.view()));
  files.set(`${name}/modifiers.ts`, renderWithImports('modifiers', sets.view()));
  files.set(`${name}/formats.ts`, render('formats', { formats: formatsView(instructions) }));
  files.set(`${name}/symbols.ts`, render('symbols', symbolsView(symbols, holds)));
  const modules = families.map((family) => ({ file: family, key: `${processorKey(family)}Family` }));
  files.set(
    `${name}/index.ts`,
    render('generation', {
      name,
      firstTtmp,
      families: modules,
      aliases: literal(aliases),
      specials: specialCodes(context),
    }),
  );
  addEntries(files, context);
}

function rolesOf({ roles, instructions }: Definitions): string {
  for (const { value, place } of roles.values()) {
    const unknown = value.find((mnemonic): boolean => !instructions.has(mnemonic));
    if (unknown !== undefined) throw new DefinitionError(place, `"${unknown}" is no instruction`);
  }
  return literal(Object.fromEntries([...roles].map(([role, { value }]) => [role, value])));
}

/** @param only The generations to generate, where not all are wanted. */
export function generate(loaded: Loaded, only?: readonly string[]): Files {
  const { definitions } = loaded;
  const generations = resolveAll(definitions, only);
  const files: Files = new Map();
  for (const resolved of generations) {
    addGeneration(files, loaded, resolved);
    addBinary(files, `${resolved.context.generation.name}/engine-tables.bin`, engineTables(resolved, loaded.symbols));
  }
  const processors = generations
    .flatMap(({ context }) => context.generation.processors)
    .map((each) => ({ key: processorKey(each.name), value: literal(each) }));
  files.set(
    'processors.ts',
    render('processors', {
      processors,
      roles: rolesOf(definitions),
      switchable: literal([...definitions.switchableFeatures.keys()]),
    }),
  );
  files.set(
    'generations.ts',
    render('generations', { names: generations.map(({ context }): string => context.generation.name) }),
  );
  const names = generations.map(({ context }): string => context.generation.name);
  for (const list of ['engine-generations', 'command-generations']) files.set(`${list}.ts`, render(list, { names }));
  files.set('registers.ts', render('registers', { registers: registersView(definitions) }));
  files.set(
    'tables.ts',
    render('tables', {
      tables: [...definitions.tables].map(([name, { value }]) => ({ name, values: literal(value) })),
    }),
  );
  files.set('catalogue.ts', render('catalogue', catalogueView(definitions, generations)));
  return files;
}
