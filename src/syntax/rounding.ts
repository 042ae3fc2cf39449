/* From digits to the nearest float, in one step. By way of a double, a number just beside a tie would become the tie. */

const FORMATS = { 4: { precision: 24, lowestBit: -149 }, 8: { precision: 53, lowestBit: -1074 } };

/** More digits than any tie between two floats has. */
const DECIMAL_DIGITS = 120;
const HEX_DIGITS = 16;
/** Beyond this, no source is long enough for its digits to bring the number back into range. */
const MOST_EXPONENT = 2 ** 40;

const limited = (exponent: number): number => Math.max(-MOST_EXPONENT, Math.min(exponent, MOST_EXPONENT));

/** The first `count` significant digits, then one for whether any other is set; and how many places those lack. */
function leadingDigits(digits: string, count: number): [digits: string, dropped: number] {
  const all = digits.replace(/^0+/, '');
  const kept = all.slice(0, count) + (/[^0]/.test(all.slice(count)) ? '1' : '0');
  return [kept, all.length - kept.length];
}

/** Rounds `integer * 2 ** exponent`, ties to even. */
function roundBinary(integer: bigint, exponent: number, size: 4 | 8): number {
  const { precision, lowestBit } = FORMATS[size];
  const length = integer.toString(2).length;
  const dropped = Math.max(length - precision, lowestBit - exponent, 0);
  if (integer === 0n || dropped > length) return 0;
  const unit = 1n << BigInt(dropped);
  const [kept, twiceRest] = [integer / unit, 2n * (integer % unit)];
  const isUp = twiceRest > unit || (twiceRest === unit && kept % 2n === 1n);
  const value = Number(isUp ? kept + 1n : kept) * 2 ** (exponent + dropped);
  return size === 4 ? Math.fround(value) : value;
}

export function roundHexadecimal(whole: string, fraction: string, exponent: number, size: 4 | 8): number {
  const [digits, dropped] = leadingDigits(whole + fraction, HEX_DIGITS);
  return roundBinary(BigInt(`0x${digits}`), limited(exponent) + 4 * (dropped - fraction.length), size);
}

/** Finer than the smallest float, so that the quotient's last bit can stand for the remainder. */
const FRACTION_BITS = 160;

export function roundDecimal(whole: string, fraction: string, exponent: number, size: 4 | 8): number {
  const double = Number(`0${whole}.${fraction}e${limited(exponent)}`);
  if (size === 8) return double;
  const [below, above] = [Math.fround(double * (1 - 2 ** -50)), Math.fround(double * (1 + 2 ** -50))];
  if (below === above) return below;
  const [digits, dropped] = leadingDigits(whole + fraction, DECIMAL_DIGITS);
  const power = exponent + dropped - fraction.length;
  const numerator = (BigInt(digits) * 10n ** BigInt(Math.max(power, 0))) << BigInt(FRACTION_BITS);
  const denominator = 10n ** BigInt(Math.max(-power, 0));
  return roundBinary((numerator / denominator) | BigInt(numerator % denominator !== 0n), -FRACTION_BITS, size);
}
