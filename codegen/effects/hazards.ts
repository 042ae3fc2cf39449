/* Resolves `hazards.json` for one generation. */

import { type HazardTexts, PRECAUTIONS, REPLAY, type WaitInstruction } from '../../src/hazards/check/texts';
import { type Effect, IMPLICIT_REGISTERS } from '../../src/flow/effect';
import { NUMBERED_SGPR } from '../../src/flow/register-numbers';
import { below, listOf, type Place, type Placed } from '../definitions';
import { type Context, Scope, whereHolds } from '../resolve/scope';
import { holds } from './actions';
import {
  type CaseDefinition,
  type ExitDefinition,
  type HazardDefinition,
  type HazardDefinitions,
  type PartyDefinition,
  type SpanDefinition,
  wordsOf,
} from './definitions';
import type { FormEffects } from './forms';
import {
  BARE_CALLEE,
  type DistanceCase,
  type GenerationHazards,
  type Hazard,
  type Party,
  type Span,
  type Ways,
} from './hazard';
import { MOST_REACH, MOST_SCOREBOARDS, Scoreboards } from './scoreboards';

const FILES = ['any', 's', 'v', 'a', ...IMPLICIT_REGISTERS];
/** The engine has a byte for each condition, with a bit for each. */
const MOST_MEMBERS = 8;

/** The plain rules that `precautionIn` and `atExits` stand for. */
function variantsOf(hazard: HazardDefinition, exits: readonly ExitDefinition[]): HazardDefinition[] {
  const { precautionIn, atExits } = hazard;
  return [
    ...(precautionIn
      ? [
          { ...hazard, notIn: precautionIn },
          { ...hazard, precaution: 'fix' as const },
        ]
      : [hazard]),
    ...(atExits ? exits.map((exit): HazardDefinition => ({ ...hazard, unrelated: true, ...exit })) : []),
  ];
}

export class HazardResolver {
  private readonly effects: readonly Effect[];

  /** @param effectsOf By mnemonic, every effect that it can have. */
  constructor(
    private readonly context: Context,
    private readonly forms: FormEffects,
    private readonly effectsOf: ReadonlyMap<string, readonly Effect[]>,
  ) {
    this.effects = [...new Set([...effectsOf.values()].flat())];
  }

  resolve({ value, place }: Placed<HazardDefinitions>): GenerationHazards {
    const hazardsIn = (section: 'waits' | 'hazards', kind: Hazard['kind']): Hazard[] =>
      value[section].flatMap((each, index): Hazard[] =>
        variantsOf(each, value.exits ?? []).flatMap((definition): Hazard[] =>
          this.hazardOf(this.scopeAt(below(place, section, index)), definition, kind),
        ),
      );
    const hazards = [...hazardsIn('waits', 'wait'), ...hazardsIn('hazards', 'hazard')];
    const waitInstructions = value.waitInstructions.flatMap((each, index): WaitInstruction[] => {
      const scope = this.scopeAt(below(place, 'waitInstructions', index));
      const isThere = this.effectsOf.has(each.mnemonic) && scope.holds(each.if);
      return isThere ? [this.waitInstructionOf(scope, each.mnemonic, each.before ?? '')] : [];
    });
    for (const { name, span } of hazards) {
      if (span === undefined) continue;
      const isWaitedFor = waitInstructions.some(({ fields }) => fields.some(({ counter }) => counter === span.counter));
      if (span.counter !== undefined && !isWaitedFor)
        this.scopeAt(place).fail(
          `${name} needs an instruction that waits for ${span.counter} in ${this.context.generation.name}`,
        );
    }
    if (new Scoreboards(hazards).list.length > MOST_SCOREBOARDS)
      this.scopeAt(place).fail(`${this.context.generation.name} has more than ${MOST_SCOREBOARDS} sorts of producer`);
    const waitStates =
      this.effectsOf.get(value.nop)?.[0].waitStates ??
      this.scopeAt(below(place, 'nop')).fail(`"${value.nop}" has no "waitStates"`);
    const { modes = {} } = value;
    for (const [mode, { leftBy = mode }] of Object.entries(modes))
      this.kindsIn(this.scopeAt(below(place, 'modes', mode)), `${mode} || ${leftBy}`);
    const nop = { mnemonic: value.nop, most: 2 ** waitStates.length };
    return { hazards, modes, members: this.members(), waitInstructions, nop };
  }

  private members(): HazardTexts['members'] {
    const { definitions, generation } = this.context;
    const entries = generation.processors.flatMap(({ name }) => {
      const { value, place } = definitions.processors.get(name)!;
      const scope = this.scopeAt(place);
      if ((value.members?.length ?? 0) > MOST_MEMBERS) scope.fail(`it has more than ${MOST_MEMBERS} members`);
      const stray = value.members?.find((member) => !generation.processors.some((each) => each.name === member));
      if (stray !== undefined) scope.fail(`its member "${stray}" is no processor of ${generation.name}`);
      return value.members ? [[name, value.members] as const] : [];
    });
    return Object.fromEntries(entries);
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
    const unknown = ways.flat().find((kind): boolean => !this.forms.kinds.has(kind.replace(/^!/, '')));
    return unknown === undefined ? ways : scope.fail(`unknown kind "${unknown}"`);
  }

