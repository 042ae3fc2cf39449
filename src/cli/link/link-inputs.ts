/* The inputs of linking, bundling and `-replace`, which may be sources or objects. */

import type { Diagnostic } from '../../assembler/diagnostic';
import { objectTarget } from '../../disassembler/target';
import { targetId } from '../../object/header';
import { isContainer, isElf } from '../../object/magic';
import { readObject, type ReadObject } from '../../object/read';
import { rethrowIn } from '../command-error';
import type { Flags } from '../flags';
import { readInput } from '../io/input';
import { checkSourceFlags, checkSystem } from '../flags/object-flags';
import type { Outcome } from '../outcome';
import type * as Check from '../check-disassembly';

export interface Input {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** What the outcomes of the inputs have to say, in their order. */
export class Remarks {
  printed: string = '';
  diagnostics: readonly Diagnostic[] = [];

  add({ output, printed = '', diagnostics = [] }: Outcome): Uint8Array | undefined {
    this.printed += printed;
    this.diagnostics = this.diagnostics.concat(diagnostics);
    return output as Uint8Array | undefined;
  }
}

export const readInputs = ({ inputs }: Flags): Input[] =>
  (inputs.length > 0 ? inputs : ['-']).map((path) =>
    path === '-' ? { name: '<stdin>', bytes: readInput(undefined) } : { name: path, bytes: readInput(path) },
  );

export function describe({ name, bytes }: Input): { object: ReadObject; target: string } {
  try {
    const object = readObject(bytes);
    return { object, target: targetId(objectTarget(object)) };
  } catch (error) {
    return rethrowIn(name, error);
  }
}

export const isSource = ({ bytes }: Input): boolean => !isElf(bytes) && !isContainer(bytes);

export function checkInputs(flags: Flags, inputs: readonly Input[]): void {
  const objects = inputs.filter((input) => !isSource(input)).map(({ name }) => name);
  checkSourceFlags(flags, objects, objects.length < inputs.length);
}

/** Does for an object what the flags ask of each input, and returns its bytes. */
export function takeObject(flags: Flags, input: Input, remarks: Remarks): Uint8Array {
  const { name, bytes } = input;
  checkSystem(flags, name, describe(input).object.header);
  if (flags.hazards)
    remarks.add({
      diagnostics: (require('#cli/check-disassembly') as typeof Check).findingsInObject(flags, name, bytes),
    });
  return bytes;
}
