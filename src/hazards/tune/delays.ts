/*
 * From gfx11 on, an ALU instruction whose source is not ready stalls the pipe for all waves, unless an `s_delay_alu` has
 * told the hardware to run another wave meanwhile. These are the rules of LLVM's AMDGPUInsertDelayAlu.
 */

import { RegisterNumber } from '../../engine/protocol';
import { accessTo, firstOf, useOf } from '../../flow/accesses';
import { type Block, type Routine, untilSettled } from '../../flow/control-flow';
import { type Effect, READS, type Use, WRITES } from '../../flow/effect';
import type { InstructionList } from '../../flow/instruction-list';
import { mnemonicOf } from '../../flow/roles';
import { type Dependencies, InFlight, Pipe } from './in-flight';

/** From an instruction to the furthest that can share its delay. */
const LONGEST_SKIP = 5;
/** The carry of a vector instruction is ready as soon as a scalar result. */
const CARRY_LATENCY = 2;
/** Stands for `null`, which LLVM follows like any SGPR. */
const NULL_REGISTER = accessTo(RegisterNumber.end, 1);
/** Memory instructions start only once the VALU is done. */
const AFTER_VALU = ['vmem', 'ds', 'export'];

function pipeOf({ kinds, unit }: Effect): Pipe {
  if (kinds.includes('valu')) return unit === 'trans' || kinds.includes('xdl') ? Pipe.trans : Pipe.valu;
  return kinds.includes('salu') ? Pipe.salu : Pipe.other;
}

/** LLVM looks only at the operands that have a field. */
const isCounted = ({ register, isImplied }: Use): boolean => register === undefined && !isImplied;

function namesOf({ valu, trans, saluCycles, valuAfterTrans }: Dependencies): string[] {
  const names = [
    trans > 0 && `TRANS32_DEP_${trans}`,
    valu > 0 && valu <= valuAfterTrans && `VALU_DEP_${valu}`,
    saluCycles > 0 && `SALU_CYCLE_${saluCycles}`,
  ];
  return names.filter((name) => name !== false).slice(0, 2);
}

function spell([first, second]: readonly string[], skip: number): string {
  const skipping = skip === 0 ? '' : ` | instskip(${skip === 1 ? 'NEXT' : `SKIP_${skip - 1}`})`;
  return `${mnemonicOf('delay')} instid0(${first})${skipping}${second ? ` | instid1(${second})` : ''}`;
}

class DelayPlanner {
  /** By instruction, as of the last run of its block: what it must wait for. */
  readonly needs = new Map<number, string[]>();
  private readonly pipes: Int32Array;
  private readonly followsValu: Int32Array;

  constructor(
    private readonly instructions: InstructionList,
    private readonly clauses: ReadonlyMap<number, unknown>,
  ) {
    this.pipes = instructions.byOperation(pipeOf);
    this.followsValu = instructions.byOperation(
      ({ kinds, uses }) =>
        AFTER_VALU.some((kind) => kinds.includes(kind)) || (kinds.includes('message') && uses[0].mode === WRITES),
    );
  }

  run({ first, end }: Block, state: InFlight): void {
    const { instructions } = this;
    const { accesses, starts, operations } = instructions;
    /** The last SGPR that the VALU has written. A scalar instruction waits for it. */
    let lastSgpr = -1;
    for (let instruction = first; instruction < end; instruction++) {
      const { effect } = instructions.operationOf(instruction);
      const pipe: Pipe = this.pipes[operations[instruction]];
      const [from, to] = [starts[instruction], starts[instruction + 1]];
      if (effect.raises && this.clauses.has(instruction)) state.issue(Pipe.salu, 1);
      if (lastSgpr >= 0 && (effect.unit === 'smem' || (pipe === Pipe.salu && from < to))) {
        state.finishUpTo(lastSgpr);
        lastSgpr = -1;
      }
      const vaVdst = effect.waits?.vaVdst;
      if (
        this.followsValu[operations[instruction]] ||
        (pipe === Pipe.salu && vaVdst && instructions.read(instruction, vaVdst) === 0)
      )
        state.clear();
      else if (pipe !== Pipe.other) this.noteNeeds(instruction, effect, state);
      if (pipe !== Pipe.other) lastSgpr = this.startResults(instruction, effect, pipe, state) ?? lastSgpr;
      state.issue(pipe, 1 + (effect.waitStates ? instructions.read(instruction, effect.waitStates) : 0));
    }
  }

  /** Returns the SGPR that a vector instruction writes, if it writes one. */
  private startResults(
    instruction: number,
    { uses, latency }: Effect,
    pipe: Pipe,
    state: InFlight,
  ): number | undefined {
    const { accesses, starts } = this.instructions;
    let sgpr: number | undefined;
    for (let place = 0, at = starts[instruction]; place < uses.length; place++) {
      const isNamed = at < starts[instruction + 1] && useOf(accesses[at]) === place;
      const access = isNamed ? accesses[at++] : NULL_REGISTER;
      if (!(uses[place].mode & WRITES && isCounted(uses[place]))) continue;
      const isSgpr = firstOf(access) < RegisterNumber.v || !isNamed;
      state.start(access, pipe, isSgpr && place > 0 ? CARRY_LATENCY : latency!);
      if (isSgpr && pipe !== Pipe.salu) sgpr = firstOf(access);
    }
    return sgpr;
  }

  private noteNeeds(instruction: number, { uses, kinds }: Effect, state: InFlight): void {
    const { accesses, starts } = this.instructions;
    let found: Dependencies | undefined;
    for (let at = starts[instruction]; at < starts[instruction + 1]; at++) {
      const use = uses[useOf(accesses[at])];
      // Lanes that DPP leaves out keep the old result.
      const isRead =
        use.mode & WRITES ? kinds.includes('dpp') || (use.mode & READS && !kinds.includes('writelane')) : use.mode;
      if (isRead && isCounted(use)) found = state.take(accesses[at], found);
    }
    if (found) this.needs.set(instruction, namesOf(found));
  }
}

/**
 * @param isFree Whether an instruction lies outside the author's own clauses and delays.
 * @param clauses Has the instructions before which a clause is to start.
 */
export function planDelays(
  routine: Routine,
  isFree: (instruction: number) => boolean,
  clauses: ReadonlyMap<number, unknown>,
): Map<number, string> {
  const planner = new DelayPlanner(routine.instructions, clauses);
  const ends = routine.blocks.map((): InFlight => new InFlight());
  untilSettled(routine, 'forward', (block) => {
    const state = new InFlight();
    for (const { index } of block.predecessors) state.join(ends[index]);
    planner.run(block, state);
    // It only grows, so that the search ends.
    const before = ends[block.index].key();
    ends[block.index].join(state);
    return ends[block.index].key() !== before;
  });

  const delays = new Map<number, string>();
  for (const { first, end } of routine.blocks) {
    /** The last instruction whose delay has room for a second dependency, and how far back it is. */
    let open = -1;
    let skip = 0;
    for (let instruction = first; instruction < end; instruction++) {
      skip += clauses.has(instruction) ? 2 : 1;
      const names = planner.needs.get(instruction);
      if (!names || !isFree(instruction)) continue;
      const isShared = names.length === 1 && open >= 0 && skip <= LONGEST_SKIP;
      if (isShared) delays.set(open, spell([planner.needs.get(open)![0], names[0]], skip));
      else delays.set(instruction, spell(names, 0));
      open = isShared || names.length > 1 ? -1 : instruction;
      skip = 0;
    }
  }
  return delays;
}
