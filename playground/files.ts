/** Opening a file, and saving a code object. */
import type { CodeObject } from '../src';
import { HEAD_SIZE, isContainer, startsWith } from '../src/object/magic';
import { element } from './dom';
import type { Engine } from './engine';
import { messageOf } from './format';
import { MAX_SOURCE_BYTES } from './link';
import type { Job } from './protocol';
import type { Work } from './work';

const TOO_LARGE = `the playground holds ${MAX_SOURCE_BYTES >> 20} MiB at most`;

function textOf(bytes: Uint8Array): string {
  const mark = (bytes[0] << 8) | bytes[1];
  const encoding = mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes);
  // A stray Latin-1 letter in a comment does not make a file binary.
  const code = text.replace(/(;|\/\/|#).*|\/\*[^]*?(\*\/|$)/g, '');
  // eslint-disable-next-line no-control-regex
  if (/[\x00-\x08\x0e-\x19]/.test(text) || code.includes('\ufffd')) {
    throw new Error('it is neither UTF-8 text nor an AMD GPU code object');
  }
  return text;
}

type Opened = Pick<Job, 'source'> & Partial<Job>;

/** Has a rejection name the file. */
const naming = <Result>({ name }: File, opening: Promise<Result>): Promise<Result> =>
  opening.catch((cause: unknown) => {
    throw new Error(`${name}: not opened: ${messageOf(cause)}`, { cause });
  });

const headOf = async (file: File): Promise<Uint8Array> => new Uint8Array(await file.slice(0, HEAD_SIZE).arrayBuffer());

async function read(file: File, engine: Engine, object: CodeObject | undefined): Promise<Opened> {
  if (file.size === 0) throw new Error('it is empty');
  if ((object ?? file).size > MAX_SOURCE_BYTES) throw new Error(TOO_LARGE);
  if (!object && !startsWith(await headOf(file), '\x7fELF'))
    return { source: textOf(new Uint8Array(await file.arrayBuffer())) };
  const job = await engine.call('disassemble', file, object?.number);
  if (job.source.length > MAX_SOURCE_BYTES) throw new Error(`its disassembly is too long: ${TOO_LARGE}`);
  return job;
}

/** A file, or one code object in it. That brings its processor and wave size. */
export const readFile = (file: File, engine: Engine, object?: CodeObject): Promise<Opened> =>
  naming(file, read(file, engine, object));

/** Those of a bundle or a library. Any other file has none. */
export const listObjects = async (file: File, engine: Engine): Promise<readonly CodeObject[]> =>
  isContainer(await naming(file, headOf(file))) ? naming(file, engine.call('listObjects', file)) : [];

export const downloadName = ({ fileName, processor }: Pick<Work, 'fileName' | 'processor'>): string =>
  `${fileName?.replace(/(?<=.)\.[^.]*$/, '') ?? processor}.hsaco`;

export async function download(work: Work, engine: Engine): Promise<void> {
  const bytes = await engine.call('build', work);
  const link = element('a', '');
  link.href = URL.createObjectURL(new Blob([bytes.slice()]));
  link.download = downloadName(work);
  link.click();
  URL.revokeObjectURL(link.href);
}
