/* Puts into words why one operand was refused. */

import { type CodeBuffer, Label, labelFault } from './code-buffer';
import { Constant, fits64Bits, integerConstant, LIT64, WRITTEN } from './constant';
import { constantBits } from './constant-bits';
import { INVALID_OPERAND, show } from './errors';
import { lowWordOf } from './float';
import type { OperandKind, OperandSlot } from './form';
import type { Isa } from './isa';
import { ABS, INLINE_VALUE, NEG, SEXT, type Trait, TRAITS, widthBit } from './operand-bits';
import { Register } from './register';
import { explainSymbolic } from './symbolic';

export interface OperandFault {
  /** llvm-mc's words. */
  readonly headline: string;
  readonly cause: string;
  /** The operand is of the right sort, so that its form still counts as the one that was meant. */
  readonly near: boolean;
}

const TRAIT_CAUSES: Partial<Record<Trait, string>> = {
  a: 'an AGPR cannot stand here',
  odd: 'the tuple must start at an even register',
  upper: 'this encoding reaches 16-bit registers up to v127 only',
  overhang: 'the tuple runs past v255',
  neg: 'it cannot be negated in this encoding',
  abs: 'it cannot take abs in this encoding',
  sext: 'it cannot take sext in this encoding',
  half: 'it takes no 16-bit half here',
  readOnly: 'the code of this register does not fit the field',
};

const TRAIT_BITS = Object.entries(TRAITS) as [Trait, number][];
const traitsIn = (set: number): Trait[] =>
  TRAIT_BITS.filter((each): boolean => (set & each[1]) !== 0).map((each) => each[0]);

export const unavailable = (register: Register): string => `${register.name} register not available on this GPU`;

export function allowedFor(isa: Isa, kind: OperandKind): string {
  if (kind.syntax !== 'register' || kind.widths !== undefined) return kind.allowed;
  if (kind.allowed === 'vcc') return isa.waveSize === 32 ? 'vcc_lo' : 'vcc';
  return `${kind.allowed}, which in wave${isa.waveSize} is ${isa.waveSize === 32 ? 'one register' : 'a pair'}`;
}

function registerFault(isa: Isa, kind: OperandKind, register: Register): Partial<OperandFault> {
  if (isa.codes[register.slot] < 0) {
    return { headline: unavailable(register), cause: `${isa.processor.name} does not have it`, near: true };
  }
  const widths = kind.widths?.reduce(
    (mask, width): number => mask | widthBit(width),
    kind.accepts! & TRAITS.inline ? INLINE_VALUE : 0,
  );
  if (register.traits & TRAITS.vcc && widths === undefined && !(register.widths & isa.laneMask)) {
    const [mask, name] = isa.waveSize === 32 ? ['vcc_lo', 'vccLo'] : ['vcc', 'vcc'];
    return {
      cause: `the lane mask of wave${isa.waveSize} is ${mask}${mask === name ? '' : ` (${name} in a typed call)`}`,
    };
  }
  if (!(register.widths & (widths ?? isa.laneMask)) || kind.accepts === undefined) return {};
  const rejected = traitsIn(register.traits & ~kind.accepts);
  const late = rejected.every((trait): boolean => kind.refusals?.[trait] !== undefined);
  const causes = rejected.map((trait): string | undefined => TRAIT_CAUSES[trait]);
  return {
    headline: late ? kind.refusals?.[rejected[0]] : undefined,
    cause: causes.includes(undefined) ? undefined : causes[0],
    near: late,
  };
}

/** Whether a literal holds this integer's bits, and only their extension to 64 is wrong. */
function isExtendedOtherwise(operand: unknown, value: number | bigint, { accepts = 0, type }: OperandKind): boolean {
  if (typeof value === 'bigint' ? !fits64Bits(value) : !Number.isSafeInteger(value)) return false;
  const flags = operand instanceof Constant ? operand.flags : 0;
  const isFloat = operand instanceof Constant && operand.kind !== 'bits' && operand.kind !== 'plain';
  return !isFloat && constantBits(integerConstant(value, flags | WRITTEN), accepts, type!) >= 0;
}

