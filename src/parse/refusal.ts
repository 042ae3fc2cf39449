/* Turns the cause of a refusal into an error at the right column, with any way out that assembly has. */

import { unsupported } from '../../generated/catalogue';
import { CodeBuffer } from '../core/code-buffer';
import { Constant } from '../core/constant';
import { type Call, diagnose, type Fault, FITS, formFault, messageOf, TOO_FEW } from '../core/diagnose';
import type { Form } from '../core/form';
import { availableForms, createIsa, type Isa } from '../core/isa';
import { ABS, NEG, SEXT, TRAITS } from '../core/operand-bits';
import { INVALID_OPERAND } from '../core/operand-fault';
import { Register } from '../core/register';
import { SourceError } from '../engine/source-error';
import { COLON } from '../syntax/characters';
import type { Scanner } from '../syntax/scanner';
import { formsOf, type InstructionSet } from '../target/instruction-set';
import { describeOwners, modifierOwners } from './catalogue';
import { shortened, type Statement, withImplied, withSuffix } from './statement';

const WRONG_MODE = 'operands are not valid for this GPU or mode';
const BEFORE_VALUE = /^(?:\s|-(?=\D)|\||(?:neg|abs|sext|lit|lit64)\s*\()*/;
const NOT_AN_OPERAND = 'not a valid operand.';

interface Mode {
  readonly isa: Isa;
  readonly advice: string;
}

const modesBySet = new WeakMap<InstructionSet, Mode[]>();

/** The same processor under other flags. */
function otherModes(set: InstructionSet): Mode[] {
  if (!modesBySet.has(set)) {
    const { processor, features, waveSize } = set.isa;
    const changed = (added: string, removed: string): Isa =>
      createIsa(
        set.generation,
        processor,
        new Set([...features, added].filter((feature): boolean => feature !== removed)),
      );
    const modes = processor.waveSizes
      .filter((size): boolean => size !== waveSize)
      .map((size): Mode => ({
        isa: changed(`wavefrontsize${size}`, `wavefrontsize${waveSize}`),
        advice: `wave${waveSize} takes ${waveSize === 32 ? 'vcc_lo or one SGPR' : 'vcc or an SGPR pair'} as a lane mask; these are the operands of wave${size}, which needs -mattr=+wavefrontsize${size}`,
      }));
    if (features.has('true16') && !features.has('real-true16')) {
      modes.push({
        isa: changed('real-true16', ''),
        advice: 'this syntax for 16-bit operands needs -mattr=+real-true16',
      });
    }
    modesBySet.set(set, modes);
  }
  return modesBySet.get(set)!;
}

function wrongMode(set: InstructionSet, { mnemonic }: Statement, call: Call): string | undefined {
  const all = withSuffix(formsOf(set.generation, mnemonic.name), mnemonic.suffix);
  const fits = (isa: Isa, forms: readonly Form[]): boolean =>
    forms.some((form): boolean => (formFault(isa, form, call)?.progress ?? FITS) === FITS);
  return otherModes(set).find(({ isa }): boolean => fits(isa, availableForms(isa, all)))?.advice;
}

function modifierMessage(set: InstructionSet, { mnemonic }: Statement, name: string, headline: string): string {
  const owners = modifierOwners().get(name);
  const processor = set.isa.processor.name;
  if (owners !== undefined && !owners.includes(processor)) {
    const special = Object.hasOwn(unsupported, name) ? unsupported[name] : headline;
    return messageOf({ headline: special, cause: `${name} exists on ${describeOwners(owners)} only` });
  }
  const names = new Set(
    mnemonic.forms.flatMap(([{ modifiers }]) =>
      modifiers.list.flatMap(({ spellings }) => spellings.map((each): string => each.name)),
    ),
  );
  return messageOf({
    headline,
    cause: `${mnemonic.name + mnemonic.suffix} has no modifier ${name}; it takes ${[...names].join(', ') || 'none'}`,
  });
}

/** For something that stands where only a modifier can. */
export function unknownModifier(
  set: InstructionSet,
  statement: Statement,
  scanner: Scanner,
  start: number,
): SourceError {
  const end = scanner.identifierEnd(start);
  const name = scanner.text(start, end);
  const hasValue = scanner.bytes[end] === COLON;
  if (hasValue || modifierOwners().has(name)) {
    return new SourceError(start, modifierMessage(set, statement, name, hasValue ? NOT_AN_OPERAND : INVALID_OPERAND));
  }
  const at =
    statement.operands.length < statement.mnemonic.fewest && statement.modifiers.length > 0
      ? statement.modifiers[0].start
      : start;
  return new SourceError(
    at,
    `${INVALID_OPERAND}: ${scanner.text(start, scanner.at).trim()} is no modifier, and no further operand can stand here`,
  );
}

const flagsOf = (operand: unknown): number =>
  (operand instanceof Register ? operand.traits : operand instanceof Constant ? operand.flags : 0) & (NEG | ABS | SEXT);

/** llvm-mc reads a source modifier only where some form has one of its sort, and points inside it otherwise. */
function operandError(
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
  const readable = mnemonic.forms.some(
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

function callError(set: InstructionSet, statement: Statement, call: Call): SourceError {
  const { mnemonic, start } = statement;
  const fault = diagnose(set.isa, mnemonic.forms, call);
  const advice = fault.progress < FITS ? wrongMode(set, statement, call) : undefined;
  if (typeof fault.at === 'number' && advice === undefined) return operandError(statement, call, fault.at, fault);
  if (advice === undefined) {
    const position = Object.keys(call.modifiers).indexOf(String(fault.at));
    return new SourceError(position < 0 ? start : statement.modifiers[position].start, messageOf(fault));
  }
  // llvm-mc points at a lane mask of the wrong width, unless it is the implied `vcc`.
  const position = Number(fault.at);
  const slots = mnemonic.forms.map(([signature]) => signature.operands[position]);
  const named = slots.every((slot): boolean => slot?.kind.widths === undefined && slot?.bits.length > 0);
  if (!named) return new SourceError(start, `${WRONG_MODE}: ${advice}`);
  return operandError(statement, call, position, {
    ...fault,
    cause: `${fault.name} is ${call.written![position]}; ${advice}`,
  });
}

export function refusal(set: InstructionSet, statement: Statement, scanner: Scanner): SourceError {
  const { mnemonic, operands, modifiers, start } = statement;
  if (mnemonic.forms.length === 0)
    return new SourceError(start, `${TOO_FEW}: ${mnemonic.name} needs :: and a second half`);
  const keys = modifiers.map(({ key }): string => key);
  const repeated = modifiers[keys.findIndex((key, index): boolean => keys.indexOf(key) < index)]?.start;
  if (repeated !== undefined) {
    return new SourceError(
      repeated,
      `${INVALID_OPERAND}: ${scanner.text(repeated, scanner.identifierEnd(repeated))} repeats a modifier`,
    );
  }

  // A modifier that the mnemonic lacks has been read as an operand: as a symbol, or `scc` as the register.
  const whole = callOf(statement, operands.length);
  const stray = whole.written.findIndex(
    (text, index): boolean => index >= mnemonic.fewest && modifierOwners().has(text),
  );
  const call = stray < 0 ? whole : callOf(statement, stray);
  if (
    stray >= 0 &&
    mnemonic.forms.some((form): boolean => (formFault(set.isa, form, call)?.progress ?? FITS) === FITS)
  ) {
    return new SourceError(
      operands[stray].start,
      modifierMessage(set, statement, whole.written[stray], INVALID_OPERAND),
    );
  }
  return shortFormError(set, statement, call) ?? callError(set, statement, call);
}
