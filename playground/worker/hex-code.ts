/** Decodes the hex in a source, and checks the hex in a listing's comments. */
import type { Target } from '../../src';
import { explain } from '../../src/inspect';
import { counted, hexBytes } from '../format';
import type { Problem } from '../protocol';
import { bytesInComment, type HexBlock, type HexReading, type Place, readHex } from '../../src/disassembler/hex-text';
import type { Outline } from './outline';
import { addFragment, type Fragment, type FragmentsByLine } from './pieces';
import { tokenAt } from './problems';

export const LONGEST_INSTRUCTION = 20;
/** Words to go on with where hex ends too soon. No one of them suits every format. */
const FILLERS = [0, 0x007c0000, 0x007f0000, 0x01010101, 0x04020100, 0x06060600, 0x7c000000, 0x1c020100];

export const problemAt = (
  written: readonly string[],
  { line, column }: Place,
  severity: Problem['severity'],
  message: string,
): Problem => ({ line, ...tokenAt(written[line - 1], column - 1), severity, message });

export interface HexRun extends HexReading {
  /** Its first. */
  readonly line: number;
}

/** Reads the outline's hex, and writes it into the rows as `.byte`, so that it takes its room among the instructions. */
export function placeHex(outline: Outline): HexRun[] {
  return outline.hexRuns.map(({ line, rows }) => {
    const inSource = <Found extends Place>(place: Found): Found => ({ ...place, line: line + place.line - 1 });
    const reading = readHex(rows);
    const blocks = reading.blocks.map((block) => ({ ...block, places: block.places.map(inSource) }));
    for (const { places, bytes } of blocks) outline.rows[places[0].line - 1] = `.byte ${bytes.join()}`;
    return { line, blocks, faults: reading.faults.map(inSource) };
  });
}

/** Says what is missing, if these last bytes are the start of an instruction. */
function missingBytes(target: Target, tail: Uint8Array): string | undefined {
  const missing = (size: number): string =>
    `${counted(size - tail.length, 'byte')} ${size - tail.length === 1 ? 'is' : 'are'} missing`;
  if (tail.length < 4) return `at least ${missing(4)}: an instruction has whole words of 4 bytes`;
  if (tail.length >= LONGEST_INSTRUCTION) return undefined;
  for (const filler of FILLERS) {
    const longer = new Uint8Array(LONGEST_INSTRUCTION).map((_, index) => tail[index] ?? filler >>> (8 * (index % 4)));
    const [{ mnemonic, size }] = target.decode(longer);
    if (mnemonic !== undefined && size > tail.length) return `${missing(size)}: this is the start of ${mnemonic}`;
  }
  return undefined;
}

export function decodeBlock(
  target: Target,
  { bytes, places }: HexBlock,
  start: Pick<Fragment, 'section' | 'offset'>,
  fragments: FragmentsByLine,
  report: (place: Place, severity: Problem['severity'], message: string) => void,
): void {
  const code = Uint8Array.from(bytes);
  for (const { offset, size, text, format, exact } of explain(target, code)) {
    const place = places[offset];
    const at = { section: start.section, offset: start.offset + offset };
    const missing = format === null ? missingBytes(target, code.subarray(offset)) : undefined;
    if (missing) {
      addFragment(fragments, place.line, {
        ...at,
        kind: 'undecoded',
        bytes: code.subarray(offset),
        text: '(cut short)',
      });
      return report(place, 'error', missing);
    }
    const kind = format === null ? 'undecoded' : 'instruction';
    addFragment(fragments, place.line, { ...at, kind, bytes: code.subarray(offset, offset + size), text });
    const otherCause = offset + size === code.length ? ', or its other bytes are missing' : '';
    if (format === null) report(place, 'warning', `no instruction of ${target.processor} starts here${otherCause}`);
    else if (!exact) report(place, 'warning', 'its text assembles to other bits');
  }
}

/** Whether these are the bytes that the line's comment has; undefined if it has none. */
export function agreesWithComment(row: string, bytes: Uint8Array): boolean | undefined {
  const stated = bytesInComment(row)?.bytes;
  return stated && stated.length === bytes.length && stated.every((byte, at) => (byte ?? bytes[at]) === bytes[at]);
}

export function checkComment(target: Target, row: string, line: number, bytes: Uint8Array): Problem | undefined {
  if (agreesWithComment(row, bytes) !== false) return undefined;
  const from = bytesInComment(row)!.column - 1;
  const message =
    `on ${target.processor} this line is ${hexBytes(bytes)}, and not the hex in its comment: ` +
    'it is from another processor, or was changed';
  return { line, from, to: from + /^[\w ,]*\w/.exec(row.slice(from))![0].length, severity: 'warning', message };
}
