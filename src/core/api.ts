/* Makes `emit` and `encode` for one target out of its generation's tables. */

import { isModifiers } from './checks';
import { checkBuffer, CodeBuffer } from './code-buffer';
import { diagnose, messageOf } from './diagnose';
import { EncodeError } from './errors';
import type { Encoder, Form, Generation } from './form';
import { availableForms, createIsa, type Isa, type Processor } from './isa';
import { functionName } from './names';

/** One function that tries each form in turn. */
export function chain(isa: Isa, forms: readonly Form[], otherwise: Encoder): Encoder {
  return forms.reduceRight(
    (next: Encoder, [signature, opcode, opcode2 = 0]): Encoder => signature.routine(isa, next, opcode | 0, opcode2 | 0),
    otherwise,
  );
}

const operandCount = ([signature]: Form): number => signature.operands.length;

function refuse(isa: Isa, mnemonic: string, forms: readonly Form[], code: CodeBuffer, given: unknown[]): never {
  checkBuffer(code);
  const operands = given.slice(0, given.findLastIndex((each): boolean => each !== undefined) + 1);
  // A symbolic operand is a plain object too, so the last object is the modifiers only where no form has it as an operand.
  const last = operands.at(-1);
  const isOperand = forms.some(([signature]): boolean => {
    const syntax = signature.operands[operands.length - 1]?.kind.syntax;
    return syntax === 'symbolic' || syntax === 'attribute';
  });
  const modifiers = !isOperand && isModifiers(last) ? (operands.pop() as Record<string, unknown>) : {};
  const fault = diagnose(isa, forms, { operands, modifiers, code });
  throw new EncodeError(fault.code, `${mnemonic}: ${messageOf(fault)}`, mnemonic, fault.name);
}

/** A routine hands on two arguments past its own operands, so the forms with most operands go first. */
function byOperandCount(isa: Isa, forms: readonly Form[], refusal: Encoder): Encoder {
  const most = Math.max(...forms.map(operandCount));
  const longest = forms.filter((form): boolean => operandCount(form) === most);
  const others = forms.filter((form): boolean => operandCount(form) < most);
  if (others.length === 0) return chain(isa, longest, refusal);
  const shorter = byOperandCount(isa, others, refusal);
  if (others.every((form): boolean => operandCount(form) === most - 1)) return chain(isa, longest, shorter);
  // Much shorter forms would cut off arguments that the refusal needs.
  return chain(isa, longest, (code, ...given): void => {
    const isShorter = given[most - 1] === undefined || isModifiers(given[most - 1]);
    (isShorter ? shorter : refusal)(code, ...given);
  });
}

function emitter(isa: Isa, mnemonic: string, forms: readonly Form[]): Encoder {
  return byOperandCount(isa, forms, (code, ...given): void => refuse(isa, mnemonic, forms, code, given));
}

type Encode = (...operands: unknown[]) => Uint8Array;

const scratch = new CodeBuffer(64);
const scratchBytes = new Uint8Array(scratch.data.buffer);

function returningBytes(emit: Encoder): Encode {
  // Named parameters, as many as the longest instruction and its modifiers need, spare an array for each call.
  return (a, b, c, d, e, f, g, h, i, j): Uint8Array => {
    scratch.end = 0;
    emit(scratch, a, b, c, d, e, f, g, h, i, j);
    const bytes = new Uint8Array(scratch.end);
    for (let at = 0; at < bytes.length; at++) bytes[at] = scratchBytes[at];
    return bytes;
  };
}

/** The forms behind each name of a mnemonic: all of them without a suffix, and some with each suffix. */
export function formsBySuffix(forms: readonly Form[]): Map<string, Form[]> {
  const groups = new Map<string, Form[]>([['', [...forms]]]);
  for (const form of forms) {
    const { suffix } = form[0].encoding;
    if (suffix !== '') groups.set(suffix, [...(groups.get(suffix) ?? []), form]);
  }
  return groups;
}

export function aliasesByMnemonic(aliases: Readonly<Record<string, string>>): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const [alias, mnemonic] of Object.entries(aliases)) found.set(mnemonic, [...(found.get(mnemonic) ?? []), alias]);
  return found;
}

export interface Functions {
  readonly emit: Readonly<Record<string, Encoder>>;
  readonly encode: Readonly<Record<string, Encode>>;
}

/** In the typed API, `.l` and `.h` work wherever the hardware has them, whatever assembly would need. */
export function bindFunctions(generation: Generation, processor: Processor, features: Iterable<string>): Functions {
  const all = new Set(features);
  if (all.has('true16')) all.add('real-true16');
  const isa = createIsa(generation, processor, all);
  const emit: Record<string, Encoder> = {};
  const encode: Record<string, Encode> = {};
  const aliases = aliasesByMnemonic(generation.aliases);
  for (const [mnemonic, candidates] of generation.tables.flatMap((table) => Object.entries(table))) {
    const forms = availableForms(isa, candidates);
    if (forms.length === 0) continue;
    for (const [suffix, group] of formsBySuffix(forms)) {
      const appending = emitter(isa, mnemonic + suffix, group);
      const returning = returningBytes(appending);
      for (const spelling of [mnemonic, ...(aliases.get(mnemonic) ?? [])]) {
        const name = functionName(spelling + suffix);
        emit[name] = appending;
        encode[name] = returning;
      }
    }
  }
  return { emit, encode };
}
