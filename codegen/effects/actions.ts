/* Works out what each effect does to a generation's scoreboards, as the records of `engine/base/behaviour.ts`. */

import type { HazardText } from '../../src/hazards/check/texts';
import { meets } from '../../src/core/features';
import { type Effect, type FieldBits, READS, type Use, WRITES } from '../../src/flow/effect';
import { Cure, Extent, LdsOverlap, OperandTest } from '../../src/engine/protocol';
import { type Image, type Pointer, remembering } from '../engine/image';
import { addMoves, movesOf } from '../engine/operands';
import { wordsOf } from './definitions';
import type { DistanceCase, Hazard, Party, Ways } from './hazard';
import type { Modes } from './modes';
import { Numbering } from './numbering';
import type { Scoreboards } from './scoreboards';

const BITS = 32;

const kindsOf = remembering(({ kinds }: Effect): ReadonlySet<string> => new Set(kinds));

export const holds = (ways: Ways, effect: Effect): boolean => ways.some((way): boolean => meets(kindsOf(effect), way));

export const addField = (image: Image, bits: FieldBits | undefined): Pointer =>
  bits ? addMoves(image, movesOf(0, bits)) : 0;

export const bitsWhere = <Item>(items: readonly Item[], test: (item: Item) => boolean): number =>
  items.reduce((bits, item, index): number => (test(item) ? bits | (1 << index) : bits), 0);

function textOf({ kind, name, span, distances, consumers, remedy, remedyAtEntry, fault }: Hazard): HazardText {
  const unit = span?.counts ? `${span.counts[0][0].toUpperCase()} instruction` : 'wait state';
  return {
    ...{ kind, name, remedy, remedyAtEntry, fault },
    isSource: span?.producer?.reads !== undefined,
    unit: distances && span?.counter === undefined && (!remedy || span?.counts) ? unit : undefined,
    needsLastVgpr: consumers.some(({ where }): boolean => where === 'lastAllocated') || undefined,
  };
}

interface AddedCheck {
  readonly pointer: Pointer;
  readonly isUnrelated: boolean;
}

export class HazardActions {
  readonly conditions = new Numbering<Ways>('conditions');
  readonly texts = new Numbering<HazardText>('texts');
  /** The names of files and registers. */
  readonly files = new Numbering<string>('files and registers', BITS);
  private readonly counters = new Numbering<string>('counters', BITS - Cure.counter);
  /** What distances ask of their producers. */
  private readonly traits = new Numbering<Ways>('sorts of producer in their distances', BITS);
  /** Hazards and the hazard actions of their remedies point to each other. */
  private readonly records: ReadonlyMap<Hazard, Pointer>;
  readonly of = remembering((effect: Effect): Pointer => this.addAction(effect));

  /** @param plain The effect of a mnemonic with nothing unusual in its fields. */
  constructor(
    private readonly image: Image,
    private readonly hazards: readonly Hazard[],
    private readonly scoreboards: Scoreboards,
    private readonly modes: Modes,
    plain: (mnemonic: string) => Effect,
  ) {
    this.records = new Map(hazards.map((hazard) => [hazard, image.reserve('Hazard')]));
    for (const { producer } of hazards.flatMap(({ distances = [] }) => distances)) this.traits.of(producer);
    for (const hazard of hazards) {
      const { remedy, remedyAtEntry } = hazard;
      image.fill(this.records.get(hazard)!, 'Hazard', {
        also: scoreboards.of(hazard.also),
        needs: scoreboards.neededBy(hazard),
        index: this.texts.of(textOf(hazard)),
        condition: this.conditions.of(hazard.if),
        modes: modes.neededBy(hazard),
        lds: LdsOverlap[hazard.lds ?? 'any'],
        withResult: hazard.withResult === true,
        cure: this.cureFor(hazard),
        remedy: remedy && !remedyAtEntry ? this.of(plain(wordsOf(remedy)[0])) : 0,
      });
    }
  }

  cureOf(counter: string): number {
    return Cure.counter + this.counters.of(counter);
  }

  private cureFor({ span, remedy, fault }: Hazard): number {
    if (fault !== undefined) return Cure.none;
    return span?.counter ? this.cureOf(span.counter) : remedy ? Cure.instruction : Cure.nop;
  }

  /** None where the effect is not of the party, or cannot have such registers as that names. */
  private select(effect: Effect, party: Party | undefined): Pointer[] {
    if (party === undefined || !holds(party.is, effect)) return [];
    const { role, exceptRole } = party;
    const filesOf = (use: Use, mode: number, names: string | undefined): number => {
      const hasRole = (role === undefined || use.role === role) && !wordsOf(exceptRole).includes(use.role ?? '');
      const fitting = wordsOf(names).filter(
        (name) => use.register === undefined || name === 'any' || name === use.register,
      );
      return use.mode & mode && hasRole
        ? fitting.reduce((bits, name): number => bits | (1 << this.files.of(name)), 0)
        : 0;
    };
    const isWhole = party.reads === undefined && party.writes === undefined;
    const files = isWhole
      ? []
      : effect.uses.map((use) => filesOf(use, READS, party.reads) | filesOf(use, WRITES, party.writes));
    if (!isWhole && !files.some(Boolean)) return [];
    return [
      this.image.record('Selection', {
        files: this.image.list(files),
        lastUse: files.findLastIndex(Boolean),
        test: OperandTest[party.where ?? 'none'],
      }),
    ];
  }

