import { EncodeError, show } from '../core/errors';
import type { InstructionSet } from '../target/instruction-set';
import { decodeInstruction } from '../decode/decoder';
import type { DecodedInstruction } from '../decode/instruction';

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

/** The magic of an ELF file or of a compressed bundle is an instruction too, so the version after it counts. */
const FILES = [
  {
    starts: ['\x7fELF\x01\x01\x01', '\x7fELF\x02\x01\x01'],
    name: 'an ELF file',
  },
  {
    starts: ['__CLANG_', 'CCOB\x01\0', 'CCOB\x02\0', 'CCOB\x03\0'],
    name: 'an offload bundle',
    advice: 'openContainer gives its code objects, and disassemble reads each',
  },
];

const FOR_OBJECTS = "disassemble reads a code object, and assemble gives raw code with { output: 'bin' }";

/**
 * For a call that takes raw code, where the header of a file would pass for instructions.
 *
 * @param advice What to do with a code object.
 */
export function checkRawCode(call: string, bytes: Uint8Array, advice: string = FOR_OBJECTS): void {
  checkBytes(call, bytes);
  const head = String.fromCharCode(...bytes.subarray(0, 8));
  const file = FILES.find(({ starts }): boolean => starts.some((start): boolean => head.startsWith(start)));
  if (file)
    throw new EncodeError(
      'invalid-argument',
      `${call}: it takes raw code, and this is ${file.name}; ${file.advice ?? advice}`,
    );
}

/** Every byte is in exactly one item. */
export function* decodeEach(set: InstructionSet, bytes: Uint8Array): Generator<DecodedInstruction | UndecodedWord> {
  const complete = (require('#flow/reads-writes') as typeof import('./reads-writes')).completerFor(set, bytes);
  for (let offset = 0; offset < bytes.length;) {
    const instruction = decodeInstruction(set, bytes, offset);
    const size = instruction?.size ?? Math.min(4, bytes.length - offset);
    yield instruction ? complete(instruction) : { mnemonic: undefined, offset, size };
    offset += size;
  }
}

export function decodeAll(set: InstructionSet, bytes: Uint8Array): (DecodedInstruction | UndecodedWord)[] {
  checkRawCode('decode', bytes);
  return [...decodeEach(set, bytes)];
}
