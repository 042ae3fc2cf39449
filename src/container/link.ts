/* Several relocatable objects to one code object. */

import { type Diagnostic, fileError, hasErrors } from '../assembler/diagnostic';
import { EncodeError, show } from '../core/errors';
import { checkOptions } from '../core/known-options';
import { checkBytes } from '../flow/decode-code';
import { codeObjectVersion, objectTarget } from '../disassembler/target';
import { OS_ABI, targetId } from '../object/header';
import { prepareForLoading, unlinkedKernels } from '../object/launch';
import { writeSharedObject } from '../object/link';
import { type LinkInput, mergeObjects } from '../object/link/merge';
import { invalidObject, ObjectError } from '../object/object-error';
import { readObject } from '../object/read';
import { generations, instructionSetFor } from '../target/instruction-set';
import { checkLaunch, type InstructionSetSource } from './launch-checks';
import type * as AtOnce from '../target/load-at-once';

export interface LinkOptions {
  /** What diagnostics call each object. */
  readonly names?: readonly string[];
  /** Makes an error of a symbol that is left for the loader to supply. Without it, that is a warning. */
  readonly noUndefined?: boolean;
}

export interface LinkResult {
  /** Whether there was no error. */
  readonly ok: boolean;
  /** Empty after an error. */
  readonly bytes: Uint8Array;
  readonly diagnostics: readonly Diagnostic[];
}

function readInput(name: string, bytes: Uint8Array): LinkInput {
  const object = readObject(bytes);
  if (object.addresses)
    throw invalidObject('it is linked already; link the objects or sources that it was made of, or its disassembly');
  const version = codeObjectVersion(object.header);
  const system = Object.entries(OS_ABI).find(([, number]) => number === object.header.osAbi)?.[0];
  const kind = version === undefined ? `system ${system ?? object.header.osAbi}` : `code object v${version}`;
  return { name, object, description: `${targetId(objectTarget(object))} (${kind})` };
}

const loadedAtOnce: InstructionSetSource = (target) => {
  const { generation } = target.processor;
  if (!generations.has(generation)) (require('#target/load-at-once') as typeof AtOnce).loadGeneration(generation);
  return instructionSetFor(target);
};

export function link(
  objects: readonly Uint8Array[],
  options: LinkOptions = {},
  setFor: InstructionSetSource = loadedAtOnce,
): LinkResult {
  checkOptions('link', options, { names: 'strings', noUndefined: 'boolean' });
  if (!Array.isArray(objects) || objects.length === 0) {
    throw new EncodeError('invalid-argument', `link takes a list of objects, and got ${show(objects)}`);
  }
  let diagnostics: Diagnostic[] = [];
  const attempt = <Result>(file: string, step: () => Result): Result | undefined => {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof ObjectError)) throw error;
      diagnostics.push(fileError(file, error.message));
      return undefined;
    }
  };
  const inputs = objects.flatMap((bytes, index) => {
    checkBytes('link', bytes);
    const name = options.names?.[index] ?? `object ${index + 1}`;
    return attempt(name, () => readInput(name, bytes)) ?? [];
  });
  let bytes: Uint8Array | undefined;
  if (!hasErrors(diagnostics)) {
    const { object, problems } = mergeObjects(inputs, !options.noUndefined);
    for (const { severity, file, message } of problems) diagnostics.push({ ...fileError(file, message), severity });
    const kernels = unlinkedKernels(object);
    if (!hasErrors(diagnostics)) diagnostics = diagnostics.concat(checkLaunch(inputs, object, kernels, setFor));
    prepareForLoading(kernels);
    if (!hasErrors(diagnostics))
      bytes = attempt(inputs.map(({ name }) => name).join(', '), () => writeSharedObject(object));
  }
  return { ok: bytes !== undefined, bytes: bytes ?? new Uint8Array(0), diagnostics };
}
