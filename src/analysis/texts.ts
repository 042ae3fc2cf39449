/* What the host needs of a generation's hazards. `codegen/effects/` stores it in the behaviour, as JSON. */

/** Stands among the features of a condition where the target has replay switched on. */
export const XNACK_ON = 'xnack+';

export interface HazardText {
  readonly kind: 'wait' | 'hazard';
  readonly name: string;
  /** Whether the producer has yet to read the registers, and not to write them. */
  readonly isSource: boolean;
  /** What its distance counts, where it is mended by distance. */
  readonly unit?: string;
  /** The line to insert, where that is neither a wait nor `idle`. */
  readonly remedy?: string;
}

export interface WaitInstruction {
  readonly mnemonic: string;
  readonly before: string;
  /** A field has a spelling, or is a part of one number. */
  readonly fields: readonly { readonly counter: string; readonly shift: number; readonly spelling?: string }[];
}

export interface HazardTexts {
  /** For each condition, the sets of features under which it holds. */
  readonly conditions: readonly (readonly (readonly string[])[])[];
  readonly hazards: readonly HazardText[];
  readonly waitInstructions: readonly WaitInstruction[];
  /** The instruction that spends wait states, and the most that one spends. */
  readonly idle: { readonly mnemonic: string; readonly most: number };
}
