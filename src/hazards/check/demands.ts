/* Reads what the engine has noted of each instruction that comes too soon after another. */

import { cached } from '../../core/cached';
import {
  BehaviourFields,
  DemandFields,
  EffectFields,
  HazardActionFields,
  InstructionListFields,
  ScoreboardRuleFields,
  WaitFieldFields,
  WaitFields,
  WaitInstructionFields,
} from '../../../generated/engine/layout';
import type { Engine } from '../../engine/engine';
import type { Address } from '../../engine/exports';
import { TABLES_END } from '../../engine/protocol';
import type { InstructionList, Operation } from '../../flow/instruction-list';
import type { WaitInstruction } from './texts';

/** What an operation does to a scoreboard. From `waitsFor` up there is a bit for each of its counters. */
export const Action = { ages: 1, produces: 2, ends: 4, touchesRelated: 8, waitsFor: 16 } as const;

/** A scoreboard, as one hazard sees it. `engine/base/behaviour.ts` describes these. */
export interface Scoreboard {
  readonly isOrdered: boolean;
  readonly isUncounted: boolean;
  readonly countsWaitStates: boolean;
  /** Whether it starts only while another is running. */
  readonly isChained: boolean;
  /** By the index of an operation: a set of `Action`. */
  readonly actions: Int32Array;
}

/** An instruction that would come too soon after another. */
export interface Demand {
  readonly scoreboard: Scoreboard;
  /** Indexes in the instruction list. */
  readonly consumer: number;
  readonly producer: number;
  /** The producer's, as an access, or 0. */
  readonly registers: number;
  /** How much stands between the two on the shortest path, and how much must. The latter is 0 where no distance helps. */
  readonly age: number;
  readonly needed: number;
  /** Where its remedy is a wait: for which counter. */
  readonly counter: string | undefined;
}

/** By a scoreboard's index, each with the two halves of the set of the related ones. */
const knownScoreboards = new WeakMap<object, [low: number, high: number, scoreboard: Scoreboard][][]>();

const setAt = (engine: Engine, address: Address): bigint =>
  BigInt(engine.int(address) >>> 0) | (BigInt(engine.int(address + 4) >>> 0) << 32n);

function actionOf(engine: Engine, { record }: Operation, own: bigint, related: bigint): number {
  if (record === 0) return 0;
  const action = engine.int(record + EffectFields.action);
  const has = (address: Address, scoreboards: bigint): boolean => (setAt(engine, address) & scoreboards) !== 0n;
  let result = 0;
  if (has(action + HazardActionFields.ticks, own)) result |= Action.ages;
  if (has(action + HazardActionFields.produces, own)) result |= Action.produces;
  if (has(action + HazardActionFields.ends, own)) result |= Action.ends;
  if (has(action + HazardActionFields.ticks, related) || has(action + HazardActionFields.ends, related))
    result |= Action.touchesRelated;
  const waits = engine.int(action + HazardActionFields.waits);
  for (let index = 0; index < engine.int(waits); index++) {
    const wait = engine.item(waits, index);
    if (has(wait + WaitFields.scoreboards, own)) result |= Action.waitsFor << engine.int(wait + WaitFields.place);
    if (has(wait + WaitFields.scoreboards, related)) result |= Action.touchesRelated;
    if (has(wait + WaitFields.untilCounted, own) || has(wait + WaitFields.untilWaited, own)) result |= Action.ends;
  }
  return result;
}

function scoreboardOf(engine: Engine, { catalogue }: InstructionList, demand: Address): Scoreboard {
  const index = engine.int(demand + DemandFields.scoreboard);
  const rule = engine.item(engine.int(TABLES_END + BehaviourFields.scoreboards), index);
  const own = 1n << BigInt(index);
  const related = setAt(engine, demand + DemandFields.related) & ~own;
  return {
    isOrdered: engine.int(rule + ScoreboardRuleFields.isOrdered) === 1,
    isUncounted: engine.int(rule + ScoreboardRuleFields.isUncounted) === 1,
    countsWaitStates: engine.int(rule + ScoreboardRuleFields.countsWaitStates) === 1,
    isChained: engine.int(rule + ScoreboardRuleFields.after) >= 0,
    actions: Int32Array.from(catalogue.operations, (operation): number => actionOf(engine, operation, own, related)),
  };
}

function countersByCure(engine: Engine, waits: readonly WaitInstruction[]): (string | undefined)[] {
  const counters: (string | undefined)[] = [];
  const records = engine.int(TABLES_END + BehaviourFields.waitInstructions);
  waits.forEach(({ fields }, index): void => {
    const own = engine.int(engine.item(records, index) + WaitInstructionFields.fields);
    fields.forEach(
      ({ counter }, place) => (counters[engine.int(engine.item(own, place) + WaitFieldFields.cure)] = counter),
    );
  });
  return counters;
}

/** @param listed The engine's own list, once it has been checked. */
export function readDemands(
  engine: Engine,
  listed: Address,
  instructions: InstructionList,
  waits: readonly WaitInstruction[],
): Demand[] {
  const { catalogue } = instructions;
  const known = cached(knownScoreboards, catalogue, () => []);
  const counters = countersByCure(engine, waits);
  const demands: Demand[] = [];
  for (
    let at = engine.int(listed + InstructionListFields.lastDemand);
    at !== 0;
    at = engine.int(at + DemandFields.previous)
  ) {
    const low = engine.int(at + DemandFields.related);
    const high = engine.int(at + DemandFields.related + 4);
    const alike = (known[engine.int(at + DemandFields.scoreboard)] ??= []);
    let found = alike.find((each): boolean => each[0] === low && each[1] === high);
    if (!found) alike.push((found = [low, high, scoreboardOf(engine, instructions, at)]));
    else if (found[2].actions.length < catalogue.operations.length) found[2] = scoreboardOf(engine, instructions, at);
    demands.push({
      scoreboard: found[2],
      consumer: engine.int(at + DemandFields.consumer),
      producer: engine.int(at + DemandFields.producer),
      registers: engine.int(at + DemandFields.registers),
      age: engine.int(at + DemandFields.age),
      needed: engine.int(at + DemandFields.needed),
      counter: counters[engine.int(at + DemandFields.cure)],
    });
  }
  return demands.reverse();
}
