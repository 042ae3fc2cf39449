/* The string table of a relocatable object, in llvm-mc's order. */

import { addStrings, type Named, type OutputSection } from '../elf-image';

/** Compares from the last character back. A name comes after those that end in it. */
function byEnding(one: string, other: string): number {
  for (let back = 1; back <= one.length && back <= other.length; back++) {
    const difference = other.charCodeAt(other.length - back) - one.charCodeAt(one.length - back);
    if (difference !== 0) return difference;
  }
  return other.length - one.length;
}

/** As `addStrings`, but a name that is the end of another, such as `.text` of `.rela.text`, shares its bytes. */
export function addSharedStrings(table: OutputSection, named: readonly Named[]): Uint32Array {
  const names = named.map(({ name }) => name);
  const order = Array.from(names.keys()).sort((one, other): number => byEnding(names[one], names[other]));
  const stored: Named[] = [];
  /** By name: which stored one ends in it. */
  const owners = new Uint32Array(names.length);
  for (const index of order) {
    const name = names[index];
    // Only in ASCII does a name have as many bytes as characters.
    const last = stored.at(-1)?.name;
    if (name !== '' && !(last?.endsWith(name) && !/[^\0-~]/.test(last))) stored.push(named[index]);
    owners[index] = stored.length - 1;
  }
  const starts = addStrings(table, stored);
  return owners.map((owner, index): number =>
    names[index] === '' ? 0 : starts[owner] + stored[owner].name.length - names[index].length,
  );
}
