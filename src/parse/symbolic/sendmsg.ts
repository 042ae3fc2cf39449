/** `sendmsg(MSG_GS, GS_OP_EMIT, 0)`. */
import { allowsOperation, operationNames, operationsOf } from '../../core/symbolic/message';
import { isInRange, messageLayout, nameOf, type SymbolTables, withField } from '../../core/symbolic/tables';
import { SourceError } from '../../engine/source-error';
import { CLOSE, COMMA, OPEN } from '../../syntax/characters';
import type { Scanner } from '../../syntax/scanner';
import { absolute, acceptOneOf, acceptWordAnd, choicesOf, type Expressions, rangeOf, unsigned16 } from './tokens';

export function parseSendmsg(symbols: SymbolTables, scanner: Scanner, host: Expressions): number {
  if (!acceptWordAnd(scanner, 'sendmsg', OPEN)) return unsigned16(scanner, host, 'a sendmsg macro');
  const idField = messageLayout(symbols).fields[0];
  const [, operationField, streamField] = symbols.sendmsg.fields;
  const messages = idField.names!;

  const idAt = scanner.tokenStart();
  const name = acceptOneOf(scanner, messages.list);
  const foreign = name ? undefined : acceptOneOf(scanner, messages.elsewhere);
  const id = name ? messages.numbers.get(name)! : foreign ? -1 : absolute(scanner, host, 'a message name');
  const rule = operationsOf(symbols, name ?? foreign ?? nameOf(messages, id));

  let [operationAt, operation, streamAt, stream] = [-1, 0, -1, 0];
  if (scanner.accept(COMMA)) {
    const operations = rule?.operations ?? operationField.names!;
    operationAt = scanner.tokenStart();
    const operationName = acceptOneOf(scanner, operations.list);
    const isLacking = !operationName && acceptOneOf(scanner, operations.elsewhere) !== undefined;
    if (isLacking && !foreign) {
      throw new SourceError(
        operationAt,
        `specified operation id is not supported on this GPU; ${choicesOf(operations)}`,
      );
    }
    if (!isLacking)
      operation = operationName ? operations.numbers.get(operationName)! : absolute(scanner, host, 'an operation name');
    if (scanner.accept(COMMA)) {
      streamAt = scanner.tokenStart();
      stream = absolute(scanner, host);
    }
  }
  scanner.expect(CLOSE, 'expected a closing parenthesis');

  if (foreign) throw new SourceError(idAt, `specified message id is not supported on this GPU; ${choicesOf(messages)}`);
  if (!isInRange(id, 0, idField.maximum)) throw new SourceError(idAt, `invalid message id; ${rangeOf(idField)}`);
  // Only a message given by name is held to its own operations and streams.
  if (name && !rule && operationAt >= 0) throw new SourceError(operationAt, 'message does not support operations');
  if (name && rule && (operationAt < 0 || !allowsOperation(rule, operation))) {
    const choices = `${name} takes ${operationNames(rule).join(', ')}`;
    if (operationAt < 0) throw new SourceError(idAt, `missing message operation; ${choices}`);
    throw new SourceError(operationAt, `invalid operation id; ${choices}`);
  }
  if (!isInRange(operation, 0, operationField.maximum)) {
    throw new SourceError(operationAt, `invalid operation id; ${rangeOf(operationField)}`);
  }
  if (operation !== 0 && id & operationField.mask) {
    throw new SourceError(operationAt, `invalid operation id; message ${id} uses the operation's bits`);
  }
  if (name && streamAt >= 0 && !rule?.withStream.includes(operation)) {
    throw new SourceError(streamAt, 'message operation does not support streams');
  }
  if (!isInRange(stream, 0, streamField.maximum)) {
    throw new SourceError(streamAt, `invalid message stream id; ${rangeOf(streamField)}`);
  }
  return id | withField(0, operationField, operation) | withField(0, streamField, stream);
}
