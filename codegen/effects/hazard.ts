/* A generation's hazards. `defs/schema/hazards.schema.json` describes each part. */

import type { HazardTexts } from '../../src/hazards/check/texts';
import type { LdsOverlap, OperandTest } from '../../src/engine/protocol';

/** The engine switches this mode on, and no instruction does. */
export const BARE_CALLEE = 'bare-callee';

/** It holds if all names of one list do. A name with `!` must be absent. */
export type Ways = readonly (readonly string[])[];

export interface Party {
  readonly is: Ways;
  readonly reads?: string;
  readonly writes?: string;
  readonly role?: string;
  readonly exceptRole?: string;
  readonly where?: keyof typeof OperandTest;
  readonly unrelated?: true;
  readonly ends?: 'those' | 'older';
}

/** What a span has as it is written. */
export interface SpanFlags {
  readonly impliedBy?: string;
  readonly untilCounted?: true;
  readonly uncounted?: true;
  readonly untilWaited?: true;
  readonly untilSilenced?: true;
  readonly startsAt?: 'kernel' | 'shader' | 'unseen-code';
  readonly lastsForClause?: true;
  readonly inPairs?: true;
  readonly takesOver?: true;
  readonly keepsDistance?: true;
  readonly once?: true;
}

/** The stretch of code after a producer, in which something is still in flight. */
export interface Span extends SpanFlags {
  readonly producer?: Party;
  readonly counts?: Ways;
  readonly until: readonly Party[];
  readonly counter?: string;
  /** Whether the counter falls in the order of what `counts`. */
  readonly isOrdered: boolean;
  readonly after?: Span;
  /** From this distance on nothing is left of it. It is 0 where distance does not end it. */
  readonly reach: number;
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
  readonly in?: string;
  readonly notIn?: string;
  /** An erratum of one instruction has none. */
  readonly span?: Span;
  readonly also: readonly Span[];
  readonly consumers: readonly Party[];
  readonly withResult?: true;
  /** Without any, it holds throughout its span. */
  readonly distances?: readonly DistanceCase[];
  readonly lds?: keyof typeof LdsOverlap;
  readonly remedy?: string;
  readonly remedyAtEntry?: true;
  readonly fault?: string;
}

export interface Mode {
  readonly leftBy?: string;
  readonly inCallee?: true;
}

export interface GenerationHazards extends Pick<HazardTexts, 'waitInstructions' | 'nop' | 'members'> {
  readonly modes: Readonly<Record<string, Mode>>;
  readonly hazards: readonly Hazard[];
}
