/* What one instruction does to the state. */
import { Extent } from '../../src/engine/protocol';
import { behaviour, Conduct, Ending, Selection } from '../base/behaviour';
import { List } from '../base/tables';
import { accessTo, NO_REGISTERS, registersOf, wholePairs } from './accesses';
import { Instruction } from './listing';
import { isSelected, isWhole } from './selection';
import { endFrom, endTrack, endTracks, lowestOf, State, suspect, suspectsOf, trackAt, waitFor } from './state';
import { TOKEN_SIZE, tokenAt, Track } from './track';

/** Scalar registers have the codes below this. One token cannot hold them all. */
const SCALAR_CODES = 128;
const SCALARS_PER_TOKEN = 32;

/** The place of a track's item, in a list that has one for each track of a set. */
export function placeIn(set: u64, track: Track): i32 {
  return <i32>popcnt(set & (track.bit - 1));
}

/** An instruction waits before it does anything else. */
export function wait(instruction: Instruction, conduct: Conduct): void {
  for (let index = 0; index < conduct.waits.length; index++) {
    const each = conduct.waits.at(index);
    if (!(each.tracks & State.live)) continue;
    const count = instruction.read(each.count);
    waitFor(each.tracks, count);
    if (count == each.most) continue;
    State.spent |= each.untilCounted & State.live;
    endTracks(each.untilCounted | each.untilWaited);
  }
}

/** @param instruction Null for that of a remedy, which has no registers that matter. */
function applyEndings(track: Track, endings: List<Ending>, instruction: Instruction | null): void {
  for (let index = 0; index < endings.length; index++) {
    const ending = endings.at(index);
    if (isWhole(ending.selection)) return endTrack(track);
    if (!instruction) continue;
    for (let at = instruction.accesses, end = instruction.next.accesses; at < end; at += 4) {
      const access = load<i32>(at);
      if (!isSelected(ending.selection, instruction, access)) continue;
      if (ending.extent == Extent.those) track.dropOverlapping(access);
      else if (ending.extent == Extent.older) track.dropThrough(access);
      if (ending.extent == Extent.all || track.isEmpty) return endTrack(track);
    }
  }
}

function age(track: Track, conduct: Conduct, waitStates: i32, instruction: Instruction | null): void {
  if (conduct.ends & track.bit) applyEndings(track, conduct.endings.at(placeIn(conduct.ends, track)), instruction);
  if (!(conduct.ticks & State.live & track.bit)) return;
  track.clock += track.rule.countsWaitStates ? waitStates : 1;
  endFrom(track, track.rule.reach);
}

function add(track: Track, registers: i32, age: i32, producer: Instruction): void {
  track.add(registers, age, producer);
  suspect(track, registers);
}

function takeOver(track: Track, instruction: Instruction): void {
  const rule = track.rule;
  const earlier = trackAt(rule.after);
  // The earlier track still has all that this one got from it.
  if (rule.keepsDistance) endTrack(track);
  for (let at = earlier.head; at < earlier.tail; at += TOKEN_SIZE) {
    const token = tokenAt(at);
    add(
      track,
      token.registers,
      rule.keepsDistance ? earlier.ageAt(at) : 0,
      rule.tellsProducers ? instruction : token.producer,
    );
  }
}

/** Whether a track concerns some of these registers, or none at all. */
function concerns(track: Track, access: i32): bool {
  return tokenAt(track.head).registers == NO_REGISTERS || ((suspectsOf(access) & track.bit) != 0 && track.has(access));
}

function produce(track: Track, selection: Selection, instruction: Instruction): void {
  const rule = track.rule;
  if (rule.after >= 0 && trackAt(rule.after).isEmpty) return;
  if (rule.lastsForClause) {
    endTrack(track);
    return add(
      track,
      NO_REGISTERS,
      rule.reach - 1 - instruction.read(instruction.effect.conduct.clauseLength!),
      instruction,
    );
  }
  if (isWhole(selection))
    return rule.takesOver ? takeOver(track, instruction) : add(track, NO_REGISTERS, 0, instruction);
  for (let at = instruction.accesses, end = instruction.next.accesses; at < end; at += 4) {
    const access = load<i32>(at);
    if (!isSelected(selection, instruction, access)) continue;
    if (rule.takesOver) return takeOver(track, instruction);
    if (rule.after >= 0 && !concerns(trackAt(rule.after), access)) continue;
    add(track, rule.inPairs ? wholePairs(access) : registersOf(access), 0, instruction);
  }
}

/** Ends, ages and starts what an instruction does. Only the tracks that are `followed` start. */
export function advance(instruction: Instruction, conduct: Conduct, followed: u64): void {
  const waitStates = conduct.idles ? 1 + instruction.read(conduct.idles!) : 1;
  const changes = (conduct.ends | conduct.ticks) & (State.live | (followed & behaviour().once & ~State.spent));
  const produces = conduct.produces & followed & ~State.spent;
  for (let set = changes | produces; set != 0; set &= set - 1) {
    const track = lowestOf(set);
    if (changes & track.bit) age(track, conduct, waitStates, instruction);
    if (produces & track.bit) produce(track, conduct.productions.at(placeIn(conduct.produces, track)), instruction);
  }
  State.modes = (State.modes & ~conduct.clearsModes) | conduct.setsModes;
}

/** Starts tracks that have no producer. A finding names `first` in its place. */
export function startTracks(tracks: u64, first: Instruction): void {
  for (let set = tracks; set != 0; set &= set - 1) add(lowestOf(set), NO_REGISTERS, 0, first);
}

/** Unseen code may have started these tracks for any scalar register. */
export function assumeTracks(tracks: u64, boundary: Instruction): void {
  for (let set = tracks; set != 0; set &= set - 1) {
    for (let first = 0; first < SCALAR_CODES; first += SCALARS_PER_TOKEN)
      add(lowestOf(set), accessTo(first, SCALARS_PER_TOKEN), 0, boundary);
  }
}

/** Ends and ages tracks for an instruction of a remedy. */
export function insert(conduct: Conduct, waitStates: i32): void {
  for (let set = (conduct.ends | conduct.ticks) & State.live; set != 0; set &= set - 1) {
    age(lowestOf(set), conduct, waitStates, null);
  }
}
