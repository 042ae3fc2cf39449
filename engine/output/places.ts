/* Where each instruction and label was written, for the line map and for debuggers. */
import { assembly } from '../base/assembly';
import { Output } from '../base/sections';
import { FrameRecord, keepFrame } from '../syntax/input';
import { SymbolRecord } from '../syntax/symbols';

@unmanaged
export class Place {
  offset: i64;
  section: i32;
  size: i32;
  frame: FrameRecord;
  at: usize;
  label: SymbolRecord | null;
  /** Whether the fixer has written it, and not the source. */
  isInserted: bool;
}

/** For a label, or for the last bytes of the present section. */
export function notePlace(at: usize, size: i32, label: SymbolRecord | null, isInserted: bool): void {
  if (!assembly.keepsPlaces) return;
  const place = assembly.places.add<Place>();
  place.offset = Output.current.offset - size;
  place.section = Output.current.section;
  place.size = size;
  place.frame = keepFrame();
  place.at = at;
  place.label = label;
  place.isInserted = isInserted;
}
