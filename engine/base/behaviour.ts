/*
 * The tables of one generation's instruction effects and hazards, as `codegen/effects/` lays them out.
 *
 * A scoreboard holds the pending events of one sort of producer, such as loads from LDS. An `i64` here is a set of
 * scoreboards, with a bit for each. A use is one operand or implicit register of an instruction, by its index.
 */
import { Extent, Flow, LdsOverlap, OperandTest, TABLES_END } from '../../src/engine/protocol';
import { List, Move, Text } from './tables';

@unmanaged
export class Behaviour {
  /** `HazardTexts` as JSON, for the host. */
  texts: Text;
  effects: List<Effect>;
  /** The effect of data, and of a word that does not decode. */
  unknown: Effect;
  /** By register number: a bit for each register class that contains it, such as `v` or `vcc`. */
  files: List<i32>;
  /** The rule of each scoreboard, in the order in which an instruction updates them. */
  scoreboards: List<ScoreboardRule>;
  /** The instructions that a remedy may wait with, the preferred first. */
  waitInstructions: List<WaitInstruction>;
  /** The hazard action of `s_nop`. */
  nopAction: HazardAction;
  /** The scoreboards that never start again once they have been cleared. */
  once: i64;
  /** The scoreboards that `hazard-ok` clears. */
  untilSilenced: i64;
  /** The scoreboards that start at a kernel's entry, and at the start of any code that is not called. */
  startAtKernel: i64;
  startAtShader: i64;
  /** The scoreboards that unseen code may have started: a function's caller, or the callee of a call. */
  startInUnseenCode: i64;
  /** The scoreboards of loads to LDS, whose hazards depend on addresses. */
  ldsCopies: i64;
  /** A mode has a bit for "may be on" and one for "may be off". These are set where code starts, and in a callee. */
  initialModes: i32;
  calleeModes: i32;
  /** The mode bit that is set where the code has a function that does not start with a wait. */
  bareCalleeMode: i32;
}

export function behaviour(): Behaviour {
  return changetype<Behaviour>(TABLES_END);
}

/** An effect, or else a choice between two by the value of a field. */
@unmanaged
export class EffectChoice {
  effect: Effect | null;
  field: List<Move>;
  least: i32;
  most: i32;
  within: EffectChoice;
  outside: EffectChoice;
}

@unmanaged
export class Effect {
  /** Its index in `Behaviour.effects`. */
  index: i32;
  /** Its line in `generated/effects.ts`, which the host reads. */
  line: i32;
  /** A bit for each of its uses that is a write. */
  writeUses: i32;
  flow: Flow;
  hasTarget: i32;
  /** The accesses to its implicit registers, for waves of 32 and of 64 lanes. */
  implicit32: List<i32>;
  implicit64: List<i32>;
  /** By use: corrections to the registers that the operand's field names. Null where there are none. */
  refinements: List<Refinement> | null;
  setsBanks: List<Move> | null;
  action: HazardAction;
}

/** A correction to the registers that one operand accesses. */
@unmanaged
export class Refinement {
  /** The 16-bit halves that it does not use, as an `Access` has them. */
  unusedHalves: i32;
  /** Which two bits of the selected banks apply to it, or -1. */
  bank: i32;
  /** The field to add to its register's number. */
  number: List<Move> | null;
}

/** What an instruction does to the scoreboards. Each list has an item for each scoreboard of its set, the lowest first. */
@unmanaged
export class HazardAction {
  /** The scoreboards that it is checked against. */
  consumes: i64;
  /** The parts of `consumes` whose checks need a register in common with the producer, and need none. */
  consumesRelated: i64;
  consumesUnrelated: i64;
  /** The scoreboards from which it removes events, and those to which it adds one. */
  ends: i64;
  produces: i64;
  /** The scoreboards whose events it ages by one step. */
  ticks: i64;
  checks: List<List<Check>>;
  endings: List<List<Ending>>;
  productions: List<Selection>;
  waits: List<Wait>;
  /** The errata of this instruction alone, which need no producer. */
  errata: List<Check> | null;
  /** The field of `s_nop` with its extra wait states. */
  waitStates: List<Move> | null;
  /** The field of `s_clause` with its length, less one. */
  clauseLength: List<Move> | null;
  /** The bits of modes that it clears, and then those that it sets. */
  clearsModes: i32;
  setsModes: i32;
  /** For distances that depend on the producer: its passes, and a bit for each of their tests that it passes. */
  passes: i32;
  traits: i32;
}

