/* The text of a large disassembly waits in a file without a name, since no line is final before the last is decoded. */

import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type TextParts, type TextStore, textsOf } from '../../disassembler/text/section-text';
import { type Content, onFile } from './files';

function storeIn(descriptor: number, path: string): TextStore {
  let size = 0;
  let buffer = new Uint8Array(0);
  return (text) => {
    const [start, length] = [size, text.length];
    onFile(path, () => writeFileSync(descriptor, text));
    size += length;
    return () => {
      if (buffer.length < length) buffer = new Uint8Array(2 * length);
      return buffer.subarray(0, readSync(descriptor, buffer, 0, length, start));
    };
  };
}

function* thenClosing(descriptor: number, parts: TextParts): Generator<string | Uint8Array> {
  try {
    yield* textsOf(parts);
  } finally {
    closeSync(descriptor);
  }
}

export function throughFile(disassemble: (store: TextStore) => TextParts): Content {
  const path = join(tmpdir(), `amdgpu-mc-${process.pid}-${Math.random().toString(36).slice(2)}`);
  const descriptor = onFile(path, () => openSync(path, 'wx+', 0o600));
  try {
    unlinkSync(path);
    return thenClosing(descriptor, disassemble(storeIn(descriptor, path)));
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
}
