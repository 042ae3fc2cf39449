/* Several inputs to one output: `-filetype=hsaco` links them, and `-filetype=bundle` puts them side by side. */

import { type Diagnostic, fileError, hasErrors } from '../assembler/diagnostic';
import { findProcessorIn } from '../assembler/translate';
import { createBundle } from '../container/create';
import { link } from '../container/link';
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
import { readEngine } from './load';
import type { Outcome } from './outcome';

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

export function linkInputs(flags: Flags, inputs: readonly Input[] = readInputs(flags)): Outcome {
  const remarks = new Remarks();
  const flagsFor = withCommonTarget(flags, inputs);
  const objects = inputs.map((input) => {
    if (isContainer(input.bytes))
      throw new CommandError(`${input.name}: this is no AMD GPU object or source; -list shows any code objects in it`);
    if (!isElf(input.bytes)) return remarks.add(assembleInput(flagsFor(input), input.bytes));
    const { target } = describe(input);
    if (flags.processor !== undefined && !overlaps(target, flags.processor)) {
      remarks.add({
        diagnostics: [fileError(input.name, `the object is for ${target}, and -mcpu is ${flags.processor}`)],
      });
    }
    return input.bytes;
  });
  if (hasErrors(remarks.diagnostics)) return remarks;
  const { ok, bytes, diagnostics } = link(objects as Uint8Array[], {
    names: inputs.map(({ name }) => name),
    noUndefined: flags.noUndefined,
  });
  remarks.add({ diagnostics });
  return { ...remarks, output: ok ? bytes : undefined };
}

/** A linked object stays as it is, and a source or a relocatable object becomes one. */
function loadable(flags: Flags, input: Input, remarks: Remarks): Uint8Array | undefined {
  if (!isElf(input.bytes))
    return remarks.add(assembleInput({ ...flags, input: input.name, fileType: 'hsaco' }, input.bytes));
  return describe(input).object.addresses ? input.bytes : remarks.add(linkInputs(flags, [input]));
}

/** For `-replace`. A relocatable object is taken as it is, since it may replace another. */
export function loadableObject(
  flags: Flags,
  path: string,
): { bytes?: Uint8Array; target?: string; diagnostics: readonly Diagnostic[] } {
  const remarks = new Remarks();
  const given = readInput(path);
  const bytes = isElf(given) ? given : loadable(flags, { name: path, bytes: given }, remarks);
  return { bytes, target: bytes && describe({ name: path, bytes }).target, diagnostics: remarks.diagnostics };
}

async function objectsIn({ name, bytes }: Input): Promise<Input[]> {
  const container = await openContainer(bytes);
  const objects: Input[] = [];
  for (const object of container.objects)
    objects.push({ name: `${name}(object ${object.number})`, bytes: await container.extract(object) });
  return objects;
}

/** A source is assembled once for each target of `-mcpu`, which may be a list here. */
export async function bundleInputs(flags: Flags): Promise<Outcome> {
  const remarks = new Remarks();
  const objects: Input[] = [];
  for (const input of readInputs(flags)) {
    if (isContainer(input.bytes)) {
      objects.push(...(await objectsIn(input).catch((error: unknown) => named(input.name, error))));
      continue;
    }
    for (const processor of (!isElf(input.bytes) && flags.processor?.split(',')) || [undefined]) {
      const bytes = loadable({ ...flags, processor }, input, remarks);
      if (bytes) objects.push({ name: input.name, bytes });
    }
  }
  if (hasErrors(remarks.diagnostics)) return remarks;
  const options = { compression: flags.compression, names: objects.map(({ name }) => name) };
  return {
    ...remarks,
    output: await createBundle(
      objects.map(({ bytes }) => bytes),
      options,
    ),
  };
}
