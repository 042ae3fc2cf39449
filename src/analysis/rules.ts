/* Turns a target's hazards into tracks, and works out once for each operation what it does to them. */

import { hazardLines } from '../../generated/hazards';
import { meets } from '../core/isa';
import { type Effect, type FieldBits, READS, WRITES } from '../decode/effect';
import type { Catalogue, Operation } from '../decode/listing';
import type { GenerationHazards, Hazard, Party, Span, Ways } from './hazard';

/** Sets of tracks are the bits of an integer. */
const MOST_TRACKS = 32;
const ANYTHING: Ways = [[]];
const NO_HAZARDS: GenerationHazards = { hazards: [], waitInstructions: [], idle: { mnemonic: '', most: 1 } };

export const holds = (ways: Ways, names: ReadonlySet<string>): boolean =>
  ways.some((way): boolean => meets(names, way));

/** A span that one or more hazards share. Its reach is their longest. */
export interface TrackRule {
  readonly span: Span;
  reach: number;
  /** The track that must be running for this one to start, or -1. */
  after: number;
  /** Those that must be followed for its sake. */
  needs: number;
  /** Whether a distance depends on which instruction the producer was. */
  tellsProducers: boolean;
}

/** Some of an operation's accesses: those with one of these uses, to one of these registers. */
export interface Selection {
  readonly uses: number;
  readonly members: Uint8Array;
}

/** No selections stand for the instruction as a whole. */
export type Selections = readonly Selection[];

export interface Check {
  readonly hazard: Hazard;
  readonly selections: Selections;
  /** A track that must have the same register, or -1. */
  readonly also: number;
}

/** What an operation does to one track. */
export interface Step {
  readonly checks: readonly Check[];
  readonly endings: readonly { readonly selections: Selections; readonly onlyThose: boolean }[];
  readonly ticks: boolean;
  readonly produces: Selections | undefined;
}

/** What an operation does to all tracks. Each set has those on which it does one thing. */
export interface Conduct {
  readonly kinds: ReadonlySet<string>;
  readonly steps: readonly Step[];
  readonly consumes: number;
  readonly changes: number;
  readonly produces: number;
  readonly waits: readonly { readonly tracks: number; readonly bits: FieldBits }[];
  readonly idles: FieldBits | undefined;
  readonly flow: Effect['flow'];
}

export class Rules {
  readonly table: GenerationHazards;
  /** An instruction works through them in this order. */
  readonly tracks: TrackRule[] = [];
  private readonly hazards: readonly Hazard[];
  private readonly places = new Map<Span, number>();
  private readonly members = new Map<string, Uint8Array>();
  private readonly conducts: (Conduct | undefined)[] = [];

  constructor(readonly catalogue: Catalogue) {
    const { processor, features, xnack } = catalogue.set.target;
    const line = hazardLines[processor.generation];
    this.table = line === undefined ? NO_HAZARDS : (JSON.parse(line) as GenerationHazards);
    this.hazards = this.table.hazards.filter((each) => holds(each.if, features) && (!each.xnack || xnack === 'on'));

    // A producer sees what came before it as it was, but a pair that it reads itself is marked first.
    const earlier = this.hazards.flatMap(({ span }): Span[] => (span.after ? [span.after] : []));
    const spans = [
      ...earlier.filter(({ inPairs }) => inPairs),
      ...this.hazards.flatMap(({ span, also }): Span[] => (also ? [span, also] : [span])),
      ...earlier.filter(({ inPairs }) => !inPairs),
    ];
    const keys = new Map<string, number>();
    for (const span of spans) {
      const key = JSON.stringify({ ...span, reach: span.reach !== undefined });
      if (!keys.has(key))
        keys.set(key, this.tracks.push({ span, reach: 0, after: -1, needs: 0, tellsProducers: false }) - 1);
      const track = this.tracks[keys.get(key)!];
      track.reach = Math.max(track.reach, span.reach ?? 0);
      this.places.set(span, keys.get(key)!);
    }
    if (this.tracks.length > MOST_TRACKS)
      throw new Error(`${processor.name} has more than ${MOST_TRACKS} sorts of producer`);
    for (const { span, also, distances = [] } of this.hazards) {
      const track = this.tracks[this.placeOf(span)];
      track.after = this.placeOf(span.after);
      for (const other of [span, span.after, also]) if (other) track.needs |= 1 << this.placeOf(other);
      track.tellsProducers ||= distances.some(
        (each) => each.producer[0].length > 0 || each.passes || each.same || each.is === undefined,
      );
    }
  }

