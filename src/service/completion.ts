/* What can be written at a place. */

import { specialNames } from '../../generated/registers';
import type { Signature } from '../core/form';
import type { Layout } from '../core/symbolic/tables';
import { listMnemonics } from '../inspect/lists';
import { quoteName } from '../syntax/name';
import type { InstructionSet } from '../target/instruction-set';
import { descriptorDirectives, type DirectiveHelp, DIRECTIVES } from './directives';
import { modifierLabel, modifierValues, secondHalves, signaturesOf, spellingsOf } from './forms';
import type { Names, Role } from './names';
import type { Project } from './project';
import { isForeign, parametersOf, type Statement } from './syntax/statements';
import { type Token, touches } from './syntax/tokens';
import type { Place, Range } from './text';

export interface Completion {
  /** It is also the text to write. */
  readonly label: string;
  readonly role: Role;
  readonly detail?: string;
}

export interface Completions {
  /** What an item replaces: all of the word at the cursor, and its tail too. */
  readonly range: Range;
  /** All that fit the place. The front picks from them by what has been typed. */
  readonly items: readonly Completion[];
}

const itemsOf = (labels: Iterable<string>, role: Role): Completion[] =>
  Array.from(labels, (label) => ({ label, role }));

const directiveItems = (helps: ReadonlyMap<string, DirectiveHelp>): Completion[] =>
  Array.from(helps, ([label, { meaning }]) => ({ label, role: 'directive', detail: meaning }));

function firstWords(names: Names, set: InstructionSet | undefined, statement: Statement): Completion[] {
  if (statement.block?.keyword === '.amdhsa_kernel')
    return [
      ...(set ? directiveItems(descriptorDirectives(set.target)) : []),
      { label: '.end_amdhsa_kernel', role: 'directive' },
    ];
  return [
    ...itemsOf(names.macros.keys(), 'macro'),
    ...itemsOf(set ? listMnemonics(set) : [], 'mnemonic'),
    ...directiveItems(DIRECTIVES),
  ];
}

/** The names within `vmcnt(0)`, `hwreg(HW_REG_MODE)` and their like. */
function symbolicNames({ symbols }: InstructionSet, { operands }: Signature): string[] {
  return operands.flatMap(({ kind: { symbolic } }): string[] => {
    const layout = symbolic && (symbols as unknown as Partial<Record<string, Partial<Layout>>>)[symbolic];
    const fields = layout?.fields ?? [];
    const calls = fields.some(({ principal }) => principal) ? [symbolic!] : fields.map(({ spelling }) => spelling);
    return [...calls, ...fields.flatMap(({ names }) => names?.list ?? [])];
  });
}

function instructionWords(
  set: InstructionSet,
  statement: Statement,
  before: readonly Token[],
  hasColon: boolean,
): Completion[] {
  const signatures = signaturesOf(set, statement);
  const spellings = signatures.flatMap(spellingsOf);
  if (before.at(-1)?.text === ':') {
    const own = spellings.filter(({ name }): boolean => name === before.at(-2)?.text);
    const values = own.flatMap(({ values = new Map(), prefix = '' }) =>
      [...values.keys()].filter((key) => typeof key === 'string').map((key): string => prefix + key),
    );
    return itemsOf(values, 'keyword');
  }
  const registers = specialNames.filter(([{ slot }]): boolean => set.isa.codes[slot] >= 0).map(([, [name]]) => name);
  return [
    ...spellings.map((each): Completion => ({
      label: hasColon ? each.name : modifierLabel(each),
      role: 'modifier',
      detail: modifierValues(each),
    })),
    ...itemsOf(
      signatures.flatMap((each) => symbolicNames(set, each)),
      'keyword',
    ),
    ...itemsOf(registers, 'register'),
  ];
}

function symbolWords(names: Names, statement: Statement): Completion[] {
  const items = itemsOf(names.predefined, 'symbol');
  for (const [name, [{ role, token }]] of names.symbols)
    if (token.kind !== 'number' && !name.includes('\\')) items.push({ label: quoteName(name), role });
  for (let { block } = statement; block; block = block.block)
    for (const { text } of parametersOf(block)) items.push({ label: `\\${text}`, role: 'parameter' });
  return items;
}

function isInText({ comments, operands }: Statement, offset: number): boolean {
  const isClosed = ({ text }: Token): boolean => /^\/\*[^]*\*\/$|^"[^]*"$/.test(text);
  return [...comments, ...operands.filter(({ kind }): boolean => kind === 'string')].some(
    (token): boolean => token.start < offset && offset < token.end + Number(!isClosed(token)),
  );
}

export function completionsAt(
  project: Project,
  names: Names,
  set: InstructionSet | undefined,
  place: Place,
): Completions | undefined {
  const found = project.statementAt(place);
  if (!found || isForeign(found.statement) || isInText(found.statement, found.offset)) return undefined;
  const { statement, offset } = found;
  const { source, labels, word, operands } = statement;
  const typed = [word, ...operands].find((token) => token && token.kind !== 'sign' && touches(token, offset));
  if ((typed && typed.kind !== 'name') || labels.some(({ end }): boolean => offset <= end)) return undefined;

  const before = operands.filter((token): boolean => token !== typed && token.end <= offset);
  const itemsHere = (): Completion[] => {
    if (!word || offset <= word.end) return firstWords(names, set, statement);
    if (!set || names.roleOf(statement) !== 'mnemonic') return symbolWords(names, statement);
    if (before.at(-1)?.text === '::') return itemsOf(secondHalves(set, statement.keyword), 'mnemonic');
    const hasColon = source.text[typed?.end ?? offset] === ':';
    return [...instructionWords(set, statement, before, hasColon), ...symbolWords(names, statement)];
  };
  const distinct = new Map(itemsHere().map((item) => [item.label, item]));
  return { range: source.locate(typed ?? { start: offset, end: offset }).range, items: [...distinct.values()] };
}
