/* The view of `encoders.ts`: for each signature, the checks and the stores that its opcodes share. */

import { FLAG_POSITIONS, LITERAL } from '../../src/core/operand-bits';
import type { ResolvedSignature } from '../resolve/classes';
import type { ResolvedForm } from '../resolve/instructions';
import type { ResolvedOperand } from '../resolve/operands';
import { expressionText, IN_ENCODER } from './expression-text';
import type { Kinds } from './kinds';
import { modifierFacets, type Modifiers, wordsWithModifiers } from './modifiers';
import { Named, pascalCase, type Wording } from './naming';
import { capitalized, hex } from './source-text';
import type { TypedFunction } from './typed-forms';
import { depositedWords, Words } from './words';

/** The opcode's bits in a word after the first. */
export function laterOpcode({ opcodeFields }: ResolvedSignature): { word: number; mask: number } | undefined {
  const bits = opcodeFields.flat().filter((bit): boolean => bit >= 32);
  return bits.length === 0
    ? undefined
    : { word: bits[0] >> 5, mask: bits.reduce((mask, bit): number => mask | (1 << bit), 0) };
}

/** The opcode and the format's mark above it. Encodings that differ further down, as DPP does, share this much. */
function opcodeMask({ opcodeFields, layout }: ResolvedSignature): number {
  const opcode = opcodeFields.flat();
  const marks = Object.keys(layout.constants).flatMap((field) => layout.fields[field]);
  const bits = [...opcode, ...marks.filter((bit): boolean => opcode.length === 0 || bit > Math.min(...opcode))];
  return depositedWords(layout.size / 4, [[bits.filter((bit): boolean => bit < 32), -1]])[0];
}

/** The constants that an opcode's function passes to the encoder of a form. */
export function opcodesOf({ signature, words }: ResolvedForm): number[] {
  const later = laterOpcode(signature);
  return [words[0] & opcodeMask(signature), ...(later ? [words[later.word] & later.mask] : [])];
}

const listPositions = ({ kind, bits }: ResolvedOperand): number[] => {
  const length = kind.syntax === 'list' ? Math.min(kind.groups?.length ?? kind.range![1], bits.length / 8) : 0;
  return Array.from({ length }, (_, at): number => at);
};

function addOperand(words: Words, operand: ResolvedOperand): void {
  const { name, kind, bits, shift = 0, parts, enabled = [] } = operand;
  const value = IN_ENCODER.operand(name);
  for (const at of listPositions(operand)) words.add(`${name}At${at}`, 0, bits.slice(8 * at, 8 * at + 8), true);
  if (kind.syntax === 'list') return;
  words.add(value, shift, bits, kind.syntax !== 'register');
  for (const part of ['neg', 'abs', 'sext', 'high', 'acc'] as const) {
    if (parts[part] !== undefined) words.add(value, FLAG_POSITIONS[part], [parts[part]]);
  }
  if (parts.scalar !== undefined) words.add(`~${value}`, FLAG_POSITIONS.vector, [parts.scalar]);
  for (const bit of enabled) words.add(`~${value}`, FLAG_POSITIONS.off, [bit]);
}

function storesOf(signature: ResolvedSignature): string[] {
  const { operands, modifiers, fixedBits, fillBits } = signature;
  const words = new Words(fixedBits.length);
  words.terms[0].push('opcode');
  const later = laterOpcode(signature);
  if (later) words.terms[later.word].push('laterOpcode');
  words.terms.forEach((terms, at): void => {
    const constant = (fixedBits[at] | fillBits[at]) & ~(at === 0 ? opcodeMask(signature) : 0);
    if (constant !== 0) terms.push(hex(constant));
  });
  for (const operand of operands.filter(({ repeats }): boolean => !repeats)) addOperand(words, operand);
  for (const at of wordsWithModifiers(modifiers)) words.terms[at].push(`given.word${at}`);

  const values = words.terms.map((_, at): string => words.text(at));
  const stores: string[] = [];
  while (values.length > 0) {
    const batch = values.splice(0, values.length === 4 ? 2 : 3);
    stores.push(`put${batch.length}(code, ${batch.join(', ')});`);
  }
  const literals = operands
    .filter(({ kind }): boolean => kind.traits.includes('literal'))
    .map(({ name }): string => IN_ENCODER.operand(name));
  if (literals.length > 0) {
    const chosen = literals.reduce((first, second): string => `eitherLiteral(${first}, ${second})`);
    stores.push(`if ((${literals.join(' | ')}) & ${hex(LITERAL)}) putLiteral(code, ${chosen});`);
  }
  for (const { name } of operands.filter(({ kind }): boolean => kind.syntax === 'branch'))
    stores.push(`linkBranch(isa, code, ${name}, ${operands.length === 1});`);
  return stores;
}

