/* The words for each instruction that the engine refuses. Sound code never loads this, nor the descriptions that it reads. */

import { unsupported } from '../../generated/catalogue';
import { specialNames } from '../../generated/registers';
import { unavailable } from '../core/operand-fault';
import { type NumberedFile, type Register, tuple, tupleFault, tupleName } from '../core/register';
import { RegisterFile } from '../engine/protocol';
import type { InstructionSet } from '../target/instruction-set';

export { unknownModifier } from './modifier-faults';
export { refusal } from './refusal';
export { statementIn } from './statement';
export { unknownMnemonic } from './unknown-mnemonic';

function absence({ target }: InstructionSet, register: Register): string {
  const { name, registers } = target.processor;
  const { file } = register;
  const cause =
    file === 's' || file === 'ttmp' ? `${name} ends at ${file}${registers[file] - 1}` : `${name} does not have it`;
  return `${unsupported[register.name] ?? unavailable(register)}: ${cause}`;
}

/** For a special register, `first` is its index among those. */
export function registerFault(set: InstructionSet, file: RegisterFile, first: number, width: number): string {
  if (file === RegisterFile.special) return absence(set, specialNames[first][0]);
  const name = RegisterFile[file] as NumberedFile;
  const fault = tupleFault(name, first, width);
  if (fault !== undefined) return fault;
  if (name === 'v') return `register index is out of range: ${tupleName(name, first, width)}; the last is v255`;
  return absence(set, tuple(name, first, width));
}
