/* What each loop runs, by unit, and the fewest cycles in which a SIMD can issue one round of it. */

import type { Block, Routine } from '../../flow/control-flow';
import { Dominators } from '../../flow/dominators';
import type { Unit } from '../../flow/effect';
import { findLoops } from '../../flow/loops';
import { hardwareOf } from '../../target/hardware';

/** Of two that take equally long, the earlier is named. */
const UNITS: readonly Unit[] = ['matrix', 'valu', 'trans', 'vmem', 'lds', 'export', 'salu', 'smem', 'control'];

export interface LoopBound {
  /** Its first instruction. */
  readonly header: number;
  readonly depth: number;
  /** With those of the loops within it. Units that it does not use are left out. */
  readonly mix: Partial<Record<Unit, number>>;
  readonly instructions: number;
  readonly cycles: number;
  readonly boundBy: Unit | 'issue';
}

/** A row has for each unit its instructions, and then for each its cycles. */
const ROW = 2 * UNITS.length;

function addRow(to: Float64Array, row: number, from: Float64Array, other: number): void {
  for (let column = 0; column < ROW; column++) to[row * ROW + column] += from[other * ROW + column];
}

/** A row for each of the blocks that are wanted. */
function costsOf({ instructions, blocks }: Routine, isWanted: (block: Block) => boolean): Float64Array {
  const { issueCycles, cyclesPerPass } = hardwareOf(instructions.catalogue.set.target);
  const units = instructions.byOperation(({ unit = 'control' }) => UNITS.indexOf(unit));
  const cycles = instructions.byOperation(({ passes, issueSlots = 1 }) =>
    passes ? passes * cyclesPerPass : issueSlots * issueCycles,
  );
  const isControl = (unit: number): boolean => UNITS[unit] === 'control';
  const costs = new Float64Array(blocks.length * ROW);
  for (const { index, first, end } of blocks.filter(isWanted)) {
    for (let instruction = first; instruction < end; instruction++) {
      const operation = instructions.operations[instruction];
      costs[index * ROW + units[operation]]++;
      // Waits and hints may take no turn at all.
      if (!isControl(units[operation]) || instructions.catalogue.operations[operation].flows)
        costs[index * ROW + UNITS.length + units[operation]] += cycles[operation];
    }
  }
  return costs;
}

/**
 * By ascending address. The cycles count only the blocks that every round runs, and a loop within it once.
 *
 * @param isAlone Whether the SIMD has only one wave. Its instructions then cannot share a turn with those of another.
 */
export function loopBounds(routine: Routine, isAlone: boolean): LoopBound[] {
  const { blocks, instructions } = routine;
  const dominators = new Dominators(routine);
  const { loops, innermost } = findLoops(routine, dominators);
  const own = costsOf(routine, ({ index }) => innermost[index] !== undefined);
  /** By a loop's header: the costs of all its blocks. */
  const inLoop = new Float64Array(own.length);
  /** By a block: its own costs and those of its dominators. */
  const onPath = own.slice();
  for (const { index } of blocks) {
    if (index > 0) addRow(onPath, index, onPath, dominators.parents[index]!.index);
    if (innermost[index]) addRow(inLoop, innermost[index].header.index, own, index);
  }
  for (const { header, parent } of loops.toReversed())
    if (parent) addRow(inLoop, parent.header.index, inLoop, header.index);

  const { issueCycles } = hardwareOf(instructions.catalogue.set.target);
  const bounds = loops.map(({ header, latches, depth }): LoopBound => {
    let [last] = latches;
    for (const latch of latches) while (!dominators.dominates(last, latch)) last = dominators.parents[last.index]!;
    const inRound = (column: number): number =>
      onPath[last.index * ROW + column] - onPath[header.index * ROW + column] + own[header.index * ROW + column];
    const mix: LoopBound['mix'] = {};
    let [count, turns, cycles, boundBy] = [0, 0, 0, UNITS[0] as LoopBound['boundBy']];
    UNITS.forEach((name, unit): void => {
      const [own, busy] = [inLoop[header.index * ROW + unit], inRound(UNITS.length + unit)];
      if (own === 0) return;
      count += mix[name] = own;
      if (name !== 'control') turns += inRound(unit);
      if (busy > cycles) [cycles, boundBy] = [busy, name];
    });
    if (isAlone && turns * issueCycles > cycles) [cycles, boundBy] = [turns * issueCycles, 'issue'];
    return { header: header.first, depth, mix, instructions: count, cycles, boundBy };
  });
  return bounds.sort((one, other): number => one.header - other.header);
}
