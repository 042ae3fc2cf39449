/* The generated files that describe processors. */

import path from 'node:path';
import type { Processor } from '../src/core/isa';
import { DefinitionError, type Definitions } from './definitions';
import { load } from './load';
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

/** The sections on hardware are optional. Definitions without them get the project's own. */
const hardwareSource = (definitions: Definitions): Definitions =>
  definitions.hardware.size > 0 || definitions.descriptorFields.size > 0
    ? definitions
    : load(path.join(__dirname, '../defs')).definitions;

/** By path below `generated/`. */
export function processorFiles(definitions: Definitions, processors: readonly Processor[]): [string, string][] {
  const source = hardwareSource(definitions);
  const described: Described = processors.map((each) => [each, resolveHardware(definitions, source, each)]);
  const view = {
    ...processorsView(source, described),
    roles: rolesOf(definitions),
    switchable: literal([...definitions.switchableFeatures.keys()]),
  };
  return [
    ['processors.ts', render('processors', view)],
    ['hardware.ts', render('hardware', hardwareView(source, described))],
  ];
}
