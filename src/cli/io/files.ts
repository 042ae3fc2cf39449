/** The command's writing, and what its reading shares. All is synchronous, since Node's streams take long to start. */
import {
  chmodSync,
  closeSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readlinkSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeSync,
} from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { CommandError } from '../command-error';
import { holdInterrupts } from './interrupts';

export const STANDARD_OUTPUT = 1;
export const STANDARD_ERROR = 2;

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
export function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Whole, or in parts. */
export type Content = string | Uint8Array | Iterable<string | Uint8Array>;

export const partsOf = (content: Content): Iterable<string | Uint8Array> =>
  typeof content === 'string' || content instanceof Uint8Array ? [content] : content;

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

/** What has been printed, while a worker's request runs. The standard streams then carry only its protocol. */
let captured: Buffer[] | undefined;

export const isCapturing = (): boolean => captured !== undefined;

/** Returns the result of some work, and all that it has printed. */
export async function capturing<Result>(work: () => Promise<Result>): Promise<[Result, string]> {
  const parts: Buffer[] = (captured = []);
  try {
    return [await work(), Buffer.concat(parts).toString()];
  } finally {
    captured = undefined;
  }
}

/** For a worker, which must keep a request from the streams of its protocol, under whatever name. */
export function refuseStream(name: string, status: Stats, descriptor: number): void {
  const stream = captured && fstatSync(descriptor);
  if (stream?.dev === status.dev && stream.ino === status.ino && status.ino > 0 && !status.isCharacterDevice())
    throw new CommandError(`${name}: a worker's standard streams carry its protocol, so a request must name a file`);
}

/** Writes to standard output or error. A reader that has gone, as `head` does, is no fault. */
export function print(descriptor: number, content: Content): void {
  if (captured) {
    for (const part of partsOf(content)) captured.push(Buffer.from(part));
    return;
  }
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
export function followLinks(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  const target = readlinkSync(path);
  // Joining would drop a `..` with the directory before it, which may be a link too.
  return followLinks(isAbsolute(target) ? target : `${dirname(path)}/${target}`);
}

/** An output that is whole, and still under another name. */
export interface StagedFile {
  readonly path: string;
  readonly temporary: string;
  readonly destination: string;
}

export const discard = ({ temporary }: StagedFile): void => rmSync(temporary, { force: true });

/** Runs a step of writing a file, and leaves nothing behind if it fails. */
function orDiscard(file: StagedFile, step: () => void): void {
  try {
    onFile(file.path, step);
  } catch (error) {
    discard(file);
    throw error;
  }
}

/** A device or a pipe cannot be replaced, nor can the file behind /dev/stdout. Those are written at once. */
function stage(path: string, content: Content): StagedFile | undefined {
  return onFile(path, () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing) refuseStream(path, existing, STANDARD_OUTPUT);
    if (existing && (!existing.isFile() || /^\/(dev\/(fd\/|std)|proc\/)/.test(path)))
      return void writeFile(path, 'w', content);
    const destination = followLinks(path);
    const temporary = `${dirname(destination)}/.amdgpu-mc-${process.pid}-${Math.random().toString(36).slice(2)}`;
    const file = { path, temporary, destination };
    const release = holdInterrupts();
    try {
      orDiscard(file, () => {
        writeFile(temporary, 'wx', content);
        if (existing) chmodSync(temporary, existing.mode);
      });
    } finally {
      release();
    }
    return file;
  });
}

export const commit = (file: StagedFile): void => orDiscard(file, () => renameSync(file.temporary, file.destination));

export type Output = readonly [path: string, content: Content];

/** If one cannot be written, none is left. */
export function stageAll(outputs: readonly Output[]): StagedFile[] {
  const files: StagedFile[] = [];
  try {
    for (const [path, content] of outputs) {
      const file = stage(path, content);
      if (file) files.push(file);
    }
    return files;
  } catch (error) {
    files.forEach(discard);
    throw error;
  }
}

/** Each file is written under another name and then moved into place, so that nobody ever sees a part of it. */
export const writeOutputs = (outputs: readonly Output[]): void => stageAll(outputs).forEach(commit);

export const makeDirectory = (path: string): unknown => onFile(path, () => mkdirSync(path, { recursive: true }));
