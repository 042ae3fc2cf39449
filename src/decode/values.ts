/* From the engine's records of operands and modifiers to the values that the typed API takes. */

import {
  FormFields,
  MnemonicFields,
  ModifierRecordFields,
  OperandRecordFields,
  SpellingFields,
} from '../../generated/engine/layout';
import { specialNames } from '../../generated/registers';
import { CHANNELS } from '../core/checks';
import { HIGH, TRAITS } from '../core/operand-bits';
import { type NumberedFile, OFF_REGISTER, type Register, tuple } from '../core/register';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { OperandSort, RegisterFile, ValueSort } from '../engine/protocol';

/** Its place among all that its mnemonic has in the generation. */
export function positionOfForm(engine: Engine, form: Address): number {
  const forms = engine.int(engine.int(form + FormFields.mnemonic) + MnemonicFields.forms);
  let position = 0;
  while (engine.item(forms, position) !== form) position++;
  return position;
}

function registerIn(engine: Engine, record: Address): Register {
  const field = (name: keyof typeof OperandRecordFields): number => engine.int(record + OperandRecordFields[name]);
  const whole =
    field('file') === RegisterFile.special
      ? (specialNames[field('index')]?.[0] ?? OFF_REGISTER)
      : tuple(RegisterFile[field('file')] as NumberedFile, field('index'), field('width'));
  const register = field('traits') & TRAITS.half ? (field('bits') & HIGH ? whole.h : whole.l) : whole;
  return register.modified(field('flags'));
}

/** Any operand but a constant, whose value depends on its type. A symbolic one stays a number. */
export function operandIn(engine: Engine, record: Address): unknown {
  const value = engine.int(record + OperandRecordFields.value);
  switch (engine.int(record + OperandRecordFields.sort)) {
    case OperandSort.register:
      return registerIn(engine, record);
    case OperandSort.choice:
      return engine.textAt(engine.int(record + OperandRecordFields.text));
    case OperandSort.attribute:
      return { attr: value >> 2, channel: CHANNELS[value & 3] };
    case OperandSort.list:
      return Array.from({ length: value }, (_, index) => registerIn(engine, engine.exports.listedAt(index)));
    default:
      return value;
  }
}

/** A symbolic one stays a number. */
export function modifierIn(engine: Engine, record: Address): { key: string; value: unknown } {
  const field = (name: keyof typeof ModifierRecordFields): number => engine.int(record + ModifierRecordFields[name]);
  const key = engine.textAt(engine.int(field('spelling') + SpellingFields.key));
  const number = Number(engine.long(record + ModifierRecordFields.value));
  switch (field('sort')) {
    case ValueSort.flag:
      return { key, value: number === 1 };
    case ValueSort.label:
      return { key, value: engine.text(field('label'), field('label') + field('length')) };
    case ValueSort.list: {
      const size = engine.int(field('spelling') + SpellingFields.itemSize);
      const items = Array.from({ length: field('length') }, (_, index) => (number >> (index * size)) % (1 << size));
      return { key, value: Object.freeze(items) };
    }
    default:
      return { key, value: number };
  }
}
