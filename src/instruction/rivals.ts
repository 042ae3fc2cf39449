/* Which earlier forms of a mnemonic might take the text of a later one. In doubt, a form counts as a rival. */

import type { Form, OperandKind, Signature } from '../core/form';
import { TRAITS } from '../core/operand-bits';

const VECTOR_FILES = TRAITS.v | TRAITS.a;
/** Every register has one of these. */
const FILES =
  VECTOR_FILES |
  TRAITS.half |
  TRAITS.s |
  TRAITS.vcc |
  TRAITS.m0 |
  TRAITS.exec |
  TRAITS.execHi |
  TRAITS.null |
  TRAITS.readOnly |
  TRAITS.ldsDirect |
  TRAITS.off;

const takesOnlyRegisters = ({ syntax, type }: OperandKind): boolean => syntax === 'register' && type === undefined;

/** Whether no operand is of both kinds. */
function exclude(one: OperandKind, other: OperandKind): boolean {
  if (one.syntax === 'immediate') return takesOnlyRegisters(other);
  if (other.syntax === 'immediate') return takesOnlyRegisters(one);
  if (!takesOnlyRegisters(one) || !takesOnlyRegisters(other)) return false;
  const shared = one.accepts! & other.accepts! & FILES;
  if (shared === 0) return true;
  // Some special registers have several widths.
  if (shared & ~VECTOR_FILES || one.widths === undefined || other.widths === undefined) return false;
  return !one.widths.some((width): boolean => other.widths!.includes(width));
}

/** Whether a signature lacks a modifier that another must be given, and so refuses all its instructions. */
function lacksRequired(signature: Signature, other: Signature): boolean {
  const has = (key: string): boolean =>
    signature.modifiers.list.some(({ spellings }): boolean => spellings.some((each): boolean => each.key === key));
  return other.modifiers.list.some(
    (modifier): boolean => modifier.default === undefined && !modifier.spellings.some(({ key }): boolean => has(key)),
  );
}

export function rivalsOf(form: Form, siblings: readonly Form[]): Form[] {
  const signature = form[0];
  const { operands } = signature;
  return siblings.slice(0, siblings.indexOf(form)).filter((sibling): boolean => {
    const other = sibling[0];
    return (
      other.operands.length === operands.length &&
      !lacksRequired(other, signature) &&
      !operands.some(({ kind }, index): boolean => exclude(kind, other.operands[index].kind))
    );
  });
}
