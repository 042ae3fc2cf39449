/* Turns the cause of a refusal into an error at the right column, with any way out that assembly has. */

import { CodeBuffer } from '../core/code-buffer';
import { Constant } from '../core/constant';
import { type Call, diagnose, type Fault, FITS, formFault, messageOf, TOO_FEW } from '../core/diagnose';
import type { Form } from '../core/form';
import { availableForms, type Isa } from '../core/isa';
import { ABS, NEG, SEXT, TRAITS } from '../core/operand-bits';
import { INVALID_OPERAND } from '../core/errors';
import { Register } from '../core/register';
import { SourceError } from '../engine/source-error';
import type { Scanner } from '../syntax/scanner';
import { formsOf, type InstructionSet } from '../target/instruction-set';
import { describeOwners, equivalentNames, modifierOwners } from './catalogue';
import { formsInAnyMode, otherModes, wrongMode } from './modes';
import { earlyModifier, NOT_AN_OPERAND, repeatedModifier, strayFlag } from './modifier-faults';
import { processorsTaking } from './other-processors';
import { shortened, type Statement, withImplied, withSuffix } from './statement';

const WRONG_MODE = 'operands are not valid for this GPU or mode';
const BEFORE_VALUE = /^(?:\s|-(?=\D)|\||(?:neg|abs|sext|lit|lit64)\s*\()*/;

const fitsInOutline = (isa: Isa, forms: readonly Form[], call: Call): boolean =>
  availableForms(isa, forms).some((form): boolean => (formFault(isa, form, call)?.progress ?? FITS) === FITS);

/** For a line of another generation, whose mnemonic has another meaning here. */
function renamedError(set: InstructionSet, { mnemonic, start }: Statement, call: Call): SourceError | undefined {
  const isas = [set.isa, ...otherModes(set).map(({ isa }): Isa => isa)];
  const name = equivalentNames(mnemonic.written).find((other): boolean => {
    const forms = withSuffix(formsOf(set.generation, other), mnemonic.suffix);
    return isas.some((isa): boolean => fitsInOutline(isa, forms, call));
  });
  if (name === undefined) return undefined;
  const cause = `${mnemonic.written} has other operands here; with these, on ${set.isa.processor.name} it is ${name}`;
  return new SourceError(start, `${WRONG_MODE}: ${cause}`);
}

const flagsOf = (operand: unknown): number =>
  (operand instanceof Register ? operand.traits : operand instanceof Constant ? operand.flags : 0) & (NEG | ABS | SEXT);

/** llvm-mc reads a source modifier only where some form has one of its sort, and points inside it otherwise. */
function operandError(
  { generation }: InstructionSet,
  { mnemonic, operands: written }: Statement,
  call: Call,
  position: number,
  fault: Fault,
): SourceError {
  const flags = flagsOf(call.operands[position]);
  const { start } = written[position];
  const inner = start + BEFORE_VALUE.exec(call.written![position])![0].length;
  if (flags === 0) return new SourceError(call.written![position][0] === '-' ? start : inner, messageOf(fault));
  const sort = flags & SEXT ? TRAITS.sext : TRAITS.neg | TRAITS.abs;
  const readable = formsOf(generation, mnemonic.name).some(
    ([{ operands }]): boolean => ((operands[position]?.kind.accepts ?? 0) & sort) !== 0,
  );
  if (!readable && fault.progress < FITS)
    return new SourceError(start, messageOf({ ...fault, headline: NOT_AN_OPERAND }));
  return new SourceError(inner, messageOf(fault));
}

/** The statement as a call, with only its first `count` operands. */
function callOf({ operands, modifiers }: Statement, count: number): Call & { written: string[] } {
  const kept = operands.slice(0, count);
  return {
    operands: kept.map(({ value }) => value),
    modifiers: Object.fromEntries(modifiers.map(({ key, value }) => [key, value])),
    code: new CodeBuffer(0),
    written: kept.map(({ text }): string => text),
  };
}

/** Where operands were left out, the fault is looked for with them put in. */
function shortFormError(set: InstructionSet, statement: Statement, call: Call): SourceError | undefined {
  const { form, implied } = shortened(set, statement.mnemonic, call.operands.length) ?? {};
  if (form === undefined || implied === undefined) return undefined;
  const whole = {
    ...call,
    operands: withImplied(call.operands, implied),
    written: withImplied(call.written!, implied).map(String),
  };
  const fault = formFault(set.isa, form, whole);
  if (fault?.progress !== FITS) return undefined;
  const isWritten = typeof fault.at === 'number' && implied[fault.at] === undefined;
  const position = implied.slice(0, Number(fault.at)).filter((each): boolean => each === undefined).length;
  return new SourceError(isWritten ? statement.operands[position].start : statement.start, messageOf(fault));
}

/** For a line whose flags have been read as operands, since only another processor has a form with so few. */
function shorterElsewhere({ isa }: InstructionSet, statement: Statement): SourceError | undefined {
  const { mnemonic, operands, modifiers } = statement;
  const count = operands.findIndex(({ text }): boolean => modifierOwners().has(text));
  if (count < 0 || count >= mnemonic.fewest) return undefined;
  const flags = operands.slice(count).map(({ text, start }) => ({ key: text, value: true, start }));
  const others = processorsTaking({
    ...statement,
    operands: operands.slice(0, count),
    modifiers: [...flags, ...modifiers],
  });
  if (others.length === 0 || others.includes(isa.processor.name)) return undefined;
  // llvm-mc stops at the first word that it has not expected, which may be an `off`.
  const { start } = operands.find(({ text }, at): boolean => text === 'off' || at === count)!;
  const cause = `it takes ${mnemonic.fewest} operands here. Such operands are for ${describeOwners(others)}`;
  return new SourceError(start, `${INVALID_OPERAND}: ${cause}`);
}

function callError(set: InstructionSet, statement: Statement, call: Call): SourceError {
  const { mnemonic, start } = statement;
  const fault = diagnose(set.isa, mnemonic.forms, call);
  const advice =
    fault.progress < FITS
      ? wrongMode(set, (isa) => fitsInOutline(isa, formsInAnyMode(set, statement), call))
      : undefined;
  const renamed = fault.progress < FITS && advice === undefined ? renamedError(set, statement, call) : undefined;
  if (renamed !== undefined) return renamed;
  const isForbiddenFlag = fault.code === 'invalid-modifier' && call.modifiers[fault.at!] === true;
  const others = (fault.progress < FITS || isForbiddenFlag) && advice === undefined ? processorsTaking(statement) : [];
  if (others.length > 0 && !others.includes(set.isa.processor.name)) {
    return new SourceError(start, `${WRONG_MODE}: ${fault.cause}. Such operands are for ${describeOwners(others)}`);
  }
  if (typeof fault.at === 'number' && advice === undefined) return operandError(set, statement, call, fault.at, fault);
  if (advice === undefined) {
    const position = Object.keys(call.modifiers).indexOf(String(fault.at));
    const at = position < 0 ? start : statement.modifiers[position].start;
    // A buffer format may stand before the last operand, so it has taken no operand's place.
    return new SourceError(
      at,
      messageOf(fault.code === 'operand-count' && at === start ? { ...fault, headline: TOO_FEW } : fault),
    );
  }
  // llvm-mc points at a lane mask of the wrong width, unless it is the implied `vcc`.
  const position = Number(fault.at);
  const meant = mnemonic.forms.filter((form): boolean =>
    otherModes(set).some(({ isa }): boolean => fitsInOutline(isa, [form], call)),
  );
  const named = meant.some(([{ encoding, operands }]): boolean => {
    const slot = operands[position];
    return encoding.suffix === meant[0][0].encoding.suffix && slot?.kind.widths === undefined && slot?.bits.length > 0;
  });
  const isImplied = call.written![position] === 'vcc' && meant[0]?.[0].operands[position]?.bits.length === 0;
  if (!named || isImplied) return new SourceError(start, `${WRONG_MODE}: ${advice}`);
  return operandError(set, statement, call, position, {
    ...fault,
    cause: `${fault.name} is ${call.written![position]}; ${advice}`,
  });
}

export function refusal(set: InstructionSet, statement: Statement, scanner: Scanner): SourceError {
  const { mnemonic, operands, start } = statement;
  if (mnemonic.forms.length === 0)
    return new SourceError(start, `${TOO_FEW}: ${mnemonic.name} needs :: and a second half`);
  const misplaced = earlyModifier(statement, scanner) ?? repeatedModifier(statement, scanner);
  if (misplaced !== undefined) return misplaced;

  // A modifier that the mnemonic lacks has been read as an operand: as a symbol, or `scc` as the register.
  const whole = callOf(statement, operands.length);
  const stray = whole.written.findIndex(
    (text, index): boolean => index >= mnemonic.fewest && modifierOwners().has(text),
  );
  const call = stray < 0 ? whole : callOf(statement, stray);
  if (stray >= 0 && fitsInOutline(set.isa, mnemonic.forms, call))
    return strayFlag(set, statement, whole.written[stray], operands[stray].start);
  return shorterElsewhere(set, statement) ?? shortFormError(set, statement, call) ?? callError(set, statement, call);
}
