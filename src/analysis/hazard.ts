/* A generation's hazards, as `codegen/effects/` works them out. `defs/schema/hazards.schema.json` describes each part. */

/** It holds if all names of one list do. A name with `!` must be absent. */
export type Ways = readonly (readonly string[])[];

export interface Party {
  readonly is: Ways;
  readonly reads?: string;
  readonly writes?: string;
  readonly role?: string;
  readonly exceptRole?: string;
  readonly onlyThose?: true;
}

/** The stretch of code after a producer, in which something is still in flight. */
export interface Span {
  readonly producer: Party;
  readonly counts?: Ways;
  readonly until: readonly Party[];
  readonly counter?: string;
  /** Whether the counter falls in the order of what `counts`. */
  readonly isOrdered?: true;
  readonly impliedBy?: string;
  readonly after?: Span;
  readonly unrelated?: true;
  readonly inPairs?: true;
  readonly once?: true;
  /** From this distance on nothing is left of it. Without one, distance does not end it. */
  readonly reach?: number;
}

export interface DistanceCase {
  readonly if: Ways;
  readonly producer: Ways;
  readonly consumer: Ways;
  readonly passes?: number;
  readonly role?: string;
  readonly same?: string;
  readonly is?: number;
  readonly plusPasses?: number;
}

export interface Hazard {
  readonly kind: 'wait' | 'hazard';
  readonly name: string;
  readonly if: Ways;
  readonly xnack?: true;
  readonly span: Span;
  readonly also?: Span;
  readonly consumers: readonly Party[];
  /** Without any, it holds throughout its span. */
  readonly distances?: readonly DistanceCase[];
  readonly remedy?: string;
}

export interface WaitInstruction {
  readonly mnemonic: string;
  readonly before: string;
  /** A field has a spelling, or is a part of one number. */
  readonly fields: readonly { readonly counter: string; readonly shift: number; readonly spelling?: string }[];
}

export interface GenerationHazards {
  readonly hazards: readonly Hazard[];
  readonly waitInstructions: readonly WaitInstruction[];
  readonly idle: { readonly mnemonic: string; readonly most: number };
}