/** Picks the register accesses of an instruction that a hazard is about. */
@unmanaged
export class Selection {
  /** By use: the files that count. It is empty where the instruction is meant as a whole. */
  files: List<i32>;
  /** No later use has any. */
  lastUse: i32;
  test: OperandTest;
}

/** Which events an instruction removes from a scoreboard, by the registers that it accesses. */
@unmanaged
export class Ending {
  selection: Selection;
  extent: Extent;
}

/** One counter of a wait instruction. */
@unmanaged
export class Wait {
  /** The scoreboards from which it removes all events but the youngest `count`. */
  scoreboards: i64;
  /** The scoreboards that end for good at any real count: the author then counts for themselves. */
  untilCounted: i64;
  /** The scoreboards that it ends whatever its count. */
  untilWaited: i64;
  /** Its place among the `waits` of the host's effect. */
  place: i32;
  count: List<Move>;
  /** The largest count, which means no wait. */
  most: i32;
}

/** One hazard, as a test of a consumer against a scoreboard. */
@unmanaged
export class Check {
  hazard: Hazard;
  selection: Selection;
  /** Whether the selected accesses are writes. */
  writes: i32;
  /** Whether producer and consumer need no register in common. */
  isUnrelated: i32;
  /** The distances that it needs, of which the first that matches counts. Null where no distance is enough. */
  distances: List<Distance> | null;
}

/** How far a consumer must be from its producer, in one case of a hazard. */
@unmanaged
export class Distance {
  condition: i32;
  /** The traits and the number of passes that the producer must have. 0 matches any. */
  traits: i32;
  passes: i32;
  /** A bit for each of the consumer's uses that it is for. */
  uses: i32;
  sameRegisters: i32;
  sameOpcode: i32;
  distance: i32;
  plusPasses: i32;
}

@unmanaged
export class Hazard {
  /** The scoreboards that must have the consumer's register too, and all that must be followed for its sake. */
  also: i64;
  needs: i64;
  /** Its index in `HazardTexts.hazards`. */
  index: i32;
  condition: i32;
  /** The bits of modes that it needs. */
  modes: i32;
  lds: LdsOverlap;
  /** Whether the consumer must read the producer's result too, in another operand. */
  withResult: i32;
  /** A `Cure`. */
  cure: i32;
  /** The hazard action of the remedy, where that is an instruction other than a wait or `s_nop`. */
  remedy: HazardAction | null;
}

@unmanaged
export class ScoreboardRule {
  /** The scoreboards that only narrow this one down, and so end with it. */
  companions: i64;
  /** The age at which an event expires, or 0 where none does by age. */
  reach: i32;
  /** The scoreboard that must be running for this one to start, or -1. */
  after: i32;
  /** Whether it gets that scoreboard's registers in place of the producer's, and whether their distance counts on. */
  takesOver: i32;
  keepsDistance: i32;
  /** Whether its counter falls in order, and whether that leaves the producer itself out. */
  isOrdered: i32;
  isUncounted: i32;
  inPairs: i32;
  countsWaitStates: i32;
  /** Whether a hazard depends on which instruction the producer was. */
  tellsProducers: i32;
  /** Whether it lasts for as many instructions as its producer's clause has. */
  lastsForClause: i32;
}

@unmanaged
export class WaitInstruction {
  action: HazardAction;
  fields: List<WaitField>;
  /** A number has no way to leave a counter out. */
  needsAll: i32;
}

@unmanaged
export class WaitField {
  scoreboards: i64;
  /** The `Cure` that stands for its counter. */
  cure: i32;
}
