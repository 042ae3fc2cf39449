/* Writes one function. */

import { show } from '../core/errors';
import type { Register } from '../core/register';
import type { Definition } from '../kernel/code-object';
import { optionsFault } from '../kernel/spec';
import { commonMembers, finish, type Members, refuseUnlessAllowed } from './body';
import { budgetFindings, functionBudget } from './budget';
import { type Callee, type Callees, firstOfFunctions, holdCallees, returnTo } from './calls';
import { invalidProgram } from './errors';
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

export function writeFunction(
  context: Context,
  subject: string,
  spec: FunctionSpec,
  callees: Callees,
  write: (body: Members<FunctionBody>, registers: object) => void,
): { handle: ProgramFunction; callee: Callee; definition: Definition } {
  const { name, budget } = spec;
  const fault = optionsFault(spec, RULES);
  if (fault !== undefined) throw invalidProgram(subject, fault);
  const writer = new Writer(context, subject, functionBudget(context.set.target, subject, budget));
  const first = firstOfFunctions(writer.hardware);
  for (const file of ['s', 'v'] as const) writer.registers.hold("a caller's launch", file, 0, first[file]);
  holdCallees(writer, callees);
  const returnAddress = writer.registers.allocate('s', 'the return address', 2);
  const [params, results] = [allocate(writer, spec.params), allocate(writer, spec.results)];
  const twice = Object.keys(params).find((key): boolean => Object.hasOwn(results, key));
  if (twice !== undefined) throw writer.misuse(`${twice} is both a parameter and a result`);

  const registers = { ...params, ...results };
  writer.run(
    write,
    { ...commonMembers(writer, callees), returnToCaller: () => returnTo(writer, returnAddress) },
    registers,
  );
  const { bytes, alignment, references, counts, operations, ...finished } = finish(writer, name, callees, 'function');
  const findings = [...finished.findings, ...budgetFindings(counts, budget)];
  refuseUnlessAllowed(writer, findings);
  return {
    handle: { name, ...counts, findings, registers, returnAddress } as unknown as ProgramFunction,
    callee: { name, params, results, returnAddress, counts, operations: [...operations.keys()] },
    definition: { name, section: '.text', alignment, bytes, size: bytes.length, references },
  };
}
