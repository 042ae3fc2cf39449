/* Finds the processors that take the operands which this one has refused, as in code that is being ported. */

import { type Outlines, outlines as data } from '../../generated/outlines';
import { Constant } from '../core/constant';
import { constantBits, type ValueType } from '../core/constant-bits';
import { ABS, NEG, SEXT, TRAITS } from '../core/operand-bits';
import { Register } from '../core/register';
import type { Statement } from './statement';

function fits(
  [traits, widths, least, most]: Outlines['kinds'][number],
  operand: unknown,
  type: ValueType | undefined,
): boolean {
  if (operand instanceof Register) return (operand.traits & ~traits) === 0 && (operand.widths & widths) !== 0;
  if (!(operand instanceof Constant) || operand.flags & (NEG | ABS | SEXT) & ~traits) return false;
  if (least === undefined && type !== undefined) return constantBits(operand, traits, type) >= 0;
  // A mnemonic that takes no constant here may take a 32-bit literal elsewhere.
  const [first, last] = least === undefined ? [0, traits & TRAITS.literal ? 2 ** 32 - 1 : -1] : [least, most!];
  return operand.kind === 'bits' && Number(operand.value) >= first && Number(operand.value) <= last;
}

const formsByName = new Map<string, Outlines['mnemonics'][number][1]>();

/** It judges by the sorts of the operands and the names of the modifiers, so another rule may yet refuse the line. */
export function processorsTaking({ mnemonic, operands, modifiers }: Statement): string[] {
  const { written, suffix } = mnemonic;
  // An AGPR where none can stand has a message of its own.
  const isStrayAgpr = ({ value }: Statement['operands'][number], at: number): boolean =>
    value instanceof Register &&
    value.file === 'a' &&
    !mnemonic.forms.some(([signature]): boolean => ((signature.operands[at]?.kind.accepts ?? 0) & TRAITS.a) !== 0);
  if (operands.some(isStrayAgpr)) return [];
  if (!formsByName.has(written))
    formsByName.set(written, data.mnemonics.find(([names]) => names.includes(` ${written} `))?.[1] ?? []);
  const type = mnemonic.forms.flatMap(([signature]) => signature.operands).find(({ kind }) => kind.type)?.kind.type;
  const given = modifiers.map(({ key }): string => key);
  return formsByName.get(written)!.flatMap(([outline, owners]) => {
    const [own, keys, ...kinds] = data.outlines[outline];
    const [taken, needed] = data.keys[keys];
    const isMatch =
      (suffix === '' || suffix === (own || '_e32')) &&
      kinds.length === operands.length &&
      kinds.every((kind, at): boolean => fits(data.kinds[kind], operands[at].value, type)) &&
      given.every((key): boolean => taken.includes(key)) &&
      needed.every((group): boolean => group.some((key): boolean => given.includes(key)));
    return isMatch ? data.owners[owners].split(' ') : [];
  });
}
