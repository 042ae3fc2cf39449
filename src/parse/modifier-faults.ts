/* The messages for a modifier that an instruction of assembly does not take, or not where it stands. */

import { lacking, repeated, unsupported } from '../../generated/catalogue';
import { messageOf } from '../core/diagnose';
import type { Form, Spelling } from '../core/form';
import { availableForms, type Isa } from '../core/isa';
import { INVALID_OPERAND } from '../core/errors';
import { formatLayout } from '../core/symbolic/tables';
import { SourceError } from '../engine/source-error';
import { COLON } from '../syntax/characters';
import type { Scanner } from '../syntax/scanner';
import type { InstructionSet } from '../target/instruction-set';
import { describeOwners, modifierOwners } from './catalogue';
import { formsInAnyMode, wrongMode } from './modes';
import type { Statement } from './statement';

export const NOT_AN_OPERAND = 'not a valid operand.';

const spellingsOf = ({ mnemonic }: Statement): Spelling[] =>
  mnemonic.forms.flatMap(([{ modifiers }]) => modifiers.list.flatMap(({ spellings }) => spellings));

/** For a modifier that only the forms of another mode have. */
function modeWithModifier(set: InstructionSet, statement: Statement, name: string): string | undefined {
  const takesIt = ([{ operands, modifiers }]: Form, isa: Isa): boolean =>
    modifiers.list.some(({ spellings }): boolean => spellings.some((each): boolean => each.name === name)) &&
    operands.every(({ kind }, at): boolean => kind.check(isa, statement.operands[at]?.value) >= 0);
  return wrongMode(set, (isa) =>
    availableForms(isa, formsInAnyMode(set, statement)).some((form) => takesIt(form, isa)),
  );
}

const wordsForLack = ({ mnemonic }: Statement, name: string): string | undefined =>
  Object.hasOwn(lacking, name) ? lacking[name][mnemonic.forms[0]?.[0].encoding.format.name] : undefined;

function modifierMessage(set: InstructionSet, statement: Statement, name: string, usual: string): string {
  const { mnemonic } = statement;
  const headline = wordsForLack(statement, name) ?? usual;
  const owners = modifierOwners().get(name);
  const processor = set.isa.processor.name;
  if (owners !== undefined && !owners.includes(processor)) {
    const special = Object.hasOwn(unsupported, name) ? unsupported[name] : headline;
    return messageOf({ headline: special, cause: `${name} exists on ${describeOwners(owners)} only` });
  }
  const advice = owners && modeWithModifier(set, statement, name);
  if (advice !== undefined) return messageOf({ headline, cause: advice });
  const own = spellingsOf(statement).find((each): boolean => each.name === name);
  if (own !== undefined && own.syntax !== 'flag' && own.syntax !== 'word')
    return messageOf({
      headline,
      cause: `${name} needs a colon and a value, after the operands; allowed: ${own.allowed}`,
    });
  const names = new Set(spellingsOf(statement).map((each): string => each.name));
  return messageOf({
    headline,
    cause: `${mnemonic.name + mnemonic.suffix} has no modifier ${name}; it takes ${[...names].join(', ') || 'none'}`,
  });
}

/** For a flag that the instruction lacks. Where llvm-mc has words for that, they are about the whole instruction. */
export const strayFlag = (set: InstructionSet, statement: Statement, name: string, at: number): SourceError =>
  new SourceError(
    wordsForLack(statement, name) ? statement.start : at,
    modifierMessage(set, statement, name, INVALID_OPERAND),
  );

const nameAt = (scanner: Scanner, start: number): string => scanner.text(start, scanner.identifierEnd(start));
const takesValue = (scanner: Scanner, start: number): boolean => scanner.bytes[scanner.identifierEnd(start)] === COLON;

/** For `name:value` in the place of an operand. */
export function earlyModifier({ mnemonic, operands, modifiers }: Statement, scanner: Scanner): SourceError | undefined {
  const first = modifiers.find(({ start }): boolean => takesValue(scanner, start));
  if (first === undefined || operands.length + modifiers.indexOf(first) >= mnemonic.fewest) return undefined;
  const cause = `${mnemonic.name} takes ${mnemonic.fewest} operands before ${nameAt(scanner, first.start)}, and got ${operands.length}`;
  return new SourceError(first.start, messageOf({ headline: NOT_AN_OPERAND, cause }));
}

export function repeatedModifier(
  { mnemonic, operands, modifiers }: Statement,
  scanner: Scanner,
): SourceError | undefined {
  const keys = modifiers.map(({ key }): string => key);
  const index = keys.findIndex((key, at): boolean => keys.indexOf(key) < at);
  if (index < 0) return undefined;
  const { key, start } = modifiers[index];
  // llvm-mc reads `name:value` no later in a line than it stands in a form.
  const isRead = mnemonic.forms.some(([form]): boolean => {
    const place = form.modifiers.list.findIndex(({ spellings }) => spellings.some((each) => each.key === key));
    return place >= 0 && operands.length + index <= form.operands.length + place;
  });
  const usual = isRead || !takesValue(scanner, start) ? INVALID_OPERAND : NOT_AN_OPERAND;
  const headline = Object.hasOwn(repeated, key) ? repeated[key] : usual;
  return new SourceError(start, messageOf({ headline, cause: `${nameAt(scanner, start)} repeats a modifier` }));
}

/** For something that stands where only a modifier can. */
export function unknownModifier(
  set: InstructionSet,
  statement: Statement,
  scanner: Scanner,
  start: number,
): SourceError {
  const name = nameAt(scanner, start);
  const hasValue = takesValue(scanner, start);
  const early = earlyModifier(statement, scanner);
  if (early !== undefined) return early;
  const isOldFormat =
    spellingsOf(statement).some(({ symbolic }): boolean => symbolic === 'bufferFormat') &&
    formatLayout(set.symbols).fields.some(({ spelling }): boolean => spelling === name);
  if (hasValue && isOldFormat && statement.operands.length === statement.mnemonic.fewest - 1)
    return new SourceError(start, `${INVALID_OPERAND}: ${name} repeats a part of the format`);
  if (hasValue) return new SourceError(start, modifierMessage(set, statement, name, NOT_AN_OPERAND));
  if (modifierOwners().has(name)) return strayFlag(set, statement, name, start);
  const at =
    statement.operands.length < statement.mnemonic.fewest && statement.modifiers.length > 0
      ? statement.modifiers[0].start
      : start;
  return new SourceError(
    at,
    `${INVALID_OPERAND}: ${scanner.text(start, scanner.at).trim()} is no modifier, and no further operand can stand here`,
  );
}
