/* What an instruction runs into in the present state. */
import { Cure } from '../../src/engine/protocol';
import { behaviour, Check, Conduct, Distance, Effect, Hazard } from '../base/behaviour';
import { List } from '../base/tables';
import { BOTH_HALVES, isSelected, isWhole, NO_REGISTERS, overlap, registersOf, useOf } from './accesses';
import { placeIn } from './advance';
import { Instruction, listing } from './listing';
import { acquit, lowestOf, State, suspectsOf } from './state';
import { TOKEN_SIZE, tokenAt, Track } from './track';

/** An instruction that comes too soon after another. */
@unmanaged
export class Violation {
  check: Check;
  track: Track;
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
/** A byte for each of the behaviour's conditions: whether it holds. */
let conditions: usize;
/** A bit for each `Cure` that the present instruction needs. */
let cures: i32;

/** Of those that `check` has found, the one that needs the most of a cure. */
export function worstFor(cure: i32): Violation {
  return changetype<Violation>(worst + cure * offsetof<Violation>());
}

function tracksNeededBy(effect: Effect, produced: u64, modes: i32): u64 {
  const conduct = effect.conduct;
  let needed: u64 = 0;
  for (let set: u64 = conduct.consumes & produced; set != 0; set &= set - 1) {
    const checks = conduct.checks.at(placeIn(conduct.consumes, lowestOf(set)));
    for (let index = 0; index < checks.length; index++) {
      const hazard = checks.at(index).hazard;
      if (load<bool>(conditions + hazard.condition) && !(hazard.modes & ~modes)) needed |= hazard.needs;
    }
  }
  return needed;
}

/** Returns the tracks to follow: those of the target's hazards for which the code has a producer and a consumer. */
export function startChecks(holding: usize): u64 {
  conditions = holding;
  const effects = behaviour().effects;
  let produced: u64 = 0;
  let modes = 0;
  for (let index = 0; index < effects.length; index++) {
    if (!load<bool>(listing.present + index)) continue;
    produced |= effects.at(index).conduct.produces;
    modes |= effects.at(index).conduct.enters;
  }
  let followed: u64 = 0;
  for (let index = 0; index < effects.length; index++) {
    if (load<bool>(listing.present + index)) followed |= tracksNeededBy(effects.at(index), produced, modes);
  }
  return followed;
}

function applies(hazard: Hazard): bool {
  return (
    load<bool>(conditions + hazard.condition) && !(hazard.modes & ~State.modes) && !(hazard.exceptModes & State.modes)
  );
}

function distanceOf(distances: List<Distance>, at: usize, consumer: Instruction, access: i32): i32 {
  const token = tokenAt(at);
  const producer = token.producer.effect.conduct;
  for (let index = 0; index < distances.length; index++) {
    const each = distances.at(index);
    const fits =
      (each.passes == 0 || each.passes == producer.passes) &&
      (each.traits & ~producer.traits) == 0 &&
      ((each.uses >> useOf(access)) & 1) != 0 &&
      (!each.sameRegisters || token.registers == registersOf(access)) &&
      (!each.sameOpcode || token.producer.form!.mnemonic == consumer.form!.mnemonic) &&
      load<bool>(conditions + each.condition);
    if (fits) return each.distance + (each.plusPasses ? producer.passes : 0);
  }
  return 0;
}

/** Whether another of the consumer's selected operands has what the producer wrote, which is its first access. */
function readsResult(check: Check, producer: Instruction, consumer: Instruction, access: i32): bool {
  for (let at = consumer.accesses; at < consumer.next.accesses; at += 4) {
    const other = load<i32>(at);
    if (!isSelected(check.selection, other) || overlap(other, access)) continue;
    if (overlap(other, load<i32>(producer.accesses))) return true;
  }
  return false;
}

/** Of equally bad ones a finding names the last producer, and rather a read than a write. */
function isWorse(check: Check, amount: i32, producer: Instruction, other: Violation): bool {
  if (amount != other.amount) return check.hazard.cure >= Cure.counter ? amount < other.amount : amount > other.amount;
  return producer == other.producer ? check.writes < other.check.writes : producer.offset > other.producer.offset;
}

function judge(check: Check, track: Track, at: usize, consumer: Instruction, access: i32): void {
  const age = track.ageAt(at);
  const needed = check.distances ? distanceOf(check.distances!, at, consumer, access) : 0;
  if (check.distances && age >= needed) return;
  const token = tokenAt(at);
  if (check.hazard.withResult && !readsResult(check, token.producer, consumer, access)) return;
  const cure = check.hazard.cure;
  const amount = cure < Cure.counter ? max(1, needed - age) : track.rule.isOrdered ? age : 0;
  const violation = worstFor(cure);
  if ((cures >> cure) & 1 && !isWorse(check, amount, token.producer, violation)) return;
  cures |= 1 << cure;
  violation.check = check;
  violation.track = track;
  violation.producer = token.producer;
  violation.access = access;
  violation.registers = token.registers;
  violation.age = age;
  violation.needed = needed;
  violation.amount = amount;
}

function allHave(tracks: u64, access: i32): bool {
  for (let set = tracks; set != 0; set &= set - 1) if (!lowestOf(set).has(access)) return false;
  return true;
}

function examine(track: Track, checks: List<Check>, consumer: Instruction, access: i32): void {
  for (let index = 0; index < checks.length; index++) {
    const check = checks.at(index);
    if (!isSelected(check.selection, access) || !applies(check.hazard)) continue;
    let isSuspect = false;
    for (let at = track.head; at < track.tail; at += TOKEN_SIZE) {
      const registers = tokenAt(at).registers;
      if (!overlap(registers, access | BOTH_HALVES)) continue;
      isSuspect = true;
      if (overlap(registers, access) && allHave(check.hazard.also, access)) judge(check, track, at, consumer, access);
    }
    if (!isSuspect) return acquit(track, access);
  }
}

function examineUnrelated(track: Track, checks: List<Check>, consumer: Instruction): void {
  const youngest = track.tail - TOKEN_SIZE;
  for (let index = 0; index < checks.length; index++) {
    const check = checks.at(index);
    if (!applies(check.hazard)) continue;
    if (isWhole(check.selection)) {
      judge(check, track, youngest, consumer, NO_REGISTERS);
      continue;
    }
    for (let at = consumer.accesses; at < consumer.next.accesses; at += 4) {
      if (isSelected(check.selection, load<i32>(at))) judge(check, track, youngest, consumer, load<i32>(at));
    }
  }
}

/** Returns a bit for each `Cure` that the instruction needs. */
export function check(instruction: Instruction, conduct: Conduct): i32 {
  const open: u64 = conduct.consumes & State.live;
  const related = open & ~behaviour().unrelated;
  cures = 0;
  for (let at = instruction.accesses, end = instruction.next.accesses; related != 0 && at < end; at += 4) {
    const access = load<i32>(at);
    for (let set = suspectsOf(access) & related; set != 0; set &= set - 1) {
      const track = lowestOf(set);
      examine(track, conduct.checks.at(placeIn(conduct.consumes, track)), instruction, access);
    }
  }
  for (let set = open & ~related; set != 0; set &= set - 1) {
    const track = lowestOf(set);
    examineUnrelated(track, conduct.checks.at(placeIn(conduct.consumes, track)), instruction);
  }
  return cures;
}
