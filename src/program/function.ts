/* Writes one function. */

import { show } from '../core/errors';
import { onDemand } from '../core/on-demand';
import type { Register } from '../core/register';
import type { Definition } from '../kernel/code-object';
import { optionsFault } from '../kernel/spec';
import { commonMembers, type Members } from './body';
import { budgetFindings, functionBudget } from './budget';
import { type Callee, type Callees, firstOfFunctions, holdCallees, returnTo } from './calls';
import { invalidProgram } from './errors';
import { finish, refuseUnlessAllowed, withLines } from './finish';
import type { Listed } from './listing';
import { lineFinder } from './replay';
import type { FunctionBody, FunctionSpec, ProgramFunction, Signature } from './types';
import { type Context, Writer } from './writer';

const RULES = { name: undefined, params: 'record', results: 'record', calls: undefined, budget: undefined } as const;

function allocate(writer: Writer, signature: Signature = {}): Record<string, Register> {
  const entries = Object.entries(signature ?? {}).map(([name, type]): [string, Register] => {
    const [, file, width] = /^([sv])gpr(\d*)$/.exec(String(type)) ?? [];
    if (file === undefined)
      throw writer.misuse(`${name} has the type ${show(type)}; allowed are vgpr, sgpr, vgpr2 and so on`);
    return [name, writer.registers.allocate(file as 's' | 'v', name, Number(width || 1))];
  });
  return Object.fromEntries(entries);
}

/** Takes the registers through which it is called. */
function takeInterface(
  writer: Writer,
  spec: FunctionSpec,
  callees: Callees,
): Pick<Callee, 'params' | 'results' | 'returnAddress'> {
  const first = firstOfFunctions(writer.hardware);
  for (const file of ['s', 'v'] as const) writer.registers.hold("a caller's launch", file, 0, first[file]);
  holdCallees(writer, callees);
  const returnAddress = writer.registers.allocate('s', 'the return address', 2);
  const [params, results] = [allocate(writer, spec.params), allocate(writer, spec.results)];
  const twice = Object.keys(params).find((key): boolean => Object.hasOwn(results, key));
  if (twice !== undefined) throw writer.misuse(`${twice} is both a parameter and a result`);
  return { params, results, returnAddress };
}

export function writeFunction(
  context: Context,
  subject: string,
  spec: FunctionSpec,
  callees: Callees,
  write: (body: Members<FunctionBody>, registers: object) => void,
): { handle: ProgramFunction; callee: Callee; definition: Definition; listed: Listed } {
  const { name, budget } = spec;
  const fault = optionsFault(spec, RULES);
  if (fault !== undefined) throw invalidProgram(subject, fault);
  const limits = functionBudget(context.set.target, subject, budget);
  const run = (own: Writer): ReturnType<typeof takeInterface> => {
    const taken = takeInterface(own, spec, callees);
    const helpers = own.helpers({ returnToCaller: () => returnTo(own, taken.returnAddress) });
    own.run(write, { ...commonMembers(own, callees), ...helpers }, { ...taken.params, ...taken.results });
    return taken;
  };
  const writer = new Writer(context, subject, limits);
  const { params, results, returnAddress } = run(writer);
  const lines = onDemand(() => lineFinder(writer, (traced) => run(new Writer(context, subject, limits, traced))));

  const { bytes, alignment, references, counts, operations, fixed, ...finished } = finish(writer, name, callees, {});
  const findings = withLines(writer, fixed, [...finished.findings, ...budgetFindings(counts, budget)], lines);
  refuseUnlessAllowed(writer, findings);
  const registers = { ...params, ...results };
  return {
    handle: { name, ...counts, findings, registers, returnAddress } as unknown as ProgramFunction,
    callee: { name, params, results, returnAddress, counts, operations: [...operations.keys()] },
    definition: { name, section: '.text', alignment, bytes, size: bytes.length, references },
    listed: { name, writer, fixed, lines, preamble: new Uint8Array(0) },
  };
}
