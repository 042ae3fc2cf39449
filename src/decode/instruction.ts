import type { ExplicitValue, Extended, NamedRegister, Signed } from '../core/operand-types';

/** The very value that the typed API takes in an operand's place. A plain object or a string is a symbolic one. */
export type Operand =
  | NamedRegister
  | readonly NamedRegister[]
  | number
  | ExplicitValue
  | Signed<unknown>
  | Extended<unknown>
  | string
  | object;

export interface Instruction {
  /** As a listing shows it, with any suffix. A dual-issue pair is `v_dual_x :: v_dual_y`. */
  readonly mnemonic: string;
  readonly operands: readonly Operand[];
  /** Those that do not have their default value, as the typed API takes them. */
  readonly modifiers: Readonly<Record<string, unknown>>;
  readonly offset: number;
  /** In bytes, with any literal. */
  readonly size: number;
  /** Whether its text and its typed call give back the same bits. Else it is only the best reading. */
  readonly exact: boolean;
  /** Where its literal is, counted as `offset` is. */
  readonly literalOffset: number | undefined;
  /** Where it branches to, counted as `offset` is. */
  readonly branchTarget: number | undefined;
  /** What the hardware does otherwise than the instruction says, such as ignoring a modifier. The assembler warns of it. */
  readonly warning?: string;
  /** @internal As a listing shows it. */
  readonly text: string;
  /** @internal The same, with room for a symbol in place of its literal or its branch target. */
  readonly template: string;
  /** @internal The mnemonic without a suffix, and the place of this form among all that it has in the generation. */
  readonly stem: string;
  /** @internal */
  readonly formPosition: number;
  /** @internal Whether a symbol in one of its operands would get a 64-bit literal. */
  readonly takesWideLiteral: boolean;
}

/** What `decode` gives. */
export interface DecodedInstruction extends Instruction {
  /**
   * The registers that it reads, as assembly writes them: its operands', and then implicit ones such as `exec`, `scc`
   * and `mode`. VGPRs count on through their banks.
   */
  readonly reads: readonly string[];
  /** Those that it writes. */
  readonly writes: readonly string[];
  /**
   * `reads` as registers, in the same order. One that an operand can name is the very value that `emit` takes. `scc`,
   * `mode`, `hwreg(N)` and VGPRs past the first bank have the same members.
   */
  readonly readRegisters: readonly NamedRegister[];
  /** `writes` as registers, in the same order. */
  readonly writtenRegisters: readonly NamedRegister[];
}
