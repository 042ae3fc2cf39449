import { decode } from '@msgpack/msgpack';
import { noteRecords } from '../../src/object/note';
import { readObject } from '../../src/object/read';
import { sectionOf } from '../object/support';

export const kernelsOf = (file: Uint8Array): any[] =>
  (decode([...noteRecords(sectionOf(file, '.note').bytes)][0].metadata!) as any)['amdhsa.kernels'];

export function bytesOfSymbol(file: Uint8Array, name: string): Uint8Array {
  const { place, value, size } = readObject(file).symbols.find((symbol) => symbol.name === name) as any;
  return place.bytes.subarray(value, value + size);
}

/** The instructions of a kernel or a function. */
export const linesOf = (gpu, file: Uint8Array, name = 'k'): string[] =>
  gpu.decode(bytesOfSymbol(file, name)).map(({ text }) => text);

export const refusal = (code: string, message: string | RegExp) =>
  expect.objectContaining({
    code,
    message: typeof message === 'string' ? expect.stringContaining(message) : expect.stringMatching(message),
  });
