/*
 * The cold path. After every form of a mnemonic has refused some operands, this finds the form that was most likely
 * meant and says what is wrong. It calls the same checks as the typed functions do, one at a time.
 */

import { type CodeBuffer, Label } from './code-buffer';
import { type ErrorCode, INVALID_OPERAND, show } from './errors';
import type { Form, Modifier, Signature, Spelling } from './form';
import type { Isa } from './isa';
import { ABS, NEG, SEXT } from './operand-bits';
import { operandFault } from './operand-fault';
import { Register } from './register';
import { explainSymbolic } from './symbolic';

export interface Fault {
  readonly code: ErrorCode;
  /** llvm-mc's words. */
  readonly headline: string;
  readonly cause: string;
  /** The operand or modifier at fault, by name. */
  readonly name?: string;
  /** Its position among the operands, or its key among the modifiers. */
  readonly at?: number | string;
  /** How much of the call fitted the form. */
  readonly progress: number;
}

export interface Call {
  readonly operands: readonly unknown[];
  readonly modifiers: Readonly<Record<string, unknown>>;
  /** Where it was to go: the distance to a label depends on it. */
  readonly code: CodeBuffer;
  /** Where it was assembly: how each operand was written. Modifiers then have an order, and assembly's names. */
  readonly written?: readonly string[];
}

/** The progress of a form that the call fits in outline. */
export const FITS = 1000;
export const TOO_FEW = 'too few operands for instruction';

export function messageOf({ headline, cause }: Pick<Fault, 'headline' | 'cause'>): string {
  if (cause === '') return headline;
  return `${headline}${headline.endsWith('.') ? ' ' : ': '}${cause}`;
}

export function findSpelling(signature: Signature, key: string): [Modifier, Spelling] | undefined {
  for (const modifier of signature.modifiers.list) {
    const spelling = modifier.spellings.find((candidate): boolean => candidate.key === key);
    if (spelling !== undefined) return [modifier, spelling];
  }
  return undefined;
}

const spelled = (call: Call, spelling: Spelling): string => (call.written ? spelling.name : spelling.key);
const spellingsOf = (call: Call, modifier: Modifier): string =>
  modifier.spellings.map((each): string => spelled(call, each)).join(', ');

function countFault(signature: Signature, call: Call): Fault | undefined {
  const wanted = signature.operands.length;
  const given = call.operands.length;
  if (wanted === given) return undefined;
  const names = signature.operands.map((slot): string => slot.name).join(', ');
  const cause = `it takes ${wanted} operand${wanted === 1 ? '' : 's'}${names && ` (${names})`}, and got ${given}`;
  if (given > wanted)
    return { code: 'operand-count', headline: INVALID_OPERAND, cause, at: wanted, progress: wanted - 0.5 };
  const at = Object.keys(call.modifiers)[0];
  const name = signature.operands[given].name;
  return {
    code: 'operand-count',
    headline: at === undefined ? TOO_FEW : INVALID_OPERAND,
    cause,
    name,
    at,
    progress: given - 0.5,
  };
}

/** The first operand that does not fit at all, or else the first that nearly does. */
function operandsFault(isa: Isa, signature: Signature, call: Call): Fault | undefined {
  let near: Fault | undefined;
  for (let at = 0; at < Math.min(signature.operands.length, call.operands.length); at++) {
    const slot = signature.operands[at];
    const operand = call.operands[at];
    if (slot.kind.check(isa, operand, call.code) >= 0) continue;
    const found = operandFault(isa, slot, operand, call.code, call.written?.[at] ?? show(operand));
    const isBranch = slot.kind.syntax === 'branch' && operand instanceof Label;
    const code = !isBranch
      ? 'invalid-operand'
      : operand.family === call.code.labels
        ? 'branch-out-of-range'
        : 'invalid-label';
    // An operand that would do without its source modifiers came closer than one of the wrong sort.
    const onlyModifiers =
      operand instanceof Register &&
      operand.traits & (NEG | ABS | SEXT) &&
      slot.kind.check(isa, operand.modified(0), call.code) >= 0;
    const fault: Fault = {
      code,
      headline: found.headline,
      cause: found.cause,
      name: slot.name,
      at,
      progress: found.near ? FITS : at + (onlyModifiers ? 0.25 : 0),
    };
    if (!found.near) return fault;
    near ??= fault;
  }
  return near;
}

/** A modifier that the form lacks, or that comes out of order or twice. */
function outlineFault(signature: Signature, call: Call, keys: readonly string[]): Fault | undefined {
  const seen: [Modifier, Spelling][] = [];
  const rankOf = (modifier: Modifier): number => signature.modifiers.ranks[signature.modifiers.list.indexOf(modifier)];
  for (const [position, key] of keys.entries()) {
    const found = findSpelling(signature, key);
    const fault = (code: ErrorCode, cause: string): Fault => {
      return {
        code,
        headline: INVALID_OPERAND,
        cause,
        name: key,
        at: key,
        progress: signature.operands.length + position,
      };
    };
    if (found === undefined) {
      const known = signature.modifiers.list.map((modifier): string => spellingsOf(call, modifier)).join(', ');
      return fault(
        'unknown-modifier',
        `this form has no such modifier${call.written ? '' : ` as ${key}`}; it takes ${known || 'none'}`,
      );
    }
    const name = spelled(call, found[1]);
    const twin = seen.find(([modifier]): boolean => modifier === found[0]);
    if (twin !== undefined) return fault('illegal-combination', `${name} does not go with ${spelled(call, twin[1])}`);
    const later = call.written && seen.find(([modifier]): boolean => rankOf(modifier) > rankOf(found[0]));
    if (later) return fault('illegal-combination', `${name} must come before ${later[1].name}`);
    seen.push(found);
  }
  return undefined;
}

