/* `effects.json` and `hazards.json` as TypeScript sees them. Their schemas describe each property. */

import type { PRECAUTIONS } from '../../src/hazards/check/texts';
import type { Effect } from '../../src/flow/effect';
import type { Conditional, Guarded, Placed } from '../definitions';
import type { DistanceCase, Hazard, Mode, Party, SpanFlags } from './hazard';

export type FieldValues = Readonly<Record<string, number | readonly [number, number]>>;

/** What a rule gives an effect as it stands. */
export const PLAIN_KEYS = [
  'flow',
  'passes',
  'computes',
  'drainsAll',
  'offsetUnit',
  'clause',
  'unit',
  'issueSlots',
  'latency',
] as const;

export interface EffectRule extends Conditional, Pick<Effect, (typeof PLAIN_KEYS)[number]> {
  readonly family?: string;
  readonly format?: string;
  readonly for?: string;
  readonly has?: string;
  readonly when?: FieldValues | readonly FieldValues[];
  readonly is?: string;
  readonly not?: string;
  readonly reads?: string;
  readonly writes?: string;
  readonly updates?: string;
  readonly ignores?: string;
  readonly merges?: string;
  readonly raises?: string;
  readonly spares?: string;
  readonly coherence?: string;
  readonly offsets?: string;
  readonly low?: string;
  readonly high?: string;
  readonly roles?: Readonly<Record<string, string>>;
  readonly banks?: Readonly<Record<string, number>>;
  readonly waits?: Readonly<Record<string, string>>;
  readonly waitLayout?: string;
  readonly waitStates?: string;
  readonly hardwareRegister?: string;
  readonly setsBanks?: string;
  readonly clauseLength?: string;
}

export interface EffectDefinitions {
  readonly classes: Readonly<Record<string, string>>;
  readonly kinds: Readonly<Record<string, string>>;
  readonly effects: readonly EffectRule[];
}

export type PartyDefinition = Omit<Party, 'is'> & { readonly is?: string };

export type CaseDefinition = Omit<DistanceCase, 'if' | 'producer' | 'consumer'> &
  Partial<Record<'if' | 'producer' | 'consumer', string>>;

export interface SpanDefinition extends SpanFlags {
  readonly producer?: PartyDefinition;
  readonly counts?: Guarded | readonly Guarded[];
  readonly until?: readonly PartyDefinition[];
  readonly counter?: Guarded | readonly Guarded[];
  readonly distance?: number | readonly CaseDefinition[];
  readonly after?: SpanDefinition;
}

export interface HazardDefinition
  extends
    SpanDefinition,
    Conditional,
    Pick<Hazard, 'name' | 'in' | 'notIn' | 'withResult' | 'lds' | 'remedyAtEntry' | 'fault'> {
  readonly xnack?: true | 'open';
  readonly unrelated?: true;
  readonly precaution?: keyof typeof PRECAUTIONS;
  readonly precautionIn?: string;
  readonly atExits?: true;
  readonly consumer: PartyDefinition | readonly PartyDefinition[];
  readonly remedy?: Guarded | readonly Guarded[];
  readonly also?: readonly SpanDefinition[];
}

export type ExitDefinition = Pick<HazardDefinition, 'consumer' | 'in' | 'notIn' | 'precaution'>;

export interface HazardDefinitions {
  readonly nop: string;
  readonly waitInstructions: readonly (Conditional & { readonly mnemonic: string; readonly before?: string })[];
  readonly modes?: Readonly<Record<string, Mode>>;
  readonly exits?: readonly ExitDefinition[];
  readonly waits: readonly HazardDefinition[];
  readonly hazards: readonly HazardDefinition[];
}

/** Definitions may lack either file. Their instructions then have no known effects, or no hazards. */
export interface Behaviour {
  readonly effects?: Placed<EffectDefinitions>;
  readonly hazards?: Placed<HazardDefinitions>;
}

export const wordsOf = (text: string | undefined): string[] => (text ? text.split(' ') : []);
