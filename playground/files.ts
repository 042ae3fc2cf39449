/** Opening a file, and saving a code object. */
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

async function read(file: File, engine: Engine): Promise<Pick<Job, 'source'> & Partial<Job>> {
  if (file.size === 0) throw new Error('it is empty');
  if (file.size > MAX_SOURCE_BYTES) throw new Error(TOO_LARGE);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (String.fromCharCode(...bytes.subarray(0, 4)) !== '\x7fELF') return { source: textOf(bytes) };
  const job = await engine.call('disassemble', bytes);
  if (job.source.length > MAX_SOURCE_BYTES) throw new Error(`its disassembly is too long: ${TOO_LARGE}`);
  return job;
}

/** A code object brings its processor and wave size. Rejects with a message that names the file. */
export const readFile = (file: File, engine: Engine): ReturnType<typeof read> =>
  read(file, engine).catch((cause: unknown) => {
    throw new Error(`${file.name}: not opened: ${messageOf(cause)}`, { cause });
  });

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
