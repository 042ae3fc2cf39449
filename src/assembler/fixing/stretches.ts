/* A source's code in the stretches that are examined as one: a section, or all sections that branch to each other. */

import type { CodeLayout } from '../../flow/engine-list';
import type { SectionOffset } from '../../hazards/fix/code';
import { joinedAmong, JoinedCode } from '../../hazards/fix/joined-code';
import type { Position } from '../source/frames';
import type { SectionFragments } from './fragments';
import { codesIn, type Part, type Round } from './rounds';

export interface Stretch {
  readonly bytes: Uint8Array;
  readonly layout: CodeLayout;
  /** The engine's numbers. */
  readonly sections: readonly number[];
  /** Where a place in one of those is. */
  offsetOf(place: SectionOffset): number | undefined;
  /** Where the code at an offset is written, and whether as an instruction and not as data or padding. */
  positionAt(offset: number): Position;
  isInstruction(offset: number): boolean;
}

export function stretchesOf(round: Round, parts: readonly Part[]): Stretch[] {
  const fragments = new Map(parts.map((part) => [part.number, part.fragmentsIn(round)]));
  const sourceBy = (locate: (offset: number) => SectionOffset): Pick<Stretch, 'positionAt' | 'isInstruction'> => {
    const find = (at: number): [SectionFragments, number] => {
      const { section, offset } = locate(at);
      return [fragments.get(section)!, fragments.get(section)!.indexAt(offset)];
    };
    return {
      positionAt(offset): Position {
        const [own, index] = find(offset);
        return own.positionOf(index);
      },
      isInstruction(offset): boolean {
        const [own, index] = find(offset);
        return own.isInstruction(index);
      },
    };
  };

  const codes = codesIn(round, parts);
  const joined = joinedAmong(codes);
  const stretches = [...codes]
    .filter(([section]): boolean => !joined.has(section))
    .map(([section, code]): Stretch => ({
      bytes: code.bytes,
      layout: code,
      sections: [section],
      offsetOf: ({ offset }) => offset,
      ...sourceBy((offset) => ({ section, offset })),
    }));
  if (joined.size === 0) return stretches;
  const whole = new JoinedCode(joined);
  const { bytes, layout } = whole;
  const offsetOf = (place: SectionOffset): number | undefined => whole.offsetOf(place);
  return [
    ...stretches,
    { bytes, layout, sections: [...joined.keys()], offsetOf, ...sourceBy((at) => whole.locate(at)) },
  ];
}
