/* Has the engine decode a stretch of code, and note what each instruction does. */

import { requireBehaviour } from '../../generated/behaviours';
import { InstructionListFields, NoteFields } from '../../generated/engine/layout';
import { EncodeError } from '../core/errors';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { withEngine } from '../engine/pool';
import { BEHAVIOUR_END, Noted, TABLES_END } from '../engine/protocol';
import { FatalError } from '../engine/source-error';
import { printingHost } from '../print/host';
import { type InstructionSet, withHalves } from '../target/instruction-set';

/** The instructions from `start` up to `end` use no LDS outside of these areas. */
export interface LdsUse {
  readonly start: number;
  readonly end: number;
  readonly areas: readonly { readonly offset: number; readonly size: number }[];
}

/** What the bytes do not say of some code. All offsets are in bytes. */
export interface CodeLayout {
  /** Where sections start, if it has several. Nothing falls into one. */
  readonly sectionStarts?: readonly number[];
  /** Where kernels and functions start. There, and wherever nothing leads, code may start with nothing pending. */
  readonly entries?: readonly number[];
  /** Where kernels start, whether they are among the entries or not. */
  readonly kernels?: readonly number[];
  /** By entry: how many VGPRs its code has, where that is known. */
  readonly vgprs?: ReadonlyMap<number, number>;
  /** Ranges that are no code. */
  readonly data?: readonly (readonly [start: number, end: number])[];
  /** By a branch's offset: its target where its bits do not say it. `undefined` is unknown. */
  readonly targets?: ReadonlyMap<number, number | undefined>;
  /** The instructions at which nothing is reported or inserted. */
  readonly silenced?: ReadonlySet<number>;
  /** The instructions before which a line has nothing but `hazard-ok`. */
  readonly afterSilencer?: readonly number[];
  /** What the author says of LDS, by ascending offset. */
  readonly ldsUses?: readonly LdsUse[];
}

/** The engine's records of more code would not fit its memory. */
const MOST_MEBIBYTES = 128;
/** Its last field is its target. */
const NOTE_SIZE = NoteFields.target + 4;

/** The generation whose behaviour each engine has. */
const loaded = new WeakMap<Engine, string>();

function useBehaviour(engine: Engine, generation: string): void {
  if (loaded.get(engine) === generation) return;
  const { packed } = requireBehaviour[generation]();
  engine.write(packed, BEHAVIOUR_END - packed.length);
  engine.exports.unpackTables(TABLES_END, BEHAVIOUR_END, packed.length);
  loaded.set(engine, generation);
}

function addNotes(engine: Engine, notes: Address, size: number, layout: CodeLayout): void {
  const { sectionStarts = [0], entries = [], kernels = [], targets = [], silenced = [], afterSilencer = [] } = layout;
  const note = (offset: number, flag: Noted, target: number = 0): void => {
    if (!(offset >= 0 && offset < size)) return;
    const at = notes + (offset >> 2) * NOTE_SIZE;
    engine.setInt(at + NoteFields.flags, engine.int(at + NoteFields.flags) | flag);
    if (flag === Noted.target) engine.setInt(at + NoteFields.target, target);
  };
  for (const offset of sectionStarts) note(offset, Noted.sectionStart);
  for (const offset of entries) note(offset, Noted.entry);
  for (const offset of kernels) note(offset, Noted.entry | Noted.kernel);
  for (const offset of afterSilencer) note(offset, Noted.afterSilencer);
  for (const offset of silenced) note(offset, Noted.silenced);
  for (const [offset, target] of targets) note(offset, Noted.target, target ?? -1);
}

function listInEngine(engine: Engine, code: Uint8Array, layout: CodeLayout): Address {
  const { exports } = engine;
  const data = [...(layout.data ?? [])].sort(([one], [other]): number => one - other);
  const instructions = exports.startList(code.length, data.length);
  engine.bytes.set(code, engine.int(instructions + InstructionListFields.code));
  addNotes(engine, engine.int(instructions + InstructionListFields.notes), code.length, layout);
  let offset = 0;
  for (const range of data) {
    const [start, end] = [Math.max(range[0], offset), Math.min(range[1], code.length)];
    if (end <= start) continue;
    exports.listCode(offset, start);
    exports.listData(start, (offset = end));
  }
  exports.listCode(offset, code.length);
  exports.endList();
  return instructions;
}

/** Where the engine has found that the branch or the call at an offset leads, or -1. */
export const targetAt = (engine: Engine, instructions: Address, offset: number): number =>
  engine.int(engine.int(instructions + InstructionListFields.notes) + (offset >> 2) * NOTE_SIZE + NoteFields.target);

const tooLarge = (cause: string): EncodeError =>
  new EncodeError('invalid-argument', `too much code to analyse: ${cause}`);

/** The engine's `InstructionList` lasts while the work does. */
export function withEngineList<Result>(
  chosen: InstructionSet,
  code: Uint8Array,
  layout: CodeLayout,
  work: (engine: Engine, instructions: Address) => Result,
): Result {
  if (code.length > MOST_MEBIBYTES * 2 ** 20) throw tooLarge(`the limit is ${MOST_MEBIBYTES} MiB`);
  const set = withHalves(chosen);
  return withEngine((engine): Result => {
    engine.use(set);
    engine.host = printingHost(engine, set);
    useBehaviour(engine, set.target.processor.generation);
    try {
      return work(engine, listInEngine(engine, code, layout));
    } catch (error) {
      throw error instanceof FatalError ? tooLarge(error.message) : error;
    }
  });
}
