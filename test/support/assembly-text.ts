/* Assembly for a typed call, written without the engine so that tests can hold the two against each other. */

import { Constant, floatConstant, LIT, LIT64 } from '../../src/core/constant';
import { isInlineInteger, type ValueType } from '../../src/core/constant-bits';
import { doubleOfHighWord } from '../../src/core/float';
import type { BitRuns, Form, OperandKind, Spelling } from '../../src/core/form';
import { PAIR_SEPARATOR } from '../../src/core/names';
import { ABS, NEG, SEXT } from '../../src/core/operand-bits';
import type { Attribute } from '../../src/core/operand-types';
import type { SymbolicKind } from '../../src/core/symbolic';
import { fieldValue, nameOf } from '../../src/core/symbolic/tables';
import { Symbolic } from '../../src/engine/protocol';
import { floatText, hex } from '../../src/print/numbers';
import { printSymbolic } from '../../src/print/symbolic';
import type { InstructionSet } from '../../src/target/instruction-set';

export const sizeOf = (runs: BitRuns): number => runs.reduce((size, count, at) => size + (at % 2) * count, 0);

/** Under a source modifier there is no `lit()`, and the literal of a double must be written as a float. */
export function withModifiers(value: number | Constant, flags: number, type: ValueType): Constant {
  if (typeof value === 'number') return floatConstant('plain', value, flags);
  const isDouble = type.size === 64 && value.kind === 'bits' && !isInlineInteger(value.value) && value.high === 0;
  const double = isDouble ? doubleOfHighWord(value.low) : NaN;
  return Number.isFinite(double) ? floatConstant('plain', double, flags) : value.modified(flags);
}

const integerText = (value: number | bigint): string => (isInlineInteger(Number(value)) ? String(value) : hex(value));

function constantText(constant: number | Constant, { plain }: ValueType): string {
  if (typeof constant === 'number') return plain === 'float' ? floatText(constant) : integerText(constant);
  const { kind, value, low, high, flags } = constant;
  let text = kind === 'plain' && plain === 'integer' ? integerText(value) : floatText(value);
  if (kind === 'bits') text = integerText((BigInt(high) << 32n) | BigInt(low >>> 0));
  if (flags & (LIT | LIT64)) return `${flags & LIT ? 'lit' : 'lit64'}(${text})`;
  if (flags & ABS) return `${flags & NEG ? '-' : ''}|${text}|`;
  return flags & SEXT ? `sext(${text})` : flags & NEG ? `neg(${text})` : text;
}

function symbolicText({ symbols }: InstructionSet, kind: SymbolicKind, bits: number): string {
  if (kind === 'vgprMsb') return hex(bits);
  if (kind !== 'waitcnt' && kind !== 'depctr' && kind !== 'delayAlu')
    return printSymbolic(Symbolic[kind], symbols, bits) ?? hex(bits);
  const { fields, mask } = symbols[kind];
  const values = fields.map((field) =>
    field.names ? nameOf(field.names, fieldValue(bits, field)) : fieldValue(bits, field),
  );
  if (bits & ~mask || values.includes(undefined)) return hex(bits);
  return fields.map(({ spelling }, at) => `${spelling}(${values[at]})`).join(kind === 'delayAlu' ? ' | ' : ' ');
}

function operandText(set: InstructionSet, operand: unknown, kind: OperandKind): string {
  if (kind.syntax === 'symbolic') return symbolicText(set, kind.symbolic!, kind.check(set.isa, operand));
  if (kind.syntax === 'attribute') return `attr${(operand as Attribute).attr}.${(operand as Attribute).channel}`;
  if (Array.isArray(operand)) return operand.length === 1 ? String(operand) : `[${operand.join(', ')}]`;
  // Only in hex does the top bit of a signed immediate mean a bit.
  if (kind.print === 'hex' && kind.syntax === 'immediate' && Number(operand) > 0x7fff) return hex(Number(operand));
  const isConstant = kind.type && (typeof operand === 'number' || operand instanceof Constant);
  return isConstant ? constantText(operand, kind.type!) : String(operand);
}

function modifierText(set: InstructionSet, { name, syntax, symbolic, check }: Spelling, value: unknown): string {
  if (syntax === 'flag' || syntax === 'word') return name;
  if (syntax === 'symbolic')
    return `${name}:${symbolicText(set, symbolic!, check(set.isa, value)) || check(set.isa, value)}`;
  return `${name}:${syntax === 'list' ? `[${value}]` : syntax === 'switch' ? Number(value) : value}`;
}

export function assemblyText(
  set: InstructionSet,
  mnemonic: string,
  [signature]: Form,
  operands: readonly unknown[],
  modifiers: Readonly<Record<string, unknown>> = {},
): string {
  const [first, second] = mnemonic.split(PAIR_SEPARATOR);
  const written = signature.operands.map(({ kind, separator }, at): string => {
    const follows = at > 0 && signature.operands[at - 1].kind.symbolic !== 'exportTarget';
    return (separator ? `${PAIR_SEPARATOR}${second} ` : follows ? ', ' : ' ') + operandText(set, operands[at], kind);
  });
  const given = signature.modifiers.list.flatMap(({ spellings }) =>
    spellings.filter(({ key }) => modifiers[key] !== undefined),
  );
  return [first + written.join(''), ...given.map((each) => modifierText(set, each, modifiers[each.key]))].join(' ');
}
