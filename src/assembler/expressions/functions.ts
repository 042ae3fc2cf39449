/** The functions of AMDGPUUsage, "Target-specific expressions", in which compilers work out register counts. */
import { Operator } from '../../engine/protocol';
import { extraSgprs } from '../../object/descriptor';
import { applyBinary, type Integer, wrap } from '../../syntax/integer';
import { hardwareOf, hardwareOfLlvmGeneration, wavesBySgprs } from '../../target/hardware';
import type { TargetChoice } from '../../target/select';

export interface ExpressionFunction {
  /** Absent where it takes any number of operands. */
  readonly arity?: number;
  /** Nothing where the operands are out of its domain. */
  readonly apply: (operands: readonly Integer[]) => Integer | undefined;
}

const max = (operands: readonly Integer[]): Integer => operands.reduce((most, each) => (each > most ? each : most));

function alignTo(value: Integer, alignment: Integer): Integer | undefined {
  const step = BigInt.asUintN(64, BigInt(alignment));
  return step === 0n ? undefined : wrap(((BigInt.asUintN(64, BigInt(value)) + step - 1n) / step) * step);
}

function totalVgprs(target: TargetChoice, [agprs, vgprs]: readonly Integer[]): Integer | undefined {
  const { agprOffsetUnit } = hardwareOf(target);
  if (agprOffsetUnit === 0 || agprs === 0) return max([agprs, vgprs]);
  return applyBinary(Operator.add, alignTo(vgprs, agprOffsetUnit)!, agprs);
}

function occupancy(operands: readonly Integer[]): number | undefined {
  const [maxWaves, granule, vgprFile, generation, initial, sgprs, vgprs] = operands.map(Number);
  if (granule <= 0 && vgprs !== 0) return undefined;
  const bySgprs = wavesBySgprs(hardwareOfLlvmGeneration(generation), sgprs) ?? maxWaves;
  const fitting = Math.max(1, Math.floor(vgprFile / (Math.ceil(vgprs / granule) * granule)));
  const byVgprs = vgprs < granule ? maxWaves : Math.min(fitting, maxWaves);
  const waves = Math.min(initial, sgprs === 0 ? initial : bySgprs, vgprs === 0 ? initial : byVgprs);
  return Number.isSafeInteger(waves) ? waves : undefined;
}

export function expressionFunction(target: TargetChoice, name: string): ExpressionFunction | undefined {
  switch (name) {
    case 'max':
      return { apply: max };
    case 'or':
      return { apply: (operands) => operands.reduce((bits, each) => applyBinary(Operator.or, bits, each)!) };
    case 'alignto':
      return { arity: 2, apply: ([value, alignment]) => alignTo(value, alignment) };
    case 'extrasgprs':
      return {
        arity: 3,
        apply: ([vcc, flatScratch, xnack]) =>
          extraSgprs({ ...target, xnack: xnack === 0 ? 'off' : 'on' }, vcc !== 0, flatScratch !== 0),
      };
    case 'totalnumvgprs':
      return { arity: 2, apply: (operands) => totalVgprs(target, operands) };
    case 'occupancy':
      return { arity: 7, apply: occupancy };
    default:
      return undefined;
  }
}
