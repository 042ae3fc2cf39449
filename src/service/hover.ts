/* What there is to know of the word at a place. */

import { splitSuffix } from '../core/names';
import { decodeInstruction } from '../decode/decoder';
import { formOf } from '../inspect/call';
import { formatExplanation } from '../inspect/explain';
import { columns } from '../inspect/table';
import { describeOwners, mnemonicOwners } from '../parse/catalogue';
import { hex } from '../print/numbers';
import type { Assembly } from './assembly';
import { helpFor } from './directives';
import { modifierLabel, modifierValues, signaturesOf, spellingsOf } from './forms';
import type { Fragment, Fragments } from './fragments';
import { isAssignment, locationOf, nameOf, type Names, type Word } from './names';
import { type Reading, readProbes } from './probes';
import { endOfCode, type Statement } from './syntax/statements';
import type { Place, Range } from './text';

export interface Paragraph {
  /** Plain text, without any markup. */
  readonly text: string;
  /** Whether it needs a font of fixed width. */
  readonly isCode: boolean;
}

export interface Hover {
  readonly range: Range;
  readonly paragraphs: readonly Paragraph[];
}

/** What a source with a target has. */
export interface Assembled {
  readonly assembly: Assembly;
  readonly fragments: () => Fragments;
}

const MOST_LISTED = 16;

const prose = (text: string): Paragraph => ({ text, isCode: false });
const code = (text: string): Paragraph => ({ text: text.trimEnd(), isCode: true });

const shortened = <Item>(items: readonly Item[], show: (item: Item) => string): string[] => [
  ...items.slice(0, MOST_LISTED).map(show),
  ...(items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : []),
];

const showBytes = (bytes: Uint8Array): string =>
  Array.from(bytes.subarray(0, MOST_LISTED), (byte) => byte.toString(16).padStart(2, '0')).join(' ') +
  (bytes.length > MOST_LISTED ? ` ... (${bytes.length} bytes)` : '');

const written = (statement: Statement): string =>
  statement.source.text.slice((statement.labels[0] ?? statement.word!).start, endOfCode(statement));

function showValue({ value, section }: Reading): string {
  if (section) return `offset ${hex(Number(value))} in ${section.name}`;
  return value > 9 ? `${value} (0x${value.toString(16)})` : `${value}`;
}

/** The values that a symbol has each time its line is reached, or else at the end of the source. */
function valuesOf(assembly: Assembly, { statement, token }: Word): Paragraph[] {
  const { main } = assembly.project;
  const { source, block, word, keyword, operands } = statement;
  const isSetHere = isAssignment(statement) && token === (keyword === '=' ? word : operands[0]);
  // Nothing can be written within a descriptor.
  const before = (block?.keyword === '.amdhsa_kernel' ? block.word : word)?.start ?? statement.end;
  const expression = /^\d+$/.test(token.text) ? `${token.text}b` : token.text;
  const readings = readProbes(assembly, [
    { source, offset: isSetHere ? statement.end : before, expression },
    { source: main, offset: main.text.length, expression },
  ]);
  const here = readings.filter(({ probe }): boolean => probe === 0);
  const values = [...new Set((here.length > 0 ? here : readings).map(showValue))];
  if (values.length === 0) return [];
  const when = here.length === 0 ? ' at the end of the source' : values.length > 1 ? ', in turn' : '';
  return [prose(`Value${when}: ${shortened(values, String).join(', ')}`)];
}

function aboutSymbol(names: Names, word: Word, assembled: Assembled | undefined): Paragraph[] {
  const definitions = names.definitionsOf(word);
  const isKnown = definitions.length > 0 || names.predefined.includes(nameOf(word));
  const shown =
    definitions.length === 1 && definitions[0].role === 'symbol' ? written(definitions[0].statement) : nameOf(word);
  const values = assembled && isKnown ? valuesOf(assembled.assembly, word) : [];
  return isKnown ? [code(shown), ...values] : [];
}

