/* The engine decodes what has been copied into its window. */

import type { Engine } from '../engine/engine';
import { idleEngine } from '../engine/pool';
import { printingHost } from '../print/host';
import type { InstructionSet } from '../target/instruction-set';

/** An engine for this target, whose window has the first of these bytes, and how many it has. */
export function showCode(set: InstructionSet, code: Uint8Array): { engine: Engine; size: number } {
  const engine = idleEngine();
  const shown = code.subarray(0, engine.windowSize);
  engine.use(set);
  engine.host = printingHost(engine, set);
  engine.bytes.set(shown, engine.window);
  return { engine, size: shown.length };
}