  /** The tracks that a wait for a counter can end. */
  tracksOf(counter: string | undefined): number {
    return this.where(({ counter: own, impliedBy }): boolean =>
      counter ? own === counter || impliedBy === counter : Boolean(own ?? impliedBy),
    );
  }

  where(test: (span: Span, index: number) => boolean): number {
    return this.tracks.reduce((set, { span }, index): number => (test(span, index) ? set | (1 << index) : set), 0);
  }

  conductOf(operation: Operation): Conduct {
    return (this.conducts[operation.index] ??= this.makeConduct(operation));
  }

  private placeOf(span: Span | undefined): number {
    return span ? this.places.get(span)! : -1;
  }

  private makeConduct(operation: Operation): Conduct {
    const { kinds: names, waits = {}, drainsAll, idles, flow } = operation.effect;
    const kinds = new Set(names);
    const select = (party: Party): Selections[] => (holds(party.is, kinds) ? this.select(operation, party) : []);
    const checks = this.tracks.map((): Check[] => []);
    for (const hazard of this.hazards) {
      for (const selections of hazard.consumers.flatMap(select)) {
        checks[this.placeOf(hazard.span)].push({ hazard, selections, also: this.placeOf(hazard.also) });
      }
    }
    const steps = this.tracks.map(({ span, reach }, index): Step => ({
      checks: checks[index],
      endings: span.until.flatMap((party) =>
        select(party).map((selections) => ({ selections, onlyThose: party.onlyThose === true })),
      ),
      ticks: reach > 0 && holds(span.counts ?? ANYTHING, kinds),
      produces: select(span.producer)[0],
    }));
    const counts = Object.entries(waits).map(([counter, bits]) => ({ tracks: this.tracksOf(counter), bits }));
    return {
      kinds,
      steps,
      consumes: this.where((_, index): boolean => steps[index].checks.length > 0),
      changes: this.where((_, index): boolean => steps[index].ticks || steps[index].endings.length > 0),
      produces: this.where((_, index): boolean => steps[index].produces !== undefined),
      waits: drainsAll ? [{ tracks: this.tracksOf(undefined), bits: [] }] : counts.filter(({ tracks }) => tracks !== 0),
      idles,
      flow,
    };
  }

  /** One list if the operation can have such registers as the party names, else none. */
  private select({ effect }: Operation, { reads, writes, role, exceptRole }: Party): Selections[] {
    if (reads === undefined && writes === undefined) return [[]];
    const selections: Selection[] = [];
    for (const [mode, names] of [[READS, reads] as const, [WRITES, writes] as const]) {
      if (names === undefined) continue;
      if (!this.members.has(names)) this.members.set(names, this.catalogue.names.membersOf(names.split(' ')));
      const members = this.members.get(names)!;
      const uses = effect.uses.reduce((set, use, index): number => {
        const hasRole =
          (role === undefined || use.role === role) && (exceptRole === undefined || use.role !== exceptRole);
        const isNamed = use.register === undefined || names === 'any' || names.split(' ').includes(use.register);
        return use.mode & mode && hasRole && isNamed ? set | (1 << index) : set;
      }, 0);
      if (uses !== 0) selections.push({ uses, members });
    }
    return selections.length > 0 ? [selections] : [];
  }
}

const known = new WeakMap<Catalogue, Rules>();

export function rulesOf(catalogue: Catalogue): Rules {
  if (!known.has(catalogue)) known.set(catalogue, new Rules(catalogue));
  return known.get(catalogue)!;
}
