/* What the engine knows of its target beyond the generation's tables. */
import { INLINE_VALUE } from '../../generated/engine/constants';

const MOST_CONDITIONS = 1024;
const conditions = memory.data(MOST_CONDITIONS);

export class Target {
  /** There is none while a source is only searched for its `.amdgcn_target`. */
  static isSet: bool;
  static sgprs: i32;
  static ttmps: i32;
  /** How many registers a lane mask has, and the same as `Operand.widths`. */
  static maskWidth: i32;
  static maskWidths: i32;
  /** Whether a tuple may run past v255. */
  static takesOverhang: bool;
}

/** Returns where the host is to put a byte for each of the tables' conditions: whether it holds. */
export function setTarget(sgprs: i32, ttmps: i32, waveSize: i32, takesOverhang: bool): usize {
  Target.isSet = true;
  Target.sgprs = sgprs;
  Target.ttmps = ttmps;
  Target.maskWidth = waveSize >> 5;
  Target.maskWidths = (1 << Target.maskWidth) | INLINE_VALUE;
  Target.takesOverhang = takesOverhang;
  return conditions;
}

/** From here on, instructions are passed over. */
export function clearTarget(): void {
  Target.isSet = false;
}

export function holds(condition: i32): bool {
  return load<bool>(conditions + condition);
}