  private checkRoles(scope: Scope, ...lists: (string | undefined)[]): void {
    const unknown = lists.flatMap(wordsOf).find((role): boolean => !this.forms.roles.has(role));
    if (unknown !== undefined) scope.fail(`unknown role "${unknown}"`);
  }

  private partyOf(scope: Scope, party: PartyDefinition): Party {
    const unknown = [...wordsOf(party.reads), ...wordsOf(party.writes)].find(
      (name): boolean =>
        !FILES.includes(name) && !NUMBERED_SGPR.test(name) && !this.context.definitions.registers.has(`src_${name}`),
    );
    if (unknown !== undefined) scope.fail(`unknown register or file "${unknown}"`);
    this.checkRoles(scope, party.role, party.exceptRole);
    return { ...party, is: this.kindsIn(scope, party.is) };
  }

  private casesOf(scope: Scope, distance: SpanDefinition['distance']): DistanceCase[] | undefined {
    if (distance === undefined) return undefined;
    const cases: readonly CaseDefinition[] = typeof distance === 'number' ? [{ is: distance }] : distance;
    this.checkRoles(scope, ...cases.map(({ role }) => role));
    return cases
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

  private spanOf(scope: Scope, definition: SpanDefinition): Span {
    const { producer, until = [], after, impliedBy, untilCounted, untilWaited, untilSilenced, uncounted } = definition;
    const { inPairs, once, takesOver, keepsDistance, startsAt, lastsForClause } = definition;
    const [counter] = scope.all(definition.counter);
    const [counts] = scope.all(definition.counts);
    const mostPasses = Math.max(...this.effects.map(({ passes = 0 }): number => passes));
    const distances = this.casesOf(scope, definition.distance)?.map(
      (each): number => each.is ?? mostPasses + each.plusPasses!,
    );
    const isOrdered = counter !== undefined && counts !== undefined && distances === undefined;
    const reach = isOrdered
      ? this.highestCount(scope, counter) + Number(uncounted ?? 0)
      : Math.max(0, ...(distances ?? []));
    if (reach > MOST_REACH) scope.fail(`a distance of ${reach} is more than ${MOST_REACH}`);
    if (impliedBy !== undefined) this.highestCount(scope, impliedBy);
    return {
      producer: producer && this.partyOf(scope, producer),
      counts: counts === undefined ? undefined : this.kindsIn(scope, counts),
      until: until.map((each): Party => this.partyOf(scope, each)),
      ...{
        counter,
        isOrdered,
        reach,
        impliedBy,
        untilCounted,
        uncounted,
        untilWaited,
        untilSilenced,
        startsAt,
        lastsForClause,
        inPairs,
        once,
        takesOver,
        keepsDistance,
      },
      after: after && this.spanOf(scope, after),
    };
  }

  /** The checker inserts a remedy until the hazard is gone, so it must bring that nearer. */
  private checkRemedy(scope: Scope, { span, distances, remedy, fault }: Hazard): void {
    if (fault !== undefined || span?.counter !== undefined) return;
    if (span === undefined) scope.fail('needs a "producer", or a "fault" where one instruction has it');
    if (remedy === undefined) {
      if (distances === undefined || span.counts !== undefined)
        scope.fail('needs a "counter" or a "remedy", or a "distance" in wait states');
      return;
    }
    const effect = this.effectsOf.get(wordsOf(remedy)[0])?.[0] ?? scope.fail(`"${remedy}" is no instruction`);
    if (distances !== undefined && !holds(span.counts ?? [[]], effect)) scope.fail(`"${remedy}" is not what "counts"`);
  }

  private hazardOf(scope: Scope, definition: HazardDefinition, kind: Hazard['kind']): Hazard[] {
    const { name, xnack, precaution, also = [], consumer, unrelated, distance, producer, startsAt } = definition;
    const { notIn, withResult, lds, remedyAtEntry, fault } = definition;
    const ways = whereHolds(this.context, scope.place, definition.if);
    if (ways.length === 0) return [];
    for (const mode of [definition.in, notIn]) if (mode !== BARE_CALLEE) this.kindsIn(scope, mode);
    const circumstances = [
      ...(xnack ? [xnack === 'open' ? REPLAY.open : REPLAY.on] : []),
      ...(precaution ? [PRECAUTIONS[precaution]] : []),
    ];
    const hazard: Hazard = {
      ...{ kind, name, in: definition.in, notIn, withResult, lds, remedyAtEntry, fault },
      if: ways.map((way): string[] => [...way, ...circumstances]),
      span: (producer ?? startsAt) ? this.spanOf(scope, definition) : undefined,
      also: also.map((each): Span => this.spanOf(scope, each)),
      consumers: listOf(consumer).map((each): Party => this.partyOf(scope, { unrelated, ...each })),
      distances: this.casesOf(scope, distance),
      remedy: scope.binding({ register: '$register' }).all(definition.remedy)[0],
    };
    this.checkRemedy(scope, hazard);
    return [hazard];
  }
}
