/* What an instruction runs into in the present state. */
import { Cure, LdsOverlap, OperandTest } from '../../src/engine/protocol';
import { behaviour, Check, HazardAction, Distance, Effect, Hazard } from '../base/behaviour';
import { List } from '../base/tables';
import { BOTH_HALVES, NO_REGISTERS, overlap, registersOf, useOf } from '../flow/accesses';
import { placeIn } from './advance';
import { noteDemand } from './demands';
import { Instruction, ldsNoteOf, instructions } from '../flow/instruction-list';
import { isSelected, isWhole } from './selection';
import { clearPending, lowestOf, State, scoreboardsOf } from './state';
import { EVENT_SIZE, eventAt, Scoreboard } from './scoreboard';

/** An instruction that comes too soon after another. */
@unmanaged
export class Violation {
  check: Check;
  scoreboard: Scoreboard;
  producer: Instruction;
  /** The consumer's access and the producer's registers. Either is `NO_REGISTERS` where the hazard names none. */
  access: i32;
  registers: i32;
  /** How much stands between them, and how much must. The latter is 0 where only a remedy ends it. */
  age: i32;
  needed: i32;
  /** The count to wait for, or how many steps of distance are missing. */
  amount: i32;
}

const MOST_CURES = 32;
const worst = memory.data(MOST_CURES * offsetof<Violation>(), 4);
/** A byte for each of the behaviour's conditions, with a bit for each processor on which the code may run and it holds. */
let conditions: usize;
/** A bit for each `Cure` that the present instruction needs. */
let cures: i32;

/** Of those that `check` has found, the one that needs the most of a cure. */
export function worstFor(cure: i32): Violation {
  return changetype<Violation>(worst + cure * offsetof<Violation>());
}

// @inline
function processorsWith(condition: i32): i32 {
  return load<u8>(conditions + condition);
}

function scoreboardsNeededBy(effect: Effect, produced: u64, modes: i32): u64 {
  const action = effect.action;
  let needed: u64 = 0;
  for (let set: u64 = action.consumes & produced; set != 0; set &= set - 1) {
    const checks = action.checks.at(placeIn(action.consumes, lowestOf(set)));
    for (let index = 0; index < checks.length; index++) {
      const hazard = checks.at(index).hazard;
      if (processorsWith(hazard.condition) && !(hazard.modes & ~modes)) needed |= hazard.needs;
    }
  }
  return needed;
}

/**
 * Returns the scoreboards to follow: those of the target's hazards for which the code has a producer and a consumer.
 *
 * @param entryModes The bits of modes with which any of the code starts.
 */
export function startChecks(holding: usize, entryModes: i32): u64 {
  conditions = holding;
  const effects = behaviour().effects;
  let produced: u64 = behaviour().startAtKernel | behaviour().startAtShader;
  let modes = entryModes;
  for (let index = 0; index < effects.length; index++) {
    if (!load<bool>(instructions.present + index)) continue;
    produced |= effects.at(index).action.produces;
    modes |= effects.at(index).action.setsModes;
  }
  let followed: u64 = 0;
  for (let index = 0; index < effects.length; index++) {
    if (load<bool>(instructions.present + index)) followed |= scoreboardsNeededBy(effects.at(index), produced, modes);
  }
  return followed;
}

export function applies(hazard: Hazard): bool {
  return processorsWith(hazard.condition) != 0 && !(hazard.modes & ~State.modes);
}

/** On each processor the first case that fits holds, and code for a generic one needs the longest of those. */
function distanceOf(check: Check, at: usize, consumer: Instruction, access: i32): i32 {
  const distances = check.distances!;
  const event = eventAt(at);
  const producer = event.producer.effect.action;
  let longest = 0;
  for (let index = 0, open = processorsWith(check.hazard.condition); open != 0 && index < distances.length; index++) {
    const each: Distance = distances.at(index);
    const fits =
      (each.passes == 0 || each.passes == producer.passes) &&
      (each.traits & ~producer.traits) == 0 &&
      ((each.uses >> useOf(access)) & 1) != 0 &&
      (!each.sameRegisters || event.registers == registersOf(access)) &&
      (!each.sameOpcode || event.producer.form!.mnemonic == consumer.form!.mnemonic) &&
      (processorsWith(each.condition) & open) != 0;
    if (!fits) continue;
    longest = max(longest, each.distance + (each.plusPasses ? producer.passes : 0));
    open &= ~processorsWith(each.condition);
  }
  return longest;
}

/** Whether another of the consumer's selected operands has what the producer wrote, which is its first access. */
function readsResult(check: Check, producer: Instruction, consumer: Instruction, access: i32): bool {
  for (let at = consumer.accesses; at < consumer.next.accesses; at += 4) {
    const other = load<i32>(at);
    if (!isSelected(check.selection, consumer, other) || overlap(other, access)) continue;
    if (overlap(other, load<i32>(producer.accesses))) return true;
  }
  return false;
}

