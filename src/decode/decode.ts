import { EncodeError, show } from '../core/errors';
import type { InstructionSet } from '../target/instruction-set';
import { decodeInstruction } from './decoder';
import type { DecodedInstruction } from './instruction';

/** A word that starts no instruction, or the last bytes if they are fewer than four. */
export interface UndecodedWord {
  readonly mnemonic: undefined;
  readonly offset: number;
  readonly size: number;
}

/** Unlike `instanceof`, the test holds for an array of another window or worker too. */
export function checkBytes(call: string, bytes: Uint8Array): void {
  if (ArrayBuffer.isView(bytes) && bytes.BYTES_PER_ELEMENT === 1) return;
  throw new EncodeError('invalid-argument', `${call}: ${show(bytes)} is no Uint8Array`);
}

/** Every byte is in exactly one item of the result. */
export function decodeAll(set: InstructionSet, bytes: Uint8Array): (DecodedInstruction | UndecodedWord)[] {
  checkBytes('decode', bytes);
  const complete = (require('./reads-writes') as typeof import('./reads-writes')).completerFor(set, bytes);
  const items: (DecodedInstruction | UndecodedWord)[] = [];
  for (let offset = 0; offset < bytes.length; offset += items[items.length - 1].size) {
    const instruction = decodeInstruction(set, bytes, offset);
    items.push(
      instruction ? complete(instruction) : { mnemonic: undefined, offset, size: Math.min(4, bytes.length - offset) },
    );
  }
  return items;
}
