/* The matrix instructions of a target, read from their names and forms. */

import { availableForms } from '../core/isa';
import { type FunctionName, functionName } from '../core/names';
import type { InstructionSet } from '../target/instruction-set';

/** An instruction that computes D = A × B + C, where A is m × k and B is k × n. */
export interface MatrixShape {
  readonly mnemonic: string;
  /** Its function in `emit`. */
  readonly name: FunctionName;
  readonly m: number;
  readonly n: number;
  readonly k: number;
  /** How many such products it computes side by side. */
  readonly blocks: number;
  /** The types of the elements, as its mnemonic has them: `f32`, `bf16`, `iu8`. */
  readonly types: { readonly a: string; readonly b: string; readonly d: string };
  /** How many registers each matrix takes. Where modifiers choose the type, it is the most. */
  readonly registers: { readonly a: number; readonly b: number; readonly d: number };
  /** Whether A holds only half its elements, and an index says which. */
  readonly sparse: boolean;
}

const SHAPE = /^v_([a-z]+).*_(\w+?)_(\d+)x(\d+)x(\d+)_?(?:\d+b_)?(.+?)(?:_1k)?$/;

export function matrixShapes({ isa, generation }: InstructionSet): MatrixShape[] {
  return generation.tables.flatMap((table) =>
    Object.keys(table).flatMap((mnemonic): MatrixShape[] => {
      const [, unit, result, ...rest] = SHAPE.exec(mnemonic) ?? [];
      const forms = unit === undefined ? [] : availableForms(isa, table[mnemonic]);
      if (forms.length === 0) return [];
      const [m, n, k] = rest.map(Number);
      const [first, second = first] = rest[3].split('_');
      const [d, a, b] = [0, 1, 2].map((position): number =>
        Math.max(...forms.flatMap(([{ operands }]) => operands[position].kind.widths!)),
      );
      const elements = (d * isa.waveSize) / (result.endsWith('64') ? 2 : 1);
      return [
        {
          mnemonic,
          name: functionName(mnemonic) as FunctionName,
          m,
          n,
          k,
          blocks: Math.ceil(elements / (m * n)),
          types: { a: first, b: second, d: result },
          registers: { a, b, d },
          sparse: unit.startsWith('s'),
        },
      ];
    }),
  );
}
