/** Bundles and libraries. A library can have gigabytes, so only the parts that are needed are read. */
import { type CodeObject, type Container, openContainer } from '../../src';

/** Only a worker has it. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const open = (file: Blob): Promise<Container> =>
  openContainer({
    size: file.size,
    read: (offset, length) =>
      new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(offset, offset + length))),
  });

export const objectsIn = async (file: Blob): Promise<readonly CodeObject[]> => (await open(file)).objects;

export async function objectIn(file: Blob, number: number): Promise<Uint8Array> {
  const container = await open(file);
  return container.extract(container.objects[number - 1]);
}
