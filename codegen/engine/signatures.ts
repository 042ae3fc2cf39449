/* The engine's records for signatures and their modifiers. */

import { MOST_OPERANDS, Operation, Radix, SpellingSyntax, Suffix } from '../../src/engine/protocol';
import type { ResolvedSignature } from '../resolve/classes';
import type { Tree } from '../resolve/expression';
import { deposit } from '../resolve/formats';
import type { ResolvedModifier, ResolvedSpelling } from '../resolve/modifiers';
import type { ResolvedRule } from '../resolve/rules';
import type { Context } from '../resolve/scope';
import { allowedValues } from '../views/modifiers';
import { type Image, type Pointer, remembering } from './image';
import { addChoices, type Move, movesOf, movesOfOperand, OperandRecords, symbolicNumber } from './operands';
import { addRule } from './rules';

/** By word, the bits of the opcode fields. */
export function opcodeMaskOf({ opcodeFields, fixedMask }: ResolvedSignature): number[] {
  const mask = fixedMask.map((): number => 0);
  for (const bits of opcodeFields) deposit(mask, bits, -1);
  return mask;
}

/** The word after the first that has a share of the opcode, or 0. */
export const opcode2WordOf = (signature: ResolvedSignature): number =>
  Math.max(0, opcodeMaskOf(signature).findLastIndex(Boolean));

export const fewestOperands = ({ operands }: ResolvedSignature): number =>
  operands.filter(({ optional }): boolean => !optional).length;

export const formatModifierOf = ({ modifiers }: ResolvedSignature): ResolvedModifier | undefined =>
  modifiers.find(({ spellings }): boolean => spellings[0].symbolic === 'bufferFormat');

export class SignatureRecords {
  readonly of = remembering((signature: ResolvedSignature): Pointer => this.add(signature));
  private readonly operands: OperandRecords;

  /** @param words The names of all modifiers. Each is known by 1 more than its index. */
  constructor(
    private readonly image: Image,
    private readonly context: Context,
    private readonly words: readonly string[],
  ) {
    this.operands = new OperandRecords(image, context);
  }

  private add(signature: ResolvedSignature): Pointer {
    const { image } = this;
    const { operands, rules, cautions, fixedMask, fixedBits, fillBits } = signature;
    const rule = (tree: Tree | undefined): Pointer =>
      tree ? addRule(image, this.context.definitions, signature, tree) : 0;
    const caution = ({ condition, message }: ResolvedRule): Pointer =>
      image.record('Rule', {
        operation: Operation.caution,
        value: image.text(message),
        parameters: image.list([rule(condition)]),
      });
    const widths = operands.map((_, position) =>
      rule(rules.find(({ sized }) => sized?.operand === position)?.sized!.width),
    );
    const opcodeMask = opcodeMaskOf(signature);
    const opcode2Word = opcode2WordOf(signature);
    const format = formatModifierOf(signature);
    const inFours = (words: readonly number[]): Pointer =>
      image.list([...words, 0, 0, 0].slice(0, (words.length + 3) & ~3));
    return image.record('Signature', {
      slots: image.list(operands.map((operand): Pointer => this.operands.slot(operand, operands))),
      fewest: fewestOperands(signature),
      modifiers: this.modifierSet(signature.modifiers, rule),
      rules: image.list([...rules.map(({ condition }): Pointer => rule(condition)), ...cautions.map(caution)]),
      size: signature.layout.size,
      suffix: Suffix[(signature.suffix || 'none') as keyof typeof Suffix],
      printsSuffix: signature.printsSuffix,
      constantBits: inFours(fixedBits.map((word, index): number => word | fillBits[index])),
      fixedMask: inFours(fixedMask.map((word, index): number => (index === 0 ? word : word & ~opcodeMask[index]))),
      fixedBits: inFours(fixedBits),
      opcode2Word,
      opcode2Mask: opcode2Word === 0 ? 0 : opcodeMask[opcode2Word],
      transfers: this.transfers(signature),
      addressList: operands.findIndex(({ kind }): boolean => kind.syntax === 'list'),
      firstHalf: operands.findIndex(({ separator }): boolean => separator !== undefined),
      widths: widths.some(Boolean) ? image.list(widths) : 0,
      leadingFormat: format ? this.spelling(format.spellings[0], format) : 0,
    });
  }

