/* Target IDs as bundles have them: `gfx90a:sramecc+:xnack-`. They may name a processor that we do not know. */

import { processors } from '../../generated/processors';

/** An entry's ID is the kind of offloading, a triple, and the target. Old ones have no dash for an empty environment. */
const ENTRY_ID = /^\w+-amdgcn-\w*-\w*-(?:[a-z]*-)?(.*)$/s;

export const isGpuEntry = (id: string): boolean => /^\w+-(?:amdgcn|spirv64)-/.test(id);

export const isHostEntry = (id: string): boolean => id.startsWith('host-');

export const targetOfEntry = (id: string): string | undefined => ENTRY_ID.exec(id)?.[1] || undefined;

function parse(id: string): { processor: string; settings: string[] } {
  const [name, ...settings] = id.replace(/^amdgcn-\w*-\w*-\w*-(?=\w)/, '').split(':');
  return { processor: processors.find(({ aliases }) => aliases.includes(name))?.name ?? name, settings };
}

const opposite = (setting: string): string => setting.slice(0, -1) + (setting.endsWith('+') ? '-' : '+');

/** Whether some GPU runs code for both. */
export function overlaps(one: string, other: string): boolean {
  const [first, second] = [parse(one), parse(other)];
  return (
    first.processor === second.processor && !first.settings.some((each) => second.settings.includes(opposite(each)))
  );
}

/** Whether every GPU that runs code for `wanted` runs code for `offered`. */
export function covers(offered: string, wanted: string): boolean {
  const { settings } = parse(wanted);
  return overlaps(offered, wanted) && parse(offered).settings.every((each) => settings.includes(each));
}
