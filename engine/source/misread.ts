/*
 * Says what the hardware would do otherwise than an instruction is written. An operand that it would read as another
 * value is an error. A hex number that only gives the bits, as LLVM prints them, is not.
 */
import { LIT } from '../../generated/engine/constants';
import { FloatFormat, OperandSort } from '../../src/engine/protocol';
import { CLOSE, OPEN, ZERO } from '../../src/syntax/characters';
import { fail, quote, quoteNumber } from '../base/faults';
import * as host from '../base/host';
import { operandAt, OperandRecord, Statement } from '../base/statement';
import { Kind } from '../base/tables';
import { putHex } from '../base/text';
import { checkOperand } from '../encode/checks';
import { OUT_OF_RANGE, roundFloat } from '../encode/constants';
import { Encoded } from '../encode/encoder';
import { EncoderWarning, EncoderWarnings } from '../encode/warnings';
import { warn } from '../output/warnings';
import { byteAt, identifierEnd, isBlank, lowerCase, startsWith } from '../syntax/scanner';

const quoted = memory.data(128);

function quoteHex(value: u64): void {
  quote(quoted, putHex(quoted, value));
}

function quoteFloat(value: f64): void {
  quote(quoted, host.printFloat(value, quoted));
}

/** Whether it is one hexadecimal number, perhaps within `lit()`. */
function isWrittenInHex(operand: OperandRecord): bool {
  let at = operand.flags & LIT ? identifierEnd(operand.start) : operand.start;
  while (isBlank(byteAt(at)) || byteAt(at) == OPEN) at++;
  if (byteAt(at) != ZERO || lowerCase(byteAt(at + 1)) != 'x'.charCodeAt(0)) return false;
  for (at = identifierEnd(at); isBlank(byteAt(at)) || byteAt(at) == CLOSE;) at++;
  return at >= operand.end || startsWith(at, '/*');
}

function reportZeroExtension(operand: OperandRecord): void {
  quoteNumber(operand.value);
  quoteNumber(<u32>operand.value);
  quoteHex(<u32>operand.value);
  fail(
    operand.start,
    'the hardware reads {} as {}: the literal has 32 bits, and this 64-bit operand fills the rest with zeros; write {} if that is meant, or else put the two halves into a pair of registers',
  );
}

function reportSignExtension(operand: OperandRecord): void {
  quoteNumber(operand.value);
  quoteNumber(<i32>operand.value);
  quoteNumber(<i32>operand.value);
  const message =
    'the hardware reads {} as {}: the literal has 32 bits, and this 64-bit operand fills the rest with its sign; write {} if that is meant, or else put the two halves into a pair of registers';
  if (isWrittenInHex(operand)) warn(operand.start, message);
  else fail(operand.start, message);
}

function reportSignedImmediate(operand: OperandRecord, kind: Kind): void {
  const read = operand.value - kind.mask - 1;
  quoteNumber(operand.value);
  quoteNumber(read);
  quoteNumber(read);
  fail(
    operand.start,
    'the hardware reads {} as {}: it extends this immediate with its sign; write {} if that is meant, or else use an instruction that takes a 32-bit literal',
  );
}

function reportHalvedFloat(operand: OperandRecord): void {
  const half = roundFloat(operand.float, FloatFormat.f16);
  quoteFloat(operand.float);
  quoteHex(roundFloat(operand.float, FloatFormat.f32) & 0xffff);
  if (half != OUT_OF_RANGE) quoteHex(half);
  fail(
    operand.start,
    half == OUT_OF_RANGE
      ? 'the hardware reads {} as {}: a 16-bit integer operand gets half the bits of a 32-bit float; write an integer'
      : 'the hardware reads {} as {}: a 16-bit integer operand gets half the bits of a 32-bit float; write an integer, such as {} for the f16',
  );
}

function reportTruncatedDouble(operand: OperandRecord): void {
  const high = (<u64>operand.value) >> 32;
  quoteFloat(operand.float);
  quoteFloat(reinterpret<f64>(high << 32));
  quoteHex(high);
  fail(
    operand.start,
    'the hardware reads {} as {}: the literal holds only the high 32 bits of a double; write {} if that is near enough, or else put the two halves into a pair of registers',
  );
}

function reportOperand(operand: OperandRecord, kind: Kind): void {
  EncoderWarnings.raised = 0;
  checkOperand(operand, kind);
  const warnings = EncoderWarnings.raised;
  if (warnings & EncoderWarning.truncated) reportTruncatedDouble(operand);
  if (warnings & EncoderWarning.halvedFloat) reportHalvedFloat(operand);
  if (warnings & EncoderWarning.signedImmediate && !isWrittenInHex(operand)) reportSignedImmediate(operand, kind);
  if (warnings & EncoderWarning.extended) {
    if (operand.value < 0) reportZeroExtension(operand);
    else reportSignExtension(operand);
  }
  if (warnings & EncoderWarning.narrowLiteral)
    warn(operand.start, 'lit64() gives a 32-bit literal here, as the operand does not have 64 bits');
}

/** Of the instruction that has just been encoded. */
export function reportMisreadings(at: usize): void {
  if (EncoderWarnings.raised & EncoderWarning.caution) {
    EncoderWarnings.caution.quote();
    warn(at, '{}');
  }
  const slots = Encoded.form.signature.slots;
  const isShort = Statement.operandCount < slots.length;
  for (let position = 0, written = 0; position < slots.length; position++) {
    if (isShort && slots.at(position).optional) continue;
    const operand = operandAt(written++);
    if (operand.sort != OperandSort.register) reportOperand(operand, slots.at(position).kind);
  }
}
