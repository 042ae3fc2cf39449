/** Where pasted hex could as well mean other bytes. */
import { decodeEach } from '../../flow/decode-code';
import type { InstructionSet } from '../../target/instruction-set';
import type { HexBlock, Place } from './text';

/** The bytes with those of each group of `size` in the other order. */
const swapped = (bytes: readonly number[], size: number): number[] =>
  bytes.map((byte, at) => bytes[at ^ (size - 1)] ?? byte);

const OTHER_ORDERS = [
  {
    digits: /^[\da-f]{8}\b/i,
    order: 'little-endian',
    size: 4,
    cause:
      'eight digits are read as one word, but these decode better as four bytes; if they are, put blanks between them',
  },
  {
    digits: /^[\da-f]{16}\b/i,
    order: 'as written',
    size: 8,
    cause:
      'sixteen digits are read as eight bytes, but these decode better as one number; if they are, put 0x before them',
  },
] as const;

export function ambiguityOf(
  set: InstructionSet,
  lines: readonly string[],
  blocks: readonly HexBlock[],
): (Place & { readonly message: string }) | undefined {
  const listed = blocks.filter(({ address }) => address === undefined);
  const places = listed.flatMap((block) => block.places);
  const first = (token: RegExp, wanted?: string): Place | undefined =>
    places.find(
      ({ line, column, order }) => order === wanted && token.test(lines[line - 1].slice(column - 1, column + 16)),
    );
  const ambiguity = ({ line, column }: Place, cause: string): Place & { message: string } => ({
    line,
    column,
    message: `this is ambiguous: ${cause}`,
  });
  const decimal = first(/^[1-9]\d\b/);
  if (decimal && first(/^0x/i)) return ambiguity(decimal, 'it is read as hex, although only others have 0x');
  const faults = (size: number): number =>
    listed
      .flatMap(({ bytes }) => [...decodeEach(set, Uint8Array.from(swapped(bytes, size)))])
      .filter((each) => each.mnemonic === undefined || !each.exact).length;
  for (const { digits, order, size, cause } of OTHER_ORDERS) {
    const place = first(digits, order);
    const present = place ? faults(1) : 0;
    if (place && present > 0 && faults(size) < present) return ambiguity(place, cause);
  }
  return undefined;
}
