/* Conditions, loops and waits, in the instructions that the target has for them. */

import { special } from '../../generated/registers';
import { show } from '../core/errors';
import { Register } from '../core/register';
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
    const saved = laneMask(writer, 'the lanes outside a condition');
    const end = code.label('end of when');
    (isWave32 ? emit.sAndSaveexecB32 : emit.sAndSaveexecB64)(code, saved, mask);
    emit.sCbranchExecz(code, end);
    writer.run(write);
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

const WORKGROUP_BARRIER = -1;

/** Loads from LDS must be done too, since another wave may store there as soon as it has passed. */
export function barrier({ code, emit }: Writer): void {
  if (Object.hasOwn(emit, 'sWaitDscnt')) emit.sWaitDscnt(code, 0);
  else emit.sWaitcnt(code, { lgkmcnt: 0 });
  if (!Object.hasOwn(emit, 'sBarrierSignal')) return emit.sBarrier(code);
  emit.sBarrierSignal(code, WORKGROUP_BARRIER);
  emit.sBarrierWait(code, WORKGROUP_BARRIER);
}

const SPLIT_WAITS = ['sWaitLoadcntDscnt', 'sWaitKmcnt', 'sWaitExpcnt', 'sWaitSamplecnt', 'sWaitBvhcnt', 'sWaitXcnt'];
/** What one `s_nop` gives on every processor. */
const STATES_PER_NOP = 8;

/** The checker does not follow a jump through a register, so nothing may be pending there. */
export function settle({ code, emit, hardware }: Writer): void {
  const splitWaits = SPLIT_WAITS.filter((name): boolean => Object.hasOwn(emit, name));
  for (const name of splitWaits) emit[name](code, 0);
  if (splitWaits.length === 0) emit.sWaitcnt(code, 0);
  if (Object.hasOwn(emit, 'sWaitcntVscnt')) emit.sWaitcntVscnt(code, special.nullReg, 0);
  for (let left = hardware.longestVectorHazard; left > 0; left--) emit.vNop(code);
  if (Object.hasOwn(emit, 'sWaitcntDepctr'))
    emit.sWaitcntDepctr(code, { vaVdst: 0, vaSdst: 0, vaSsrc: 0, vaVcc: 0, vmVsrc: 0, saSdst: 0 });
  for (let left = hardware.longestHazard; left > 0; left -= STATES_PER_NOP)
    emit.sNop(code, Math.min(left, STATES_PER_NOP) - 1);
}

export function laneId({ code, emit, registers, isWave32 }: Writer): Register {
  const lane = registers.allocate('v', 'the lane ID');
  emit.vMbcntLoU32B32(code, lane, -1, 0);
  if (!isWave32) emit.vMbcntHiU32B32(code, lane, -1, lane);
  return lane;
}
