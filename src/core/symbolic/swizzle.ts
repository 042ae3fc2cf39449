/** The patterns of `ds_swizzle_b32`. Swap, reverse and broadcast are shorthands for a bit mask. */
import { isRecord } from './fields';
import { fieldValue, isInRange, isPresent, type Layout, type SymbolTables, withField } from './tables';

export type SwizzlePattern =
  | { quadPerm: number[] }
  | { bitmaskPerm: string }
  | { broadcast: { groupSize: number; lane: number } }
  | { swap: number }
  | { reverse: number }
  | { rotateLeft: number }
  | { rotateRight: number }
  | { fft: number };

/** A pattern works within 32 lanes. */
const LAST_LANE = 31;
const LANE_BITS = 5;

const isGroupSize = (value: unknown, minimum: number, maximum: number): value is number =>
  isInRange(value, minimum, maximum) && (value & (value - 1)) === 0;

function bitmask({ bitmaskSwizzle: { fields } }: SymbolTables, and: number, or: number, xor: number): number {
  return withField(withField(withField(0, fields[0], and), fields[1], or), fields[2], xor);
}

function bitmaskFromText(symbols: SymbolTables, text: unknown): number {
  if (typeof text !== 'string' || text.length !== LANE_BITS) return -1;
  let and = 0;
  let or = 0;
  let xor = 0;
  for (let index = 0; index < LANE_BITS; index++) {
    const bit = 1 << (LANE_BITS - 1 - index);
    const letter = text[index];
    if (letter === 'p' || letter === 'i') and |= bit;
    else if (letter === '1') or |= bit;
    else if (letter !== '0') return -1;
    if (letter === 'i') xor |= bit;
  }
  return bitmask(symbols, and, or, xor);
}

function quad({ fields, initial }: Layout, lanes: unknown): number {
  if (!Array.isArray(lanes) || lanes.length !== fields.length) return -1;
  let bits = initial;
  for (let index = 0; index < fields.length; index++) {
    const lane: unknown = lanes[index];
    if (!isInRange(lane, 0, fields[index].maximum)) return -1;
    bits = withField(bits, fields[index], lane);
  }
  return bits;
}

function rotate(layout: Layout, right: number, count: unknown): number {
  if (!isPresent(layout) || !isInRange(count, 0, LAST_LANE)) return -1;
  return withField(withField(layout.initial, layout.fields[0], right), layout.fields[1], count);
}

function encodePattern(symbols: SymbolTables, mode: string, argument: unknown): number {
  switch (mode) {
    case 'quadPerm':
      return quad(symbols.quadSwizzle, argument);
    case 'bitmaskPerm':
      return bitmaskFromText(symbols, argument);
    case 'broadcast': {
      if (!isRecord(argument)) return -1;
      const { groupSize, lane } = argument;
      if (!isGroupSize(groupSize, 2, 32) || !isInRange(lane, 0, groupSize - 1)) return -1;
      return bitmask(symbols, LAST_LANE - groupSize + 1, lane, 0);
    }
    case 'swap':
      return isGroupSize(argument, 1, 16) ? bitmask(symbols, LAST_LANE, 0, argument) : -1;
    case 'reverse':
      return isGroupSize(argument, 2, 32) ? bitmask(symbols, LAST_LANE, 0, argument - 1) : -1;
    case 'rotateLeft':
      return rotate(symbols.rotateSwizzle, 0, argument);
    case 'rotateRight':
      return rotate(symbols.rotateSwizzle, 1, argument);
    case 'fft': {
      const layout = symbols.fftSwizzle;
      if (!isPresent(layout) || !isInRange(argument, 0, LAST_LANE)) return -1;
      return withField(layout.initial, layout.fields[0], argument);
    }
  }
  return -1;
}

/** An offset that is left out is 0. */
export function encodeSwizzle(symbols: SymbolTables, value: unknown = 0): number {
  if (!isRecord(value)) return isInRange(value, 0, 0xffff) ? value : -1;
  let bits = -1;
  let patterns = 0;
  for (const mode in value) {
    bits = encodePattern(symbols, mode, value[mode]);
    patterns++;
  }
  return patterns === 1 ? bits : -1;
}

export function decodeSwizzle(symbols: SymbolTables, bits: number): SwizzlePattern | number {
  const read = (layout: Layout): number[] => layout.fields.map((field) => fieldValue(bits, field));
  const [and, or, xor] = read(symbols.bitmaskSwizzle);
  const [right, count] = read(symbols.rotateSwizzle);
  let bitmaskPerm = '';
  for (let bit = 1 << (LANE_BITS - 1); bit; bit >>= 1) {
    bitmaskPerm += and & bit ? (xor & bit ? 'i' : 'p') : or & bit ? '1' : '0';
  }
  // In llvm-mc's order of preference.
  const readings: SwizzlePattern[] = [
    { swap: xor },
    { reverse: xor + 1 },
    { broadcast: { groupSize: LAST_LANE - and + 1, lane: or } },
    { bitmaskPerm },
    { quadPerm: read(symbols.quadSwizzle) },
    right ? { rotateRight: count } : { rotateLeft: count },
    { fft: read(symbols.fftSwizzle)[0] },
  ];
  return readings.find((pattern) => encodeSwizzle(symbols, pattern) === bits) ?? bits;
}

const ARGUMENTS = new Map([
  ['quadPerm', 'four lanes from 0 to 3'],
  ['bitmaskPerm', "five characters out of '0', '1', 'p' and 'i'"],
  ['broadcast', '{ groupSize, lane }, with a group size of 2, 4, 8, 16 or 32 and a lane below it'],
  ['swap', 'a group size of 1, 2, 4, 8 or 16'],
  ['reverse', 'a group size of 2, 4, 8, 16 or 32'],
  ['rotateLeft', 'an integer from 0 to 31'],
  ['rotateRight', 'an integer from 0 to 31'],
  ['fft', 'an integer from 0 to 31'],
]);

export function explainSwizzle(symbols: SymbolTables, value: unknown): string {
  const modes = [...ARGUMENTS.keys()].filter((mode) =>
    mode === 'fft' ? isPresent(symbols.fftSwizzle) : !mode.startsWith('rotate') || isPresent(symbols.rotateSwizzle),
  );
  const given = isRecord(value) ? Object.keys(value) : [];
  if (given.length === 1 && modes.includes(given[0])) return `${given[0]} takes ${ARGUMENTS.get(given[0])}`;
  return `on this processor it takes an integer from 0 to 65535, or an object with one of ${modes.join(', ')}`;
}
