/* What other processors have, for messages about what this one lacks. */

import { cached } from '../core/cached';
import { equivalents, mnemonics, modifiers, type Owned, renames } from '../../generated/catalogue';
import { processors } from '../../generated/processors';
import { onDemand } from '../core/on-demand';

function indexed(rows: Owned): () => Map<string, readonly string[]> {
  const entries = ([owners, names]: Owned[number]): [string, string[]][] => {
    const list = owners.split(' ');
    return names.split(' ').map((name): [string, string[]] => [name, list]);
  };
  return onDemand(() => new Map(rows.flatMap(entries)));
}

/** By mnemonic or alias: the processors that have it. */
export const mnemonicOwners: () => Map<string, readonly string[]> = indexed(mnemonics);
export const modifierOwners: () => Map<string, readonly string[]> = indexed(modifiers);

function partnersIn(groups: () => readonly (readonly string[])[]): (name: string) => readonly string[] {
  let partners: Map<string, string[]> | undefined;
  return (name) => {
    if (partners === undefined) {
      partners = new Map();
      for (const group of groups()) {
        for (const each of group)
          partners.set(each, [...(partners.get(each) ?? []), ...group.filter((other) => other !== each)]);
      }
    }
    return partners.get(name) ?? [];
  };
}

/** The aliases that a mnemonic has in any generation, or the mnemonics that an alias stands for. */
export const otherNames: (name: string) => readonly string[] = partnersIn(() =>
  renames.split(' ').map((pair): string[] => pair.split('=')),
);

/** What the operations that have had this name are called elsewhere. The operands tell which is meant. */
export const equivalentNames: (name: string) => readonly string[] = partnersIn(() => equivalents);

const described = new WeakMap<readonly string[], string>();

/** `gfx8, gfx9 and gfx1030`: a whole major version by its name, and else each processor. */
export function describeOwners(owners: readonly string[]): string {
  return cached(described, owners, () => {
    const majors = [...new Set(processors.map(({ version }): number => version[0]))];
    const items = majors.flatMap((major): string[] => {
      const all = processors
        .filter(({ version, name }): boolean => version[0] === major && !name.includes('generic'))
        .map(({ name }): string => name);
      const having = all.filter((name): boolean => owners.includes(name));
      return having.length === all.length ? [`gfx${major}`] : having;
    });
    return items.length < 2 ? items.join() : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
  });
}
