/* Names a binary file that is none that we read. */

import { viewOf } from './elf-image';
import { isElf, startsWith } from './magic';

export const KPACK_ADVICE = "AMD's rocm-kpack tools take its code objects out";

const MAGICS: readonly (readonly [magic: string, description: string])[] = [
  ['!<arch>\n', 'an archive, whose members `ar x` unpacks'],
  ['!<thin>\n', 'a thin archive, whose members `ar t` lists'],
  ['BC\xc0\xde', 'LLVM bitcode, which has yet to be compiled'],
  ['\x03\x02\x23\x07', 'SPIR-V, which has yet to be compiled'],
  ['\x10\xff\x10\xad', 'an LLVM offload binary, which llvm-offload-binary unpacks'],
];

/** HSAIL and AMDIL, with 32 and with 64 bits, and a CAL image. */
const OPENCL_MACHINES = [0xaf5a, 0xaf5b, 0x4154, 0x4155, 125];
/** OpenCL 1.2 gave each GPU a machine between these. */
const [FIRST_CAL_MACHINE, LAST_CAL_MACHINE] = [1001, 2000];
const MACHINE_OFFSET = 18;

/** A clause that starts with "this is". */
export function foreignFormat(head: Uint8Array): string | undefined {
  // The zeros of its version tell it from text.
  if (startsWith(head, 'KPAK') && head[6] === 0 && head[7] === 0)
    return `this is a ROCm kpack archive, which is not read; ${KPACK_ADVICE}`;
  if (isElf(head) && head.length >= MACHINE_OFFSET + 2) {
    const machine = viewOf(head).getUint16(MACHINE_OFFSET, true);
    if (!OPENCL_MACHINES.includes(machine) && (machine < FIRST_CAL_MACHINE || machine > LAST_CAL_MACHINE))
      return undefined;
    const format = `AMD's old OpenCL format (Catalyst and AMDGPU-PRO; ELF machine 0x${machine.toString(16)})`;
    return `this is an object of ${format}, which is not read; CLRadeonExtender's clrxdisasm reads it`;
  }
  const description = MAGICS.find(([magic]) => startsWith(head, magic))?.[1];
  return description && `this is ${description}`;
}
