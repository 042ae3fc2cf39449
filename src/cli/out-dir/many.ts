/* `-out-dir`: plans every output, and only then has them written. */

import { checkPlan, filesOf, outputOf } from './batch-plan';
import type { Flags } from '../flags';
import type * as Batch from './batch';
import type * as Unpack from './unpack';

const unpacking = (): typeof Unpack => require('#cli/out-dir/unpack');

/** @param containers The inputs of which each chosen code object has an output. Returns the exit status. */
export async function writeMany(flags: Flags, directory: string, containers: readonly string[]): Promise<number> {
  const opened = new Set(containers);
  const inputs = flags.inputs.filter((input) => !opened.has(input));
  const unpackings = containers.length > 0 ? await unpacking().planUnpacking(flags, directory, containers) : [];
  if (flags.fileType !== 'null') {
    checkPlan([
      ...unpackings.flatMap(({ outputs }) => outputs),
      ...inputs.flatMap((input) =>
        filesOf(flags, outputOf(flags, directory, input)).map((output) => ({ input, output })),
      ),
    ]);
  }
  const status = containers.length > 0 ? await unpacking().unpackAll(flags, directory, unpackings) : 0;
  if (inputs.length === 0) return status;
  return (await (require('#cli/out-dir/batch') as typeof Batch).convertAll({ ...flags, inputs }, directory)) || status;
}
