/* Every path through a kernel must come to an instruction that ends the wave. */

import type { Block, Routine } from '../../flow/control-flow';
import type { InstructionList } from '../../flow/instruction-list';
import { ROLES } from '../../flow/roles';
import type { Code } from '../code';
import type { Fault } from './fault';

function leavesCode(instructions: InstructionList, block: Block, dataStarts: ReadonlySet<number>): boolean {
  const last = block.end - 1;
  const { mnemonic, effect } = instructions.operationOf(last);
  if (effect.flow === 'end') return ROLES.get(mnemonic) === 'codeEnd' || dataStarts.has(instructions.offsets[last]);
  return effect.flow !== 'jump' && !block.successors.some(({ first }): boolean => first === block.end);
}

/** The last instruction that the author has written, on a path that ends with a block. Padding does not count. */
function lastWritten(instructions: InstructionList, block: Block, code: Code<unknown>): number {
  const isPadding = (instruction: number): boolean => {
    const { effect } = instructions.operationOf(instruction);
    return (
      effect.flow === 'end' ||
      (effect.waitStates !== undefined && !code.isInstruction(instructions.offsets[instruction]))
    );
  };
  let [own, last] = [block, block.end - 1];
  while (isPadding(last) && (last > own.first || own.index > 0)) {
    if (last > own.first) last--;
    else {
      own = own.predecessors.find(({ index }): boolean => index < own.index)!;
      last = own.end - 1;
    }
  }
  return last;
}

/** @param dataStarts The offsets at which data starts. */
export function runsOffEnd(
  { instructions, blocks }: Routine,
  code: Code<unknown>,
  dataStarts: ReadonlySet<number>,
): Fault[] {
  const { flow, offsets } = instructions;
  const faults: Fault[] = [];
  const add = (instruction: number, cause: string): void => {
    const message = `${cause}; end the path with s_endpgm`;
    faults.push({ code: 'runs-off-end', offset: offsets[instruction], message });
  };
  for (const block of blocks) {
    const target = flow.targetOffsetOf(block.end - 1);
    // One that is left to the linker has the target -1.
    if (target !== undefined && target !== -1 && (target < 0 || target >= code.bytes.length))
      add(block.end - 1, `${instructions.operationOf(block.end - 1).mnemonic} leads out of the code`);
    if (!leavesCode(instructions, block, dataStarts)) continue;
    const last = lastWritten(instructions, block, code);
    const { mnemonic, effect } = instructions.operationOf(last);
    // A compiler puts nothing after what never returns.
    if (effect.flow !== 'call' && !effect.kinds.includes('halts'))
      add(last, `a wave runs off the end of the kernel's code after ${mnemonic || 'this word'}`);
  }
  return faults;
}
