/* The functions of AMDGPUUsage, "Target-specific expressions", in which compilers work out register counts. */
import { FUNCTION_NAMES } from '../../generated/engine/constants';
import { ExpressionFunction } from '../../src/engine/protocol';
import { applyHardwareFunction } from '../base/host';
import { spells } from '../syntax/scanner';
import { totalVgprs } from '../syntax/symbols';
import { CallOperand } from './terms';

/** By `ExpressionFunction`. It is 0 for any number. */
const ARITIES = memory.data<u8>([0, 0, 2, 2, 3, 7]);

export function arityOf(callee: ExpressionFunction): i32 {
  return load<u8>(callee, ARITIES);
}

/** An `ExpressionFunction`, or -1 for any other name. */
export function functionNamed(start: usize, end: usize): i32 {
  let callee = FUNCTION_NAMES.length - 1;
  while (callee >= 0 && !spells(start, end, FUNCTION_NAMES[callee])) callee--;
  return callee;
}

export class Applied {
  static value: i64;
}

/** Applies a function to its operands' values, and returns whether they are in its domain. */
export function applyFunction(callee: ExpressionFunction, first: CallOperand): bool {
  let value = first.value;
  if (arityOf(callee) == 0) {
    for (let operand = first; operand.next;) {
      operand = operand.next!;
      value = callee == ExpressionFunction.max ? max(value, operand.value) : value | operand.value;
    }
  } else if (callee == ExpressionFunction.alignto) {
    const step = <u64>first.next!.value;
    if (step == 0) return false;
    value = (<u64>value / step + u64(<u64>value % step != 0)) * step;
  } else if (callee == ExpressionFunction.totalnumvgprs) value = totalVgprs(first.next!.value, value);
  else {
    const result = applyHardwareFunction(callee, changetype<usize>(first));
    if (isNaN(result)) return false;
    value = <i64>result;
  }
  Applied.value = value;
  return true;
}