  private transfers({ operands, modifiers }: ResolvedSignature): Pointer {
    const add = (value: number, moves: readonly Move[], repeats: boolean = false): Pointer[] =>
      moves.map((move): Pointer => this.image.record('Transfer', { value, ...move, stored: repeats ? 0 : move.mask }));
    return this.image.list([
      ...operands.flatMap((operand, position): Pointer[] =>
        operand.kind.syntax === 'list' ? [] : add(position, movesOfOperand(operand), operand.repeats),
      ),
      ...modifiers.flatMap(({ bits }, position): Pointer[] => add(MOST_OPERANDS + position, movesOf(0, bits))),
    ]);
  }

  private modifierSet(modifiers: readonly ResolvedModifier[], rule: (tree: Tree | undefined) => Pointer): Pointer {
    const { image } = this;
    const useOfWord = new Uint8Array(this.words.length + 1);
    const uses: Pointer[] = [];
    const list = modifiers.map((modifier, position): Pointer => {
      const use = (each: ResolvedSpelling): Pointer => {
        const spelling = this.spelling(each, modifier);
        useOfWord[this.wordOf(each)] = uses.push(image.record('Use', { spelling, position, rank: modifier.rank }));
        return spelling;
      };
      const spellings = modifier.spellings.map(use);
      for (const each of modifier.spellings) for (const name of each.aliases ?? []) use({ ...each, name });
      return image.record('Modifier', {
        spellings: image.list(spellings),
        fallback: modifier.default ?? -1,
        unprinted: modifier.unprinted ?? -1,
        silent: modifier.default === modifier.unprinted && !modifier.decode ? (modifier.default ?? -1) : -1,
        decode: rule(modifier.decode),
      });
    });
    return image.record('ModifierSet', {
      list: image.list(list),
      required: modifiers.reduce((bits, each, position) => bits | (Number(each.default === undefined) << position), 0),
      fallbacks: image.list(modifiers.map((each): number => each.default ?? -1)),
      useOfWord: image.text(useOfWord),
      uses: image.list(uses),
    });
  }

  private wordOf({ name }: ResolvedSpelling): number {
    return this.words.indexOf(name) + 1;
  }

  private spelling(spelling: ResolvedSpelling, { bits }: ResolvedModifier): Pointer {
    const { image } = this;
    const { name, syntax, range: [least, most] = [0, 0], hex } = spelling;
    const canFail = syntax === 'list' || syntax === 'choice';
    return image.record('Spelling', {
      name: image.text(name),
      key: image.text(spelling.key),
      word: this.wordOf(spelling),
      syntax: SpellingSyntax[syntax === 'switch' ? 'onOff' : syntax],
      least,
      most,
      mask: 2 ** bits.length - 1,
      base: spelling.base ?? 0,
      must: spelling.must ?? -1,
      choices: addChoices(image, spelling.values ?? []),
      prefix: image.text(spelling.prefix ?? ''),
      numbered: spelling.numbered ?? false,
      length: spelling.length ?? 0,
      itemSize: spelling.size ?? 1,
      symbolic: symbolicNumber(spelling.symbolic),
      radix: hex === undefined ? Radix.decimal : hex === 'always' ? Radix.hex : Radix.large,
      zeroIsOn: spelling.zeroIsOn ?? false,
      allowed: image.text(canFail ? allowedValues(spelling) : ''),
      refusal: image.text(canFail ? (spelling.message ?? `invalid ${name} value.`) : ''),
    });
  }
}
