/* The checker and the fixer as the library offers them, with their arguments checked. */

import type { Finding } from './check';
import { CodeBuffer } from '../core/code-buffer';
import { EncodeError, show } from '../core/errors';
import { checkOptions } from '../core/known-options';
import { checkRawCode } from '../flow/decode-code';
import type { InstructionSet } from '../target/instruction-set';
import type { MendOptions } from './fix/fixer';
import { checkCode, type CheckOptions, fixCode, type MendedCode } from './typed';

const CHECK_RULES = { ignore: 'any', entries: 'any' } as const;

function checkArguments(call: string, code: CodeBuffer | Uint8Array, options: CheckOptions): void {
  if (!(code instanceof CodeBuffer))
    checkRawCode(call, code, "check(object) checks one, as does disassemble(object, { hazards: 'check' })");
  for (const key of ['ignore', 'entries'] as const) {
    const offsets: unknown = options[key] ?? [];
    if (Array.isArray(offsets) && offsets.every((offset): boolean => Number.isInteger(offset) && offset >= 0)) continue;
    throw new EncodeError('invalid-argument', `${call}: ${key} is ${show(offsets)}, and must be a list of offsets`);
  }
}

export function checkHazards(
  set: InstructionSet,
  code: CodeBuffer | Uint8Array,
  options: CheckOptions = {},
): Finding[] {
  checkOptions('checkHazards', options, CHECK_RULES);
  checkArguments('checkHazards', code, options);
  return checkCode(set, code, options);
}

export function mend(
  set: InstructionSet,
  code: CodeBuffer | Uint8Array,
  options: MendOptions & CheckOptions = {},
): MendedCode {
  checkOptions('mend', options, { hazards: ['check', 'fix'], longBranches: 'boolean', ...CHECK_RULES });
  checkArguments('mend', code, options);
  const { hazards = 'fix', longBranches, ignore, entries } = options;
  const { bytes, findings, offsetOf } = fixCode(set, code, { hazards, longBranches, ignore, entries });
  return { bytes: new Uint8Array(bytes), findings, offsetOf };
}
