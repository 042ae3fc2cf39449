/* What the host needs of a generation's hazards. `codegen/effects/` stores it in the behaviour, as JSON. */

/** These stand among the features of a condition where the target has replay on, and where it does not rule it out. */
export const REPLAY = { on: 'replays', open: 'may-replay' } as const;

/** These stand among them for the rules that are applied without proof: where code is fixed, and in a program. */
export const PRECAUTIONS = { fix: 'fixing', program: 'fixing-program' } as const;

export interface HazardText {
  readonly kind: 'wait' | 'hazard';
  readonly name: string;
  /** Whether the producer has yet to read the registers, and not to write them. */
  readonly isSource: boolean;
  /** What its distance counts, where it is fixed by distance. */
  readonly unit?: string;
  /** The lines to insert, where that is neither a wait nor `nop`. */
  readonly remedy?: string;
  /** Whether they go at the entry of the code, and not before the consumer. */
  readonly remedyAtEntry?: true;
  /** Where no insertion helps: what the consumer gets wrong, and what to write. */
  readonly fault?: string;
  /** Whether it holds only if the consumer's register is the last VGPR that the wave has. */
  readonly needsLastVgpr?: true;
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
  readonly nop: { readonly mnemonic: string; readonly most: number };
  /** By generic processor: those on which its code runs. */
  readonly members: Readonly<Record<string, readonly string[]>>;
}
