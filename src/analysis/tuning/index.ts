/* What to tune in each kernel of some code. `docs/analysis.md` has the model. */

import type { Routine } from '../../flow/control-flow';
import { withDemands } from '../../hazards/check/without-waits';
import type { InstructionSet } from '../../target/instruction-set';
import { type Code, type Entry, routinesIn } from '../code';
import { LaunchState } from '../launch-state';
import { reachesAnyRegister } from '../../flow/use-masks';
import { highestNamed, resourcesOf, unusedRegisters } from './allocation';
import { countOf, FILES, Liveness } from './liveness';
import { loopBounds } from './loop-bounds';
import { WaitAudit } from './needless-waits';
import { occupancyReport } from './occupancy-limits';
import type { KernelReport, Place } from './types';

export interface TuningOptions {
  /** The line of the source that has an offset of the code. */
  readonly lineAt?: (offset: number) => number;
  readonly perInstruction?: boolean;
  readonly isWanted: (entry: Entry) => boolean;
}

type PlaceOf = (instruction: number) => Place;

/** An instruction counts what is live before it, or what is after it where that is more. */
function liveRegisters(
  { blocks }: Routine,
  liveness: Liveness,
  counts: Int32Array,
  placeOf: PlaceOf,
  keepsAll: boolean | undefined,
): Pick<KernelReport, 'live' | 'liveAt' | 'perInstruction'> {
  const [peaks, places] = [new Int32Array(FILES.length), new Int32Array(FILES.length)];
  const all: (Place & KernelReport['live'])[] = [];
  for (const block of blocks) {
    liveness.count(block, counts);
    for (let at = block.first; at <= block.end; at++) {
      if (at > block.first && counts[at] === counts[at - 1]) continue;
      const instruction = Math.max(at - 1, block.first);
      for (let file = 0; file < FILES.length; file++) {
        const count = countOf(counts[at], file);
        if (count < peaks[file] || (count === peaks[file] && instruction > places[file])) continue;
        peaks[file] = count;
        places[file] = instruction;
      }
    }
    for (let at = block.first; keepsAll && at < block.end; at++) {
      const [sgprs, vgprs, agprs] = FILES.map((_, file) =>
        Math.max(countOf(counts[at], file), countOf(counts[at + 1], file)),
      );
      all.push({ ...placeOf(at), sgprs, vgprs, agprs });
    }
  }
  return {
    live: { sgprs: peaks[0], vgprs: peaks[1], agprs: peaks[2] },
    liveAt: Object.fromEntries(FILES.flatMap((file, at) => (peaks[at] > 0 ? [[file, placeOf(places[at])]] : []))),
    ...(keepsAll && { perInstruction: all.sort((one, other): number => one.offset - other.offset) }),
  };
}

function namesAllRegisters({ instructions, blocks }: Routine): boolean {
  const hides = instructions.byOperation(reachesAnyRegister);
  for (const { first, end } of hides.includes(1) ? blocks : []) {
    for (let instruction = first; instruction < end; instruction++)
      if (hides[instructions.operations[instruction]]) return false;
  }
  return true;
}

/** @param counts Room for those of `Liveness`, which all routines share. */
function reportOn(
  { name, kernel }: Entry,
  routine: Routine,
  counts: Int32Array,
  placeOf: PlaceOf,
  options: TuningOptions,
): KernelReport {
  const { set, names } = routine.instructions.catalogue;
  const liveness = new Liveness(routine, kernel && new LaunchState(set.target, names, kernel).filled);
  const { perInstruction, ...live } = liveRegisters(routine, liveness, counts, placeOf, options.perInstruction);
  const target = kernel?.target ?? set.target;
  const occupancy = occupancyReport(target, resourcesOf(target, kernel, highestNamed(liveness.isNamed)));
  return {
    name,
    instructions: routine.blocks.reduce((count, { first, end }): number => count + end - first, 0),
    ...live,
    unused: namesAllRegisters(routine) ? unusedRegisters(kernel, liveness.isNamed) : [],
    occupancy,
    loops: loopBounds(routine, occupancy.waves === 1).map(({ header, ...bound }) => ({ ...placeOf(header), ...bound })),
    needlessWaits: [],
    ...(perInstruction && { perInstruction }),
  };
}

export function analyzeCode(set: InstructionSet, code: Code, options: TuningOptions): [Entry, KernelReport][] {
  return withDemands(set, code.bytes, code.layout, (instructions, demandsWithout) => {
    const counts = new Int32Array(instructions.count + 1);
    const audit = new WaitAudit(instructions, code);
    const found = Array.from(routinesIn(instructions, code.entries, options.isWanted), ([entry, routine]) => {
      const placeOf = (instruction: number): Place => {
        const offset = instructions.offsets[instruction];
        return options.lineAt
          ? { offset: offset - entry.offset, line: options.lineAt(offset) }
          : { offset: offset - entry.offset };
      };
      const waits = audit.add(routine, entry.kernel !== undefined);
      return { entry, placeOf, waits, report: reportOn(entry, routine, counts, placeOf, options) };
    });
    const excessAmong = audit.finish(demandsWithout);
    return found.map(({ entry, placeOf, waits, report }): [Entry, KernelReport] => {
      const excesses = excessAmong(waits.sort((one, other): number => one - other));
      const needlessWaits = excesses.map(({ instruction, text, enough }) => ({
        ...placeOf(instruction),
        text,
        enough,
      }));
      return [entry, { ...report, needlessWaits }];
    });
  });
}
