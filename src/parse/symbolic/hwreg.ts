/** `hwreg(HW_REG_MODE, 0, 4)` and `{id: 1, offset: 0, size: 4}`. */
import { isInRange, type Layout, withField } from '../../core/symbolic/tables';
import { SourceError } from '../../engine/source-error';
import { CLOSE, COLON, COMMA, OPEN } from '../../syntax/characters';
import type { Scanner } from '../../syntax/scanner';
import {
  absolute,
  acceptOneOf,
  acceptWordAnd,
  choicesOf,
  type Expressions,
  fieldSpelt,
  skipIdentifier,
  spellings,
  unsigned16,
} from './tokens';

const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** For the register, the offset and the size. */
const OUT_OF_RANGE = [
  'invalid hardware register: only 6-bit values are legal',
  'invalid bit offset: only 5-bit values are legal',
  'invalid bitfield width: only values from 1 to 32 are legal',
];

/** By field. Ranges are checked after the syntax, as llvm-mc does. */
type Arguments = ({ at: number; value: number } | undefined)[];

function parseBraces(layout: Layout, scanner: Scanner, host: Expressions): Arguments {
  const given: Arguments = [];
  while (!scanner.accept(CLOSE_BRACE)) {
    if (given.length > 0) scanner.expect(COMMA, 'comma or closing brace expected');
    const start = scanner.tokenStart();
    const field = fieldSpelt(layout.fields, scanner, start, skipIdentifier(scanner, 'field name expected'));
    scanner.expect(COLON, 'colon expected');
    if (!field) throw new SourceError(start, `unknown field; the fields are ${spellings(layout)}`);
    const index = layout.fields.indexOf(field);
    if (given[index]) throw new SourceError(start, 'duplicate field');
    given[index] = { at: scanner.tokenStart(), value: absolute(scanner, host) };
  }
  return given;
}

function parseCall(layout: Layout, scanner: Scanner, host: Expressions): Arguments {
  const names = layout.fields[0].names!;
  const at = scanner.tokenStart();
  const name = acceptOneOf(scanner, names.list);
  if (!name && acceptOneOf(scanner, names.elsewhere)) {
    throw new SourceError(at, `invalid hardware register: not supported on this GPU; ${choicesOf(names)}`);
  }
  const given = [{ at, value: name ? names.numbers.get(name)! : absolute(scanner, host, 'a register name') }];
  if (scanner.accept(CLOSE)) return given;
  scanner.expect(COMMA, 'expected a comma or a closing parenthesis');
  given.push({ at: scanner.tokenStart(), value: absolute(scanner, host) });
  scanner.expect(COMMA, 'expected a comma');
  given.push({ at: scanner.tokenStart(), value: absolute(scanner, host) });
  scanner.expect(CLOSE, 'expected a closing parenthesis');
  return given;
}

export function parseHwreg(layout: Layout, scanner: Scanner, host: Expressions): number {
  let given: Arguments;
  if (scanner.accept(OPEN_BRACE)) given = parseBraces(layout, scanner, host);
  else if (acceptWordAnd(scanner, 'hwreg', OPEN)) given = parseCall(layout, scanner, host);
  else return unsigned16(scanner, host, 'a hwreg macro, structured immediate');

  return layout.fields.reduce((bits, field, index) => {
    const argument = given[index];
    if (!argument) return bits;
    if (!isInRange(argument.value, field.minimum, field.maximum))
      throw new SourceError(argument.at, OUT_OF_RANGE[index]);
    return withField(bits, field, argument.value);
  }, layout.initial);
}
