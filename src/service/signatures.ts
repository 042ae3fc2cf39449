/* The operands of the instruction, macro or directive that is being written. */

import type { Signature as FormSignature } from '../core/form';
import { splitSuffix } from '../core/names';
import type { InstructionSet } from '../target/instruction-set';
import { helpFor } from './directives';
import { modifierLabel, modifierValues, secondMnemonicOf, signaturesOf, spellingsOf } from './forms';
import type { Names } from './names';
import type { Project } from './project';
import { parametersOf, type Statement, withDepths } from './syntax/statements';
import type { Token } from './syntax/tokens';
import type { Place } from './text';

export interface Parameter {
  /** Where it is in the signature's label. */
  readonly start: number;
  readonly end: number;
  /** What it takes. */
  readonly detail: string;
}

export interface Signature {
  readonly label: string;
  readonly detail: string;
  readonly parameters: readonly Parameter[];
  /** The index of the parameter at the cursor. It may be past the last. */
  readonly active: number;
}

export interface SignatureHelp {
  readonly signatures: readonly Signature[];
  /** The index of the first that has room for what is written. */
  readonly active: number;
}

type Part = readonly [separator: string, label: string, detail: string];

function signatureOf(name: string, detail: string, parts: readonly Part[], active: number): Signature {
  let label = name;
  const parameters = parts.map(([separator, text, takes], index): Parameter => {
    label += (index === 0 ? ' ' : separator) + text;
    return { start: label.length - text.length, end: label.length, detail: takes };
  });
  return { label, detail, parameters, active };
}

const outermost = (tokens: readonly Token[]): string[] =>
  withDepths(tokens).flatMap(([{ text }, depth]) => (depth === 0 ? [text] : []));

const countSeparators = (texts: readonly string[]): number =>
  texts.filter((text) => text === ',' || text === '::').length;

function ofInstruction(statement: Statement, forms: readonly FormSignature[], typed: readonly string[]): SignatureHelp {
  const signatures = forms.map((form): Signature => {
    const { operands, encoding } = form;
    const spellings = spellingsOf(form);
    const parts = [
      ...operands.map(({ name, kind, separator }): Part => [
        separator?.includes('::') ? ` :: ${secondMnemonicOf(statement) ?? '...'} ` : (separator ?? ', '),
        name,
        kind.allowed,
      ]),
      ...spellings.map((each): Part => [' ', `[${modifierLabel(each)}]`, modifierValues(each)]),
    ];
    const lastModifier = typed.findLast((text) => spellings.some(({ name }): boolean => name === text));
    const modifier = spellings.findIndex(({ name }): boolean => name === lastModifier);
    const name = splitSuffix(statement.keyword)[0] + encoding.suffix;
    const active = modifier < 0 ? countSeparators(typed) : operands.length + modifier;
    return signatureOf(name, encoding.format.name, parts, active);
  });
  const written = outermost(statement.operands);
  const modifiers = new Set(forms.flatMap(spellingsOf).map(({ name }) => name));
  const hasRoom = (form: FormSignature): boolean =>
    form.operands.length > countSeparators(written) &&
    written.every((text) => !modifiers.has(text) || spellingsOf(form).some(({ name }): boolean => name === text));
  return { signatures, active: Math.max(0, forms.findIndex(hasRoom)) };
}

export function signatureHelpAt(
  project: Project,
  names: Names,
  set: InstructionSet | undefined,
  place: Place,
): SignatureHelp | undefined {
  const { statement, offset = 0 } = project.statementAt(place) ?? {};
  if (!statement?.word || offset <= statement.word.end) return undefined;
  const { word, keyword, operands } = statement;
  const typed = outermost(operands.filter(({ start }): boolean => start < offset));
  const plain = (detail: string, parameters: readonly string[]): SignatureHelp => {
    const parts = parameters.map((name): Part => [', ', name, '']);
    return { signatures: [signatureOf(word.text, detail, parts, countSeparators(typed))], active: 0 };
  };

  const role = names.roleOf(statement);
  if (role === 'macro') {
    const parameters = parametersOf(names.macros.get(word.text)![0].statement).map(({ text }) => text);
    return plain('macro', parameters);
  }
  const help = role === 'directive' ? helpFor(keyword, set?.target) : undefined;
  if (help) return plain(help.meaning, help.operands);
  const forms = role === 'mnemonic' && set ? signaturesOf(set, statement) : [];
  return forms.length > 0 ? ofInstruction(statement, forms, typed) : undefined;
}
