/* Encodes the instructions that the definitions give as text: remedies, and the code of a program's helpers. */

import { cached } from '../core/cached';
import { withEngine } from '../engine/pool';
import type { InstructionSet } from './instruction-set';

interface EncodedLine {
  readonly bytes: Uint8Array;
}

/** By target and text. There are only as many as a wait has counts. */
const encoded = new WeakMap<InstructionSet, Map<string, EncodedLine>>();

/** Such a line has no expression, so the engine needs no host for it. */
const bytesOf = (set: InstructionSet, line: string): Uint8Array =>
  withEngine((engine): Uint8Array => {
    const { exports } = engine;
    engine.use(set);
    engine.host = {};
    exports.startPass(true);
    const code = exports.createSubsection(1, true, true);
    exports.enterSubsection(code);
    exports.enterSource(...engine.put(`${line}\n`));
    exports.readStatements(1);
    return engine.contents(code).slice();
  });

export function encodeLine(set: InstructionSet, line: string): EncodedLine {
  const known = cached(encoded, set, () => new Map());
  let result = known.get(line);
  if (!result) known.set(line, (result = { bytes: bytesOf(set, line) }));
  return result;
}
