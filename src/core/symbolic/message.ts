/** `sendmsg`: which operations and streams go with a named message. A message given by number takes any. */
import { decodeFields, encodeFields, explainFields, type FieldValues, isRecord } from './fields';
import {
  isInRange,
  type MessageOperations,
  messageLayout,
  nameOf,
  type SymbolTables,
  withField,
  fieldValue,
} from './tables';

export function operationsOf(symbols: SymbolTables, message: unknown): MessageOperations | undefined {
  for (const rule of symbols.messageOperations) if (rule.message === message) return rule;
  return undefined;
}

/** The names of the operations that the message takes on this processor. */
export const operationNames = (rule: MessageOperations): string[] =>
  rule.operations.list.filter((name) => rule.allowed.includes(rule.operations.numbers.get(name)!));

export const allowsOperation = (rule: MessageOperations, operation: number): boolean =>
  rule.allowed.includes(operation) && nameOf(rule.operations, operation) !== undefined;

export function encodeSendmsg(symbols: SymbolTables, value: unknown): number {
  const layout = messageLayout(symbols);
  const id = isRecord(value) ? value.id : value;
  if (typeof id !== 'string') return encodeFields(layout, value, 0xffff);
  const rule = operationsOf(symbols, id);
  if (!isRecord(value)) return rule ? -1 : encodeFields(layout, value, 0xffff);
  if (!rule) return value.op || value.stream ? -1 : encodeFields(layout, value, 0xffff);

  let bits = encodeFields(layout, id, 0xffff);
  if (bits < 0 || layout !== symbols.sendmsg) return -1;
  for (const key in value) if (key !== 'id' && key !== 'op' && key !== 'stream') return -1;
  const operation = typeof value.op === 'string' ? rule.operations.numbers.get(value.op) : value.op;
  if (typeof operation !== 'number' || !allowsOperation(rule, operation)) return -1;
  bits = withField(bits, layout.fields[1], operation);
  const stream = value.stream ?? 0;
  const lastStream = rule.withStream.includes(operation) ? layout.fields[2].maximum : 0;
  return isInRange(stream, 0, lastStream) ? withField(bits, layout.fields[2], stream) : -1;
}

export function decodeSendmsg(symbols: SymbolTables, bits: number): FieldValues | string | number {
  const layout = messageLayout(symbols);
  const value = decodeFields(layout, bits);
  if (typeof value === 'number') return value;
  const [id, op, stream] = layout.fields.map((field) => fieldValue(bits, field));
  const name = typeof value === 'string' ? value : value.id;
  const rule = operationsOf(symbols, name);
  const named = rule ? { id: name, op: nameOf(rule.operations, op) ?? op, ...(stream ? { stream } : {}) } : value;
  if (encodeSendmsg(symbols, named) === bits) return named;
  return layout === symbols.sendmsg ? { id, op, stream } : bits;
}

export function explainSendmsg(symbols: SymbolTables, value: unknown): string {
  const layout = messageLayout(symbols);
  const id = isRecord(value) ? value.id : value;
  if (typeof id === 'string' && encodeFields(layout, id, 0xffff) >= 0) {
    const rule = operationsOf(symbols, id);
    if (rule && layout !== symbols.sendmsg) return `${id} needs an operation, for which this processor has no field`;
    if (rule) {
      const streams = rule.withStream.map((operation) => nameOf(rule.operations, operation)).join(', ');
      const stream = streams ? `stream from 0 to ${layout.fields[2].maximum} with ${streams}` : 'no stream';
      return `${id} takes op (${operationNames(rule).join(', ')}), and ${stream}`;
    }
    if (isRecord(value) && (value.op || value.stream)) return `${id} takes no op and no stream`;
  }
  return explainFields(layout, value, 0xffff);
}
