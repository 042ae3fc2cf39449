/* `-filetype=bundle`: code objects for several targets, side by side. */

import { hasErrors } from '../../assembler/diagnostic';
import { createBundle } from '../../container/create';
import { openContainer } from '../../container/open';
import { overlaps } from '../../container/target-id';
import { isContainer, isElf } from '../../object/magic';
import { CommandError, rethrowIn } from '../command-error';
import type { Flags } from '../flags';
import { loadable } from '.';
import { checkInputs, describe, type Input, isSource, readInputs, Remarks, takeObject } from './link-inputs';
import type { Outcome } from '../outcome';

/** Its compiled code objects. */
async function objectsIn({ name, bytes }: Input): Promise<Input[]> {
  const container = await openContainer(bytes);
  const objects: Input[] = [];
  for (const object of container.objects)
    objects.push({ name: `${name}(object ${object.number})`, bytes: await container.extract(object) });
  return objects.filter((object) => isElf(object.bytes));
}

/** Where there is no source to assemble for them, the targets of `-mcpu` must be just those of the objects. */
function checkTargets(list: string, objects: readonly Input[]): void {
  const wanted = list.split(',');
  const targets = objects.map((object) => describe(object).target);
  const stranger = targets.findIndex((target) => !wanted.some((each) => overlaps(each, target)));
  if (stranger >= 0)
    throw new CommandError(`${objects[stranger].name}: the object is for ${targets[stranger]}, and -mcpu is ${list}`);
  const missing = wanted.find((each) => !targets.some((target) => overlaps(each, target)));
  if (missing !== undefined) throw new CommandError(`-mcpu names ${missing}, and no input is a source or is for that`);
}

/** A source is assembled once for each target of `-mcpu`, which may be a list here. */
export async function bundleInputs(flags: Flags): Promise<Outcome> {
  const remarks = new Remarks();
  const inputs = readInputs(flags);
  checkInputs(flags, inputs);
  const parts: Input[] = [];
  const objects: Input[][] = [];
  for (const input of inputs) {
    if (isContainer(input.bytes)) {
      const contents = await objectsIn(input).catch((error: unknown) => rethrowIn(input.name, error));
      for (const object of contents) takeObject(flags, object, remarks);
      objects.push(contents);
      parts.push(input);
      continue;
    }
    if (isElf(input.bytes)) objects.push([input]);
    for (const processor of (!isElf(input.bytes) && flags.processor?.split(',')) || [undefined]) {
      const bytes = loadable({ ...flags, processor }, input, remarks);
      if (bytes) parts.push({ name: input.name, bytes });
    }
  }
  if (flags.processor !== undefined && !inputs.some(isSource)) checkTargets(flags.processor, objects.flat());
  if (hasErrors(remarks.diagnostics)) return remarks;
  const names = parts.map(({ name }) => name);
  const contents = parts.map(({ bytes }) => bytes);
  return { ...remarks, output: await createBundle(contents, { compression: flags.compression, names }) };
}