/** Of equally bad ones a finding names the last producer, and rather a read than a write. */
function isWorse(check: Check, amount: i32, producer: Instruction, other: Violation): bool {
  if (amount != other.amount) return check.hazard.cure >= Cure.counter ? amount < other.amount : amount > other.amount;
  return producer == other.producer ? check.writes < other.check.writes : producer.offset > other.producer.offset;
}

function judge(check: Check, scoreboard: Scoreboard, at: usize, consumer: Instruction, access: i32): void {
  const age = scoreboard.ageAt(at);
  const needed = check.distances ? distanceOf(check, at, consumer, access) : 0;
  if (check.distances && age >= needed) return;
  const event = eventAt(at);
  if (check.hazard.withResult && !readsResult(check, event.producer, consumer, access)) return;
  if (instructions.absent) return noteDemand(check.hazard, scoreboard, at, consumer, needed);
  const cure = check.hazard.cure;
  if (instructions.notesWaits && cure >= Cure.counter) noteDemand(check.hazard, scoreboard, at, consumer, needed);
  const amount = cure < Cure.counter ? max(1, needed - age) : scoreboard.rule.isOrdered ? age : 0;
  const violation = worstFor(cure);
  if ((cures >> cure) & 1 && !isWorse(check, amount, event.producer, violation)) return;
  cures |= 1 << cure;
  violation.check = check;
  violation.scoreboard = scoreboard;
  violation.producer = event.producer;
  violation.access = access;
  violation.registers = event.registers;
  violation.age = age;
  violation.needed = needed;
  violation.amount = amount;
}

function allHave(scoreboards: u64, access: i32): bool {
  for (let set = scoreboards; set != 0; set &= set - 1) if (!lowestOf(set).has(access)) return false;
  return true;
}

function examine(scoreboard: Scoreboard, checks: List<Check>, consumer: Instruction, access: i32): void {
  for (let index = 0; index < checks.length; index++) {
    const check = checks.at(index);
    if (check.isUnrelated || !isSelected(check.selection, consumer, access) || !applies(check.hazard)) continue;
    const reached = check.selection.test == OperandTest.eitherHalf ? access | BOTH_HALVES : access;
    let isSuspect = false;
    for (let at = scoreboard.head; at < scoreboard.tail; at += EVENT_SIZE) {
      const registers = eventAt(at).registers;
      if (!overlap(registers, access | BOTH_HALVES)) continue;
      isSuspect = true;
      if (overlap(registers, reached) && allHave(check.hazard.also, access))
        judge(check, scoreboard, at, consumer, access);
    }
    if (!isSuspect) return clearPending(scoreboard, access);
  }
}

/** The youngest event whose load fills what the consumer uses of LDS, or 0. */
function youngestOverlapping(scoreboard: Scoreboard, lds: LdsOverlap, consumer: Instruction): usize {
  const used = ldsNoteOf(consumer);
  for (let at = scoreboard.tail; at > scoreboard.head; at -= EVENT_SIZE) {
    const filled = ldsNoteOf(eventAt(at - EVENT_SIZE).producer);
    if (lds == LdsOverlap.certain ? filled.certain & used.certain : filled.possible & used.possible)
      return at - EVENT_SIZE;
  }
  return 0;
}

function examineUnrelated(scoreboard: Scoreboard, checks: List<Check>, consumer: Instruction): void {
  for (let index = 0; index < checks.length; index++) {
    const check = checks.at(index);
    if (!check.isUnrelated || !applies(check.hazard)) continue;
    const lds = check.hazard.lds;
    const youngest =
      lds == LdsOverlap.any ? scoreboard.tail - EVENT_SIZE : youngestOverlapping(scoreboard, lds, consumer);
    if (youngest == 0) continue;
    if (isWhole(check.selection)) {
      judge(check, scoreboard, youngest, consumer, NO_REGISTERS);
      continue;
    }
    for (let at = consumer.accesses; at < consumer.next.accesses; at += 4) {
      if (isSelected(check.selection, consumer, load<i32>(at)))
        judge(check, scoreboard, youngest, consumer, load<i32>(at));
    }
  }
}

/** Returns a bit for each `Cure` that the instruction needs. */
export function check(instruction: Instruction, action: HazardAction): i32 {
  const related: u64 = action.consumesRelated & State.live;
  cures = 0;
  for (let at = instruction.accesses, end = instruction.next.accesses; related != 0 && at < end; at += 4) {
    const access = load<i32>(at);
    for (let set = scoreboardsOf(access) & related; set != 0; set &= set - 1) {
      const scoreboard = lowestOf(set);
      examine(scoreboard, action.checks.at(placeIn(action.consumes, scoreboard)), instruction, access);
    }
  }
  for (let set: u64 = action.consumesUnrelated & State.live; set != 0; set &= set - 1) {
    const scoreboard = lowestOf(set);
    examineUnrelated(scoreboard, action.checks.at(placeIn(action.consumes, scoreboard)), instruction);
  }
  return cures;
}
