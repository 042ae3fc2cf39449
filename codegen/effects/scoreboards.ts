/* The checker follows each sort of producer once, on a scoreboard, however many hazards it has. */

import type { Hazard, Span } from './hazard';

/** A set of scoreboards is a 64-bit integer, and a label's state has seven bits for a distance. */
export const MOST_SCOREBOARDS = 64;
export const MOST_REACH = 127;

export interface Scoreboard {
  /** Its reach is the longest of the hazards that share it. */
  span: Span;
  /** Whether a hazard depends on which instruction the producer was. */
  tellsProducers: boolean;
  /** The `also` of those hazards. */
  readonly companions: Span[];
}

const spansOf = ({ span, also }: Hazard): Span[] => (span ? [span, ...also] : []);
const withEarlier = (span: Span | undefined): Span[] => (span ? [span, ...withEarlier(span.after)] : []);

const dependsOnProducer = ({ distances = [], withResult }: Hazard): boolean =>
  withResult === true ||
  distances.some(
    ({ producer, passes, same, is }): boolean => producer[0].length > 0 || Boolean(passes ?? same) || is === undefined,
  );

export class Scoreboards {
  /** An instruction works through them in this order. */
  readonly list: Scoreboard[] = [];
  private readonly places = new Map<Span, number>();

  constructor(hazards: readonly Hazard[]) {
    // A producer sees what came before it as it was, but a pair that it reads itself is marked first.
    const ranked = hazards.flatMap((hazard) =>
      spansOf(hazard).flatMap((last) =>
        withEarlier(last).map((span, depth) => ({ span, hazard, rank: span.inPairs ? -1 : depth })),
      ),
    );
    const keys = new Map<string, number>();
    for (const { span, hazard, rank } of ranked.sort((one, other): number => one.rank - other.rank)) {
      // Only a hazard with distances of its own can do with a scoreboard that lasts longer.
      const canStretch = span === hazard.span && hazard.distances !== undefined;
      const owner = hazard.also.includes(span) ? hazard.span : undefined;
      const key = JSON.stringify({ ...span, rank, owner, reach: canStretch || span.reach });
      if (!keys.has(key)) keys.set(key, this.list.push({ span, tellsProducers: false, companions: [] }) - 1);
      const scoreboard = this.list[keys.get(key)!];
      if (span.reach > scoreboard.span.reach) scoreboard.span = span;
      scoreboard.tellsProducers ||= span === hazard.span && dependsOnProducer(hazard);
      if (span === hazard.span) scoreboard.companions.push(...hazard.also);
      this.places.set(span, keys.get(key)!);
    }
  }

  placeOf(span: Span | undefined): number {
    return span ? this.places.get(span)! : -1;
  }

  /** The set of some spans' scoreboards. */
  of(spans: readonly Span[]): bigint {
    return this.where((_, place): boolean => spans.some((span): boolean => this.placeOf(span) === place));
  }

  /** All that must be followed for a hazard's sake. */
  neededBy(hazard: Hazard): bigint {
    return this.of(spansOf(hazard).flatMap(withEarlier));
  }

  /** Those that a wait for a counter can end. Without a counter, those that a wait for any can. */
  endedBy(counter: string | undefined): bigint {
    return this.where((span): boolean =>
      [span.counter, span.impliedBy].some((own): boolean => own !== undefined && own === (counter ?? own)),
    );
  }

  /** Those that have a flag. */
  with(flag: keyof Span): bigint {
    return this.where((span): boolean => span[flag] === true);
  }

  where(test: (span: Span, place: number) => boolean): bigint {
    const set = this.list.reduce(
      (bits, { span }, place) => (test(span, place) ? bits | (1n << BigInt(place)) : bits),
      0n,
    );
    return BigInt.asIntN(MOST_SCOREBOARDS, set);
  }
}
