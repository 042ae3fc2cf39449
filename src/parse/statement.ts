/* The instruction that the engine has refused, as the values that the typed API would take. Only messages need it. */

import { ModifierRecordFields, OperandRecordFields } from '../../generated/engine/layout';
import { floatConstant, integerConstant, WRITTEN } from '../core/constant';
import type { Form, OperandKind } from '../core/form';
import { availableForms } from '../core/isa';
import { splitSuffix } from '../core/names';
import { widthBit } from '../core/operand-bits';
import { OFF_REGISTER, type Register } from '../core/register';
import { mnemonicNameAt } from '../decode/outline';
import { modifierIn, operandIn } from '../decode/values';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { OperandSort, Suffix } from '../engine/protocol';
import type { Scanner } from '../syntax/scanner';
import { formsOf, type InstructionSet } from '../target/instruction-set';

export interface Mnemonic {
  /** With any alias resolved, and without a suffix. */
  readonly name: string;
  /** As it is written, in lower case and without a suffix. */
  readonly written: string;
  readonly suffix: string;
  /** The first half of a dual-issue pair has none. */
  readonly forms: readonly Form[];
  /** Before this many operands, a name is a symbol and not a modifier. */
  readonly fewest: number;
}

export interface Statement {
  readonly mnemonic: Mnemonic;
  readonly start: Address;
  readonly operands: readonly { readonly value: unknown; readonly start: Address; readonly text: string }[];
  readonly modifiers: readonly { readonly key: string; readonly value: unknown; readonly start: Address }[];
}

/** As in llvm-mc, `_e32` may follow a mnemonic that has only one encoding. */
export const withSuffix = (forms: readonly Form[], suffix: string): Form[] =>
  forms.filter(([signature]): boolean => suffix === '' || (signature.encoding.suffix || '_e32') === suffix);

function writtenOperand(engine: Engine, record: Address): unknown {
  const value = record + OperandRecordFields.value;
  const flags = engine.int(record + OperandRecordFields.flags) | WRITTEN;
  switch (engine.int(record + OperandRecordFields.sort)) {
    case OperandSort.integer:
      return integerConstant(engine.long(value), flags);
    case OperandSort.float:
      return floatConstant('float', engine.double(value), flags);
    case OperandSort.deferred:
      return floatConstant('deferred', 0, flags);
    default:
      return operandIn(engine, record);
  }
}

export function statementIn(engine: Engine, set: InstructionSet, scanner: Scanner): Statement {
  const { exports } = engine;
  const at = exports.instructionStart();
  const name = mnemonicNameAt(engine, exports.mnemonic());
  const suffix = exports.suffix() === Suffix.none ? '' : Suffix[exports.suffix()];
  const forms = withSuffix(availableForms(set.isa, formsOf(set.generation, name)), suffix);
  const [written] = splitSuffix(scanner.text(at, scanner.identifierEnd(at)).toLowerCase());
  return {
    mnemonic: { name, written, suffix, forms, fewest: exports.fewestOperands() },
    start: at,
    operands: Array.from({ length: exports.operandCount() }, (_, position) => {
      const record = exports.operandAt(position);
      const start = engine.int(record + OperandRecordFields.start);
      const text = engine.text(start, engine.int(record + OperandRecordFields.end)).trim();
      return { value: writtenOperand(engine, record), start, text };
    }),
    modifiers: Array.from({ length: exports.modifierCount() }, (_, index) => {
      const record = exports.modifierAt(index);
      return { ...modifierIn(engine, record), start: engine.int(record + ModifierRecordFields.start) };
    }),
  };
}

/** The register that an encoding implies, such as `vcc`. */
function impliedRegister({ isa, generation }: InstructionSet, { accepts, widths }: OperandKind): Register {
  const wanted = widths === undefined ? isa.laneMask : widthBit(widths[0]);
  const fits = ([register]: readonly [Register, ...unknown[]]): boolean =>
    (register.traits & accepts!) !== 0 && (register.widths & wanted) !== 0;
  return generation.specials.find(fits)?.[0] ?? OFF_REGISTER;
}

/** The form that has this many operands once some are left out, with the value of each of those. */
export function shortened(
  set: InstructionSet,
  { forms }: Mnemonic,
  count: number,
): { form: Form; implied: unknown[] } | undefined {
  const form = forms.find(
    ([{ operands }]): boolean =>
      operands.length > count && operands.filter(({ optional }) => !optional).length === count,
  );
  const implied = form?.[0].operands.map(({ kind, optional }): unknown =>
    !optional ? undefined : kind.syntax === 'register' ? impliedRegister(set, kind) : 0,
  );
  return form && implied && { form, implied };
}

/** The written operands, with those that were left out put in. */
export function withImplied(written: readonly unknown[], implied: readonly unknown[]): unknown[] {
  let next = 0;
  return implied.map((value): unknown => value ?? written[next++]);
}
