/** The command's reading. */
import { closeSync, fstatSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { cached } from '../../core/cached';
import { LIMITS } from '../../assembler/limits';
import type { IncludeResolver } from '../../assembler/options';
import type { StoredSource } from '../../assembler/source/source-file';
import { CommandError } from '../command-error';
import { isCapturing, onFile, refuseStream, whenReady } from './files';
import { noteRead, STANDARD_INPUT } from './overwriting';

const LEAST_STORED = 2 ** 16;
const STORED_HEAD_SIZE = 2 ** 12;

function readAll(descriptor: number, name: string, size: number = fstatSync(descriptor).size): Uint8Array {
  const tooLarge = (): CommandError =>
    new CommandError(`${name}: the file is too large: the limit is ${LIMITS.sourceBytes / 2 ** 20} MiB`);
  if (size > LIMITS.sourceBytes) throw tooLarge();
  let bytes = new Uint8Array(size === 0 ? 0x10000 : size + 1);
  for (let end = 0; ;) {
    const count = whenReady(() => readSync(descriptor, bytes, end, bytes.length - end, null));
    if (count === 0) return bytes.subarray(0, end);
    end += count;
    if (end > LIMITS.sourceBytes) throw tooLarge();
    if (end === bytes.length) {
      const larger = new Uint8Array(Math.min(4 * end, LIMITS.sourceBytes + 1));
      larger.set(bytes);
      bytes = larger;
    }
  }
}

function withFile<Result>(path: string, read: (descriptor: number) => Result): Result {
  noteRead(path);
  return onFile(path, () => {
    const descriptor = openSync(path, 'r');
    try {
      if (isCapturing()) refuseStream(path, fstatSync(descriptor), STANDARD_INPUT);
      return read(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}

/** Reads a file, or standard input. */
export function readInput(path: string | undefined): Uint8Array {
  if (path === undefined && isCapturing())
    throw new CommandError("a worker's standard input carries its protocol, so a request must name its input");
  if (path === undefined) return onFile('<stdin>', () => readAll(STANDARD_INPUT, '<stdin>'));
  return withFile(path, (descriptor) => readAll(descriptor, path));
}

/** The same, but of a large file only the head is read yet. */
export function readSource(path: string | undefined): Uint8Array | StoredSource {
  if (path === undefined) return readInput(path);
  return withFile(path, (descriptor) => {
    const status = fstatSync(descriptor);
    const { size } = status;
    if (!status.isFile() || size < LEAST_STORED || size > LIMITS.sourceBytes) return readAll(descriptor, path, size);
    const fill = (from: number, target: Uint8Array): Uint8Array => {
      if (fstatSync(from).size !== size || readSync(from, target, 0, target.length, 0) < target.length) {
        throw new CommandError(`${path}: the file changed while it was read`);
      }
      return target;
    };
    const copyTo = (target: Uint8Array): unknown => withFile(path, (again) => fill(again, target));
    return { length: size, head: fill(descriptor, new Uint8Array(STORED_HEAD_SIZE)), copyTo };
  });
}

export function isRegularFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

const included = new Set<string>();

/** The files that sources have included since the last call. */
export function takeIncludedFiles(): string[] {
  const paths = [...included];
  included.clear();
  return paths;
}

/** Looks in the working directory and the `-I` directories, as llvm-mc does, and then beside the file that asks. */
export function includeResolver(directories: readonly string[]): IncludeResolver {
  const contents = new Map<string, Uint8Array>();
  return (name, from) => {
    const others = isAbsolute(name) ? [] : [...directories, dirname(from)].map((directory) => join(directory, name));
    const path = [name, ...others].find(isRegularFile);
    if (path === undefined) return undefined;
    included.add(path);
    // A file has any number of names, and is read once.
    const real = realpathSync.native(path);
    return { name: path, content: cached(contents, real, () => readInput(path)) };
  };
}

/** Finds a file that a line table names: by its path, or by its last part in an `-I` directory. */
export const sourceReader =
  (directories: readonly string[]) =>
  (name: string): string | undefined => {
    const path = [name, ...directories.map((directory) => join(directory, basename(name)))].find(isRegularFile);
    return path && new TextDecoder().decode(readInput(path));
  };

/** The first bytes of a regular file. A pipe would lose them, and a file that cannot be read gets its error later. */
export function headOf(path: string, size: number): Uint8Array {
  const head = new Uint8Array(size);
  try {
    if (isRegularFile(path)) withFile(path, (descriptor) => readSync(descriptor, head, 0, size, 0));
  } catch {
    return head;
  }
  return head;
}
