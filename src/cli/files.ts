/** All of the command's reading and writing. It is synchronous, since Node's streams take long to start. */
import {
  chmodSync,
  closeSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { LIMITS } from '../assembler/limits';
import type { IncludeResolver } from '../assembler/options';
import { CommandError } from './command-error';
import { holdInterrupts } from './interrupts';

export const STANDARD_OUTPUT = 1;
export const STANDARD_ERROR = 2;
const STANDARD_INPUT = 0;

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** Runs a file operation, and words its failure as a shell would. */
export function onFile<Result>(name: string, operation: () => Result): Result {
  try {
    return operation();
  } catch (error) {
    const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw cause === undefined ? error : new CommandError(`${name}: ${cause}`);
  }
}

/** Another process may have made a pipe or terminal that we share non-blocking. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function readAll(descriptor: number, name: string): Uint8Array {
  const tooLarge = (): CommandError =>
    new CommandError(`${name}: the file is too large: the limit is ${LIMITS.sourceBytes / 2 ** 20} MiB`);
  const { size } = fstatSync(descriptor);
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

/** Reads a file, or standard input. */
export function readInput(path: string | undefined): Uint8Array {
  if (path === undefined) return onFile('<stdin>', () => readAll(STANDARD_INPUT, '<stdin>'));
  return onFile(path, () => {
    const descriptor = openSync(path, 'r');
    try {
      return readAll(descriptor, path);
    } finally {
      closeSync(descriptor);
    }
  });
}

function isRegularFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Looks in the working directory and the `-I` directories, as llvm-mc does, and then beside the file that asks. */
export function includeResolver(directories: readonly string[]): IncludeResolver {
  const contents = new Map<string, Uint8Array>();
  return (name, from) => {
    const others = isAbsolute(name) ? [] : [...directories, dirname(from)].map((directory) => join(directory, name));
    const path = [name, ...others].find(isRegularFile);
    if (path === undefined) return undefined;
    // A file has any number of names, and is read once.
    const real = realpathSync.native(path);
    if (!contents.has(real)) contents.set(real, readInput(path));
    return { name: path, content: contents.get(real)! };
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
    if (!statSync(path).isFile()) return head;
    const descriptor = openSync(path, 'r');
    readSync(descriptor, head, 0, size, 0);
    closeSync(descriptor);
  } catch {
    return head;
  }
  return head;
}

/** Whole, or in parts. */
export type Content = string | Uint8Array | Iterable<string | Uint8Array>;

const BLOCK_SIZE = 2 ** 20;

function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += whenReady(() => writeSync(descriptor, bytes, done));
}

/** Parts are gathered into blocks, which spares both a system call for each and a copy of the whole. */
function write(descriptor: number, content: Content): void {
  if (typeof content === 'string') return writeAll(descriptor, Buffer.from(content));
  if (content instanceof Uint8Array) return writeAll(descriptor, content);
  const block = Buffer.allocUnsafe(BLOCK_SIZE);
  let size = 0;
  for (const part of content) {
    // UTF-8 has up to three bytes for each unit of a string.
    const most = typeof part === 'string' ? 3 * part.length : part.length;
    if (size + most > BLOCK_SIZE) {
      writeAll(descriptor, block.subarray(0, size));
      size = 0;
    }
    if (most > BLOCK_SIZE) write(descriptor, part);
    else if (typeof part === 'string') size += block.write(part, size);
    else {
      block.set(part, size);
      size += part.length;
    }
  }
  writeAll(descriptor, block.subarray(0, size));
}

/** Writes to standard output or error. A reader that has gone, as `head` does, is no fault. */
export function print(descriptor: number, content: Content): void {
  onFile(descriptor === STANDARD_OUTPUT ? '<stdout>' : '<stderr>', () => {
    try {
      write(descriptor, content);
    } catch (error) {
      if (codeOf(error) !== 'EPIPE') throw error;
    }
  });
}

function writeFile(path: string, flags: string, content: Content): void {
  const descriptor = openSync(path, flags);
  try {
    write(descriptor, content);
  } finally {
    closeSync(descriptor);
  }
}

/** Where a symbolic link leads, even if nothing is there yet. A loop of links has failed `stat` already. */
function followLinks(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  const target = readlinkSync(path);
  // Joining would drop a `..` with the directory before it, which may be a link too.
  return followLinks(isAbsolute(target) ? target : `${dirname(path)}/${target}`);
}

/** A file is written under another name and then moved into place, so that nobody ever sees a part of it. */
export function writeOutput(path: string | undefined, content: Content): void {
  if (path === undefined) return print(STANDARD_OUTPUT, content);
  onFile(path, () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    // A device or a pipe cannot be replaced, nor can the file behind /dev/stdout.
    if (existing && (!existing.isFile() || /^\/(dev\/(fd\/|std)|proc\/)/.test(path)))
      return writeFile(path, 'w', content);
    const destination = followLinks(path);
    const temporary = `${dirname(destination)}/.amdgpu-mc-${process.pid}-${Math.random().toString(36).slice(2)}`;
    const release = holdInterrupts();
    try {
      writeFile(temporary, 'wx', content);
      if (existing) chmodSync(temporary, existing.mode);
      renameSync(temporary, destination);
    } catch (error) {
      rmSync(temporary, { force: true });
      throw error;
    } finally {
      release();
    }
  });
}

export const makeDirectory = (path: string): unknown => onFile(path, () => mkdirSync(path, { recursive: true }));
