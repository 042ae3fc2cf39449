/* For each signature in one family, the checks and the stores that its opcodes share. */

import { groupBy } from '../../src/core/group';
import { FLAG_POSITIONS } from '../../src/core/operand-bits';
import { remembering } from '../engine/image';
import type { ResolvedSignature } from '../resolve/classes';
import type { ResolvedForm } from '../resolve/instructions';
import type { ResolvedOperand } from '../resolve/operands';
import { expressionText, IN_ENCODER, type Variables } from './expression-text';
import type { Kinds } from './kinds';
import { LINE_WIDTH, lineComment, wrapped } from './layout-text';
import { modifierFacets, wordsWithModifiers } from './modifiers';
import { type Facet, Named, pascalCase, type Wording } from './naming';
import { type Part, partOfEncoder } from './parts';
import type { Readers } from './readers';
import { featureFacets, formFacets, type SignatureNames } from './signature-names';
import type { TypedFunction } from './typed-forms';
import { depositedWords, layoutLines, Words } from './words';

/** The opcode's bits in a word after the first. */
export const laterOpcode = remembering(({ opcodeFields }: ResolvedSignature) => {
  const bits = opcodeFields.flat().filter((bit): boolean => bit >= 32);
  return bits.length === 0
    ? undefined
    : { word: bits[0] >> 5, mask: bits.reduce((mask, bit): number => mask | (1 << bit), 0) };
});

/** The opcode and the format's mark above it. Encodings that differ further down, as DPP does, share this much. */
export const opcodeMask = remembering(({ opcodeFields, layout }: ResolvedSignature): number => {
  const opcode = opcodeFields.flat();
  const marks = Object.keys(layout.constants).flatMap((field) => layout.fields[field]);
  const bits = [...opcode, ...marks.filter((bit): boolean => opcode.length === 0 || bit > Math.min(...opcode))];
  return depositedWords(layout.size / 4, [[bits.filter((bit): boolean => bit < 32), -1]])[0];
});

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
  const addFlag = (source: string, flag: keyof typeof FLAG_POSITIONS, bit: number | undefined): void => {
    if (bit !== undefined) words.addFlag(source, flag.toUpperCase(), FLAG_POSITIONS[flag], bit);
  };
  for (const at of listPositions(operand)) words.add(`${name}At${at}`, 0, bits.slice(8 * at, 8 * at + 8), true);
  if (kind.syntax === 'list') return;
  words.add(value, shift, bits, kind.syntax !== 'register');
  for (const part of ['neg', 'abs', 'sext', 'high', 'acc'] as const) addFlag(value, part, parts[part]);
  addFlag(`~${value}`, 'vector', parts.scalar);
  for (const bit of enabled) addFlag(`~${value}`, 'off', bit);
}

function wordsOf(signature: ResolvedSignature): Words {
  const { layout, operands, modifiers, fixedBits, fillBits } = signature;
  const words = new Words(layout);
  words.addPlaced(0, 'opcode', opcodeMask(signature));
  const later = laterOpcode(signature);
  if (later) words.addPlaced(later.word, 'laterOpcode', later.mask);
  fixedBits.forEach((fixed, at) => words.addConstants(at, (fixed | fillBits[at]) & ~(at ? 0 : opcodeMask(signature))));
  for (const operand of operands.filter(({ repeats }): boolean => !repeats)) addOperand(words, operand);
  const masks = depositedWords(
    fixedBits.length,
    modifiers.map(({ bits }) => [bits, -1]),
  );
  for (const at of wordsWithModifiers(modifiers)) words.addPlaced(at, `given.word${at}`, masks[at]);
  return words;
}

function storesOf(signature: ResolvedSignature): string[] {
  const { operands, fixedBits } = signature;
  const words = wordsOf(signature);
  const values = fixedBits.map((_, at): string => `word${at}`);
  const stores = values.map((name, at): string => words.assignment(at, `const ${name}`));
  while (values.length > 0) {
    const batch = values.splice(0, values.length === 4 ? 2 : 3);
    stores.push(`put${batch.length}(code, ${batch.join(', ')});`);
  }
  const literals = operands
    .filter(({ kind }): boolean => kind.traits.includes('literal'))
    .map(({ name }): string => IN_ENCODER.operand(name));
  if (literals.length > 0) {
    const chosen = literals.reduce((first, second): string => `eitherLiteral(${first}, ${second})`);
    stores.push(`if ((${literals.join(' | ')}) & LITERAL) putLiteral(code, ${chosen});`);
  }
  for (const { name } of operands.filter(({ kind }): boolean => kind.syntax === 'branch'))
    stores.push(`linkBranch(isa, code, ${name}, ${operands.length === 1});`);
  return stores;
}

/** Such an operand is an object of the caller's, and reading it may run a getter. */
const mayRunGetters = ({ kind }: ResolvedOperand): boolean => ['symbolic', 'attribute', 'list'].includes(kind.syntax);

export const bodyType = (constants: number): string => (constants === 1 ? 'Body' : `Body<${constants}>`);

/** The same for all encoders of a format. */
const layoutOf = remembering(layoutLines);

