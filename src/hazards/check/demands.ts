/* Has the engine say what some code would lack without some of its waits and nops. */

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
import { type CodeLayout, withEngineList } from '../../flow/engine-list';
import { catalogueOf, InstructionList, type Operation } from '../../flow/instruction-list';
import type { InstructionSet } from '../../target/instruction-set';
import { runChecker, waitInstructionsOf } from './remedies';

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

/** @param absent By instruction: 1 where it counts as absent. */
export type DemandsWithout = (absent: Uint8Array) => Demand[];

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

function countersByCure(engine: Engine, set: InstructionSet): (string | undefined)[] {
  const counters: (string | undefined)[] = [];
  const records = engine.int(TABLES_END + BehaviourFields.waitInstructions);
  waitInstructionsOf(set).forEach(({ fields }, index): void => {
    const own = engine.int(engine.item(records, index) + WaitInstructionFields.fields);
    fields.forEach(
      ({ counter }, place) => (counters[engine.int(engine.item(own, place) + WaitFieldFields.cure)] = counter),
    );
  });
  return counters;
}

function readDemands(engine: Engine, instructions: InstructionList, last: Address): Demand[] {
  /** By a scoreboard's index, each with the two halves of the related ones. */
  const known: [low: number, high: number, scoreboard: Scoreboard][][] = [];
  const counters = countersByCure(engine, instructions.catalogue.set);
  const demands: Demand[] = [];
  for (let at = last; at !== 0; at = engine.int(at + DemandFields.previous)) {
    const low = engine.int(at + DemandFields.related);
    const high = engine.int(at + DemandFields.related + 4);
    const alike = (known[engine.int(at + DemandFields.scoreboard)] ??= []);
    let found = alike.find((each): boolean => each[0] === low && each[1] === high);
    if (!found) alike.push((found = [low, high, scoreboardOf(engine, instructions, at)]));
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

/** Gives `work` the list of some code, and a way to its demands under every precaution that a program takes. */
export function withDemands<Result>(
  set: InstructionSet,
  code: Uint8Array,
  layout: CodeLayout,
  work: (instructions: InstructionList, demandsWithout: DemandsWithout) => Result,
): Result {
  return withEngineList(set, code, layout, (engine, listed): Result => {
    const instructions = new InstructionList(catalogueOf(set), code, layout, [engine, listed]);
    return work(instructions, (absent) => {
      engine.setInt(listed + InstructionListFields.absent, engine.put(absent)[0]);
      engine.setInt(listed + InstructionListFields.lastDemand, 0);
      runChecker(engine, instructions.catalogue.set, 'program');
      return readDemands(engine, instructions, engine.int(listed + InstructionListFields.lastDemand));
    });
  });
}
