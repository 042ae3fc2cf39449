/* For each generation, what it calls the instructions that later ones have only renamed. */

import { groupBy } from '../../src/core/group';
import { functionName } from '../../src/core/names';
import type { Definitions } from '../definitions';
import type { ResolvedInstruction } from '../resolve/instructions';
import type { Context } from '../resolve/scope';
import { literal } from './source-text';

interface Generation {
  readonly context: Context;
  readonly instructions: readonly ResolvedInstruction[];
  readonly aliases: Readonly<Record<string, string>>;
}

/** A name may have meant another operation, which then has other operands or another width of result. */
const shapesOf = ({ forms }: ResolvedInstruction): string[] =>
  forms.flatMap(({ signature: { operands } }) =>
    (operands[0]?.kind.widths ?? [0]).map((width) => `${operands.length} ${width}`),
  );

/** By name: those that it directly took the place of. */
function predecessors({ aliases, equivalents, successors }: Definitions): Map<string, string[]> {
  const pairs = [
    ...[...aliases.values()].flatMap(({ value }) => Object.entries(value)),
    ...[...equivalents.values()].flatMap(({ value }) => value.slice(1).map((name, index) => [value[index], name])),
  ].filter(([old, name]): boolean => successors.get(old)?.value.name !== name);
  return new Map(
    [...groupBy(pairs, ([, name]): string => name)].map(([name, list]) => [name, list.map(([old]) => old)]),
  );
}

/** By generation, and by the name of a later generation's function: the name of its own. */
export type FormerNames = ReadonlyMap<string, ReadonlyMap<string, string>>;

export function formerNamesOf(definitions: Definitions, generations: readonly Generation[]): FormerNames {
  const earlier = predecessors(definitions);
  const everywhere = groupBy(
    generations.flatMap(({ instructions }) => instructions),
    ({ mnemonic }): string => mnemonic,
  );
  const rows = generations.map(({ context, instructions, aliases }): [string, Map<string, string>] => {
    const own = new Map(instructions.map((instruction) => [instruction.mnemonic, instruction]));
    const pairs = [...earlier.keys()].flatMap((name): [string, string][] => {
      if (Object.hasOwn(aliases, name)) return [];
      const shapes = new Set(everywhere.get(name)?.flatMap(shapesOf));
      // A set also visits what is added on the way, so the nearest names come first.
      const candidates = new Set(earlier.get(name));
      for (const candidate of candidates) for (const older of earlier.get(candidate) ?? []) candidates.add(older);
      const former = [...candidates].find(
        (each): boolean =>
          each !== name && own.has(each) && shapesOf(own.get(each)!).some((shape) => shapes.has(shape)),
      );
      return former === undefined ? [] : [[functionName(name), functionName(former)]];
    });
    return [context.generation.name, new Map(pairs)];
  });
  return new Map(rows);
}

/** By generation: `later=own`, with spaces between the pairs. */
export function formerNamesView(names: FormerNames): string {
  const rows = [...names].map(([generation, pairs]) => [
    generation,
    [...pairs].map((pair) => pair.join('=')).join(' '),
  ]);
  return literal(Object.fromEntries(rows));
}
