/* What each word of a project is, and where labels, symbols and macros are defined and used. */

import { specialNames } from '../../generated/registers';
import { groupBy } from '../core/group';
import { modifierOwners } from '../parse/catalogue';
import type { Project } from './project';
import { parametersOf, type Statement, withDepths } from './syntax/statements';
import { type Token, touches, unquoted } from './syntax/tokens';
import type { Location, Place } from './text';

/** A `keyword` is any other name that the language has, such as `vmcnt` or `rel32`. */
export type Role =
  | 'comment'
  | 'string'
  | 'number'
  | 'label'
  | 'symbol'
  | 'macro'
  | 'parameter'
  | 'directive'
  | 'mnemonic'
  | 'register'
  | 'modifier'
  | 'keyword';

export interface Word {
  readonly statement: Statement;
  readonly token: Token;
  readonly role: Role;
}

const ASSIGNMENTS = ['.set', '.equ', '.equiv'];
const ALLOCATIONS = ['.comm', '.lcomm', '.amdgpu_lds'];
const NUMBERED_REGISTER = /^(?:[vsa]|acc|ttmp)\d+(?:\.[lh])?$/;
const REGISTER_FILE = /^(?:[vsa]|acc|ttmp)$/;
const SPECIAL_REGISTERS = new Set([...specialNames.flatMap(([, names]) => names), 'off']);
const NUMERIC_REFERENCE = /^(\d+)([bf])$/;
/** Their strings are no names of symbols. */
const TAKES_TEXT = /^\.(?:asci|string|inc|err|warning|print|ident|file|if[cen]|.*section|amdgcn_target)/;

export const isAssignment = ({ keyword }: Statement): boolean => keyword === '=' || ASSIGNMENTS.includes(keyword);

function definitionsIn(statement: Statement): Word[] {
  const { labels, keyword, word, operands } = statement;
  const words = labels.map((token): Word => ({ statement, token, role: 'label' }));
  const token = keyword === '=' ? word : operands[0];
  if (token?.kind !== 'name' && token?.kind !== 'string') return words;
  if (keyword === '.macro') words.push({ statement, token, role: 'macro' });
  else if (isAssignment(statement) || ALLOCATIONS.includes(keyword)) words.push({ statement, token, role: 'symbol' });
  return words;
}

/** The parameters that a name holds, each with its backslash. */
const parametersIn = ({ text, start }: Token): Token[] =>
  Array.from(text.matchAll(/\\[\w.$]+/g), ({ 0: found, index }) => ({
    kind: 'name',
    start: start + index,
    end: start + index + found.length,
    text: found,
  }));

export const nameOf = ({ token }: Word): string => unquoted(token);

export const locationOf = ({ statement, token }: Word): Location => statement.source.locate(token);

export class Names {
  /** In the order of the files and their lines. */
  readonly definitions: readonly Word[];
  readonly macros: ReadonlyMap<string, readonly Word[]>;
  /** With the labels. */
  readonly symbols: ReadonlyMap<string, readonly Word[]>;
  /** The symbols that the options define. */
  readonly predefined: readonly string[];

  constructor(private readonly project: Project) {
    this.predefined = Object.keys(project.options.symbols ?? {});
    this.definitions = project.sources.flatMap((source) => project.statementsOf(source).flatMap(definitionsIn));
    this.macros = groupBy(
      this.definitions.filter(({ role }) => role === 'macro'),
      nameOf,
    );
    this.symbols = groupBy(
      this.definitions.filter(({ role }) => role !== 'macro'),
      nameOf,
    );
  }

  /** That of the statement's first word. */
  roleOf({ word, keyword }: Statement): Role | undefined {
    if (keyword === '=') return 'symbol';
    if (word?.kind !== 'name') return undefined;
    if (this.macros.has(word.text)) return 'macro';
    return keyword.startsWith('.') ? 'directive' : keyword.includes('\\') ? 'parameter' : 'mnemonic';
  }

  /** In their order, without signs. */
  wordsOf(statement: Statement): Word[] {
    const { labels, word, operands, comments } = statement;
    const words: Word[] = [];
    const add = (token: Token, role: Role | undefined): void => void (role && words.push({ statement, token, role }));
    for (const token of labels) add(token, 'label');
    if (word) add(word, this.roleOf(statement));
    const parameters = parametersOf(statement);
    withDepths(operands).forEach(([token, depth], index) =>
      add(token, parameters.includes(token) ? 'parameter' : this.roleOfOperand(statement, index, depth)),
    );
    for (const token of comments) add(token, 'comment');
    return words.sort((one, other) => one.token.start - other.token.start);
  }

