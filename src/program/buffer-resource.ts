/* The resource (V#) of a plain buffer, in each generation's layout. */

import { show } from '../core/errors';
import { Register } from '../core/register';
import { isIntegerIn, optionsFault } from '../kernel/spec';
import type { BufferOptions } from './types';
import type { Writer } from './writer';

const WORD_BITS = 32;

const isSgprs = (value: unknown, width: number): value is Register =>
  value instanceof Register && value.file === 's' && value.width === width;

export function bufferResource(writer: Writer, address: unknown, size: unknown, options: BufferOptions = {}): Register {
  const { code, emit, registers, hardware } = writer;
  const fault = optionsFault(options, { name: undefined });
  if (fault !== undefined) throw writer.misuse(`bufferResource: ${fault}`);
  if (!isSgprs(address, 2))
    throw writer.misuse(`bufferResource takes its address in two SGPRs, and not ${show(address)}`);
  if (!isSgprs(size, 1) && !isIntegerIn(size, 0, 2 ** WORD_BITS - 1))
    throw writer.misuse(`bufferResource takes its size in an SGPR or as an integer of 32 bits, and not ${show(size)}`);

  const resource = registers.allocate('s', options.name ?? 'the resource of a buffer', 4);
  const [low, high, records, format] = resource;
  emit.sMovB32(code, low, address.at(0));
  emit.sAndB32(code, high, address.at(1), 2 ** (hardware.bufferAddressBits - WORD_BITS) - 1);
  /** How many of the size's low bits are in the second word. */
  const shared = 2 * WORD_BITS - hardware.bufferSizeBit;
  if (shared === 0) emit.sMovB32(code, records, size);
  else {
    emit.sLshlB32(code, records, size, WORD_BITS - shared);
    emit.sOrB32(code, high, high, records);
    emit.sLshrB32(code, records, size, shared);
  }
  emit.sMovB32(code, format, hardware.rawBufferWord);
  return resource;
}
