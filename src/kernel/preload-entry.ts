/*
 * Firmware that preloads arguments starts a kernel 256 bytes after its entry. Older firmware starts at the entry, where
 * code must then load the same registers.
 */

import { roles } from '../../generated/processors';
import { assemble } from '../assembler/assemble';
import { decodeAll } from '../flow/decode-code';
import { mnemonicOf } from '../flow/roles';
import { hardwareOf } from '../target/hardware';
import type { InstructionSet } from '../target/instruction-set';
import type { Launch } from './launch';

/** How many bytes the kernel's entry for older firmware takes. */
export const preloadEntrySize = (launch: Launch): number =>
  launch.field('user_sgpr_kernarg_preload_length') > 0 ? hardwareOf(launch.target).preloadEntrySize : 0;

/** Such an entry branches to its end, or is padded up to there. */
export function hasPreloadEntry(set: InstructionSet, code: Uint8Array, size: number): boolean {
  if (code.length <= size) return false;
  const items = decodeAll(set, code.subarray(0, size));
  const [one, other] = [size - 8, size - 4].map((at): string => code.subarray(at, at + 4).join());
  return (
    items.some((item): boolean => item.mnemonic === mnemonicOf('jump') && item.branchTarget === size) ||
    (one === other && items.at(-1)!.mnemonic === mnemonicOf('nop'))
  );
}

export function withPreloadEntry(set: InstructionSet, launch: Launch, code: Uint8Array): Uint8Array {
  const size = preloadEntrySize(launch);
  const { userSgprs } = launch.setup;
  const [pointer, first] = [userSgprs.get('kernarg_segment_ptr')!, userSgprs.get('kernarg_preload_length')!];
  const end = first + launch.field('user_sgpr_kernarg_preload_length');
  const lines: string[] = [];
  for (let register = first; register < end;) {
    // Each of these loads is twice as wide as the one before.
    const loads = roles.scalarLoad.map((mnemonic, index) => ({ mnemonic, width: 2 ** index }));
    const fits = ({ width }: { width: number }): boolean =>
      register % Math.min(width, 4) === 0 && register + width <= end;
    const { mnemonic: load, width } = loads.findLast(fits)!;
    const offset = 4 * (launch.field('user_sgpr_kernarg_preload_offset') + register - first);
    lines.push(`${load} s[${register}:${register + width - 1}], s[${pointer}:${pointer + 1}], ${offset}`);
    register += width;
  }
  lines.push(
    ...hardwareOf(launch.target).scalarLoadWaitCode,
    `${mnemonicOf('jump')} start`,
    `.p2align ${Math.log2(size)}`,
    'start:',
  );
  const whole = new Uint8Array(size + code.length);
  whole.set(assemble(set, lines.join('\n'), { output: 'bin' }).bytes);
  whole.set(code, size);
  return whole;
}