/** Such an operand is an object of the caller's, and reading it may run a getter. */
const mayRunGetters = ({ kind }: ResolvedOperand): boolean => ['symbolic', 'attribute', 'list'].includes(kind.syntax);

export const bodyType = (constants: number): string => (constants === 1 ? 'Body' : `Body<${constants}>`);

interface Body {
  readonly type: string;
  readonly parameters: string;
  /** What is read before the modifiers, and after them. */
  readonly early: readonly string[];
  readonly reading: string | undefined;
  readonly late: readonly string[];
  readonly refusal: string;
  readonly stores: readonly string[];
}

export class Encoders {
  private readonly named: Named<ResolvedSignature>;
  /** For each signature, the first function that has it. */
  private readonly examples = new Map<ResolvedSignature, TypedFunction>();

  constructor(
    functions: readonly TypedFunction[],
    private readonly kinds: Kinds,
    private readonly modifiers: Modifiers,
  ) {
    for (const each of functions)
      for (const { signature } of each.forms) if (!this.examples.has(signature)) this.examples.set(signature, each);
    this.named = new Named(
      this.examples.keys(),
      (signature): string => JSON.stringify(this.bodyOf(signature)),
      (signature): Wording => this.wordingOf(signature),
    );
  }

  of(signature: ResolvedSignature): string {
    return this.named.of(signature);
  }

  /** The encoders of some functions, with the checks and the readers that they call. */
  view(functions: readonly TypedFunction[]): { encoders: object[]; checks: string[]; readers: string[] } {
    const used = new Set(functions.flatMap(({ forms }) => forms.map(({ signature }): string => this.of(signature))));
    const entries = this.named.entries.filter(({ name }): boolean => used.has(name));
    return {
      checks: entries.flatMap(({ value }) => value.operands.map(({ kind }): string => this.kinds.checkOf(kind))),
      readers: entries.flatMap(({ value }) => (value.modifiers.length > 0 ? this.modifiers.readingOf(value).uses : [])),
      encoders: entries.map(({ name, value }) => ({
        name,
        format: value.layout.name,
        example: this.examples.get(value)!.mnemonic,
        ...this.bodyOf(value),
      })),
    };
  }

  /** The format, then the first opcode that has the signature, then what tells it from that opcode's other forms. */
  private wordingOf(signature: ResolvedSignature): Wording {
    const { layout, operands, modifiers } = signature;
    const halves = operands.some(({ kind }): boolean => kind.traits.includes('half'));
    return {
      stem: `encode${pascalCase(layout.name.toLowerCase())}${halves ? 'Halves' : ''}`,
      facets: [
        ['example', `Like${capitalized(this.examples.get(signature)!.name)}`],
        ...modifiers
          .filter((each): boolean => each.default === undefined)
          .map(({ name }): [string, string] => [`needs ${name}`, `With${pascalCase(name)}`]),
        ...operands.map(({ name, kind }): [string, string] => [name, pascalCase(name) + this.kinds.wordOf(kind)]),
        ...modifierFacets(modifiers),
      ],
    };
  }

  private checkText({ name, kind }: ResolvedOperand): string {
    const call = `${this.kinds.checkOf(kind)}(isa, ${name}${kind.syntax === 'branch' ? ', code' : ''})`;
    return `const ${IN_ENCODER.operand(name)} = ${call};`;
  }

  private bodyOf(signature: ResolvedSignature): Body {
    const { operands, modifiers, rules } = signature;
    const early = operands.filter(mayRunGetters).flatMap((operand): string[] => {
      const { name } = operand;
      const items = listPositions(operand).map((at) => `const ${name}At${at} = listedRegister(${name}, ${at});`);
      return [this.checkText(operand), `if (${IN_ENCODER.operand(name)} < 0) return false;`, ...items];
    });
    const late = operands.filter((operand): boolean => !mayRunGetters(operand));
    const checked = late.map(({ name }): string => IN_ENCODER.operand(name));
    const refusals = [
      ...(checked.length > 0 ? [`(${checked.join(' | ')}) < 0`] : []),
      ...rules.map(({ condition }): string => expressionText(condition, IN_ENCODER)),
    ];
    const opcodes = laterOpcode(signature) ? ['opcode', 'laterOpcode'] : ['opcode'];
    return {
      type: bodyType(opcodes.length),
      parameters: [...opcodes, ...operands.map(({ name }): string => name)].join(', '),
      early,
      reading: modifiers.length > 0 ? this.modifiers.readingOf(signature).text : undefined,
      late: late.map((operand): string => this.checkText(operand)),
      refusal: refusals.join(' || '),
      stores: storesOf(signature),
    };
  }
}