  /** Within a name such as `v\first`, it is the parameter. */
  wordAt(place: Place): Word | undefined {
    const found = this.project.statementAt(place);
    if (!found) return undefined;
    const { statement, offset } = found;
    const word = this.wordsOf(statement).findLast(({ token, role }) => role !== 'comment' && touches(token, offset));
    const token = word && parametersIn(word.token).find((each): boolean => touches(each, offset));
    const parameter: Word | undefined = token && { statement, token, role: 'parameter' };
    return parameter && this.definitionsOf(parameter).length > 0 ? parameter : word;
  }

  /** A symbol can be set many times. */
  definitionsOf(word: Word): readonly Word[] {
    if (word.role === 'macro') return this.macros.get(nameOf(word)) ?? [];
    if (word.role === 'parameter') return parameterDefinition(word);
    if (word.role !== 'label' && word.role !== 'symbol') return [];
    return word.token.kind === 'number' ? this.numericLabel(word) : (this.symbols.get(nameOf(word)) ?? []);
  }

  /** With its definitions. */
  usesOf(word: Word): Word[] {
    const [definition] = this.definitionsOf(word);
    if (!definition && word.role !== 'symbol') return [];
    const name = nameOf(definition ?? word);
    const isUse = (other: Word): boolean =>
      definition
        ? this.definitionsOf(other)[0]?.token === definition.token
        : other.role === 'symbol' && nameOf(other) === name;
    const withParameters = (each: Word): Word[] =>
      word.role === 'parameter' && each.role !== 'comment' && each.token.text.includes('\\')
        ? parametersIn(each.token).map((token) => ({ ...each, token, role: 'parameter' }))
        : [each];
    return this.project.sources
      .flatMap((source) => this.project.statementsOf(source))
      .filter(({ source, start, end }): boolean => source.text.slice(start, end).includes(name))
      .flatMap((statement) => this.wordsOf(statement).flatMap(withParameters))
      .filter(isUse);
  }

  /** `1b` is the nearest `1:` behind, and `1f` the nearest ahead. */
  private numericLabel(word: Word): Word[] {
    const [, number, direction] = NUMERIC_REFERENCE.exec(word.token.text) ?? [];
    if (number === undefined) return [word];
    const all = this.symbols.get(number)?.filter(({ statement }) => statement.source === word.statement.source) ?? [];
    const isBehind = ({ token }: Word): boolean => token.start < word.token.start;
    const found = direction === 'b' ? all.findLast(isBehind) : all.find((each): boolean => !isBehind(each));
    return found ? [found] : [];
  }

  private roleOfOperand(statement: Statement, index: number, depth: number): Role | undefined {
    const { operands, keyword } = statement;
    const token = operands[index];
    const { kind, text } = token;
    const [before, after] = [operands[index - 1]?.text, operands[index + 1]?.text];
    const defined = this.symbols.get(unquoted(token))?.[0].role;
    if (kind === 'sign') return undefined;
    if (kind === 'number') return NUMERIC_REFERENCE.test(text) ? 'label' : 'number';
    if (kind === 'string') return (TAKES_TEXT.test(keyword) ? undefined : defined) ?? 'string';
    if (index === 0 && (keyword === '.macro' || keyword === '.purgem')) return 'macro';
    if (before === '::') return 'mnemonic';
    if (before === '@' || (keyword === '.macro' && before === ':')) return 'keyword';
    if (after === '[' && REGISTER_FILE.test(text)) return 'register';
    const takesRegisters = depth === 0 && !['directive', 'symbol'].includes(this.roleOf(statement)!);
    if ((takesRegisters || !defined) && (NUMBERED_REGISTER.test(text) || SPECIAL_REGISTERS.has(text)))
      return 'register';
    if (takesRegisters && after === ':') return 'modifier';
    if (defined && after !== '(') return defined;
    if (text.includes('\\')) return 'parameter';
    if (takesRegisters && modifierOwners().has(text)) return 'modifier';
    // The argument of a macro can name another.
    if (this.macros.has(text)) return 'macro';
    return after === '(' || (takesRegisters && before === ':') ? 'keyword' : 'symbol';
  }
}

function parameterDefinition({ statement, token }: Word): Word[] {
  const name = token.text.replace(/^\\/, '');
  for (let block: Statement | undefined = statement; block; block = block.block) {
    const found = parametersOf(block).find(({ text }): boolean => text === name);
    if (found) return [{ statement: block, token: found, role: 'parameter' }];
  }
  return [];
}
