/* The generated files that describe processors. */

import type { Processor } from '../src/core/isa';
import { DefinitionError, type Definitions } from './definitions';
import { render } from './render';
import { resolveHardware } from './resolve/hardware';
import { literal } from './views/source-text';
import { type Described, hardwareView, processorsView } from './views/processors';

function rolesOf({ roles, instructions }: Definitions): string {
  for (const { value, place } of roles.values()) {
    const unknown = value.find((mnemonic): boolean => !instructions.has(mnemonic));
    if (unknown !== undefined) throw new DefinitionError(place, `"${unknown}" is no instruction`);
  }
  return literal(Object.fromEntries([...roles].map(([role, { value }]) => [role, value])));
}

/** By path below `generated/`. */
export function processorFiles(definitions: Definitions, processors: readonly Processor[]): [string, string][] {
  const described: Described = processors.map((each) => [each, resolveHardware(definitions, each)]);
  const view = {
    ...processorsView(definitions, described),
    roles: rolesOf(definitions),
    switchable: literal([...definitions.switchableFeatures.keys()]),
  };
  return [
    ['processors.ts', render('processors', view)],
    ['hardware.ts', render('hardware', hardwareView(definitions, described))],
  ];
}
