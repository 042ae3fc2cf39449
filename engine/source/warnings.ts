/* Puts the encoder's doubts into words. */
import { OperandSort } from '../../src/engine/protocol';
import * as host from '../base/host';
import { operandAt, OperandRecord, Statement } from '../base/statement';
import { Kind } from '../base/tables';
import { checkOperand } from '../encode/checks';
import { Doubt, Doubts } from '../encode/doubts';
import { Encoded } from '../encode/encoder';

function warnOfExtension(operand: OperandRecord): void {
  const value = operand.value;
  host.quoteNumber(value);
  host.quoteNumber(value < 0 ? <i64>(<u32>value) : <i64>(<i32>value));
  host.warn(
    operand.start,
    value < 0
      ? 'the hardware reads {} as {}: the literal has 32 bits, and this 64-bit operand fills the rest with zeros'
      : 'the hardware reads {} as {}: the literal has 32 bits, and this 64-bit operand fills the rest with its sign',
  );
}

function warnOfOperand(operand: OperandRecord, kind: Kind, at: usize): void {
  Doubts.raised = 0;
  checkOperand(operand, kind);
  const doubts = Doubts.raised;
  if (doubts & Doubt.truncated)
    host.warn(at, "Can't encode literal as exact 64-bit floating-point operand. Low 32-bits will be set to zero");
  if (doubts & Doubt.extended) warnOfExtension(operand);
  if (doubts & Doubt.halvedFloat) {
    host.warn(
      operand.start,
      'a 16-bit integer operand gets half the bits of a 32-bit float here, and no 16-bit float: write the bits as an integer',
    );
  }
  if (doubts & Doubt.narrowLiteral)
    host.warn(operand.start, 'lit64() gives a 32-bit literal here, as the operand does not have 64 bits');
}

export function warnOfDoubts(at: usize): void {
  if (Doubts.raised & Doubt.caution) {
    Doubts.caution.quote();
    host.warn(at, '{}');
  }
  const slots = Encoded.form.signature.slots;
  const isShort = Statement.operandCount < slots.length;
  for (let position = 0, written = 0; position < slots.length; position++) {
    if (isShort && slots.at(position).optional) continue;
    const operand = operandAt(written++);
    if (operand.sort != OperandSort.register) warnOfOperand(operand, slots.at(position).kind, at);
  }
}
