/* Which lane and register holds each element of a matrix instruction's operands. */

import { EncodeError } from '../core/errors';
import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';
import type { MatrixShape } from './matrix';

export interface MatrixElement {
  /** Which of the products that the instruction computes side by side. */
  readonly block: number;
  readonly row: number;
  readonly column: number;
  readonly lane: number;
  /** Counted from the operand's first. A double takes the next one too. */
  readonly register: number;
  /** Its lowest in that register. */
  readonly bit: number;
}

/** A is m × k, B is k × n, and C lies like D. An element that several lanes must hold is listed for each. */
export type MatrixLayout = Readonly<Record<'a' | 'b' | 'd', readonly MatrixElement[]>>;

const REGISTER_BITS = 32;
const HALF_WAVE = 32;

/** An element's lane, and where it starts among the bits that the lane has of the operand. */
type Place = readonly [lane: number, position: number];

const bitsOf = (type: string): number => Number(/\d+/.exec(type)![0]);

function elementsOf(
  blocks: number,
  rows: number,
  columns: number,
  placesOf: (block: number, row: number, column: number) => Place[],
): MatrixElement[] {
  return Array.from({ length: blocks * rows * columns }, (_, index): MatrixElement[] => {
    const [block, row, column] = [
      Math.floor(index / columns / rows),
      Math.floor(index / columns) % rows,
      index % columns,
    ];
    return placesOf(block, row, column).map(([lane, position]) => ({
      block,
      row,
      column,
      lane,
      register: Math.floor(position / REGISTER_BITS),
      bit: position % REGISTER_BITS,
    }));
  }).flat();
}

/** Groups of lanes take turns along a dimension, each for a run of elements. It gives the group, and the place in a lane. */
const inRuns = (index: number, run: number, groups: number): [group: number, item: number] => [
  Math.floor(index / run) % groups,
  Math.floor(index / (run * groups)) * run + (index % run),
];

export function matrixLayout(target: TargetChoice, shape: MatrixShape): MatrixLayout {
  const { mnemonic, m, n, k, blocks, types, registers, sparse } = shape;
  const { matrixInputBits, matrixResultRows, widestSparseLayout, matrixLanes } = hardwareOf(target);
  if (m !== n || (sparse && registers.b > widestSparseLayout))
    throw new EncodeError(
      'invalid-argument',
      `matrixLayout: the layout of ${mnemonic} on ${target.processor.name} is not known`,
    );
  const lanes = matrixLanes || target.waveSize;
  /** A wave that is wider than the layout puts the second half of each lane's registers into its upper lanes. */
  const spread = ([lane, position]: Place, bits: number): Place => {
    const half = bits / 2;
    return lanes < target.waveSize && half >= REGISTER_BITS
      ? [lane + HALF_WAVE * Math.floor(position / half), position % half]
      : [lane, position];
  };

  const input =
    (type: string, depth: number, runBits: number) =>
    (block: number, outer: number, index: number): Place[] => {
      const [bits, groups] = [bitsOf(type), lanes / (m * blocks)];
      // Without runs, every group of lanes has the whole matrix.
      if (runBits === 0) return Array.from({ length: groups }, (_, group): Place => [group * m + outer, index * bits]);
      const [group, item] = inRuns(index, Math.min(depth / groups, runBits / bits), groups);
      return [spread([(group * blocks + block) * m + outer, item * bits], (depth / groups) * bits)];
    };
  const [inA, inB] = [
    input(types.a, sparse ? k / 2 : k, matrixInputBits),
    input(types.b, k, matrixInputBits * (sparse ? 2 : 1)),
  ];

  const height = bitsOf(types.d) > REGISTER_BITS ? 1 : matrixResultRows;
  const sideBySide = Math.ceil((lanes * height) / (m * n));
  const items = (blocks * m * n) / lanes;
  const itemBits = (registers.d * REGISTER_BITS * target.waveSize) / (blocks * m * n);
  const inD = (block: number, row: number, column: number): Place[] => {
    const [group, item] = inRuns(row, height, lanes / n);
    const lane = (group * sideBySide + (block % sideBySide)) * n + column;
    return [spread([lane, (block * Math.floor((m * n) / lanes) + item) * itemBits], items * itemBits)];
  };
  return {
    a: elementsOf(blocks, m, sparse ? k / 2 : k, inA),
    b: elementsOf(blocks, k, n, (block, row, column) => inB(block, column, row)),
    d: elementsOf(blocks, m, n, inD),
  };
}