/** What the encoders of a generation are made with. */
export interface EncoderTools {
  readonly kinds: Kinds;
  readonly names: SignatureNames;
  readonly variables: Variables;
}

export class Encoders {
  private readonly named: Named<ResolvedSignature>;
  /** The functions and the forms that have each signature. */
  private readonly users: ReadonlyMap<ResolvedSignature, readonly { typed: TypedFunction; form: ResolvedForm }[]>;

  constructor(
    functions: readonly TypedFunction[],
    private readonly tools: EncoderTools,
    private readonly readers: Readers,
  ) {
    const uses = functions.flatMap((typed) => typed.forms.map((form) => ({ typed, form })));
    this.users = groupBy(uses, ({ form }) => form.signature);
    this.named = new Named(
      this.users.keys(),
      (signature): string => this.keyOf(signature),
      (signature, all): Wording => {
        const users = all.flatMap((each) => this.users.get(each)!);
        const forms = users.map(({ form }) => form);
        return {
          stem: `encode${tools.names.ofEncoding(forms[0], users[0].typed.family)}`,
          facets: [
            ...formFacets(signature),
            ...tools.names.facets(forms),
            ...featureFacets(forms),
            ...this.facetsOf(signature),
          ],
        };
      },
    );
  }

  of(signature: ResolvedSignature): string {
    return this.named.of(signature);
  }

  /** How code in a part calls an encoder. It imports those of the first part, and loads another when it needs it. */
  referenceTo(signature: ResolvedSignature, from: Part): string {
    const part = partOfEncoder(signature);
    return (part === from || part === '' ? '' : `${part}().`) + this.of(signature);
  }

  /** The signatures whose encoders lie in a part. */
  signaturesIn(part: Part): ResolvedSignature[] {
    return [...this.users.keys()].filter((signature): boolean => partOfEncoder(signature) === part);
  }

  /** @param exported Whether another part may call them. */
  view(part: Part, exported: boolean): object[] {
    return this.named.entries
      .filter(({ value }): boolean => partOfEncoder(value) === part)
      .map(({ name, value }) => {
        const title = `${value.layout.name}, as in \`${this.users.get(value)![0].typed.mnemonic}\`.`;
        const doc = [...wrapped(title, LINE_WIDTH - ' * '.length), ...layoutOf(value.layout)];
        return { name, exported, doc, ...this.bodyOf(value) };
      });
  }

  /** The finer respects in which signatures differ. */
  facetsOf({ operands, modifiers, rules }: ResolvedSignature): Facet[] {
    return [
      ...operands.map(({ name }): Facet => [`has ${name}`, `With${pascalCase(name)}`]),
      ...operands.map(({ name, kind }): Facet => [`kind ${name}`, pascalCase(name) + this.tools.kinds.wordOf(kind)]),
      ...modifierFacets(modifiers),
      ...rules.map(({ id }): Facet => [`rule ${id}`, pascalCase(id)]),
    ];
  }

  /** All that its encoder is made from. */
  private keyOf(signature: ResolvedSignature): string {
    const { layout, operands, modifiers, rules, fixedBits, fillBits, opcodeFields } = signature;
    return JSON.stringify([
      [layout.name, partOfEncoder(signature), fixedBits, fillBits, opcodeFields],
      operands.map(({ name, kind, bits, shift, parts, enabled, repeats }) => [
        [name, this.tools.kinds.checkOf(kind), bits, shift, parts, enabled, repeats],
      ]),
      modifiers.length > 0 && this.readers.readingOf(signature),
      rules.map(({ condition }): string => expressionText(condition, IN_ENCODER)),
    ]);
  }

  private checkText({ name, kind }: ResolvedOperand): string {
    const call = `${this.tools.kinds.checkOf(kind)}(isa, ${name}${kind.syntax === 'branch' ? ', code' : ''})`;
    return `const ${IN_ENCODER.operand(name)} = ${call};`;
  }

  private bodyOf(signature: ResolvedSignature): object {
    const { operands, modifiers, rules } = signature;
    const early = operands.filter(mayRunGetters).flatMap((operand): string[] => {
      const { name } = operand;
      const items = listPositions(operand).map((at) => `const ${name}At${at} = checks.listedRegister(${name}, ${at});`);
      return [this.checkText(operand), `if (${IN_ENCODER.operand(name)} < 0) return false;`, ...items];
    });
    const late = operands.filter((operand): boolean => !mayRunGetters(operand));
    const opcodes = laterOpcode(signature) ? ['opcode', 'laterOpcode'] : ['opcode'];
    return {
      type: bodyType(opcodes.length),
      parameters: [...opcodes, ...operands.map(({ name }): string => name)].join(', '),
      early,
      reading: modifiers.length > 0 && this.readers.readingOf(signature),
      late: late.map((operand): string => this.checkText(operand)),
      checked: late.map(({ name }): string => IN_ENCODER.operand(name)).join(' | '),
      rules: rules.map(({ message, condition }) => ({
        // A message starts with llvm-mc's words, which often say less than the rest.
        reason: lineComment(message.replace(/^invalid operand for instruction: /, ''), '  '),
        condition: expressionText(condition, this.tools.variables),
      })),
      stores: storesOf(signature),
    };
  }
}
