/* Resolves `hazards.json` for one generation. */

import type {
  DistanceCase,
  GenerationHazards,
  Hazard,
  Party,
  Span,
  WaitInstruction,
  Ways,
} from '../../src/analysis/hazard';
import { type Effect, IMPLICIT_REGISTERS } from '../../src/decode/effect';
import { below, listOf, type Place, type Placed } from '../definitions';
import { type Context, Scope, whereHolds } from '../resolve/scope';
import {
  type HazardDefinition,
  type HazardDefinitions,
  type PartyDefinition,
  type SpanDefinition,
  wordsOf,
} from './definitions';
import type { FormEffects } from './forms';

const FILES = ['any', 's', 'v', 'a', ...IMPLICIT_REGISTERS];

export class HazardResolver {
  private readonly effects: readonly Effect[];

  /** @param effectsOf By mnemonic, every effect that it can have. */
  constructor(
    private readonly context: Context,
    private readonly kinds: ReadonlySet<string>,
    private readonly forms: FormEffects,
    private readonly effectsOf: ReadonlyMap<string, readonly Effect[]>,
  ) {
    this.effects = [...new Set([...effectsOf.values()].flat())];
  }

  resolve({ value, place }: Placed<HazardDefinitions>): GenerationHazards {
    const hazardsIn = (section: 'waits' | 'hazards', kind: Hazard['kind']): Hazard[] =>
      value[section].flatMap((each, index): Hazard[] =>
        this.hazardOf(this.scopeAt(below(place, section, index)), each, kind),
      );
    const hazards = [...hazardsIn('waits', 'wait'), ...hazardsIn('hazards', 'hazard')];
    const waitInstructions = value.waitInstructions.flatMap((each, index): WaitInstruction[] => {
      const scope = this.scopeAt(below(place, 'waitInstructions', index));
      const isThere = this.effectsOf.has(each.mnemonic) && scope.holds(each.if);
      return isThere ? [this.waitInstructionOf(scope, each.mnemonic, each.before ?? '')] : [];
    });
    for (const { name, span } of hazards) {
      const isWaitedFor = waitInstructions.some(({ fields }) => fields.some(({ counter }) => counter === span.counter));
      if (span.counter !== undefined && !isWaitedFor)
        this.scopeAt(place).fail(
          `${name} needs an instruction that waits for ${span.counter} in ${this.context.generation.name}`,
        );
    }
    const idles =
      this.effectsOf.get(value.idle)?.[0].idles ??
      this.scopeAt(below(place, 'idle')).fail(`"${value.idle}" has no "idles"`);
    return { hazards, waitInstructions, idle: { mnemonic: value.idle, most: 2 ** idles.length } };
  }

  private scopeAt(place: Place): Scope {
    return new Scope(this.context, place, []);
  }

  private waitInstructionOf(scope: Scope, mnemonic: string, before: string): WaitInstruction {
    const waits = this.effectsOf.get(mnemonic)![0].waits ?? scope.fail(`${mnemonic} waits for nothing`);
    const layout = this.forms.waitLayoutOf(mnemonic);
    const spelled = layout === undefined ? [] : this.forms.waitFields(scope, layout);
    const fields = Object.entries(waits).map(([counter, [shift]]) => {
      const field = spelled.find(({ key }): boolean => key === counter);
      return { counter, shift, spelling: field && (field.spelling ?? field.key) };
    });
    return { mnemonic, before, fields };
  }

  private kindsIn(scope: Scope, text: string | undefined): Ways {
    const ways = text?.split(' || ').map((way): string[] => way.split(' && ')) ?? [[]];
    const unknown = ways.flat().find((kind): boolean => !this.kinds.has(kind.replace(/^!/, '')));
    return unknown === undefined ? ways : scope.fail(`unknown kind "${unknown}"`);
  }

  private partyOf(scope: Scope, party: PartyDefinition): Party {
    const unknown = [...wordsOf(party.reads), ...wordsOf(party.writes)].find(
      (name): boolean => !FILES.includes(name) && !this.context.definitions.registers.has(`src_${name}`),
    );
    if (unknown !== undefined) scope.fail(`unknown register or file "${unknown}"`);
    return { ...party, is: this.kindsIn(scope, party.is) };
  }

  private casesOf(scope: Scope, distance: SpanDefinition['distance']): DistanceCase[] | undefined {
    if (distance === undefined) return undefined;
    return (typeof distance === 'number' ? [{ is: distance }] : distance)
      .map((each): DistanceCase => ({
        ...each,
        if: whereHolds(this.context, scope.place, each.if),
        producer: this.kindsIn(scope, each.producer),
        consumer: this.kindsIn(scope, each.consumer),
      }))
      .filter((each): boolean => each.if.length > 0);
  }

  /** A full counter stalls the wave, so no more than its highest count can be in flight. */
  private highestCount(scope: Scope, counter: string): number {
    const widths = this.effects.flatMap(({ waits }): number[] => (waits?.[counter] ? [waits[counter].length] : []));
    return widths.length > 0 ? 2 ** Math.max(...widths) - 1 : scope.fail(`nothing waits for "${counter}"`);
  }

  private spanOf(scope: Scope, definition: SpanDefinition & Partial<HazardDefinition>): Span {
    const { producer, until = [], impliedBy, after, unrelated, inPairs, once } = definition;
    const [counter] = scope.all(definition.counter);
    const [counts] = scope.all(definition.counts);
    const mostPasses = Math.max(...this.effects.map(({ passes = 0 }): number => passes));
    const distances = this.casesOf(scope, definition.distance)?.map(
      (each): number => each.is ?? mostPasses + (each.plusPasses ?? 0),
    );
    const isOrdered = counter !== undefined && counts !== undefined && distances === undefined;
    if (impliedBy !== undefined) this.highestCount(scope, impliedBy);
    return {
      producer: this.partyOf(scope, producer),
      counts: counts === undefined ? undefined : this.kindsIn(scope, counts),
      until: until.map((each): Party => this.partyOf(scope, each)),
      ...{ counter, isOrdered: isOrdered || undefined, impliedBy, unrelated, inPairs, once },
      after: after && this.spanOf(scope, { ...after, unrelated }),
      reach: isOrdered ? this.highestCount(scope, counter) : distances && Math.max(...distances),
    };
  }

  private hazardOf(scope: Scope, definition: HazardDefinition, kind: Hazard['kind']): Hazard[] {
    const { name, xnack, also, consumer, distance, counter } = definition;
    const ways = whereHolds(this.context, scope.place, definition.if);
    if (ways.length === 0) return [];
    const [remedy] = scope.binding({ register: '$register' }).all(definition.remedy);
    if (distance === undefined && remedy === undefined && counter === undefined)
      scope.fail('needs a "distance", a "counter" or a "remedy"');
    if (remedy !== undefined && !this.effectsOf.has(wordsOf(remedy)[0])) scope.fail(`"${remedy}" is no instruction`);
    return [
      {
        ...{ kind, name, if: ways, xnack, remedy },
        span: this.spanOf(scope, definition),
        also: also && this.spanOf(scope, also),
        consumers: listOf(consumer).map((each): Party => this.partyOf(scope, each)),
        distances: this.casesOf(scope, distance),
      },
    ];
  }
}
