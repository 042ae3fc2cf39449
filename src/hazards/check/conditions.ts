/* Which of a generation's conditions hold, for a target and a purpose. */

import { meets } from '../../core/features';
import { findProcessor, type TargetChoice } from '../../target/select';
import { type HazardTexts, PRECAUTIONS, REPLAY } from './texts';

/** `check` reports what can be shown. `fix` also guards against what cannot be ruled out, and a `program` most of all. */
export type Purpose = 'check' | 'fix' | 'program';

const TAKEN: Readonly<Record<Purpose, readonly string[]>> = {
  check: [],
  fix: [PRECAUTIONS.fix],
  program: [PRECAUTIONS.fix, PRECAUTIONS.program],
};

/** A byte for each, with a bit for each processor on which the code may run and it holds. */
export function conditionsFor(
  { conditions, members }: HazardTexts,
  target: TargetChoice,
  purpose: Purpose,
): Uint8Array {
  const { processor, features, xnack } = target;
  const chosen = [
    ...[...features].filter((feature): boolean => !processor.features.includes(feature)),
    ...(xnack === 'on' ? [REPLAY.on, REPLAY.open] : xnack === 'any' ? [REPLAY.open] : []),
    ...TAKEN[purpose],
  ];
  const processors = members[processor.name]?.map(findProcessor) ?? [processor];
  const sets = processors.map((each): Set<string> => new Set([...each.features, ...chosen]));
  return Uint8Array.from(conditions, (ways): number =>
    sets.reduce((bits, set, bit): number => (ways.some((way) => meets(set, way)) ? bits | (1 << bit) : bits), 0),
  );
}