  private addDistances(effect: Effect, cases: readonly DistanceCase[]): Pointer {
    const records = cases
      .filter(({ consumer }): boolean => holds(consumer, effect))
      .map(({ if: ways, producer, passes = 0, role, same = '', is, plusPasses }): Pointer =>
        this.image.record('Distance', {
          condition: this.conditions.of(ways),
          traits: 1 << this.traits.of(producer),
          passes,
          uses: role === undefined ? -1 : bitsWhere(effect.uses, (use): boolean => use.role === role),
          sameRegisters: same.includes('registers'),
          sameOpcode: same.includes('opcode'),
          distance: is ?? plusPasses!,
          plusPasses: is === undefined,
        }),
      );
    return this.image.list(records);
  }

  /** Reads and writes are checked apart, so that a finding can say which it is. */
  private addChecks(effect: Effect, hazard: Hazard): AddedCheck[] {
    const parties = hazard.consumers.flatMap((party): Party[] =>
      party.reads && party.writes
        ? [
            { ...party, writes: undefined },
            { ...party, reads: undefined },
          ]
        : [party],
    );
    return parties.flatMap((party): AddedCheck[] =>
      this.select(effect, party).map((selection): AddedCheck => {
        const isUnrelated = party.unrelated === true;
        const pointer = this.image.record('Check', {
          hazard: this.records.get(hazard)!,
          selection,
          writes: party.writes !== undefined,
          isUnrelated,
          distances: hazard.distances ? this.addDistances(effect, hazard.distances) : 0,
        });
        return { pointer, isUnrelated };
      }),
    );
  }

  private addWaits({ waits = {}, drainsAll }: Effect): Pointer {
    const fields: [string | undefined, FieldBits][] = drainsAll ? [[undefined, []]] : Object.entries(waits);
    const records = fields.flatMap(([counter, bits], place): Pointer[] => {
      const scoreboards = this.scoreboards.endedBy(counter);
      const [untilCounted, untilWaited] = (['untilCounted', 'untilWaited'] as const).map(
        (flag) => scoreboards & this.scoreboards.with(flag),
      );
      const values = {
        scoreboards,
        untilCounted,
        untilWaited,
        place,
        count: addField(this.image, bits),
        most: 2 ** bits.length - 1,
      };
      return scoreboards === 0n ? [] : [this.image.record('Wait', values)];
    });
    return this.image.list(records);
  }

  private addAction(effect: Effect): Pointer {
    const { image, scoreboards } = this;
    const added = scoreboards.list.map((): AddedCheck[] => []);
    const errata: AddedCheck[] = [];
    for (const hazard of this.hazards)
      (hazard.span ? added[scoreboards.placeOf(hazard.span)] : errata).push(...this.addChecks(effect, hazard));
    const pointersOf = (list: readonly AddedCheck[]): Pointer[] => list.map(({ pointer }): Pointer => pointer);
    const checks = added.map(pointersOf);
    const endings = scoreboards.list.map(({ span }): Pointer[] =>
      span.until.flatMap((party): Pointer[] =>
        this.select(effect, party).map((selection) =>
          image.record('Ending', { selection, extent: Extent[party.ends ?? 'all'] }),
        ),
      ),
    );
    const productions = scoreboards.list.map(({ span }): Pointer[] => this.select(effect, span.producer));
    const having = (lists: readonly Pointer[][]): bigint =>
      scoreboards.where((_, place): boolean => lists[place].length > 0);
    const listOfLists = (lists: readonly Pointer[][]): Pointer =>
      image.list(lists.filter(({ length }): boolean => length > 0).map((list): Pointer => image.list(list)));
    return image.record('HazardAction', {
      consumes: having(checks),
      consumesRelated: scoreboards.where((_, place): boolean => added[place].some((each) => !each.isUnrelated)),
      consumesUnrelated: scoreboards.where((_, place): boolean => added[place].some((each) => each.isUnrelated)),
      ends: having(endings),
      produces: having(productions),
      ticks: scoreboards.where(({ reach, counts = [[]] }): boolean => reach > 0 && holds(counts, effect)),
      checks: listOfLists(checks),
      endings: listOfLists(endings),
      productions: image.list(productions.flat()),
      waits: this.addWaits(effect),
      waitStates: addField(image, effect.waitStates),
      errata: errata.length > 0 ? image.list(pointersOf(errata)) : 0,
      clauseLength: addField(image, effect.clauseLength),
      ...this.modes.changesOf(effect),
      passes: effect.passes ?? 0,
      traits: bitsWhere(this.traits.items, (ways): boolean => holds(ways, effect)),
    });
  }
}
