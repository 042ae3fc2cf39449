/* The flags that were given for a code object: each holds for it, or is refused. */

import { OS_ABI, targetId } from '../../object/header';
import type { ObjectHeader } from '../../object/model';
import { selectTarget, type TargetChoice } from '../../target/select';
import { CommandError } from '../command-error';
import type { Flags } from '.';

/** A bare `amdgcn` names no system. */
export function checkSystem({ system }: Flags, name: string, { osAbi }: ObjectHeader): void {
  if (system === undefined || system === 'none' || OS_ABI[system] === osAbi) return;
  throw new CommandError(`${name}: the object is not for ${system}, which -triple names`);
}

export function checkProcessor({ processor }: Flags, name: string, target: TargetChoice): void {
  if (processor === undefined) return;
  const asked = selectTarget(processor);
  const differs = (feature: 'xnack' | 'sramecc'): boolean =>
    asked[feature] !== 'any' && target[feature] !== 'any' && asked[feature] !== target[feature];
  if (asked.processor === target.processor && !differs('xnack') && !differs('sramecc')) return;
  throw new CommandError(`${name}: the object is for ${targetId(target)}, and -mcpu is ${processor}`);
}

/** @param objects The names of the inputs that are assembled already. */
export function checkSourceFlags(
  { hazards, sourceFlags }: Flags,
  objects: readonly string[],
  hasSource: boolean,
): void {
  const idle = hazards === 'fix' ? 'fix-hazards' : hasSource ? undefined : sourceFlags[0];
  if (objects.length === 0 || idle === undefined) return;
  const advice = 'pass its source, or its disassembly, in its place';
  throw new CommandError(
    `${objects[0]}: -${idle} applies to code as it is assembled, and this is an object; ${advice}`,
  );
}

/** For an object that is only checked or analysed. */
export function checkExamining(flags: Flags, name: string): void {
  checkSourceFlags({ ...flags, sourceFlags: flags.sourceFlags.filter((each) => each !== 'mattr') }, [name], false);
  if (flags.analysis || flags.output === undefined || flags.fileType === 'null') return;
  throw new CommandError(`${name}: -check of an object writes no file; add -disassemble for its text`);
}
