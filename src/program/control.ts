/* Conditions, loops and waits, in the instructions that the target has for them. */

import { special } from '../../generated/registers';
import { show } from '../core/errors';
import { Register } from '../core/register';
import { mnemonicOf } from '../flow/roles';
import { isIntegerIn } from '../kernel/spec';
import type { Writer } from './writer';

export const vccOf = ({ isWave32 }: Writer): Register => (isWave32 ? special.vccLo : special.vcc);
export const execOf = ({ isWave32 }: Writer): Register => (isWave32 ? special.execLo : special.exec);
export const laneMask = ({ registers, isWave32 }: Writer, name: string): Register =>
  registers.allocate('s', name, isWave32 ? 1 : 2);

export function when(writer: Writer, mask: unknown, write: () => void): void {
  const { code, emit, registers, isWave32 } = writer;
  if (!(mask instanceof Register) || mask.width !== execOf(writer).width) {
    const kind = isWave32 ? 'one scalar register' : 'a pair of scalar registers';
    throw writer.misuse(`when takes a lane mask, which is ${kind} here, and not ${show(mask)}`);
  }
  registers.within(() => {
    const saved = registers.allocateHidden('s', 'the lanes outside a condition', mask.width);
    const end = code.label('end of when');
    (isWave32 ? emit.sAndSaveexecB32 : emit.sAndSaveexecB64)(code, saved, mask);
    emit.sCbranchExecz(code, end);
    writer.history.underCondition(() => writer.run(write));
    code.bind(end);
    (isWave32 ? emit.sMovB32 : emit.sMovB64)(code, execOf(writer), saved);
  });
}

export function repeat(writer: Writer, count: unknown, write: (index: Register) => void): void {
  const { code, emit, registers } = writer;
  const isScalar = count instanceof Register && count.width === 1 && count.file !== 'v' && count.file !== 'a';
  if (!isScalar && !isIntegerIn(count, 0, 2 ** 32 - 1))
    throw writer.misuse(`repeat takes an SGPR or an integer from 0, and not ${show(count)}`);
  registers.within(() => {
    const index = registers.allocate('s', 'the index of a loop');
    const [start, end] = [code.label('start of repeat'), code.label('end of repeat')];
    emit.sMovB32(code, index, 0);
    if (isScalar || count === 0) {
      emit.sCmpEqU32(code, count, 0);
      emit.sCbranchScc1(code, end);
    }
    code.bind(start);
    writer.run(write, index);
    emit.sAddU32(code, index, index, 1);
    emit.sCmpLtU32(code, index, count);
    emit.sCbranchScc1(code, start);
    code.bind(end);
  });
}

/** The checker does not follow a jump through a register, so nothing may be pending there. */
export function settle(writer: Writer): void {
  const { memoryWaitCode, vectorNopCode, aluWaitCode, longestVectorHazard, longestHazard, statesPerNop } =
    writer.hardware;
  writer.emitLines(memoryWaitCode);
  for (let left = longestVectorHazard; left > 0; left--) writer.emitLines(vectorNopCode);
  writer.emitLines(aluWaitCode);
  for (let left = longestHazard; left > 0; left -= statesPerNop)
    writer.emitLines([`${mnemonicOf('nop')} ${Math.min(left, statesPerNop) - 1}`]);
}

export function laneId({ code, emit, registers, isWave32 }: Writer): Register {
  const lane = registers.allocate('v', 'the lane ID');
  emit.vMbcntLoU32B32(code, lane, -1, 0);
  if (!isWave32) emit.vMbcntHiU32B32(code, lane, -1, lane);
  return lane;
}