function listing(fragments: Fragments, all: readonly Fragment[]): Paragraph[] {
  const lineOf = (fragment: Fragment): string => {
    const { kind, offset, bytes } = fragment;
    const text = kind === 'instruction' ? `${fragments.explain(fragment).text.padEnd(40)} ; ` : '';
    return `${hex(offset)}: ${text}${showBytes(bytes)}`;
  };
  return all.length === 0 ? [] : [code(shortened(all, lineOf).join('\n'))];
}

/** The operands and modifiers of the form that a line has, or of the first that it could have. */
function operandTable({ set }: Assembly, statement: Statement, fragment: Fragment | undefined): Paragraph[] {
  const instruction = fragment && decodeInstruction(set, fragment.bytes, 0);
  const form = instruction ? formOf(set, instruction)[0] : signaturesOf(set, statement)[0];
  if (!form) return [];
  const rows = [
    ...form.operands.map(({ name, kind }) => [name, kind.allowed]),
    ...spellingsOf(form).map((each) => [modifierLabel(each), modifierValues(each)]),
  ];
  return rows.length > 0 ? [code(columns(rows))] : [];
}

/** A line of a macro or a loop gives several instructions. The first is shown in full. */
function aboutEncoding(fragments: Fragments, all: readonly Fragment[]): Paragraph[] {
  const [first] = all;
  if (!first) return [];
  const paragraphs = [
    prose(`Bytes: ${showBytes(first.bytes)}${first.isRelocated ? ', before the linker fills in an address' : ''}`),
  ];
  const live = fragments.liveRegistersAt(first);
  const agprs = live?.agprs ? `, ${live.agprs} AGPRs` : '';
  if (live) paragraphs.push(prose(`Live registers: ${live.sgprs} SGPRs, ${live.vgprs} VGPRs${agprs}`));
  paragraphs.push(code(formatExplanation(fragments.explain(first))));
  if (all.length > 1)
    paragraphs.push(
      prose(`That is the first of ${all.length} instructions from this line:`),
      ...listing(fragments, all),
    );
  return paragraphs;
}

function aboutInstruction({ statement, token, role }: Word, assembled: Assembled | undefined): Paragraph[] {
  const mnemonic = splitSuffix(role === 'mnemonic' ? token.text.toLowerCase() : statement.keyword)[0];
  const owners = mnemonicOwners().get(mnemonic);
  const processors = owners ? [prose(`${mnemonic} is on ${describeOwners(owners)}.`)] : [];
  if (!assembled) return processors;
  const { assembly } = assembled;
  const fragments = assembled.fragments();
  const all = fragments.of([statement]);
  return [...aboutEncoding(fragments, all), ...operandTable(assembly, statement, all[0]), ...processors];
}

function paragraphsFor(names: Names, word: Word, assembled: Assembled | undefined): Paragraph[] {
  const { statement, role, token } = word;
  const output = (): Paragraph[] =>
    assembled ? listing(assembled.fragments(), assembled.fragments().of([statement])) : [];
  const about = role === 'label' || role === 'symbol' ? aboutSymbol(names, word, assembled) : [];
  if (about.length > 0) return about;
  if (role === 'macro') {
    const definitions = names.definitionsOf(word).map((each) => code(written(each.statement)));
    return [...definitions.slice(0, 1), ...(token === statement.word ? output() : [])];
  }
  if (role === 'directive') {
    const help = helpFor(statement.keyword, assembled?.assembly.set.target);
    return [
      ...(help ? [code(`${statement.keyword} ${help.operands.join(', ')}`), prose(help.meaning)] : []),
      ...output(),
    ];
  }
  return names.roleOf(statement) === 'mnemonic' ? aboutInstruction(word, assembled) : [];
}

export function hoverAt(names: Names, assembled: Assembled | undefined, place: Place): Hover | undefined {
  const word = names.wordAt(place);
  if (!word) return undefined;
  const paragraphs = paragraphsFor(names, word, assembled);
  return paragraphs.length > 0 ? { range: locationOf(word).range, paragraphs } : undefined;
}
