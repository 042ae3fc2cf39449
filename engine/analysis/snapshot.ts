/* The state at a label, in which the paths that lead there are joined. */
import { Access } from '../../src/engine/protocol';
import { behaviour } from '../base/behaviour';
import { allocate } from '../base/memory';
import { registersOf } from './accesses';
import { Instruction, ldsNoteOf } from './listing';
import { endTracks, lowestOf, State, suspect, trackAt } from './state';
import { TOKEN_SIZE, tokenAt, Track } from './track';

/** A token in half the room. `codegen/effects/tracks.ts` sees to it that tracks and ages fit. */
@unmanaged
class Saved {
  /** From the top: its track, its youth and its registers. So tokens sort by track, the oldest first, and then by register. */
  key: u32;
  producer: Instruction;
}

const SAVED_SIZE = offsetof<Saved>();
const YOUTH_SHIFT = Access.useShift;
const MOST_YOUTH = 0x7f;
const TRACK_SHIFT = YOUTH_SHIFT + 7;
const YOUTH_BITS: u32 = MOST_YOUTH << YOUTH_SHIFT;

function savedAt(address: usize): Saved {
  return changetype<Saved>(address);
}

function isAlike(track: Track, one: Instruction, other: Instruction): bool {
  const rule = track.rule;
  if (track.bit & behaviour().ldsCopies) return ldsNoteOf(one).possible == ldsNoteOf(other).possible;
  if (!rule.tellsProducers) return true;
  if (one.effect != other.effect || one.form != other.form) return false;
  // Where the registers are taken over from another track, the producer's result may matter too.
  return rule.after < 0 || load<i32>(one.accesses) == load<i32>(other.accesses);
}

@unmanaged
export class Snapshot {
  /** As in `State`, but inverted for the tracks that hold `once`: those go on if they do on any path. */
  spent: u64;
  modes: i32;
  start: usize;
  end: usize;
  roomEnd: usize;

  restore(): void {
    endTracks(State.live);
    State.spent = this.spent ^ behaviour().once;
    State.modes = this.modes;
    for (let at = this.start; at < this.end; at += SAVED_SIZE) {
      const key = savedAt(at).key;
      const track = trackAt(key >> TRACK_SHIFT);
      if (State.spent & track.bit) continue;
      track.push(registersOf(key), (~key & YOUTH_BITS) >> YOUTH_SHIFT, savedAt(at).producer);
      suspect(track, key);
    }
  }

  /**
   * Adds the present state, and says whether that has changed anything. Each token keeps its least age.
   *
   * @param withModes Whether it also takes the modes, and which tracks have ended for good.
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
      while (from < known && savedAt(this.start + from).key >> TRACK_SHIFT < index) from += SAVED_SIZE;
      let to = from;
      while (to < known && savedAt(this.start + to).key >> TRACK_SHIFT == index) to += SAVED_SIZE;
      if (this.joinTrack(index, from, to)) isChanged = true;
      from = to;
    }
    if (isChanged) this.sort();
    return isChanged;
  }

  /** @param from With `to`, where the track's known tokens are, counted from `start`. */
  private joinTrack(index: u32, from: usize, to: usize): bool {
    const track = trackAt(index);
    let isChanged = false;
    // A track that holds `once` ends with its oldest token, so there a younger one cannot stand for it.
    const compared: u32 = track.bit & behaviour().once ? ~0 : ~YOUTH_BITS;
    // Paths mostly have their tokens in the same order, so each search goes on where the last one ended.
    let place = from;
    for (let at = track.head; at < track.tail; at += TOKEN_SIZE) {
      const token = tokenAt(at);
      const key = (index << TRACK_SHIFT) | ((MOST_YOUTH - track.ageAt(at)) << YOUTH_SHIFT) | token.registers;
      let left = to - from;
      for (; left > 0; left -= SAVED_SIZE) {
        const saved = savedAt(this.start + place);
        if (((saved.key ^ key) & compared) == 0 && isAlike(track, saved.producer, token.producer)) break;
        place = place + SAVED_SIZE == to ? from : place + SAVED_SIZE;
      }
      const twin = left > 0 ? savedAt(this.start + place) : this.append();
      if (left > 0 && twin.key >= key) continue;
      twin.key = key;
      twin.producer = token.producer;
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
        wanted = (wanted / TOKEN_SIZE) * SAVED_SIZE;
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

  /** By insertion, because few tokens are out of place. */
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
