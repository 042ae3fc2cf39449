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
import { usesWhere } from '../../flow/use-masks';
import { type Boundary, InFlight, joinInto, NULL_REGISTER, Pipe } from './in-flight';

/** From an instruction to the furthest that can share its delay. */
const LONGEST_SKIP = 5;
/** The carry of a vector instruction is ready as soon as a scalar result. */
const CARRY_LATENCY = 2;
/** A dependency is an index in these, and two are one number. */
const DEPENDENCIES = [
  '',
  ...[1, 2, 3, 4].map((age) => `VALU_DEP_${age}`),
  ...['TRANS32_DEP', 'SALU_CYCLE'].flatMap((name) => [1, 2, 3].map((age) => `${name}_${age}`)),
];
const [BEFORE_TRANS, BEFORE_SALU] = ['TRANS32_DEP_1', 'SALU_CYCLE_1'].map(
  (name): number => DEPENDENCIES.indexOf(name) - 1,
);
const SECOND = 16;

function pipeOf({ kinds, unit }: Effect): Pipe {
  if (kinds.includes('valu')) return unit === 'trans' || kinds.includes('xdl') ? Pipe.trans : Pipe.valu;
  return kinds.includes('salu') ? Pipe.salu : Pipe.other;
}

/** Memory instructions start only once the VALU is done, and so does a message that returns a value. */
const followsValu = ({ kinds, uses }: Effect): boolean =>
  ['vmem', 'ds', 'export'].some((kind) => kinds.includes(kind)) ||
  (kinds.includes('message') && uses[0].mode === WRITES);

/** LLVM looks only at the operands that have a field. */
const isCounted = ({ register, isImplied }: Use): boolean => register === undefined && !isImplied;
const isResult = (use: Use): boolean => isCounted(use) && (use.mode & WRITES) !== 0;
/** Lanes that DPP leaves out keep the old result. */
const isSource = (use: Use, { kinds }: Effect): boolean =>
  isCounted(use) &&
  (use.mode === WRITES ? kinds.includes('dpp') : use.mode === READS || (use.mode > 0 && !kinds.includes('writelane')));

function dependenciesOf({ valu, trans, saluCycles, valuAfterTrans }: InFlight): number {
  let both = trans && BEFORE_TRANS + trans;
  if (valu > 0 && valu <= valuAfterTrans) both += valu * (both ? SECOND : 1);
  if (saluCycles > 0 && both < SECOND) both += (BEFORE_SALU + saluCycles) * (both ? SECOND : 1);
  return both;
}

const lines: string[] = [];

function spell(both: number, skip: number): string {
  const [first, second] = [DEPENDENCIES[both % SECOND], DEPENDENCIES[Math.floor(both / SECOND)]];
  const skipping = skip === 0 ? '' : ` | instskip(${skip === 1 ? 'NEXT' : `SKIP_${skip - 1}`})`;
  return `${mnemonicOf('delay')} instid0(${first})${skipping}${second && ` | instid1(${second})`}`;
}

/** A string that is known already is quick to look up later, too. */
const lineFor = (both: number, skip: number): string => (lines[both * (LONGEST_SKIP + 1) + skip] ??= spell(both, skip));

class DelayPlanner {
  /** By instruction, as of the last run of its block: its dependencies. */
  readonly needs: Uint8Array;
  private readonly state = new InFlight();
  /** By operation. */
  private readonly pipes: Int32Array;
  private readonly drains: Int32Array;
  private readonly sources: Int32Array;
  private readonly results: Int32Array;

  constructor(
    private readonly instructions: InstructionList,
    private readonly clauseStarts: Uint8Array,
  ) {
    this.needs = new Uint8Array(instructions.count);
    [this.pipes, this.drains] = [instructions.byOperation(pipeOf), instructions.byOperation(followsValu)];
    [this.sources, this.results] = [usesWhere(instructions, isSource), usesWhere(instructions, isResult)];
  }

  run({ first, end }: Block, entering: Boundary): Boundary {
    const { instructions, state } = this;
    const { accesses, starts, operations } = instructions;
    /** The last SGPR that the VALU has written. A scalar instruction waits for it. */
    let lastSgpr = -1;
    state.restore(entering);
    for (let instruction = first; instruction < end; instruction++) {
      const operation = operations[instruction];
      const pipe: Pipe = this.pipes[operation];
      if (pipe === Pipe.other) {
        if (this.drains[operation]) state.clear();
        else if (lastSgpr >= 0) state.finishUpTo(lastSgpr);
        state.issue(pipe, 1 + this.clauseStarts[instruction]);
        lastSgpr = -1;
        continue;
      }
      const { latency, waits, waitStates } = instructions.operationOf(instruction).effect;
      if (lastSgpr >= 0 && pipe === Pipe.salu && starts[instruction] < starts[instruction + 1]) {
        state.finishUpTo(lastSgpr);
        lastSgpr = -1;
      }
      if (this.drains[operation] || (waits?.vaVdst && instructions.read(instruction, waits.vaVdst) === 0))
        state.clear();
      state.forgetTaken();
      for (let at = starts[instruction]; at < starts[instruction + 1]; at++) {
        if ((this.sources[operation] >> useOf(accesses[at])) & 1) state.take(accesses[at]);
      }
      this.needs[instruction] = dependenciesOf(state);
      // Results are the first operands, and one without an access is `null`.
      for (let place = 0, at = starts[instruction]; this.results[operation] >> place; place++) {
        const isNamed = at < starts[instruction + 1] && useOf(accesses[at]) === place;
        const access = isNamed ? accesses[at++] : accessTo(NULL_REGISTER, 1);
        if (!((this.results[operation] >> place) & 1)) continue;
        const isSgpr = !isNamed || firstOf(access) < RegisterNumber.v;
        state.start(access, pipe, isSgpr && place > 0 ? CARRY_LATENCY : latency!);
        if (isSgpr && pipe !== Pipe.salu) lastSgpr = firstOf(access);
      }
      state.issue(pipe, 1 + (waitStates ? instructions.read(instruction, waitStates) : 0));
    }
    return state.save();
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
  const clauseStarts = new Uint8Array(routine.instructions.count);
  for (const instruction of clauses.keys()) clauseStarts[instruction] = 1;
  const planner = new DelayPlanner(routine.instructions, clauseStarts);
  const entering = routine.blocks.map((): Boundary => new Map());
  untilSettled(routine, 'forward', (block) => {
    const leaving = planner.run(block, entering[block.index]);
    return block.successors.filter(({ index }): boolean => joinInto(entering[index], leaving)).length > 0;
  });

  const { needs } = planner;
  const delays = new Map<number, string>();
  for (const { first, end } of routine.blocks) {
    /** The last instruction whose delay has room for a second dependency, and how far back it is. */
    let [open, skip] = [-1, 0];
    for (let instruction = first; instruction < end; instruction++) {
      const own = needs[instruction];
      skip += 1 + clauseStarts[instruction];
      if (own === 0 || !isFree(instruction)) continue;
      const isShared = own < SECOND && open >= 0 && skip <= LONGEST_SKIP;
      if (isShared) delays.set(open, lineFor(needs[open] + SECOND * own, skip));
      else delays.set(instruction, lineFor(own, 0));
      open = isShared || own >= SECOND ? -1 : instruction;
      skip = 0;
    }
  }
  return delays;
}
