/* Makes loadable code objects of sources and relocatable objects. */

import { hasErrors } from '../../assembler/diagnostic';
import { findProcessorIn } from '../../assembler/translate';
import { link } from '../../container/link';
import { codeObjectVersion, objectTarget } from '../../disassembler/target';
import { foreignFormat } from '../../object/foreign';
import { isContainer, isElf } from '../../object/magic';
import { assembleInput, assembleOptions } from '../assemble';
import { CommandError } from '../command-error';
import type { Flags } from '../flags';
import { readInput } from '../io/input';
import { checkInputs, describe, type Input, readInputs, Remarks, takeObject } from './link-inputs';
import { readEngine, readInstructionSet } from '../load';
import { checkProcessor } from '../flags/object-flags';
import type { Outcome } from '../outcome';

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
  const options = { names: inputs.map(({ name }) => name), noUndefined: flags.noUndefined };
  const { ok, bytes, diagnostics } = link(objects as Uint8Array[], options, readInstructionSet);
  remarks.add({ diagnostics });
  return { ...remarks, output: ok ? bytes : undefined };
}

/** A linked object stays as it is, and a source or a relocatable object becomes one. */
export function loadable(flags: Flags, input: Input, remarks: Remarks): Uint8Array | undefined {
  if (!isElf(input.bytes))
    return remarks.add(assembleInput({ ...flags, input: input.name, fileType: 'hsaco' }, input.bytes));
  return describe(input).object.addresses
    ? takeObject(flags, input, remarks)
    : remarks.add(linkChecked(flags, [input]));
}

/** For `-replace`. A relocatable object is taken as it is, since it may replace another. */
export function replacingObjects(flags: Flags): Outcome & { objects?: { bytes: Uint8Array; target: string }[] } {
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
