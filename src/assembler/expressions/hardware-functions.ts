/** The functions of expressions that need a processor's facts. The engine has the others. */
import { CallOperandFields } from '../../../generated/engine/layout';
import type { Address } from '../../engine/exports';
import { ExpressionFunction } from '../../engine/protocol';
import { extraSgprs } from '../../object/descriptor';
import { hardwareOfLlvmGeneration, wavesBySgprs } from '../../target/hardware';
import type { Assembler } from '../assembler';

function occupancy([maxWaves, granule, vgprFile, generation, initial, sgprs, vgprs]: readonly number[]): number {
  if (granule <= 0 && vgprs !== 0) return NaN;
  const bySgprs = wavesBySgprs(hardwareOfLlvmGeneration(generation), sgprs) ?? maxWaves;
  const fitting = Math.max(1, Math.floor(vgprFile / (Math.ceil(vgprs / granule) * granule)));
  const byVgprs = vgprs < granule ? maxWaves : Math.min(fitting, maxWaves);
  const waves = Math.min(initial, sgprs === 0 ? initial : bySgprs, vgprs === 0 ? initial : byVgprs);
  return Number.isSafeInteger(waves) ? waves : NaN;
}

export function applyHardwareFunction(
  { engine, target }: Assembler,
  callee: ExpressionFunction,
  first: Address,
): number {
  const operands: number[] = [];
  for (let operand = first; operand !== 0; operand = engine.int(operand + CallOperandFields.next)) {
    operands.push(Number(engine.long(operand + CallOperandFields.value)));
  }
  if (callee === ExpressionFunction.occupancy) return occupancy(operands);
  const [vcc, flatScratch, xnack] = operands;
  return extraSgprs({ ...target, xnack: xnack === 0 ? 'off' : 'on' }, vcc !== 0, flatScratch !== 0);
}
