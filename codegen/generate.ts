/* From definitions to the text of every generated file, before Prettier. Nothing here touches `generated/`. */

import { groupBy } from '../src/core/group';
import type { Definitions } from './definitions';
import { addEffects } from './effects/files';
import { TABLES_START } from '../src/engine/protocol';
import { packTables } from './engine/packing';
import { engineTables } from './engine/tables';
import type { Loaded } from './load';
import type { Files } from './output';
import { processorFiles } from './processor-files';
import { render } from './render';
import { resolveGenerations } from './resolve/generations';
import { resolveAliases, resolveInstructions } from './resolve/instructions';
import { type Context, whereHolds } from './resolve/scope';
import { symbolsView } from './symbols';
import { Declarations, targetTypeName } from './views/api';
import { branchesView } from './views/branches';
import { catalogueView, type Resolved } from './views/catalogue';
import { Calls } from './views/calls';
import { descriptionsView } from './views/descriptions';
import { inEncoderOf } from './views/expression-text';
import { familyModules, functionsView } from './views/families';
import { formerNamesOf } from './views/former-names';
import { GuardNames } from './views/guard-names';
import { Kinds } from './views/kinds';
import { Modifiers } from './views/modifiers';
import { OptionTypes } from './views/options';
import { outlinesView } from './views/outlines';
import { SignatureNames } from './views/signature-names';
import { subfamilyOf } from './views/parts';
import { processorKey } from './views/processors';
import { palRegistersView } from './views/pal-registers';
import { registersView, specialCodes, specialKeys } from './views/registers';
import { jsonLines, literal, templateText } from './views/source-text';
import { signaturesOf, typedFunctions, typedTargets } from './views/typed-forms';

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

/** Gives the generation's part of `api.d.ts`. */
function addGeneration(files: Files, { symbols }: Loaded, { context, instructions, aliases }: Resolved): Calls {
  const { name, firstTtmp } = context.generation;
  const add = (file: string, view: object, layout: string = file): void =>
    void files.set(`${name}/${file}.ts`, render(layout, view));
  const signatures = signaturesOf(instructions);
  const functions = typedFunctions(context, instructions, aliases);
  const kinds = new Kinds(
    context,
    signatures.flatMap(({ operands }) => operands.map(({ kind }) => kind)),
  );
  const modifiers = new Modifiers(signatures);
  const guards = new GuardNames(signaturesOf(functions), kinds);
  const options = new OptionTypes(signaturesOf(functions));
  const names = new SignatureNames(context.definitions);

  const tools = { context, kinds, modifiers, guards, options, names, variables: inEncoderOf(context) };
  for (const [family, members] of groupBy(functions, subfamilyOf))
    for (const [file, text] of familyModules(family, members, tools))
      files.set(`${name}/instructions/${file}.ts`, text);
  add('functions', functionsView(functions));
  add('guards', guards.view());
  add('operands', kinds.view());
  add('spellings', modifiers.spellingsView());
  add('options', options.view());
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
      formFeatures: literal(guards.features),
      aliases: templateText(
        jsonLines(
          '{',
          Object.entries(aliases).map((pair) => pair.map(literal).join(':')),
          '}',
        ),
      ),
      specials: specialCodes(context),
    },
    'generation',
  );
  addEntries(files, context);
  return new Calls(context, functions, options, names);
}

/**
 * @param only The generations to generate, where not all are wanted.
 * @param files Gets each file as soon as it is made.
 */
export function generate(loaded: Loaded, only?: readonly string[], files: Files = new Map()): Files {
  const { definitions } = loaded;
  const generations = resolveAll(definitions, only);
  const effects = addEffects(files, loaded, generations);
  const formerNames = formerNamesOf(definitions, generations);
  const declarations = new Declarations(effects);
  for (const resolved of generations) {
    declarations.add(addGeneration(files, loaded, resolved), formerNames.get(resolved.context.generation.name)!);
    const tables = packTables(engineTables(resolved, loaded.symbols, effects.pointers), TABLES_START);
    files.set(`${resolved.context.generation.name}/engine-tables.json`, Buffer.from(JSON.stringify(tables)));
  }
  files.set('api.d.ts', render('api', declarations.view()));
  const processors = generations.flatMap(({ context }) => context.generation.processors);
  for (const [name, text] of processorFiles(definitions, processors)) files.set(name, text);
  files.set(
    'generations.ts',
    render('generations', { names: generations.map(({ context }): string => context.generation.name) }),
  );
  const names = generations.map(({ context }): string => context.generation.name);
  for (const list of ['engine-generations', 'command-generations', 'generations-at-once'])
    files.set(`${list}.ts`, render(list, { names }));
  files.set('package.json', Buffer.from(JSON.stringify({ imports: { '#generated/*': './*.ts' } })));
  files.set('branches.ts', render('branches', branchesView(definitions, generations)));
  files.set('registers.ts', render('registers', { registers: registersView(definitions) }));
  files.set(
    'tables.ts',
    render('tables', {
      tables: [...definitions.tables].map(([name, { value }]) => ({ name, values: literal(value) })),
    }),
  );
  files.set('outlines.ts', render('outlines', outlinesView(generations)));
  files.set('pal-registers.ts', render('pal-registers', palRegistersView(definitions)));
  files.set('catalogue.ts', render('catalogue', catalogueView(definitions, generations, formerNames)));
  return files;
}
