/* The view of `descriptions.ts`: a generation's forms as the data that `src/core/descriptions.ts` unpacks. */

import type { PackedForm, PackedParts } from '../../src/core/descriptions';
import type { OperandKind, Spelling } from '../../src/core/form';
import { groupBy } from '../../src/core/group';
import { prefixOf } from '../../src/core/names';
import type { ResolvedSignature } from '../resolve/classes';
import { runsOf } from '../resolve/formats';
import type { ResolvedForm, ResolvedInstruction } from '../resolve/instructions';
import type { ResolvedModifier } from '../resolve/modifiers';
import type { ResolvedKind, ResolvedOperand } from '../resolve/operands';
import type { ResolvedRule } from '../resolve/rules';
import { laterOpcode } from './encoders';
import { offendingOperandText, expressionText, IN_ENCODER, type Variables } from './expression-text';
import { acceptsOf, allowedOperands, type Kinds } from './kinds';
import { allowedValues, type Modifiers } from './modifiers';
import { Code, jsonLines, literal, templateText } from './source-text';
import { depositedWords } from './words';

/** Distinct rows of text, in the order in which they were first met. */
class Rows {
  private readonly positions = new Map<string, number>();

  positionOf(text: string): number {
    if (!this.positions.has(text)) this.positions.set(text, this.positions.size);
    return this.positions.get(text)!;
  }

  get texts(): string[] {
    return [...this.positions.keys()];
  }
}

const PARTS = ['formats', 'encodings', 'kinds', 'slots', 'spellings', 'modifiers', 'sets', 'signatures'] as const;

class Packer {
  readonly rules = new Rows();
  readonly decoders = new Rows();
  private readonly parts = new Map(PARTS.map((part) => [part, new Rows()]));
  private readonly signatures = new Map<ResolvedSignature, number>();

  constructor(
    private readonly kinds: Kinds,
    private readonly modifiers: Modifiers,
  ) {}

  form({ signature, words, needs }: ResolvedForm): PackedForm {
    if (!this.signatures.has(signature)) this.signatures.set(signature, this.signature(signature));
    const position = this.signatures.get(signature)!;
    const later = laterOpcode(signature);
    const opcode2 = later ? (words[later.word] & later.mask) >>> 0 : 0;
    if (needs.length > 0) return [position, words[0], opcode2, needs];
    return later ? [position, words[0], opcode2] : [position, words[0]];
  }

  partsText(): string {
    return jsonLines(
      '{',
      [...this.parts].map(([part, { texts }]) => jsonLines(`"${part}":[`, texts, ']')),
      '}',
    );
  }

  private add<Part extends keyof PackedParts>(part: Part, row: PackedParts[Part][number]): number {
    return this.parts.get(part)!.positionOf(JSON.stringify(row));
  }

  private signature(signature: ResolvedSignature): number {
    const { operands, modifiers, rules, suffix, printsSuffix, fixedMask, fixedBits, fillBits } = signature;
    return this.add('signatures', [
      this.add('encodings', { format: this.format(signature), suffix, printsSuffix, fixedMask, fixedBits, fillBits }),
      operands.map((operand): number => this.slot(operand, operands)),
      this.add('sets', {
        list: modifiers.map((each) => this.modifier(each)),
        ranks: modifiers.map(({ rank }) => rank),
      }),
      rules.map((rule): number => this.rule(rule, operands)),
    ]);
  }

  private format(signature: ResolvedSignature): number {
    const { name, size, fields, constants } = signature.layout;
    const telling = [...signature.opcodeFields, ...Object.keys(constants).map((field) => fields[field])];
    const [identity] = depositedWords(
      size / 4,
      telling.map((bits) => [bits, -1]),
    );
    const ordered = Object.entries(fields).sort(([, a], [, b]): number => a[0] - b[0]);
    const runs = Object.fromEntries(ordered.map(([field, bits]) => [field, runsOf(bits)]));
    return this.add('formats', { name, size, identity, opcode2: laterOpcode(signature), fields: runs });
  }

  private kind(kind: ResolvedKind): number {
    const { syntax, widths, type, halfInNumber, range, groups, values, refusals } = kind;
    return this.add('kinds', {
      syntax,
      check: this.kinds.checkOf(kind),
      allowed: allowedOperands(kind),
      accepts: syntax === 'register' ? acceptsOf(kind) : undefined,
      widths,
      type,
      halfInNumber,
      range,
      print: kind.print as OperandKind['print'],
      symbolic: kind.symbolic as OperandKind['symbolic'],
      values: values && Object.entries(values),
      groups,
      refusals: Object.keys(refusals).length > 0 ? refusals : undefined,
    });
  }

  private slot(operand: ResolvedOperand, all: readonly ResolvedOperand[]): number {
    const { name, kind, bits, shift, parts, enabled, optional, repeats, oppositeTo, separator } = operand;
    return this.add('slots', {
      name,
      kind: this.kind(kind),
      bits: runsOf(bits),
      shift,
      ...parts,
      enabled: enabled && runsOf(enabled),
      opposite: all.find((each): boolean => each.name === oppositeTo)?.bits[0],
      optional,
      repeats,
      separator,
    });
  }

  private modifier(modifier: ResolvedModifier): number {
    const { name, bits, unprinted, message, decode } = modifier;
    const spellings = modifier.spellings.map((spelling): number => {
      const { must: _must, symbolic, ...described } = spelling;
      return this.add('spellings', {
        ...described,
        symbolic: symbolic as Spelling['symbolic'],
        allowed: allowedValues(spelling),
        check: this.modifiers.checkOf(modifier, spelling),
      });
    });
    return this.add('modifiers', {
      name,
      bits: runsOf(bits),
      default: modifier.default,
      unprinted,
      message,
      decode: decode && this.decoders.positionOf(`(given) => ${expressionText(decode, IN_ENCODER)}`),
      spellings,
    });
  }

  private rule({ condition, message, at, sized }: ResolvedRule, operands: readonly ResolvedOperand[]): number {
    const variables: Variables = {
      ...IN_ENCODER,
      operand: (name): string => `operands[${operands.findIndex((operand): boolean => operand.name === name)}]`,
    };
    const offendingOperand = at.length > 1 ? offendingOperandText(condition, variables) : undefined;
    const rule = {
      message,
      at,
      isBroken: new Code(`(operands, given) => ${expressionText(condition, variables)}`),
      offendingOperand: offendingOperand && new Code(`(operands, given) => ${offendingOperand}`),
      sized: sized && { ...sized, width: new Code(`(given) => ${expressionText(sized.width, IN_ENCODER)}`) },
    };
    return this.rules.positionOf(literal(rule));
  }
}

export function descriptionsView(
  instructions: readonly ResolvedInstruction[],
  kinds: Kinds,
  modifiers: Modifiers,
): object {
  const packer = new Packer(kinds, modifiers);
  const families = [...groupBy(instructions, ({ family }): string => family).values()].map((members) => {
    const rows = members.map(
      ({ mnemonic, forms }) => `${JSON.stringify(mnemonic)}:${JSON.stringify(forms.map((form) => packer.form(form)))}`,
    );
    return {
      prefixes: literal([...new Set(members.map(({ mnemonic }): string => prefixOf(mnemonic)))]),
      forms: templateText(jsonLines('{', rows, '}')),
    };
  });
  return {
    families,
    parts: templateText(packer.partsText()),
    rules: packer.rules.texts,
    decoders: packer.decoders.texts,
  };
}
