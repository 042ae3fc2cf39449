/* What a code object has, and the one that replaces it lacks. */

import { findAllDescriptors, kernelName } from '../object/kernel-symbols';
import { isExported } from '../object/link/relocations';
import { SymbolType } from '../object/model';
import type { ReadObject } from '../object/read';

const MOST_NAMED = 8;
/** Each compilation gives this variable another name, and nothing looks it up. */
const COMPILATION_ID = '__hip_cuid_';

interface Contents {
  readonly kernels: readonly string[];
  readonly variables: readonly string[];
  readonly debugSections: readonly string[];
}

function contentsOf({ symbols, sections }: ReadObject): Contents {
  const kernels = findAllDescriptors(symbols);
  const descriptors = new Set(kernels.map(({ symbol }) => symbol));
  const variables = symbols
    .filter((symbol) => symbol.type === SymbolType.object && symbol.place !== 'undefined')
    .filter((symbol) => isExported(symbol) && !descriptors.has(symbol) && !symbol.name.startsWith(COMPILATION_ID));
  return {
    kernels: kernels.map(kernelName),
    variables: variables.map(({ name }) => name),
    debugSections: sections.map(({ name }) => name).filter((name) => /^\.z?debug_/.test(name)),
  };
}

/** For each kind of which something goes, words such as `the kernels a, b`. */
export function lossesOf(old: ReadObject, replacement: ReadObject): Partial<Record<keyof Contents, string>> {
  const [before, after] = [contentsOf(old), contentsOf(replacement)];
  const lost = (kind: keyof Contents, noun: string): string | undefined => {
    const kept = new Set(after[kind]);
    const names = [...new Set(before[kind])].filter((name) => !kept.has(name));
    if (names.length === 0) return undefined;
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
    return `the ${noun}${names.length > 1 ? 's' : ''} ${names.slice(0, MOST_NAMED).join(', ')}${more}`;
  };
  return {
    kernels: lost('kernels', 'kernel'),
    variables: lost('variables', 'variable'),
    debugSections: lost('debugSections', 'debug section'),
  };
}