function missingFault(signature: Signature, call: Call, keys: readonly string[], missing: Modifier): Fault {
  const { spellings, message, name } = missing;
  const cause =
    spellings.length > 1
      ? `it needs one of ${spellingsOf(call, missing)}`
      : `it needs ${spelled(call, spellings[0])} (${spellings[0].allowed})`;
  const progress = message === undefined ? signature.operands.length + keys.length - 0.75 : FITS;
  return { code: 'missing-modifier', headline: message ?? TOO_FEW, cause, name, progress };
}

function modifierValueFault(isa: Isa, signature: Signature, call: Call, keys: readonly string[]): Fault | undefined {
  const { list } = signature.modifiers;
  const given = (modifier: Modifier): Spelling | undefined =>
    modifier.spellings.find((each): boolean => keys.includes(each.key));
  const missing = list.find((modifier): boolean => modifier.default === undefined && given(modifier) === undefined);
  // One that has words of its own is a rule, which llvm-mc checks after the values.
  if (missing !== undefined && missing.message === undefined) return missingFault(signature, call, keys, missing);
  for (const modifier of list) {
    const spelling = given(modifier);
    if (spelling === undefined || spelling.check(isa, call.modifiers[spelling.key]) >= 0) continue;
    const value = call.modifiers[spelling.key];
    const allowed = spelling.symbolic
      ? explainSymbolic(spelling.symbolic, isa.symbols, value)
      : `allowed: ${spelling.allowed}`;
    const headline = spelling.message ?? modifier.message ?? `invalid ${spelling.name} value.`;
    const cause = `${spelled(call, spelling)} is ${show(value)}; ${allowed}`;
    return { code: 'invalid-modifier', headline, cause, name: spelling.key, at: spelling.key, progress: FITS };
  }
  return missing && missingFault(signature, call, keys, missing);
}

/** For a call whose operands and modifiers are each accepted. */
function ruleFault(isa: Isa, signature: Signature, call: Call): Fault | undefined {
  const given = signature.modifiers.read(isa, call.modifiers);
  if (given === undefined) return undefined;
  const checked = Int32Array.from(signature.operands, ({ kind }, at) => kind.check(isa, call.operands[at], call.code));
  const rule = signature.rules.find(({ isBroken }): unknown => isBroken(checked, given));
  if (rule === undefined) return undefined;
  const name = rule.at[Math.max(0, rule.offendingOperand?.(checked, given) ?? 0)];
  const position = signature.operands.findIndex((slot): boolean => slot.name === name);
  let cause = position < 0 ? '' : `${name} is ${call.written?.[position] ?? show(call.operands[position])}`;
  if (rule.sized !== undefined) {
    const { operand, width } = rule.sized;
    const wanted = width(given);
    const needed = wanted === 0 ? 'off' : `${wanted} register${wanted === 1 ? '' : 's'}`;
    cause = `${signature.operands[operand].name} is ${show(call.operands[operand])}, where these modifiers need ${needed}`;
  }
  const at =
    position >= 0
      ? position
      : signature.modifiers.list
          .find((each): boolean => each.name === name)
          ?.spellings.find(({ key }): boolean => key in call.modifiers)?.key;
  return { code: 'illegal-combination', headline: rule.message, cause, name, at, progress: FITS };
}

/** What keeps one form from encoding the call, if anything. */
export function formFault(isa: Isa, [signature]: Form, call: Call): Fault | undefined {
  const keys = Object.keys(call.modifiers).filter((key): boolean => call.modifiers[key] !== undefined);
  const operands = operandsFault(isa, signature, call);
  if (operands !== undefined && operands.progress < FITS) return operands;
  return (
    countFault(signature, call) ??
    outlineFault(signature, call, keys) ??
    modifierValueFault(isa, signature, call, keys) ??
    operands ??
    ruleFault(isa, signature, call)
  );
}

/** How well a form suits the call's outline, which outweighs how far its operands fitted. */
function affinity([signature]: Form, call: Call): number {
  const keys = Object.keys(call.modifiers);
  const known = keys.filter((key): boolean => findSpelling(signature, key) !== undefined).length;
  return 100 * known + (signature.operands.length === call.operands.length ? 50 : 0);
}

export function diagnose(isa: Isa, forms: readonly Form[], call: Call): Fault {
  let best: Fault = {
    code: 'invalid-operand',
    headline: INVALID_OPERAND,
    cause: 'no form takes these operands',
    progress: -1,
  };
  let bestScore = -Infinity;
  for (const form of forms) {
    const fault = formFault(isa, form, call);
    const score =
      fault === undefined ? -Infinity : fault.progress === FITS ? 100 * FITS : fault.progress + affinity(form, call);
    if (score > bestScore) [best, bestScore] = [fault!, score];
  }
  return best;
}
