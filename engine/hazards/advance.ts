/* What one instruction does to the state. */
import { Extent } from '../../src/engine/protocol';
import { behaviour, HazardAction, Ending, Selection } from '../base/behaviour';
import { List } from '../base/tables';
import { accessTo, NO_REGISTERS, registersOf, useOf, wholePairs } from '../flow/accesses';
import { Instruction } from '../flow/instruction-list';
import { isSelected, isWhole } from './selection';
import {
  endFrom,
  endScoreboard,
  endScoreboards,
  lowestOf,
  State,
  markPending,
  scoreboardsOf,
  scoreboardAt,
  waitFor,
} from './state';
import { EVENT_SIZE, eventAt, Scoreboard } from './scoreboard';

/** Scalar registers have the codes below this. One event cannot hold them all. */
const SCALAR_CODES = 128;
const SCALARS_PER_EVENT = 32;

/** The place of a scoreboard's item, in a list that has one for each scoreboard of a set. */
export function placeIn(set: u64, scoreboard: Scoreboard): i32 {
  return <i32>popcnt(set & (scoreboard.bit - 1));
}

/** An instruction waits before it does anything else. */
export function wait(instruction: Instruction, action: HazardAction): void {
  for (let index = 0; index < action.waits.length; index++) {
    const each = action.waits.at(index);
    if (!(each.scoreboards & State.live)) continue;
    const count = instruction.read(each.count);
    waitFor(each.scoreboards, count);
    if (count == each.most) continue;
    State.spent |= each.untilCounted & State.live;
    endScoreboards(each.untilCounted | each.untilWaited);
  }
}

/** @param instruction Null for that of a remedy, which has no registers that matter. */
function applyEndings(scoreboard: Scoreboard, endings: List<Ending>, instruction: Instruction | null): void {
  for (let index = 0; index < endings.length; index++) {
    const ending = endings.at(index);
    if (isWhole(ending.selection)) return endScoreboard(scoreboard);
    if (!instruction) continue;
    for (let at = instruction.accesses, end = instruction.next.accesses; at < end; at += 4) {
      const access = load<i32>(at);
      if (!isSelected(ending.selection, instruction, access)) continue;
      if (ending.extent == Extent.those) scoreboard.dropOverlapping(access);
      else if (ending.extent == Extent.older) scoreboard.dropThrough(access);
      if (ending.extent == Extent.all || scoreboard.isEmpty) return endScoreboard(scoreboard);
    }
  }
}

// @inline
function age(scoreboard: Scoreboard, action: HazardAction, waitStates: i32, instruction: Instruction | null): void {
  if (action.ends & scoreboard.bit)
    applyEndings(scoreboard, action.endings.at(placeIn(action.ends, scoreboard)), instruction);
  if (!(action.ticks & State.live & scoreboard.bit)) return;
  scoreboard.clock += scoreboard.rule.countsWaitStates ? waitStates : 1;
  endFrom(scoreboard, scoreboard.rule.reach);
}

// @inline
function add(scoreboard: Scoreboard, registers: i32, age: i32, producer: Instruction): void {
  scoreboard.add(registers, age, producer);
  markPending(scoreboard, registers);
}

function takeOver(scoreboard: Scoreboard, instruction: Instruction): void {
  const rule = scoreboard.rule;
  const earlier = scoreboardAt(rule.after);
  // The earlier scoreboard still has all that this one got from it.
  if (rule.keepsDistance) endScoreboard(scoreboard);
  for (let at = earlier.head; at < earlier.tail; at += EVENT_SIZE) {
    const event = eventAt(at);
    add(
      scoreboard,
      event.registers,
      rule.keepsDistance ? earlier.ageAt(at) : 0,
      rule.tellsProducers ? instruction : event.producer,
    );
  }
}

/** Whether a scoreboard concerns some of these registers, or none at all. */
function concerns(scoreboard: Scoreboard, access: i32): bool {
  return (
    eventAt(scoreboard.head).registers == NO_REGISTERS ||
    ((scoreboardsOf(access) & scoreboard.bit) != 0 && scoreboard.has(access))
  );
}

// @inline
function produce(scoreboard: Scoreboard, selection: Selection, instruction: Instruction): void {
  const rule = scoreboard.rule;
  if (rule.after >= 0 && scoreboardAt(rule.after).isEmpty) return;
  if (rule.lastsForClause) {
    endScoreboard(scoreboard);
    return add(
      scoreboard,
      NO_REGISTERS,
      rule.reach - 1 - instruction.read(instruction.effect.action.clauseLength!),
      instruction,
    );
  }
  if (isWhole(selection))
    return rule.takesOver ? takeOver(scoreboard, instruction) : add(scoreboard, NO_REGISTERS, 0, instruction);
  for (let at = instruction.accesses, end = instruction.next.accesses; at < end; at += 4) {
    const access = load<i32>(at);
    if (useOf(access) > selection.lastUse) return;
    if (!isSelected(selection, instruction, access)) continue;
    if (rule.takesOver) return takeOver(scoreboard, instruction);
    if (rule.after >= 0 && !concerns(scoreboardAt(rule.after), access)) continue;
    add(scoreboard, rule.inPairs ? wholePairs(access) : registersOf(access), 0, instruction);
  }
}

/** Ends, ages and starts what an instruction does. Only the scoreboards that are `followed` start. */
export function advance(instruction: Instruction, action: HazardAction, followed: u64): void {
  const waitStates = action.waitStates ? 1 + instruction.read(action.waitStates!) : 1;
  const changes = (action.ends | action.ticks) & (State.live | (followed & behaviour().once & ~State.spent));
  const produces = action.produces & followed & ~State.spent;
  for (let set = changes | produces; set != 0; set &= set - 1) {
    const scoreboard = lowestOf(set);
    if (changes & scoreboard.bit) age(scoreboard, action, waitStates, instruction);
    if (produces & scoreboard.bit)
      produce(scoreboard, action.productions.at(placeIn(action.produces, scoreboard)), instruction);
  }
  State.modes = (State.modes & ~action.clearsModes) | action.setsModes;
}

/** Starts scoreboards that have no producer. A finding names `first` in its place. */
export function startScoreboards(scoreboards: u64, first: Instruction): void {
  for (let set = scoreboards; set != 0; set &= set - 1) add(lowestOf(set), NO_REGISTERS, 0, first);
}

/** Unseen code may have started these scoreboards for any scalar register. */
export function assumeScoreboards(scoreboards: u64, boundary: Instruction): void {
  for (let set = scoreboards; set != 0; set &= set - 1) {
    for (let first = 0; first < SCALAR_CODES; first += SCALARS_PER_EVENT)
      add(lowestOf(set), accessTo(first, SCALARS_PER_EVENT), 0, boundary);
  }
}

/** Ends and ages scoreboards for an instruction of a remedy. */
export function insert(action: HazardAction, waitStates: i32): void {
  for (let set = (action.ends | action.ticks) & State.live; set != 0; set &= set - 1) {
    age(lowestOf(set), action, waitStates, null);
  }
}
