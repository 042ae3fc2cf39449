/* The state at a label, in which the paths that lead there are joined. */
import { Access } from '../../src/engine/protocol';
import { behaviour } from '../base/behaviour';
import { allocate } from '../base/memory';
import { registersOf } from '../flow/accesses';
import { Instruction, ldsNoteOf } from '../flow/instruction-list';
import { endScoreboards, lowestOf, State, markPending, scoreboardAt } from './state';
import { EVENT_SIZE, eventAt, Scoreboard } from './scoreboard';

/** An event in half the room. `codegen/effects/scoreboards.ts` sees to it that scoreboards and ages fit. */
@unmanaged
class Saved {
  /** From the top: its scoreboard, its youth and its registers. So events sort by scoreboard, the oldest first, and then by register. */
  key: u32;
  producer: Instruction;
}

const SAVED_SIZE = offsetof<Saved>();
const YOUTH_SHIFT = Access.useShift;
const MOST_YOUTH = 0x7f;
const SCOREBOARD_SHIFT = YOUTH_SHIFT + 7;
const YOUTH_BITS: u32 = MOST_YOUTH << YOUTH_SHIFT;

function savedAt(address: usize): Saved {
  return changetype<Saved>(address);
}

function isAlike(scoreboard: Scoreboard, one: Instruction, other: Instruction): bool {
  const rule = scoreboard.rule;
  if (scoreboard.bit & behaviour().ldsCopies) return ldsNoteOf(one).possible == ldsNoteOf(other).possible;
  if (!rule.tellsProducers) return true;
  if (one.effect != other.effect || one.form != other.form) return false;
  // Where the registers are taken over from another scoreboard, the producer's result may matter too.
  return rule.after < 0 || load<i32>(one.accesses) == load<i32>(other.accesses);
}

@unmanaged
export class Snapshot {
  /** As in `State`, but inverted for the scoreboards that hold `once`: those go on if they do on any path. */
  spent: u64;
  modes: i32;
  start: usize;
  end: usize;
  roomEnd: usize;

  restore(): void {
    endScoreboards(State.live);
    State.spent = this.spent ^ behaviour().once;
    State.modes = this.modes;
    for (let at = this.start; at < this.end; at += SAVED_SIZE) {
      const key = savedAt(at).key;
      const scoreboard = scoreboardAt(key >> SCOREBOARD_SHIFT);
      if (State.spent & scoreboard.bit) continue;
      scoreboard.push(registersOf(key), (~key & YOUTH_BITS) >> YOUTH_SHIFT, savedAt(at).producer);
      markPending(scoreboard, key);
    }
  }

  /**
   * Adds the present state, and says whether that has changed anything. Each event keeps its least age.
   *
   * @param withModes Whether it also takes the modes, and which scoreboards have ended for good.
   */
  join(withModes: bool): bool {
    const spent = withModes ? State.spent ^ behaviour().once : this.spent;
    const modes = withModes ? State.modes : this.modes;
    let isChanged = (spent & ~this.spent) != 0 || (modes & ~this.modes) != 0;
    this.spent |= spent;
    this.modes |= modes;
    const known = this.end - this.start;
    let from: usize = 0;
    for (let set = State.live; set != 0; set &= set - 1) {
      const index = <u32>ctz(set);
      while (from < known && savedAt(this.start + from).key >> SCOREBOARD_SHIFT < index) from += SAVED_SIZE;
      let to = from;
      while (to < known && savedAt(this.start + to).key >> SCOREBOARD_SHIFT == index) to += SAVED_SIZE;
      if (this.joinScoreboard(index, from, to)) isChanged = true;
      from = to;
    }
    if (isChanged) this.sort();
    return isChanged;
  }

  /** @param from With `to`, where the scoreboard's known events are, counted from `start`. */
  private joinScoreboard(index: u32, from: usize, to: usize): bool {
    const scoreboard = scoreboardAt(index);
    let isChanged = false;
    // A scoreboard that holds `once` ends with its oldest event, so there a younger one cannot stand for it.
    const compared: u32 = scoreboard.bit & behaviour().once ? ~0 : ~YOUTH_BITS;
    // Paths mostly have their events in the same order, so each search goes on where the last one ended.
    let place = from;
    for (let at = scoreboard.head; at < scoreboard.tail; at += EVENT_SIZE) {
      const event = eventAt(at);
      const key = (index << SCOREBOARD_SHIFT) | ((MOST_YOUTH - scoreboard.ageAt(at)) << YOUTH_SHIFT) | event.registers;
      // The same registers can be there at several ages. Any that is as young covers the event.
      let older: usize = to;
      let left = to - from;
      for (; left > 0; left -= SAVED_SIZE) {
        const saved = savedAt(this.start + place);
        if (((saved.key ^ key) & compared) == 0 && isAlike(scoreboard, saved.producer, event.producer)) {
          if (saved.key >= key) break;
          older = place;
        }
        place = place + SAVED_SIZE == to ? from : place + SAVED_SIZE;
      }
      if (left > 0) continue;
      const twin = older < to ? savedAt(this.start + older) : this.append();
      twin.key = key;
      twin.producer = event.producer;
      isChanged = true;
    }
    return isChanged;
  }

  private append(): Saved {
    if (this.end == this.roomEnd) {
      const size = this.end - this.start;
      let wanted: usize = 2 * size;
      if (size == 0) {
        for (let set = State.live; set != 0; set &= set - 1) wanted += lowestOf(set).tail - lowestOf(set).head;
        wanted = (wanted / EVENT_SIZE) * SAVED_SIZE;
      }
      const room = allocate(wanted);
      memory.copy(room, this.start, size);
      this.start = room;
      this.end = room + size;
      this.roomEnd = room + wanted;
    }
    this.end += SAVED_SIZE;
    return savedAt(this.end - SAVED_SIZE);
  }

  /** By insertion, because few events are out of place. */
  private sort(): void {
    for (let next = this.start + SAVED_SIZE; next < this.end; next += SAVED_SIZE) {
      const whole = load<u64>(next);
      const key = savedAt(next).key;
      let at = next;
      for (; at > this.start && savedAt(at - SAVED_SIZE).key > key; at -= SAVED_SIZE) {
        store<u64>(at, load<u64>(at - SAVED_SIZE));
      }
      store<u64>(at, whole);
    }
  }
}