function constantFault(kind: OperandKind, operand: unknown): Partial<OperandFault> {
  const { type, accepts = 0 } = kind;
  const value = operand instanceof Constant ? operand.value : operand;
  if (kind.refusals?.range !== undefined && typeof value === 'number')
    return { headline: kind.refusals.range, near: true };
  if (type === undefined || (typeof value !== 'number' && typeof value !== 'bigint')) return {};
  const takes = (more: number): boolean => constantBits(operand, accepts | more, type) >= 0;
  const unless = (trait: Trait, cause: string): Partial<OperandFault> => ({
    headline: kind.refusals?.[trait],
    cause,
    near: kind.refusals?.[trait] !== undefined,
  });
  if (!(accepts & (TRAITS.inline | TRAITS.literal)))
    return takes(TRAITS.inline) ? unless('inline', 'it cannot be a constant') : {};
  if (operand instanceof Constant && operand.flags & LIT64 && !(accepts & TRAITS.forcedWideLiteral))
    return {
      cause:
        'no 64-bit literal can stand here: it needs a processor that has them, a 64-bit operand and a 32-bit encoding',
      near: true,
    };
  if (takes(TRAITS.literal | (accepts & TRAITS.literal ? 0 : TRAITS.symbol)))
    return unless('literal', 'it is no inline constant, and a literal cannot stand here');
  if (takes(NEG | ABS | SEXT)) return { cause: 'it takes no such source modifier in this encoding' };
  if (operand instanceof Constant && operand.kind === 'deferred')
    return { cause: 'its value must be known here, as this operand cannot be filled in later' };
  const plain = !(operand instanceof Constant) || operand.kind === 'plain';
  if (value !== value) return { cause: 'NaN has many encodings: give one with bits()' };
  if (plain && type.plain === 'none') return { cause: `a packed operand takes only ${type.float}() or bits()` };
  if (plain && type.plain === 'integer' && typeof value === 'number' && !Number.isInteger(value)) {
    return { cause: `a plain number here is an integer: write ${type.float}(${value}) for a float` };
  }
  if (type.size === 64 && type.plain === 'integer' && isExtendedOtherwise(operand, value, kind)) {
    const read = type.signExtends ? BigInt.asIntN(32, BigInt(value)) : BigInt.asUintN(32, BigInt(value));
    return {
      cause: `the hardware reads it as ${read}, as it extends the 32-bit literal with ${type.signExtends ? 'its sign' : 'zeros'}: write ${read} if that is meant, or else use a pair of registers`,
      near: true,
    };
  }
  if (type.float === 'f64' && type.plain === 'float' && typeof value === 'number' && plain && lowWordOf(value) !== 0) {
    return {
      cause:
        'the hardware reads another value: the literal holds only the high 32 bits of a double, and its low bits are not zero',
    };
  }
  if (type.size === 16 && type.plain === 'integer' && operand instanceof Constant && operand.kind === 'f32')
    return { cause: `the hardware reads only half of its bits: write f16(${value}), or an integer`, near: true };
  return { cause: `the value does not fit ${type.name}` };
}

export function operandFault(
  isa: Isa,
  slot: OperandSlot,
  operand: unknown,
  code: CodeBuffer,
  shown: string,
): OperandFault {
  const { kind, name } = slot;
  const found = operand instanceof Register ? registerFault(isa, kind, operand) : constantFault(kind, operand);
  let allowed = `allowed: ${allowedFor(isa, kind)}`;
  if (kind.symbolic !== undefined && found.headline === undefined)
    allowed = explainSymbolic(kind.symbolic, isa.symbols, operand);
  if (kind.syntax === 'branch' && operand instanceof Label) allowed = labelFault(code, operand) ?? show(operand);
  return {
    headline: found.headline ?? INVALID_OPERAND,
    cause: `${name} is ${shown}${found.cause === undefined ? '' : `, and ${found.cause}`}; ${allowed}`,
    near: found.near ?? false,
  };
}
