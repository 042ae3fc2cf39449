/* Opens a file of code objects without reading it whole. */

import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { openContainer } from '../../container/open';
import type { ByteSource } from '../../container/region';
import type { Container } from '../../container/types';
import { CommandError, rethrowIn } from '../command-error';
import { onFile } from '../io/files';
import type { Flags } from '../flags';
import { readInput } from '../io/input';
import { inputName } from '../outcome';

function partsOf(descriptor: number, path: string): ByteSource {
  return {
    size: fstatSync(descriptor).size,
    read(offset, length) {
      const bytes = new Uint8Array(length);
      for (let done = 0, count; done < length; done += count) {
        count = onFile(path, () => readSync(descriptor, bytes, done, length - done, offset + done));
        if (count === 0) throw new CommandError(`${path}: the file has become shorter while it was read`);
      }
      return bytes;
    },
  };
}

/** @param piped The input, where it has been read already. */
export async function withContainer<Result>(
  flags: Flags,
  piped: Uint8Array | undefined,
  work: (container: Container) => Promise<Result>,
): Promise<Result> {
  const { input: path } = flags;
  const isFile = !piped && path !== undefined && onFile(path, () => statSync(path).isFile());
  const descriptor = isFile ? onFile(path, () => openSync(path, 'r')) : undefined;
  try {
    return await work(
      await openContainer(descriptor === undefined ? (piped ?? readInput(path)) : partsOf(descriptor, path!)),
    );
  } catch (error) {
    return rethrowIn(inputName(flags), error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
