/* The matrix instructions of a target, read from their names and forms. */

import { availableForms } from '../core/isa';
import { type FunctionName, functionName } from '../core/names';
import { hardwareOf } from '../target/hardware';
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

export function matrixShapes({ isa, generation, target }: InstructionSet): MatrixShape[] {
  const pattern = new RegExp(hardwareOf(target).matrixName[0]);
  return generation.tables.flatMap((table) =>
    Object.keys(table).flatMap((mnemonic): MatrixShape[] => {
      const named = pattern.exec(mnemonic)?.groups;
      const forms = named ? availableForms(isa, table[mnemonic]) : [];
      if (!named || forms.length === 0) return [];
      const [m, n, k] = [named.m, named.n, named.k].map(Number);
      const [d, a, b] = [0, 1, 2].map((position): number =>
        Math.max(...forms.flatMap(([{ operands }]) => operands[position].kind.widths!)),
      );
      const elements = (d * isa.waveSize) / (named.d.endsWith('64') ? 2 : 1);
      return [
        {
          mnemonic,
          name: functionName(mnemonic) as FunctionName,
          m,
          n,
          k,
          blocks: Math.ceil(elements / (m * n)),
          types: { a: named.a, b: named.b ?? named.a, d: named.d },
          registers: { a, b, d },
          sparse: named.sparse !== undefined,
        },
      ];
    }),
  );
}
