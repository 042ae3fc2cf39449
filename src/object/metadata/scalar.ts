import { parseInteger } from '../../syntax/integer';

/** A `bigint` is an integer and a `number` a float, because MessagePack tells 1 from 1.0. */
export type Scalar = string | boolean | bigint | number | null;

/** Nearly all scalars are one of these two. */
const NO_NUMBER = /^(?!(?:true|false|inf|infinity|nan)$)\.?[a-z_]/i;
const SHORT_DECIMAL = /^[1-9]\d{0,15}$/;
const DECIMAL_FLOAT = /^(?:\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)?$/i;
const HEX_FLOAT = /^\s*([-+]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?(?:p([-+]?\d+))?$/i;
const NAMED_FLOAT = /^\s*([-+]?)(?:(inf|infinity)|nan)$/i;
const TRUE = /^(?:y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(?:n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;

function readInteger(text: string): bigint | undefined {
  const value = parseInteger(text);
  return value !== undefined && value >= -(2n ** 63n) && value < 2n ** 64n ? value : undefined;
}

/** Reads what C's `strtod` reads whole, which includes no text at all. */
function readFloat(text: string): number | undefined {
  if (DECIMAL_FLOAT.test(text)) return Number(text);
  const hex = HEX_FLOAT.exec(text);
  if (hex) {
    const [, sign, whole, fraction = '', exponent = '0'] = hex;
    return parseInt(sign + whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
  }
  const named = NAMED_FLOAT.exec(text);
  return named ? (named[2] ? Number(`${named[1]}Infinity`) : NaN) : undefined;
}

/**
 * The value of a YAML scalar by LLVM's rules, or `undefined` if it does not fit its tag. Quotes make no difference:
 * only `!str` keeps `"1"` a string.
 */
export function readScalar(text: string, tag: string = ''): Scalar | undefined {
  switch (tag) {
    case '':
    case '!!str':
      if (NO_NUMBER.test(text)) return text;
      if (SHORT_DECIMAL.test(text)) return BigInt(text);
      if (text === 'true' || text === 'false') return text === 'true';
      return readInteger(text) ?? readFloat(text) ?? text;
    case '!int':
      return readInteger(text);
    case '!float':
      return readFloat(text);
    case '!bool':
      return TRUE.test(text) ? true : FALSE.test(text) ? false : undefined;
    case '!nil':
      return null;
    default:
      return text;
  }
}
