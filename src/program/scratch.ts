/* A kernel's scratch memory: its set-up on each generation, and loads and stores that work on all. */

import { special } from '../../generated/registers';
import { show } from '../core/errors';
import { OFF_REGISTER, Register, tuple } from '../core/register';
import type { Launch } from '../kernel/launch';
import { isIntegerIn } from '../kernel/spec';
import type { Hardware } from '../target/hardware';
import type { Writer } from './writer';

const WORD = 4;
const SUFFIXES = ['Dword', 'Dwordx2', 'Dwordx3', 'Dwordx4'];

/** Where `scratch_*` instructions exist, they need the base address in place of a buffer's resource. */
export const scratchFields = ({ launchSetsScratch, flatScratchIsAddress }: Hardware): Record<string, number> =>
  flatScratchIsAddress && !launchSetsScratch
    ? { user_sgpr_private_segment_buffer: 0, user_sgpr_flat_scratch_init: 1 }
    : {};

export class Scratch {
  private readonly size: number;
  /** Of the buffer through which it is reached, where there are no `scratch_*` instructions. */
  private readonly resource: Register | undefined = undefined;

  /** Emits the set-up, which must come first in the kernel. */
  constructor(
    private readonly writer: Writer,
    { spec, setup }: Launch,
  ) {
    this.size = spec.scratchSize ?? 0;
    if (this.size === 0 || writer.hardware.launchSetsScratch) return;
    const { code, emit, registers, hardware, context } = writer;
    const input = hardware.flatScratchIsAddress ? 'flat_scratch_init' : 'private_segment_buffer';
    const first = setup.userSgprs.get(input);
    if (first === undefined || setup.scratchOffset === undefined)
      throw writer.misuse(`scratch memory needs user_sgpr_${input} and the wave's offset, which descriptor turns off`);
    const [low, high] = tuple('s', first, 2);
    const isNamed = hardware.flatScratchIsAddress && context.set.isa.codes[special.flatScratch.slot] >= 0;
    emit.sAddU32(code, isNamed ? special.flatScratchLo : low, low, tuple('s', setup.scratchOffset, 1));
    emit.sAddcU32(code, isNamed ? special.flatScratchHi : high, high, 0);
    if (!hardware.flatScratchIsAddress) {
      this.resource = tuple('s', first, 4);
      registers.reserve('the resource of scratch memory', this.resource);
    } else if (!isNamed) {
      emit.sSetregB32(code, { id: 'HW_REG_FLAT_SCR_LO' }, low);
      emit.sSetregB32(code, { id: 'HW_REG_FLAT_SCR_HI' }, high);
    }
  }

  access(direction: 'Load' | 'Store', data: unknown, offset: unknown): void {
    const { writer, resource, size } = this;
    const { code, emit, registers } = writer;
    const helper = `${direction.toLowerCase()}Scratch`;
    if (size === 0) throw writer.misuse(`${helper} needs a scratchSize`);
    if (!(data instanceof Register && data.file === 'v' && data.width <= SUFFIXES.length))
      throw writer.misuse(`${helper} moves 1 to ${SUFFIXES.length} VGPRs, and not ${show(data)}`);
    const isVector = offset instanceof Register && offset.file === 'v' && offset.width === 1;
    const last = size - WORD * data.width;
    if (!isVector && !(isIntegerIn(offset, 0, last) && (offset as number) % WORD === 0))
      throw writer.misuse(
        `${helper} takes a VGPR, or a multiple of ${WORD} from 0 to ${last}, and not ${show(offset)}`,
      );

    registers.within(() => {
      if (resource) {
        // The lanes' memory is interleaved word by word, so each is moved alone, and none may overwrite the address.
        const address = registers.allocateHidden('v', 'an offset in scratch memory');
        emit.vMovB32(code, address, offset);
        for (const [part, word] of [...data].entries())
          emit[`buffer${direction}Dword`](code, word, address, resource, 0, { offen: true, offset: WORD * part });
        return;
      }
      const scalar = isVector ? OFF_REGISTER : registers.allocateHidden('s', 'an offset in scratch memory');
      if (!isVector) emit.sMovB32(code, scalar, offset);
      const vector = isVector ? offset : OFF_REGISTER;
      const operands = direction === 'Load' ? [data, vector] : [vector, data];
      emit[`scratch${direction}${SUFFIXES[data.width - 1]}`](code, ...operands, scalar);
    });
  }
}
