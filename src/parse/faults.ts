/* The words for each instruction that the engine refuses. Sound code never loads this, nor the descriptions that it reads. */

import { unsupported } from '../../generated/catalogue';
import { RefusalFields } from '../../generated/engine/layout';
import { specialNames } from '../../generated/registers';
import { unavailable } from '../core/operand-fault';
import { type NumberedFile, type Register, tuple, tupleFault, tupleName } from '../core/register';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { RefusalReason, RegisterFile } from '../engine/protocol';
import { SourceError } from '../engine/source-error';
import { lineEnd, type Scanner } from '../syntax/scanner';
import type { InstructionSet } from '../target/instruction-set';
import { unknownModifier } from './modifier-faults';
import { refusal } from './refusal';
import { statementIn } from './statement';
import { unknownMnemonic } from './unknown-mnemonic';

function absence({ target }: InstructionSet, register: Register): string {
  const { name, registers } = target.processor;
  const { file } = register;
  const cause =
    file === 's' || file === 'ttmp' ? `${name} ends at ${file}${registers[file] - 1}` : `${name} does not have it`;
  return `${unsupported[register.name] ?? unavailable(register)}: ${cause}`;
}

/** For a special register, `first` is its index among those. */
function registerFault(set: InstructionSet, file: RegisterFile, first: number, width: number): string {
  if (file === RegisterFile.special) return absence(set, specialNames[first][0]);
  const name = RegisterFile[file] as NumberedFile;
  const fault = tupleFault(name, first, width);
  if (fault !== undefined) return fault;
  if (name === 'v') return `register index is out of range: ${tupleName(name, first, width)}; the last is v255`;
  return absence(set, tuple(name, first, width));
}

/** @param record The engine's `Refusal`. */
export function refusalError(engine: Engine, set: InstructionSet, scanner: Scanner, record: Address): SourceError {
  const at = engine.int(record + RefusalFields.at);
  const number = (field: 'first' | 'width'): number => Number(engine.long(record + RefusalFields[field]));
  switch (engine.int(record + RefusalFields.reason)) {
    case RefusalReason.mnemonic: {
      const end = scanner.identifierEnd(at);
      return new SourceError(
        at,
        unknownMnemonic(set, engine.text(at, end), engine.text(end, lineEnd(engine.bytes, end))),
      );
    }
    case RefusalReason.register:
      return new SourceError(
        at,
        registerFault(set, engine.int(record + RefusalFields.file), number('first'), number('width')),
      );
    case RefusalReason.modifier:
      return unknownModifier(set, statementIn(engine, set, scanner), scanner, at);
    default:
      return refusal(set, statementIn(engine, set, scanner), scanner);
  }
}
