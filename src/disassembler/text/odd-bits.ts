import { DESCRIPTOR_ENTRY_OFFSET, packKernelDescriptor } from '../../object/descriptor';
import { viewOf } from '../../object/elf-image';
import { hex } from '../../print/numbers';
import type { TargetChoice } from '../../target/select';

/** The comment that turns what some text gives into the bytes that are wanted. It is empty if they are the same. */
export function flipComment(given: Uint8Array, wanted: Uint8Array): string {
  const [one, other] = [viewOf(given), viewOf(wanted)];
  let flips = '';
  for (let at = 0; at < given.length; at += 4) {
    const mask = (one.getUint32(at, true) ^ other.getUint32(at, true)) >>> 0;
    if (mask !== 0) flips += ` ${at / 4}:${hex(mask, 8)}`;
  }
  return flips && ` ;! flip${flips}`;
}

export function descriptorFlips(target: TargetChoice, values: ReadonlyMap<string, number>, bytes: Uint8Array): string {
  const given = packKernelDescriptor(target, values).bytes;
  // The linker fills in the entry point.
  given.set(bytes.subarray(DESCRIPTOR_ENTRY_OFFSET, DESCRIPTOR_ENTRY_OFFSET + 8), DESCRIPTOR_ENTRY_OFFSET);
  return flipComment(given, bytes);
}
