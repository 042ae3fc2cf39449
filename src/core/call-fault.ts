/* Works out what is wrong with a typed call that no form has taken. */

import { checkBuffer, type CodeBuffer } from './code-buffer';
import { diagnose, messageOf } from './diagnose';
import { EncodeError, tagOf } from './errors';
import type { Form } from './form';
import { availableForms, type Isa } from './isa';
import { prefixOf } from './names';
import { enumerable, isModifiers } from './options';

/** The forms behind a mnemonic, which may end in the suffix of an encoding. */
function formsNamed(isa: Isa, name: string): Form[] {
  const tables = isa.generation.families
    .filter(({ prefixes }): boolean => prefixes.some((prefix): boolean => prefixOf(name).startsWith(prefix)))
    .map(({ table }) => table());
  for (let end = name.length; end > 0; end = name.lastIndexOf('_', end - 1)) {
    const [stem, suffix] = [name.slice(0, end), name.slice(end)];
    const all = tables.find((table): boolean => Object.hasOwn(table, stem))?.[stem] ?? [];
    const forms = availableForms(isa, all).filter(([{ encoding }]) => suffix === '' || encoding.suffix === suffix);
    if (forms.length > 0) return forms;
  }
  return [];
}

/** A copy, so that the search for the fault runs no getter. */
function modifiersIn(mnemonic: string, value: object): Record<string, unknown> {
  const options = enumerable(value);
  if (options === undefined) {
    const message = `${mnemonic}: the modifiers are the properties of an object, and cannot be a ${tagOf(value)}`;
    throw new EncodeError('invalid-modifier', message, mnemonic);
  }
  const entries: [string, unknown][] = [];
  for (const key in options) entries.push([key, options[key]]);
  return Object.fromEntries(entries);
}

/** Finds the form that a refused call meant, and throws what is wrong with it. */
export function throwFault(isa: Isa, mnemonic: string, code: CodeBuffer, given: readonly unknown[]): never {
  checkBuffer(code);
  const forms = formsNamed(isa, mnemonic);
  const operands = given.slice(0, given.findLastIndex((each): boolean => each !== undefined) + 1);
  // A symbolic operand is a plain object too, so the last object is the modifiers only where no form has it as an operand.
  const isOperand = forms.some(([signature]): boolean => {
    const syntax = signature.operands[operands.length - 1]?.kind.syntax;
    return syntax === 'symbolic' || syntax === 'attribute';
  });
  const hasModifiers = !isOperand && isModifiers(operands.at(-1));
  const modifiers = hasModifiers ? modifiersIn(mnemonic, operands.pop() as object) : {};
  const fault = diagnose(isa, forms, { operands, modifiers, code });
  throw new EncodeError(fault.code, `${mnemonic}: ${messageOf(fault)}`, mnemonic, fault.name);
}
