/* Chooses the weakest wait and the fewest nops that are enough. */
import { Cure } from '../../src/engine/protocol';
import { behaviour, Check, HazardAction, WaitInstruction } from '../base/behaviour';
import { create } from '../base/memory';
import { List } from '../base/tables';
import { NO_REGISTERS } from '../flow/accesses';
import { insert } from './advance';
import { applies, check, Violation, worstFor } from './check';
import { Instruction } from '../flow/instruction-list';
import { isSelected, isWhole } from './selection';
import { endScoreboard, waitFor } from './state';
import { Scoreboard } from './scoreboard';

/** What to insert before an instruction, and the worst of what that fixes. */
@unmanaged
export class Remedy {
  /** For a wait, a byte for each of its fields: 1 more than its count, or 0 where it is left out. */
  counts: i64;
  /** Its place among the wait instructions, or -1. */
  wait: i32;
  hazard: i32;
  consumer: Instruction;
  writes: i32;
  /** As in `Violation`. */
  producer: Instruction;
  access: i32;
  registers: i32;
  age: i32;
  needed: i32;
  amount: i32;
  next: Remedy | null;
}

/** Those of the present run of a block. They take the records of its run before. */
export class Remedies {
  static count: i32;
  /** Where the address of the next record is kept. */
  static link: usize;
}

function note(consumer: Instruction, violation: Violation, wait: i32, counts: i64): void {
  Remedies.count++;
  if (!load<usize>(Remedies.link)) store<Remedy>(Remedies.link, create<Remedy>());
  const remedy = load<Remedy>(Remedies.link);
  Remedies.link = changetype<usize>(remedy) + offsetof<Remedy>('next');
  remedy.counts = counts;
  remedy.wait = wait;
  remedy.hazard = violation.check.hazard.index;
  remedy.consumer = consumer;
  remedy.writes = violation.check.writes;
  remedy.producer = violation.producer;
  remedy.access = violation.access;
  remedy.registers = violation.registers;
  remedy.age = violation.age;
  remedy.needed = violation.needed;
  remedy.amount = violation.amount;
}

function suits(instruction: WaitInstruction, cures: i32): bool {
  let own = 0;
  for (let index = 0; index < instruction.fields.length; index++) own |= 1 << instruction.fields.at(index).cure;
  return instruction.needsAll ? (own & ~cures) == 0 : (own & cures) != 0;
}

function waitWith(consumer: Instruction, place: i32, cures: i32): void {
  const instruction = behaviour().waitInstructions.at(place);
  let counts: i64 = 0;
  let first = 0;
  for (let index = instruction.fields.length - 1; index >= 0; index--) {
    const field = instruction.fields.at(index);
    if (!((cures >> field.cure) & 1)) continue;
    const count = worstFor((first = field.cure)).amount;
    counts |= (<i64>(count + 1)) << (8 * index);
    waitFor(field.scoreboards, count);
  }
  insert(instruction.action, 1);
  note(consumer, worstFor(first), place, counts);
}

/** Returns how many it has taken, since one may end the hazard outright. */
function insertUpTo(most: i32, remedy: HazardAction, scoreboard: Scoreboard): i32 {
  let count = 0;
  for (; count < most && !scoreboard.isEmpty; count++) insert(remedy, 1);
  return count;
}

/** Waits go first and nops last, because every instruction that is inserted is a wait state too. */
function applyRemedy(consumer: Instruction, cures: i32): void {
  const waits = behaviour().waitInstructions;
  for (let index = 0; index < waits.length; index++) {
    if (suits(waits.at(index), cures)) return waitWith(consumer, index, cures);
  }
  const isNop = cures == 1 << Cure.nop;
  const violation = worstFor(isNop ? Cure.nop : (cures >> Cure.none) & 1 ? Cure.none : Cure.instruction);
  const remedy = violation.check.hazard.remedy;
  if (isNop) insert(behaviour().nopAction, violation.amount);
  else if (remedy) violation.amount = insertUpTo(violation.amount, remedy, violation.scoreboard);
  if (violation.needed == 0 || !(isNop || remedy)) endScoreboard(violation.scoreboard);
  note(consumer, violation, -1, 0);
}

function noteErratum(instruction: Instruction, erratum: Check, access: i32): void {
  const violation = worstFor(Cure.none);
  violation.check = erratum;
  violation.producer = instruction;
  violation.access = violation.registers = access;
  note(instruction, violation, -1, 0);
}

/** Notes what an instruction gets wrong by itself. No insertion helps there. */
export function noteErrata(instruction: Instruction, errata: List<Check>): void {
  for (let index = 0; index < errata.length; index++) {
    const erratum = errata.at(index);
    if (!applies(erratum.hazard)) continue;
    if (isWhole(erratum.selection)) noteErratum(instruction, erratum, NO_REGISTERS);
    else
      for (let at = instruction.accesses; at < instruction.next.accesses; at += 4) {
        if (isSelected(erratum.selection, instruction, load<i32>(at))) noteErratum(instruction, erratum, load<i32>(at));
      }
  }
}

/** Fixes what `check` has just found, and leaves the state as if the remedies were there. */
export function fix(instruction: Instruction, action: HazardAction, found: i32): void {
  for (let cures = found; cures != 0; cures = check(instruction, action)) applyRemedy(instruction, cures);
}
