/* Works out the rules of `defs/`, from the same trees as the typed functions are printed from. */
import {
  ACC,
  BUS,
  CODE,
  CONSTANT,
  DEFERRED,
  HIGH,
  LITERAL,
  LOW,
  OFF,
  VECTOR,
  WIDE_LITERAL,
  WIDTH,
  WIDTH_SHIFT,
} from '../../generated/engine/constants';
import { Operation, Operator } from '../../src/engine/protocol';
import { List, Rule, Text } from '../base/tables';
import { apply } from '../expressions/operators';
import { literalOf } from './constants';
import { checkedAt, valueAt } from './values';
import { EncoderWarning, EncoderWarnings } from './warnings';

function width(operand: i32): i32 {
  return (operand & WIDTH) >> WIDTH_SHIFT;
}

/** Nearly every parameter is an operand. */
function parameter(parameters: List<Rule>, index: i32): i32 {
  const rule = parameters.at(index);
  return rule.operation == Operation.operand ? checkedAt(rule.value) : evaluate(rule);
}

/** Whether the sources, after the limit, read more different scalar values than that. A literal is one. */
function overflowsBus(parameters: List<Rule>): bool {
  const identity = CODE | WIDTH | BUS;
  let left = parameters.at(0).value;
  for (let source = 1; source < parameters.length; source++) {
    const read = parameter(parameters, source) & identity;
    let isNew = (read & BUS) != 0;
    for (let earlier = 1; isNew && earlier < source; earlier++)
      isNew = (parameter(parameters, earlier) & identity) != read;
    if (isNew && --left < 0) return true;
  }
  return false;
}

/** Whether the sources need more than the one literal that an instruction can have. */
function literalsDiffer(parameters: List<Rule>): bool {
  let first = 0;
  for (let source = 0; source < parameters.length; source++) {
    const bits = parameter(parameters, source);
    if (!(bits & LITERAL)) continue;
    if (first == 0) first = bits;
    else if ((first | bits) & DEFERRED || (first ^ bits) & WIDE_LITERAL || literalOf(first) != literalOf(bits))
      return true;
  }
  return false;
}

function binary(operator: Operator, parameters: List<Rule>): i32 {
  const left = parameter(parameters, 0);
  if (operator == Operator.logicalAnd) return left && parameter(parameters, 1);
  if (operator == Operator.logicalOr) return left || parameter(parameters, 1);
  const result = <i32>apply(operator, left, parameter(parameters, 1));
  // In a source, a comparison that holds is -1.
  return operator < Operator.add ? -result : result;
}

function ofOne(operation: Operation, operand: i32): i32 {
  switch (operation) {
    case Operation.not:
      return i32(!operand);
    case Operation.negate:
      return -operand;
    case Operation.width:
      return width(operand);
    case Operation.codeOf:
      return operand & CODE;
    case Operation.index:
      return operand & 0xff;
    case Operation.isVector:
      return i32((operand & VECTOR) != 0);
    case Operation.isOff:
      return i32((operand & OFF) != 0);
    case Operation.readsRegisterOnBus:
      return i32((operand & (BUS | CONSTANT)) == BUS);
    default:
      return popcnt(operand & 0xf);
  }
}

function ofSeveral(operation: Operation, parameters: List<Rule>): bool {
  const first = parameter(parameters, 0);
  const second = parameter(parameters, 1);
  const third = parameters.length > 2 ? parameter(parameters, 2) : second;
  switch (operation) {
    case Operation.overlaps:
      if (!(first & second & VECTOR) || (first ^ second) & ACC) return false;
      return (first & 0xff) < (second & 0xff) + width(second) && (second & 0xff) < (first & 0xff) + width(first);
    case Operation.sameBank:
      if (!(first & second & VECTOR)) return false;
      return ((second - first) & third) < width(first) || ((first - second) & third) < width(second);
    case Operation.sameRegister:
      return ((first ^ second) & (CODE | WIDTH)) == 0;
    case Operation.mixesFiles:
      return (((first ^ second) | (first ^ third)) & ACC) != 0;
    default:
      return (first & (second & 1 ? LOW : HIGH)) != 0;
  }
}

function caution(message: Text): void {
  EncoderWarnings.raised |= EncoderWarning.caution;
  EncoderWarnings.caution = message;
}

export function evaluate(rule: Rule): i32 {
  const parameters = rule.parameters;
  switch (rule.operation) {
    case Operation.number:
      return rule.value;
    case Operation.operand:
      return checkedAt(rule.value);
    case Operation.modifier:
      return valueAt(rule.value);
    case Operation.binary:
      return binary(rule.value, parameters);
    case Operation.conditional:
      return parameter(parameters, parameter(parameters, 0) ? 1 : 2);
    case Operation.lookup: {
      const index = 1 + parameter(parameters, 0);
      return <u32>index < <u32>parameters.length ? parameters.at(index).value : -1;
    }
    case Operation.caution:
      if (evaluate(parameters.at(0))) caution(changetype<Text>(rule.value));
      return 0;
    case Operation.overflowsBus:
      return i32(overflowsBus(parameters));
    case Operation.literalsDiffer:
      return i32(literalsDiffer(parameters));
    default:
      if (parameters.length == 1) return ofOne(rule.operation, parameter(parameters, 0));
      return i32(ofSeveral(rule.operation, parameters));
  }
}
