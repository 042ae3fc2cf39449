/* How many registers a kernel or a function may take. */

import { limitsOf } from '../capabilities/limits';
import { vgprsForWaves, wavesPerSimd } from '../capabilities/occupancy';
import { show } from '../core/errors';
import type { KernelFinding } from '../kernel/findings';
import type { Launch } from '../kernel/launch';
import { countRules, optionsFault, type RegisterCounts } from '../kernel/spec';
import { hardwareOf, wavesBySgprs } from '../target/hardware';
import type { TargetChoice } from '../target/select';
import type { Budget } from './allocator';
import { invalidProgram } from './errors';

export function functionBudget(target: TargetChoice, subject: string, given: RegisterCounts | undefined): Budget {
  const fault = given === undefined ? undefined : optionsFault(given, countRules(target));
  if (fault !== undefined) throw invalidProgram(subject, `in budget, ${fault}`);
  const { v, a } = target.processor.registers;
  const { sgprs = Infinity, vgprs = v, agprs = a } = given ?? {};
  return {
    s: Math.min(sgprs, limitsOf(target).sgprs),
    v: Math.min(vgprs, v),
    a: agprs,
    vectors: Infinity,
    cause: `on ${target.processor.name}${given ? ` with the budget ${show(given)}` : ''}`,
  };
}

/** A work-group must fit, whatever occupancy is wanted. */
export function kernelBudget(
  launch: Launch,
  subject: string,
  given: RegisterCounts | undefined,
  wanted: number = 1,
): Budget {
  const { placed, maxWorkgroupSize, extraSgprs } = launch;
  const budget = functionBudget(placed, subject, given);
  const needed = wavesPerSimd(placed, maxWorkgroupSize);
  const waves = Math.max(wanted, needed);
  let { s } = budget;
  while ((wavesBySgprs(hardwareOf(placed), s + extraSgprs) ?? waves) < waves) s--;
  const aim = wanted > needed ? `an occupancy of ${wanted}` : `a work-group of ${maxWorkgroupSize}`;
  return { ...budget, s, vectors: vgprsForWaves(placed, waves), cause: `${budget.cause}, for ${aim}` };
}

/** The allocator keeps to the budget, but code may name registers by itself. */
export function budgetFindings(counts: Required<RegisterCounts>, given: RegisterCounts = {}): KernelFinding[] {
  return (['sgprs', 'vgprs', 'agprs'] as const)
    .filter((key): boolean => counts[key] > (given[key] ?? Infinity))
    .map((key) => ({
      code: 'over-budget',
      message: `the code takes ${counts[key]} ${key}, and the budget is ${given[key]}`,
    }));
}
