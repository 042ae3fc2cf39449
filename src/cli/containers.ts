/* `-list`, `-disassemble`, `-extract` and `-replace` on files that hold code objects. */

import { join, parse, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type Diagnostic, hasErrors } from '../assembler/diagnostic';
import { targetsOf } from '../container/open';
import { checkIsElf } from '../container/tables';
import type { CodeObject, Container } from '../container/types';
import { isElf } from '../object/read';
import { ObjectError } from '../object/object-error';
import { extensionOf } from './batch-plan';
import { CommandError } from './command-error';
import { withContainer } from './container-file';
import { listObjects } from './container-list';
import { convert, deliver, diagnosticOf } from './convert';
import { makeDirectory } from './files';
import type { Flags } from './flags';
import { inputName, type Outcome } from './outcome';
import { printDiagnostics } from './terminal';
import type * as Link from './link';

const LONGEST_TARGET = 64;

const choose = (flags: Flags, container: Container): Promise<CodeObject[]> =>
  container.select({
    target: flags.processor,
    number: flags.object,
    // The disassembler says more about a kernel that the only object lacks.
    kernel: flags.disassemble && container.objects.length === 1 ? undefined : flags.kernel,
  });

function only(flags: Flags, objects: readonly CodeObject[]): CodeObject {
  if (objects.length === 1) return objects[0];
  const ways = [
    ...(objects.some(({ target }) => target !== objects[0].target) ? ['-mcpu=TARGET'] : []),
    ...(flags.kernel === undefined ? ['-kernel=NAME'] : []),
    `-object=NUMBER (${objects.length > 4 ? `such as ${objects[0].number}` : objects.map(({ number }) => number).join(', ')})`,
  ];
  const all = flags.replace === undefined ? ', or write them all with -out-dir' : '';
  throw new CommandError(
    `${inputName(flags)}: there are ${objects.length} code objects, for ${targetsOf(objects)}; choose with ${ways.join(' or ')}${all}. -list shows them`,
  );
}

async function convertObject(flags: Flags, container: Container, object: CodeObject): Promise<Outcome> {
  const bytes = await container.extract(object);
  if (flags.extract) return { output: bytes };
  const input = container.kind === 'code object' ? inputName(flags) : `${inputName(flags)}(object ${object.number})`;
  try {
    checkIsElf(bytes);
  } catch (error) {
    throw error instanceof ObjectError
      ? new CommandError(`${input}: ${error.message}; -extract writes it as it is`)
      : error;
  }
  return convert({ ...flags, input, processor: undefined }, bytes);
}

async function replaceObject(flags: Flags, container: Container): Promise<Outcome> {
  const { loadableObject } = require('./link') as typeof Link;
  const { bytes, target, diagnostics } = loadableObject(flags, flags.replace!);
  if (!bytes) return { diagnostics };
  // Unless the flags choose, the new object's own target does.
  const isChosen = flags.object !== undefined || flags.processor !== undefined;
  const object = only(flags, await choose(isChosen ? flags : { ...flags, processor: target }, container));
  return { output: await container.replace(object, bytes), diagnostics };
}

/** One input to one output. Returns the diagnostics. */
export const convertContainer = (flags: Flags, piped?: Uint8Array): Promise<readonly Diagnostic[]> =>
  withContainer(flags, piped, async (container) => {
    if (flags.replace !== undefined) return deliver(flags, await replaceObject(flags, container));
    const objects = await choose(flags, container);
    return deliver(
      flags,
      await (flags.list
        ? listObjects(flags, container, objects)
        : convertObject(flags, container, only(flags, objects))),
    );
  });

/** The target comes out of the file, so nothing of it may lead into another directory. */
const stemOf = (input: string, { number, target }: CodeObject): string =>
  `${parse(input).name}-${number}-${target.replace(/[^\w+-]/g, '_').slice(0, LONGEST_TARGET)}`;

/** Each chosen object of each input into a file of its own. Returns the exit status. */
export async function unpackAll(flags: Flags, directory: string, inputs: readonly string[]): Promise<number> {
  const taken = new Map(flags.inputs.map((input) => [resolve(input), `the input ${input}`]));
  let hasFailed = false;
  const report = async (step: () => Promise<readonly Diagnostic[]>): Promise<void> => {
    const diagnostics = await step().catch((error: unknown) => [diagnosticOf(error)]);
    printDiagnostics(diagnostics, flags.colour);
    hasFailed ||= hasErrors(diagnostics);
  };
  const unpack = async (input: string, container: Container, object: CodeObject): Promise<readonly Diagnostic[]> => {
    const outcome = await convertObject({ ...flags, input }, container, object);
    const extension = !flags.extract ? extensionOf(flags) : isElf(outcome.output as Uint8Array) ? '.hsaco' : '.bin';
    const output = join(directory, stemOf(input, object) + extension);
    const rival = taken.get(resolve(output));
    if (rival) throw new CommandError(`the output ${output} for ${input} would replace ${rival}`);
    taken.set(resolve(output), `that for ${input}`);
    if (flags.fileType !== 'null') makeDirectory(directory);
    return deliver({ ...flags, output }, outcome);
  };
  for (const input of inputs) {
    await report(() =>
      withContainer({ ...flags, input }, undefined, async (container) => {
        for (const object of await choose(flags, container)) {
          await report(() => unpack(input, container, object));
          // An interrupt that has come while writing takes effect here.
          await setImmediate().then(() => setImmediate());
        }
        return [];
      }),
    );
  }
  return Number(hasFailed);
}
