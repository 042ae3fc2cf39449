/*
 * What a generation's instructions do, and its hazards, as `codegen/effects/` lays them out.
 *
 * A track follows one sort of producer, such as loads from LDS. A set of tracks has a bit for each.
 */
import { Extent, Flow, LdsOverlap, OperandTest, TABLES_END } from '../../src/engine/protocol';
import { List, Move, Text } from './tables';

@unmanaged
export class Behaviour {
  /** `HazardTexts` as JSON, for the host. */
  texts: Text;
  effects: List<Effect>;
  /** That of data, and of a word that is no instruction. */
  unknown: Effect;
  /** By register: a bit for each file or name that has it. */
  files: List<i32>;
  /** An instruction works through them in this order. */
  tracks: List<TrackRule>;
  /** The preferred first. */
  waitInstructions: List<WaitInstruction>;
  /** That of the instruction that spends wait states. */
  idle: Conduct;
  /** The tracks that hold only until they have ended once, and those that `hazard-ok` ends. */
  once: i64;
  untilSilenced: i64;
  /** The tracks that start at a kernel's entry, and at the start of any code that is not called. */
  startAtKernel: i64;
  startAtShader: i64;
  /** The tracks that unseen code may have started: a function's caller, or the callee of a call. */
  startInUnseenCode: i64;
  /** Those whose hazards depend on addresses in LDS. */
  ldsCopies: i64;
  /** A mode has a bit for "may be on" and one for "may be off". These are set where code starts, and in a callee. */
  initialModes: i32;
  calleeModes: i32;
  /** The bit that is set where a function may be called that does not start with a wait. */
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
  /** Its place among the generation's effects, and among the host's. */
  index: i32;
  line: i32;
  /** A bit for each of its uses that is a write. */
  writeUses: i32;
  flow: Flow;
  hasTarget: i32;
  /** The accesses to its implicit registers, for waves of 32 and of 64 lanes. */
  implicit32: List<i32>;
  implicit64: List<i32>;
  /** By use, where its effect says more of some registers than their fields do. */
  refinements: List<Refinement> | null;
  setsBanks: List<Move> | null;
  conduct: Conduct;
}

@unmanaged
export class Refinement {
  /** The 16-bit halves that it does not use, as an `Access` has them. */
  unusedHalves: i32;
  /** Which two bits of the selected banks apply to it, or -1. */
  bank: i32;
  /** The field to add to its register's number. */
  number: List<Move> | null;
}

/** What an instruction does to the tracks. Each list has an item for each track of its set, the lowest first. */
@unmanaged
export class Conduct {
  consumes: i64;
  /** Of those, the tracks with a check that needs a register in common, and those with one that needs none. */
  consumesRelated: i64;
  consumesUnrelated: i64;
  ends: i64;
  produces: i64;
  /** Those on which it makes distance. */
  ticks: i64;
  checks: List<List<Check>>;
  endings: List<List<Ending>>;
  productions: List<Selection>;
  waits: List<Wait>;
  /** What the instruction gets wrong by itself. */
  errata: List<Check> | null;
  /** How many more wait states than one it takes. */
  idles: List<Move> | null;
  /** How many more instructions than one its clause has. */
  clauseLength: List<Move> | null;
  /** The bits of modes that it clears, and then those that it sets. */
  clearsModes: i32;
  setsModes: i32;
  /** For distances that depend on the producer: its passes, and a bit for each of their tests that it passes. */
  passes: i32;
  traits: i32;
}

/** Some of an instruction's accesses. */
@unmanaged
export class Selection {
  /** By use: the files that count. It is empty where the instruction is meant as a whole. */
  files: List<i32>;
  test: OperandTest;
}

@unmanaged
export class Ending {
  selection: Selection;
  extent: Extent;
}

@unmanaged
export class Wait {
  /** The tracks that it ends by its count, and those that end for good if that leaves any of them. */
  tracks: i64;
  untilCounted: i64;
  /** The tracks that it ends whatever its count. */
  untilWaited: i64;
  count: List<Move>;
  /** The count that stands for no wait. */
  most: i32;
}

@unmanaged
export class Check {
  hazard: Hazard;
  selection: Selection;
  /** Whether those accesses are writes. */
  writes: i32;
  /** Whether producer and consumer need no register in common. */
  isUnrelated: i32;
  /** The first that fits holds. Without a list, the hazard lasts as long as its track does. */
  distances: List<Distance> | null;
}

@unmanaged
export class Distance {
  condition: i32;
  /** Of the producer. Either is 0 for any. */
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
  /** The tracks that must have the consumer's register too, and all that must be followed for its sake. */
  also: i64;
  needs: i64;
  /** Its place among the host's texts. */
  index: i32;
  condition: i32;
  /** The bits of modes that it needs. */
  modes: i32;
  lds: LdsOverlap;
  /** Whether the consumer must read the producer's result too, in another operand. */
  withResult: i32;
  /** A `Cure`. */
  cure: i32;
  /** That of the instruction that mends it, where that is no wait and goes before the consumer. */
  remedy: Conduct | null;
}

@unmanaged
export class TrackRule {
  /** The tracks that only narrow this one down, and so end with it. */
  companions: i64;
  /** From this distance on nothing is left of it. It is 0 where distance does not end it. */
  reach: i32;
  /** The track that must be running for this one to start, or -1. */
  after: i32;
  /** Whether it gets that track's registers in place of the producer's, and whether their distance counts on. */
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
  conduct: Conduct;
  fields: List<WaitField>;
  /** A number has no way to leave a counter out. */
  needsAll: i32;
}

@unmanaged
export class WaitField {
  tracks: i64;
  /** The `Cure` that its counter is. */
  cure: i32;
}
