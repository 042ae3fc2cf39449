/* `-out-dir` on files that hold code objects: each chosen object goes into a file of its own. */

import { join, parse } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type Diagnostic, hasErrors } from '../../assembler/diagnostic';
import type { CodeObject, Container } from '../../container/types';
import { isElf } from '../../object/magic';
import { extensionOf, type PlannedOutput } from './batch-plan';
import { withContainer } from '../containers/container-file';
import { choose, convertObject } from '../containers';
import { deliver, diagnosticOf } from '../convert';
import { makeDirectory } from '../io/files';
import type { Flags } from '../flags';
import { isRegularFile, readInput } from '../io/input';
import { printDiagnostics } from '../io/terminal';

const LONGEST_TARGET = 64;
/** What `-extract` calls an ELF file, and anything else. */
const [ELF, OTHER] = ['.hsaco', '.bin'];

/** What is to become of one input. */
export interface Unpacking {
  readonly input: string;
  /** The contents of a pipe, which cannot be opened again. */
  readonly piped?: Uint8Array;
  readonly numbers: readonly number[];
  /** With both names of an object that is extracted, since its contents decide between them. */
  readonly outputs: readonly PlannedOutput[];
  /** Why it cannot be opened, which is reported in its turn. */
  readonly fault?: Diagnostic;
}

/** The target comes out of the file, so nothing of it may lead into another directory. */
const stemOf = (input: string, { number, target }: CodeObject): string =>
  `${parse(input).name}-${number}-${target.replace(/[^\w+-]/g, '_').slice(0, LONGEST_TARGET)}`;

async function planOne(flags: Flags, directory: string, input: string): Promise<Unpacking> {
  const piped = isRegularFile(input) ? undefined : readInput(input);
  const objects = await withContainer({ ...flags, input }, piped, (container) => choose(flags, container));
  const outputs = objects.flatMap((object) =>
    (flags.extract ? [ELF, OTHER] : [extensionOf(flags)]).map((extension) => ({
      input: `${input}(object ${object.number})`,
      output: join(directory, stemOf(input, object) + extension),
    })),
  );
  return { input, piped, numbers: objects.map(({ number }) => number), outputs };
}

export async function planUnpacking(flags: Flags, directory: string, inputs: readonly string[]): Promise<Unpacking[]> {
  const plans: Unpacking[] = [];
  for (const input of inputs) {
    const failed = (error: unknown): Unpacking => ({ input, numbers: [], outputs: [], fault: diagnosticOf(error) });
    plans.push(await planOne(flags, directory, input).catch(failed));
  }
  return plans;
}

/** Returns the exit status. */
export async function unpackAll(flags: Flags, directory: string, plans: readonly Unpacking[]): Promise<number> {
  let hasFailed = false;
  const report = async (step: () => Promise<readonly Diagnostic[]>): Promise<void> => {
    const diagnostics = await step().catch((error: unknown) => [diagnosticOf(error)]);
    printDiagnostics(diagnostics, flags);
    hasFailed ||= hasErrors(diagnostics);
  };
  const unpack = async (input: string, container: Container, object: CodeObject): Promise<readonly Diagnostic[]> => {
    const outcome = await convertObject({ ...flags, input }, container, object);
    const extension = !flags.extract ? extensionOf(flags) : isElf(outcome.output as Uint8Array) ? ELF : OTHER;
    if (flags.fileType !== 'null') makeDirectory(directory);
    return deliver({ ...flags, output: join(directory, stemOf(input, object) + extension) }, outcome);
  };
  for (const { input, piped, numbers, fault } of plans) {
    await report(async () =>
      fault
        ? [fault]
        : withContainer({ ...flags, input }, piped, async (container) => {
            for (const number of numbers) {
              await report(() => unpack(input, container, container.objects[number - 1]));
              // An interrupt that has come while writing takes effect here.
              await setImmediate().then(() => setImmediate());
            }
            return [];
          }),
    );
  }
  return Number(hasFailed);
}
