/** Opening a file, and saving a code object. */
import type { CodeObject } from '../src';
import { counted } from '../src/core/wording';
import { HEAD_SIZE, isContainer, startsWith } from '../src/object/magic';
import { hasUndecodedCode } from '../src/service/syntax/scan';
import { element } from './dom';
import type { Engine } from './engine';
import { messageOf } from './format';
import { MAX_SOURCE_BYTES } from './link';
import type { Job } from './protocol';
import { type Bundle, jobOf, type Origin, type Work } from './work';

const TOO_LARGE = `the playground holds ${MAX_SOURCE_BYTES >> 20} MiB at most`;

function textOf(bytes: Uint8Array): string {
  const mark = (bytes[0] << 8) | bytes[1];
  const encoding = mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes);
  // A stray Latin-1 letter in a comment does not make a file binary.
  // eslint-disable-next-line no-control-regex
  if (/[\x00-\x08\x0e-\x19]/.test(text) || hasUndecodedCode(text)) {
    throw new Error('it is neither UTF-8 text nor an AMD GPU code object');
  }
  return text;
}

/** A code object brings its processor and wave size. */
export type Opened = Pick<Job, 'source'> & Partial<Job> & Origin;

/** Has a rejection name the file. */
const naming = <Result>({ name }: File, opening: Promise<Result>): Promise<Result> =>
  opening.catch((cause: unknown) => {
    const reason =
      cause instanceof DOMException ? 'it cannot be read; it may have been moved or changed' : messageOf(cause);
    throw new Error(`${name}: not opened: ${reason}`, { cause });
  });

const headOf = async (file: File): Promise<Uint8Array> => new Uint8Array(await file.slice(0, HEAD_SIZE).arrayBuffer());

async function read(file: File, engine: Engine, object: CodeObject | undefined): Promise<Opened> {
  const origin = { fileName: file.name, isPristine: true };
  if (file.size === 0) throw new Error('it is empty');
  if ((object ?? file).size > MAX_SOURCE_BYTES) throw new Error(TOO_LARGE);
  if (!object && !startsWith(await headOf(file), '\x7fELF'))
    return { ...origin, source: textOf(new Uint8Array(await file.arrayBuffer())) };
  const job = await engine.call('disassemble', file, object?.number);
  if (job.source.length > MAX_SOURCE_BYTES) throw new Error(`its disassembly is too long: ${TOO_LARGE}`);
  return { ...origin, ...job };
}

const processorOf = ({ target }: CodeObject): string => target.split(':')[0];

export async function readObject(bundle: Bundle, engine: Engine): Promise<Opened> {
  const { file, shown } = bundle;
  return {
    ...(await naming(file, read(file, engine, shown))),
    bundle,
    objectName: `${shown.number}-${processorOf(shown)}`,
  };
}

/** Of several code objects it gives the first for this processor, or else the very first. */
export async function readFile(file: File, engine: Engine, processor: string): Promise<Opened> {
  const objects = isContainer(await naming(file, headOf(file)))
    ? await naming(file, engine.call('listObjects', file))
    : [];
  const shown = objects.find((object) => processorOf(object) === processor) ?? objects[0];
  return objects.length > 1 ? readObject({ file, objects, shown }, engine) : naming(file, read(file, engine, shown));
}

/** The first file of a drop, and what to say of the others. It has to be called within the event. */
export function droppedFile({ items }: DataTransfer): { file: File; notice: string | undefined } {
  const all = Array.from(items).filter(({ kind }) => kind === 'file');
  const [file, ...others] = all.map((item) => item.getAsFile()!);
  if (all[0].webkitGetAsEntry()?.isDirectory)
    throw new Error(`${file.name}: not opened: it is a folder; drop one file of it`);
  const rest = others.length === 1 ? others[0].name : counted(others.length, 'other file');
  const notice = `The playground holds one source at a time, so it opened ${file.name} and not ${rest}.`;
  return { file, notice: others.length > 0 ? notice : undefined };
}

export function downloadName({ fileName, objectName, processor }: Work): string {
  const stem = fileName?.replace(/(?<=.)\.[^.]*$/, '') ?? processor;
  return `${stem}${objectName ? `-${objectName}` : ''}.hsaco`;
}

export async function download(work: Work, engine: Engine): Promise<void> {
  const bytes = await engine.call('build', jobOf(work));
  const link = element('a', '');
  link.href = URL.createObjectURL(new Blob([bytes.slice()]));
  link.download = downloadName(work);
  link.click();
  URL.revokeObjectURL(link.href);
}
