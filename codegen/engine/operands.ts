/* The engine's records for operands: what each takes, and where its bits go. */

import { FLAG_POSITIONS, INLINE_VALUE, TRAITS, widthBit } from '../../src/core/operand-bits';
import { INVALID_OPERAND } from '../../src/core/errors';
import { FloatFormat, OperandSyntax, Plain, Radix, Symbolic } from '../../src/engine/protocol';
import { floatText } from '../../src/print/numbers';
import { type Bits, runsOf } from '../resolve/formats';
import type { ResolvedKind, ResolvedOperand } from '../resolve/operands';
import { type Context, whereHolds } from '../resolve/scope';
import { allowedOperands } from '../views/kinds';
import { type Image, type Pointer, remembering } from './image';

/** The fields of the engine's record. */
export type Move = Readonly<Record<'from' | 'mask' | 'to' | 'inverted', number>>;

/** Those that take a value's bits, from bit `first` on, to these places. */
export function movesOf(first: number, bits: Bits, isInverted: boolean = false): Move[] {
  const runs = runsOf(bits);
  const moves: Move[] = [];
  for (let run = 0, from = first; run < runs.length; from += runs[run + 1], run += 2) {
    const mask = 2 ** runs[run + 1] - 1;
    moves.push({ from, mask, to: runs[run], inverted: isInverted ? mask : 0 });
  }
  return moves;
}

export const addMoves = (image: Image, moves: readonly Move[]): Pointer =>
  image.list(moves.map((move): Pointer => image.record('Move', move)));

export function movesOfOperand({ kind, bits, shift = 0, parts, enabled = [] }: ResolvedOperand): Move[] {
  if (kind.syntax === 'list') {
    const starts = bits.filter((_, index): boolean => index % 8 === 0);
    return starts.map((to, from): Move => ({ from, mask: 0xff, to, inverted: 0 }));
  }
  const flag = (position: number, bit: number | undefined, isInverted: boolean): Move[] =>
    movesOf(position, bit === undefined ? [] : [bit], isInverted);
  return [
    ...movesOf(shift, bits),
    ...(['neg', 'abs', 'sext', 'high', 'acc'] as const).flatMap((part) =>
      flag(FLAG_POSITIONS[part], parts[part], false),
    ),
    ...flag(FLAG_POSITIONS.vector, parts.scalar, true),
    ...enabled.flatMap((bit) => flag(FLAG_POSITIONS.off, bit, true)),
  ];
}

export function addChoices(image: Image, choices: Iterable<readonly [string | number, number]>): Pointer {
  const choice = ([name, value]: readonly [string | number, number]): Pointer =>
    image.record('Choice', { name: image.text(String(name)), label: typeof name === 'number' ? name : -1, value });
  return image.list(Array.from(choices, choice));
}

export const symbolicNumber = (name: string = 'none'): Symbolic => Symbolic[name as keyof typeof Symbolic];

const hasAny = ({ traits }: ResolvedKind, ...wanted: string[]): boolean =>
  traits.some((trait): boolean => wanted.includes(trait));

export class OperandRecords {
  private readonly type = remembering((name: string): Pointer => this.addType(name));

  constructor(
    private readonly image: Image,
    private readonly context: Context,
  ) {}

  slot(operand: ResolvedOperand, all: readonly ResolvedOperand[]): Pointer {
    const { kind, bits, parts, shift, oppositeTo, optional = false } = operand;
    const takesScalars = parts.scalar !== undefined || hasAny(kind, 's', 'vcc', 'm0', 'ldsDirect', 'inline');
    return this.image.record('Slot', {
      kind: this.kind(kind),
      moves: addMoves(this.image, movesOfOperand(operand)),
      optional,
      plainWidth: kind.syntax === 'register' && bits.length > 0 && !oppositeTo ? (kind.widths?.[0] ?? 0) : 0,
      size: bits.length,
      vectorOnly: hasAny(kind, 'v', 'a', 'half') && bits.length <= 8 && !takesScalars,
      halved: shift === 1,
      opposite: all.find(({ name }): boolean => name === oppositeTo)?.bits[0] ?? -1,
    });
  }

  private kind(kind: ResolvedKind): Pointer {
    const { image } = this;
    const { syntax, traits, widths, size = 0, halfInNumber = false, print = 'decimal' } = kind;
    const [least, most] = syntax === 'branch' ? [-0x8000, 0xffff] : (kind.range ?? [0, 0]);
    const isWord = syntax === 'choice' || syntax === 'attribute';
    const anyWidth = traits.includes('inline') ? INLINE_VALUE : 0;
    return image.record('Kind', {
      syntax: OperandSyntax[syntax],
      accepts: traits.reduce((mask, trait): number => mask | TRAITS[trait], 0),
      widths: widths?.reduce((mask, width): number => mask | widthBit(width), anyWidth) ?? -1,
      width: widths?.[0] ?? -1,
      type: kind.type === undefined ? 0 : this.type(kind.type),
      halfInNumber,
      least,
      most,
      mask: 2 ** size - 1,
      signExtends: kind.signExtends ?? false,
      radix: Radix[print as keyof typeof Radix],
      symbolic: symbolicNumber(kind.symbolic),
      choices: addChoices(image, Object.entries(kind.values ?? {})),
      groups: kind.groups ? image.list(kind.groups) : 0,
      allowed: image.text(isWord ? allowedOperands(kind) : ''),
      refusal: image.text(isWord ? (kind.refusals.range ?? INVALID_OPERAND) : ''),
    });
  }

  private addType(name: string): Pointer {
    const { image, context } = this;
    const { types, inlineFloats } = context.definitions;
    const { size = 0, plain = 'none', format = 'f32', inline = format, ...more } = types.get(name)!.value;
    const floats = [...inlineFloats.values()]
      .filter(
        ({ value, place }) => Object.hasOwn(value.bits, inline) && whereHolds(context, place, value.if).length > 0,
      )
      .map(({ value: { bits, value: short, f64Value = short } }): Pointer => {
        const value = size === 64 ? f64Value : short;
        const pattern = BigInt.asIntN(Math.max(size, 32), BigInt(bits[inline]));
        return image.record('InlineFloat', { value, bits: pattern, text: image.text(floatText(value)) });
      });
    return image.record('ValueType', {
      size,
      plain: Plain[plain],
      format: FloatFormat[format],
      borrowsInline: inline === 'f32' && format !== 'f32',
      signExtends: more.signExtends ?? false,
      unsigned: more.unsigned ?? false,
      inlineIntegers: more.inlineIntegers ?? true,
      inlineFloats: image.list(floats),
    });
  }
}
