/** Code objects, bundles and libraries. A library can have gigabytes, so only the parts that are needed are read. */
import { type CodeObject, type Container, disassembleObject, openContainer } from '../../src';
import type { Job } from '../protocol';

/** Only a worker has it. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const open = (file: Blob): Promise<Container> =>
  openContainer({
    size: file.size,
    read: (offset, length) =>
      new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(offset, offset + length))),
  });

export const objectsIn = async (file: Blob): Promise<readonly CodeObject[]> => (await open(file)).objects;

async function objectIn(file: Blob, number: number): Promise<Uint8Array> {
  const container = await open(file);
  return container.extract(container.objects[number - 1]);
}

export async function disassemble(file: Blob, number: number | undefined): Promise<Job> {
  const object = number === undefined ? new Uint8Array(await file.arrayBuffer()) : await objectIn(file, number);
  const { ok, diagnostics, processor, waveSize, text } = await disassembleObject(object);
  if (!ok) throw new Error(diagnostics[0].message);
  return { processor: processor!, waveSize: waveSize!, source: text };
}
