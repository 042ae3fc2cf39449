/* What other processors have, for messages about what this one lacks. */

import { mnemonics, modifiers, type Owned, renames } from '../../generated/catalogue';
import { processors } from '../../generated/processors';

function indexed(rows: Owned): () => Map<string, readonly string[]> {
  let index: Map<string, readonly string[]> | undefined;
  const entries = ([owners, names]: Owned[number]): [string, string[]][] => {
    const list = owners.split(' ');
    return names.split(' ').map((name): [string, string[]] => [name, list]);
  };
  return (): Map<string, readonly string[]> => (index ??= new Map(rows.flatMap(entries)));
}

/** By mnemonic or alias: the processors that have it. */
export const mnemonicOwners: () => Map<string, readonly string[]> = indexed(mnemonics);
export const modifierOwners: () => Map<string, readonly string[]> = indexed(modifiers);

let renamed: [string, string][] | undefined;

/** The other names that an instruction has, or had, in any generation. */
export function otherNames(name: string): string[] {
  renamed ??= renames.split(' ').map((pair): [string, string] => pair.split('=') as [string, string]);
  return renamed.flatMap(([alias, mnemonic]): string[] =>
    alias === name ? [mnemonic] : mnemonic === name ? [alias] : [],
  );
}

const described = new WeakMap<readonly string[], string>();

/** `gfx8, gfx9 and gfx1030`: a whole major version by its name, and else each processor. */
export function describeOwners(owners: readonly string[]): string {
  if (!described.has(owners)) {
    const majors = [...new Set(processors.map(({ version }): number => version[0]))];
    const items = majors.flatMap((major): string[] => {
      const all = processors
        .filter(({ version, name }): boolean => version[0] === major && !name.includes('generic'))
        .map(({ name }): string => name);
      const having = all.filter((name): boolean => owners.includes(name));
      return having.length === all.length ? [`gfx${major}`] : having;
    });
    described.set(owners, items.length < 2 ? items.join() : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`);
  }
  return described.get(owners)!;
}
