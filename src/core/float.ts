export type FloatFormat = 'f16' | 'bf16' | 'f32' | 'f64';

/** One double and one float, laid over their little-endian words. */
const double = new Float64Array(1);
const doubleWords = new Int32Array(double.buffer);
const single = new Float32Array(1);
const singleWord = new Int32Array(single.buffer);

export function lowWordOf(value: number): number {
  double[0] = value;
  return doubleWords[0];
}

export function highWordOf(value: number): number {
  double[0] = value;
  return doubleWords[1];
}

export function doubleOfHighWord(high: number): number {
  doubleWords[0] = 0;
  doubleWords[1] = high;
  return double[0];
}

export function floatOfBits(bits: number): number {
  singleWord[0] = bits;
  return single[0];
}

/** No float has these bits, since NaN is refused before rounding. */
export const OUT_OF_RANGE = -1;

const SMALLEST_NORMAL_F32 = 2 ** -126;

/** How assembly spells 1/(2π). */
const INVERSE_TWO_PI = 0.15915494;

function roundToSingle(value: number): number {
  single[0] = value;
  const rounded = single[0];
  const size = Math.abs(rounded);
  return rounded !== value && (size === Infinity || size < SMALLEST_NORMAL_F32) ? OUT_OF_RANGE : singleWord[0];
}

/** Several times as fast as `**`. */
const powerOfTwo = (exponent: number): number => doubleOfHighWord((1023 + exponent) << 20);

function roundTo16Bits(value: number, mantissaBits: number): number {
  const bias = (1 << (14 - mantissaBits)) - 1;
  const infinity = (2 * bias + 1) << mantissaBits;
  const high = highWordOf(value);
  const sign = high < 0 ? 0x8000 : 0;
  const size = Math.abs(value);
  if (size === Infinity) return sign | infinity;
  const exponent = Math.max(((high >>> 20) & 0x7ff) - 1023, 1 - bias);
  const exact = size * powerOfTwo(mantissaBits - exponent);
  let mantissa = Math.round(exact);
  if (mantissa - exact === 0.5) mantissa &= ~1;
  // The hidden bit, and any carry out of the mantissa, add into the exponent.
  const bits = ((exponent + bias - 1) << mantissaBits) + mantissa;
  return bits >= infinity || (bits < 1 << mantissaBits && mantissa !== exact) ? OUT_OF_RANGE : sign | bits;
}

/** Rounds to nearest, ties to even. As in LLVM, precision may be lost, but overflow and underflow are refused. */
export function roundFloat(value: number, format: FloatFormat): number {
  if (format === 'f32') return roundToSingle(value);
  if (format === 'f16') return roundTo16Bits(value, 10);
  // The hardware's bf16 constant is the f32 one cut short, which is not the nearest.
  return value === INVERSE_TWO_PI ? roundToSingle(value) >>> 16 : roundTo16Bits(value, 7);
}
