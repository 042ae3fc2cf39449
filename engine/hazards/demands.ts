/*
 * What the code would lack without some of its waits and nops. Unlike remedies, demands are not taken as met, so each
 * says what the instructions before it must provide.
 */
import { Cure } from '../../src/engine/protocol';
import { Hazard } from '../base/behaviour';
import { create } from '../base/memory';
import { NO_REGISTERS } from '../flow/accesses';
import { Demand, indexOf, Instruction, instructions } from '../flow/instruction-list';
import { eventAt, Scoreboard } from './scoreboard';
import { endScoreboard, scoreboardAt } from './state';

export function noteDemand(
  hazard: Hazard,
  scoreboard: Scoreboard,
  at: usize,
  consumer: Instruction,
  needed: i32,
): void {
  const demand = create<Demand>();
  demand.related = hazard.needs;
  demand.scoreboard = <i32>ctz(scoreboard.bit);
  demand.consumer = <i32>indexOf(consumer);
  demand.producer = <i32>indexOf(eventAt(at).producer);
  demand.registers = eventAt(at).registers;
  demand.age = scoreboard.ageAt(at);
  demand.needed = needed;
  demand.cure = hazard.cure;
  demand.previous = changetype<Demand | null>(instructions.lastDemand);
  instructions.lastDemand = changetype<usize>(demand);
}

/** Registers that one instruction must wait for are there for all that follow it. */
export function dropAwaited(lastKnown: usize): void {
  for (let at = instructions.lastDemand; at != lastKnown; at = changetype<usize>(changetype<Demand>(at).previous)) {
    const demand = changetype<Demand>(at);
    if (demand.cure < Cure.counter || demand.needed > 0 || demand.registers == NO_REGISTERS) continue;
    const scoreboard = scoreboardAt(demand.scoreboard);
    scoreboard.dropThose(demand.registers);
    if (scoreboard.isEmpty) endScoreboard(scoreboard);
  }
}

/** Adds the chain of one block's demands to that of the code. */
export function appendDemands(newest: usize): void {
  if (newest == 0) return;
  let oldest = changetype<Demand>(newest);
  while (oldest.previous) oldest = oldest.previous!;
  oldest.previous = changetype<Demand | null>(instructions.lastDemand);
  instructions.lastDemand = newest;
}
