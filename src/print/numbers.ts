/** `0x1f`, with at least this many digits. */
export const hex = (value: number | bigint, digits: number = 1): string =>
  value < 0 ? `-${hex(-value, digits)}` : `0x${value.toString(16).padStart(digits, '0')}`;

/** The shortest text that assembly reads as this very float. */
export function floatText(value: number): string {
  const text = Object.is(value, -0) ? '-0' : String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}
