/* Chooses the weakest wait and the fewest nops that are enough. */

import { accessTo, firstOf } from '../decode/accesses';
import type { WaitInstruction } from './hazard';
import type { Conduct, Rules } from './rules';
import type { Stepper, Violation } from './stepper';

/** Lines to insert, and the worst of what they mend. */
export interface Remedy {
  readonly violation: Violation;
  readonly lines: readonly string[];
}

const countFor = ({ hazard, age }: Violation): number => (hazard.span.isOrdered ? age : 0);
const shortfallOf = ({ age, needed }: Violation): number => (needed === Infinity ? 1 : needed - age);

/** Of equally bad ones, that of the last producer. */
const worstOf = (violations: readonly Violation[], badness: (violation: Violation) => number): Violation =>
  violations.reduce((worst, each) =>
    (badness(each) - badness(worst) || each.producer - worst.producer) > 0 ? each : worst,
  );

function waitWith(stepper: Stepper, rules: Rules, { mnemonic, before, fields }: WaitInstruction): Remedy | undefined {
  const needs = fields.flatMap((field) => {
    const own = stepper.violations.filter(({ hazard }): boolean => hazard.span.counter === field.counter);
    return own.length === 0 ? [] : [{ ...field, violation: worstOf(own, (each): number => -countFor(each)) }];
  });
  // A number has no way to leave a counter out.
  const isSpelled = fields[0].spelling !== undefined;
  if (needs.length < (isSpelled ? 1 : fields.length)) return undefined;
  for (const { counter, violation } of needs) stepper.state.wait(rules.tracksOf(counter), countFor(violation));
  stepper.insert(mnemonic, 1);
  const operand = isSpelled
    ? needs.map(({ spelling, violation }): string => `${spelling}(${countFor(violation)})`).join(' ')
    : `0x${needs.reduce((bits, { shift, violation }): number => bits | (countFor(violation) << shift), 0).toString(16)}`;
  return { violation: needs[0].violation, lines: [`${mnemonic} ${before}${operand}`] };
}

function repeat(stepper: Stepper, rules: Rules, violation: Violation): Remedy {
  const register = rules.catalogue.names.nameOf(accessTo(firstOf(violation.access), 1));
  const line = violation.hazard.remedy!.replaceAll('$register', register);
  const lines = new Array<string>(shortfallOf(violation)).fill(line);
  for (const each of lines) stepper.insert(each.split(' ')[0], 1);
  return { violation, lines };
}

function idle(stepper: Stepper, rules: Rules, violation: Violation): Remedy {
  const { mnemonic, most } = rules.table.idle;
  const lines: string[] = [];
  for (let left = shortfallOf(violation); left > 0; left -= most) lines.push(`${mnemonic} ${Math.min(left, most) - 1}`);
  stepper.insert(mnemonic, shortfallOf(violation));
  return { violation, lines };
}

/** Waits go first and nops last, because every instruction that is inserted is a wait state too. */
function nextRemedy(stepper: Stepper, rules: Rules): Remedy {
  for (const instruction of rules.table.waitInstructions) {
    const remedy = waitWith(stepper, rules, instruction);
    if (remedy !== undefined) return remedy;
  }
  const special = stepper.violations.filter(({ hazard }): boolean => hazard.remedy !== undefined);
  return special.length > 0
    ? repeat(stepper, rules, worstOf(special, shortfallOf))
    : idle(stepper, rules, worstOf(stepper.violations, shortfallOf));
}

/** Mends what the stepper has just found at an instruction, and leaves its state as if the lines were there. */
export function mend(stepper: Stepper, rules: Rules, instruction: number, conduct: Conduct): Remedy[] {
  const remedies: Remedy[] = [];
  do {
    const remedy = nextRemedy(stepper, rules);
    if (remedies.length > rules.table.hazards.length)
      throw new Error(`the remedy of ${remedy.violation.hazard.name} does not end it`);
    remedies.push(remedy);
  } while (stepper.check(instruction, conduct));
  return remedies;
}
