/* What is said of a source without ending the statement. The host reads these records later. */
import { LIMIT_DIAGNOSTICS, LIMIT_DIAGNOSTICS_IN_EXPANSIONS } from '../../generated/engine/constants';
import { assembly } from '../base/assembly';
import { dropQuotes, keepQuotes, quotes } from '../base/faults';
import { FrameRecord, Input, keepFrame } from '../syntax/input';

@unmanaged
export class Warning {
  frame: FrameRecord;
  at: usize;
  /** A string, and a line for each of its `{}`. */
  message: usize;
  quotes: usize;
  quotesEnd: usize;
  isError: bool;
}

/** Of warnings and of errors, each outside and within expansions. */
const counts = memory.data(4 * 4, 4);

export function resetWarnings(): void {
  memory.fill(counts, 0, 4 * 4);
}

/** The frame is the present one, or one that lasts. */
export function report(frame: FrameRecord, at: usize, message: string, isError: bool): void {
  const count = counts + (isError ? 8 : 0) + (frame.parent ? 4 : 0);
  // The host needs one more than it shows, to say that it has stopped.
  if (load<i32>(count) > (frame.parent ? LIMIT_DIAGNOSTICS_IN_EXPANSIONS : LIMIT_DIAGNOSTICS)) return dropQuotes();
  store<i32>(count, load<i32>(count) + 1);
  keepFrame();
  const warning = assembly.warnings.add<Warning>();
  warning.frame = frame;
  warning.at = at;
  warning.message = changetype<usize>(message);
  warning.quotes = keepQuotes();
  warning.quotesEnd = quotes.end;
  warning.isError = isError;
}

export function warn(at: usize, message: string): void {
  report(Input.frame, at, message, false);
}
