/* Several inputs to one output: `-filetype=hsaco` links them, and `-filetype=bundle` puts them side by side. */

import { type Diagnostic, hasErrors } from '../assembler/diagnostic';
import { findProcessorIn } from '../assembler/translate';
import { createBundle } from '../container/create';
import { link } from '../container/link';
import { foreignFormat } from '../object/foreign';
import { isContainer } from '../object/magic';
import { openContainer } from '../container/open';
import { overlaps } from '../container/target-id';
import { codeObjectVersion, objectTarget } from '../disassembler/target';
import { targetId } from '../object/header';
import { ObjectError } from '../object/object-error';
import { isElf, readObject, type ReadObject } from '../object/read';
import { assembleInput, assembleOptions } from './assemble';
import { CommandError } from './command-error';
import type { Flags } from './flags';
import { readInput } from './input';
import { readEngine, readInstructionSet } from './load';
import { checkProcessor, checkSourceFlags, checkSystem } from './object-flags';
import type { Outcome } from './outcome';
import type * as Check from './check-disassembly';

interface Input {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** What the outcomes of the inputs have to say, in their order. */
class Remarks {
  printed: string = '';
  diagnostics: readonly Diagnostic[] = [];

  add({ output, printed = '', diagnostics = [] }: Outcome): Uint8Array | undefined {
    this.printed += printed;
    this.diagnostics = this.diagnostics.concat(diagnostics);
    return output as Uint8Array | undefined;
  }
}

const readInputs = ({ inputs }: Flags): Input[] =>
  (inputs.length > 0 ? inputs : ['-']).map((path) =>
    path === '-' ? { name: '<stdin>', bytes: readInput(undefined) } : { name: path, bytes: readInput(path) },
  );

function named(name: string, error: unknown): never {
  throw error instanceof ObjectError ? new CommandError(`${name}: ${error.message}`) : error;
}

function describe({ name, bytes }: Input): { object: ReadObject; target: string } {
  try {
    const object = readObject(bytes);
    return { object, target: targetId(objectTarget(object)) };
  } catch (error) {
    return named(name, error);
  }
}

/** A source that names no processor or version takes those of the other inputs. */
function withCommonTarget(flags: Flags, inputs: readonly Input[]): (source: Input) => Flags {
  const first = inputs.find(({ bytes }) => isElf(bytes));
  const { object, target } = first ? describe(first) : {};
  const version =
    flags.codeObjectVersion ?? ([4, 5, 6] as const).find((each) => object && each === codeObjectVersion(object.header));
  readEngine();
  const declared = new Map(
    inputs.map((each) => [
      each,
      flags.processor || isElf(each.bytes) ? undefined : findProcessorIn(each.bytes, assembleOptions(flags)).processor,
    ]),
  );
  const common = target?.split(':')[0] ?? [...declared.values()].find((processor) => processor !== undefined);
  return (source) => ({
    ...flags,
    input: source.name,
    fileType: 'obj',
    codeObjectVersion: version,
    processor: flags.processor ?? declared.get(source) ?? common,
  });
}

const isSource = ({ bytes }: Input): boolean => !isElf(bytes) && !isContainer(bytes);

function checkInputs(flags: Flags, inputs: readonly Input[]): void {
  const objects = inputs.filter((input) => !isSource(input)).map(({ name }) => name);
  checkSourceFlags(flags, objects, objects.length < inputs.length);
}

/** Does for an object what the flags ask of each input, and returns its bytes. */
function takeObject(flags: Flags, input: Input, remarks: Remarks): Uint8Array {
  const { name, bytes } = input;
  checkSystem(flags, name, describe(input).object.header);
  if (flags.hazards)
    remarks.add({ diagnostics: (require('./check-disassembly') as typeof Check).findingsInObject(flags, name, bytes) });
  return bytes;
}

export function linkInputs(flags: Flags, inputs: readonly Input[] = readInputs(flags)): Outcome {
  checkInputs(flags, inputs);
  return linkChecked(flags, inputs);
}

function linkChecked(flags: Flags, inputs: readonly Input[]): Outcome {
  const remarks = new Remarks();
  const flagsFor = withCommonTarget(flags, inputs);
  const objects = inputs.map((input) => {
    if (isContainer(input.bytes)) {
      const cause = 'this is no AMD GPU object or source; -list shows any code objects in it';
      throw new CommandError(`${input.name}: ${foreignFormat(input.bytes) ?? cause}`);
    }
    if (!isElf(input.bytes)) return remarks.add(assembleInput(flagsFor(input), input.bytes));
    checkProcessor(flags, input.name, objectTarget(describe(input).object));
    return takeObject(flags, input, remarks);
  });
  if (hasErrors(remarks.diagnostics)) return remarks;
  const { ok, bytes, diagnostics } = link(
    objects as Uint8Array[],
    {
      names: inputs.map(({ name }) => name),
      noUndefined: flags.noUndefined,
    },
    readInstructionSet,
  );
  remarks.add({ diagnostics });
  return { ...remarks, output: ok ? bytes : undefined };
}

/** A linked object stays as it is, and a source or a relocatable object becomes one. */
function loadable(flags: Flags, input: Input, remarks: Remarks): Uint8Array | undefined {
  if (!isElf(input.bytes))
    return remarks.add(assembleInput({ ...flags, input: input.name, fileType: 'hsaco' }, input.bytes));
  return describe(input).object.addresses
    ? takeObject(flags, input, remarks)
    : remarks.add(linkChecked(flags, [input]));
}

/** For `-replace`. A relocatable object is taken as it is, since it may replace another. */
export function replacingObjects(flags: Flags): {
  objects?: { bytes: Uint8Array; target: string }[];
  printed: string;
  diagnostics: readonly Diagnostic[];
} {
  const remarks = new Remarks();
  const inputs = flags.replacements.map(({ path }) => ({ name: path, bytes: readInput(path) }));
  checkInputs(flags, inputs);
  const built = inputs.map((input, index) => {
    const own = { ...flags, ...flags.replacements[index] };
    return isElf(input.bytes) ? takeObject(own, input, remarks) : loadable(own, input, remarks);
  });
  if (hasErrors(remarks.diagnostics)) return remarks;
  const objects = inputs.map(({ name }, index) => {
    const bytes = built[index]!;
    return { bytes, target: describe({ name, bytes }).target };
  });
  return { ...remarks, objects };
}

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
      const contents = await objectsIn(input).catch((error: unknown) => named(input.name, error));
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
  const options = { compression: flags.compression, names: parts.map(({ name }) => name) };
  return {
    ...remarks,
    output: await createBundle(
      parts.map(({ bytes }) => bytes),
      options,
    ),
  };
}
