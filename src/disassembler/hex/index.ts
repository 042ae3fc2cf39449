/** A listing for bytes as text. */
import { type Diagnostic, fileError } from '../../assembler/diagnostic';
import { Lines } from '../../assembler/source/lines';
import { withEncoding } from '../../assembler/listing';
import { SourceFile, withoutByteOrderMark } from '../../assembler/source/source-file';
import { decodeInstruction } from '../../decode/decoder';
import { withEngine } from '../../engine/pool';
import type { InstructionSet } from '../../target/instruction-set';
import { nearestExact } from '../../decode/nearest';
import { hex } from '../../print/numbers';
import { withFlips } from '../text/editable';
import { encodingComment } from '../text/encodings';
import { type ByteReading, type ByteRun, type HexProblem, readNumbers } from './numbers';
import { bytesInComment, hexOfListing, isLoneComment, LONE_COMMENT, readListingLines } from './listing';
import { type Place, readHex } from './text';
import { ambiguityOf } from './warnings';
import { needsObject, type SourceOptions } from '../options';

/** Of text in any other form than llvm-mc's. */
const MOST_PASTED_BYTES = 16 * 2 ** 20;
/** One character for each byte, so that offsets are the source's. */
const singleByte = new TextDecoder('latin1');

const errorsOf = ({ problems }: ByteReading): number => problems.filter(({ severity }) => severity === 'error').length;

function readPasted(
  set: InstructionSet,
  text: string,
  lines: readonly string[],
  listing?: readonly string[],
): ByteReading {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), ({ 0: end, index }) => index + end.length)];
  const offsetOf = ({ line, column }: Place): number => starts[line - 1] + column - 1;
  const { blocks, faults } = readHex(listing ?? lines);
  const faulty = new Set(faults.map(({ line }) => line));
  const runs = blocks.map(({ bytes, places, address }): ByteRun => ({
    bytes,
    address,
    places: places.map(offsetOf),
    isCutShort: faulty.has(places.at(-1)!.line + 1),
  }));
  const problems = faults.map((fault): HexProblem => ({
    severity: 'error',
    at: offsetOf(fault),
    message: `invalid input token: ${fault.message}`,
  }));
  const warn = (place: Place, message: string): unknown =>
    problems.push({ severity: 'warning', at: offsetOf(place), message });
  const ambiguity = ambiguityOf(set, listing ?? lines, blocks);
  if (ambiguity) warn(ambiguity, ambiguity.message);
  for (const [index, found] of listing ? readListingLines(lines) : []) {
    const place = { line: index + 1, column: lines[index].search(/\S/) + 1 };
    if (found.kind === 'omission') warn(place, found.message);
    if (found.kind === 'zeros')
      runs.push({ bytes: new Array<number>(found.size).fill(0), places: [offsetOf(place)], isZeros: true });
  }
  return { runs: runs.sort((one, other) => one.places[0] - other.places[0]), problems };
}

/** Why a text gives nothing, if it has bytes in a comment. */
function loneComment(text: string): HexProblem[] {
  const line = text.split(/[\r\n]/).find(isLoneComment);
  if (line === undefined) return [];
  return [{ severity: 'warning', at: text.indexOf(line) + bytesInComment(line)!.column - 1, message: LONE_COMMENT }];
}

/** What llvm-mc takes is read as it reads it. Anything else is read in the way that has the fewest faults. */
function read(set: InstructionSet, text: string): ByteReading | undefined {
  const numbers = readNumbers(text);
  if (errorsOf(numbers) === 0)
    return numbers.runs.length > 0 ? numbers : { runs: [], problems: [...numbers.problems, ...loneComment(text)] };
  if (text.length > MOST_PASTED_BYTES) return undefined;
  // A comment of C may have many lines.
  const lines = text
    .replace(
      /^([^\n\r"#;/]*)(\/\*[^]*?(?:\*\/|$(?![^])))/gm,
      (_, before, comment) => before + comment.replace(/[^\r\n]/g, ' '),
    )
    .split(/\r\n?|\n/);
  const listing = hexOfListing(lines);
  const pasted = readPasted(set, text, lines, listing);
  const isAboutBrackets = numbers.problems.every(({ message }) => message.includes('atomic block'));
  const isBetter =
    errorsOf(pasted) < errorsOf(numbers) ||
    pasted.problems.some(({ message }) => /ambiguous|either order/.test(message));
  return listing || (isBetter && !isAboutBrackets) ? pasted : numbers;
}

/** The assembler refuses a float that the hardware misreads, so no text gives such an instruction. */
const hasRefusedFloat = (set: InstructionSet, bytes: Uint8Array, text: string): boolean =>
  /\d\.\d|\de[+-]\d/.test(text) && nearestExact(set, bytes)?.instruction.text !== text;

const asWords = (bytes: Uint8Array): string =>
  `.long ${Array.from(new Uint32Array(bytes.slice().buffer), (word): string => hex(word, 8)).join(', ')}`;

function listRun(
  set: InstructionSet,
  run: ByteRun,
  options: SourceOptions,
  lines: string[],
  problems: HexProblem[],
): void {
  const { places, address, isBracketed, isCutShort, isZeros } = run;
  if (isZeros) return void lines.push(`\t.zero ${run.bytes.length}`);
  const bytes = Uint8Array.from(run.bytes);
  for (let offset = 0; offset < bytes.length;) {
    const at = places[offset];
    const instruction = decodeInstruction(set, bytes, offset);
    if (!instruction) {
      if (isCutShort) return;
      const message = `invalid instruction encoding: ${set.target.processor.name} has no instruction with these bytes`;
      problems.push({ severity: isBracketed ? 'error' : 'warning', at, message });
      if (isBracketed) return;
      offset += 4;
      continue;
    }
    const { exact, size } = instruction;
    const edited = !exact && options.editable ? withFlips(set, bytes, instruction) : undefined;
    const own = bytes.subarray(offset, offset + size);
    const isData = !exact && !edited && hasRefusedFloat(set, own, instruction.text);
    const text = isData ? `${asWords(own)} ; ${instruction.text}` : instruction.text;
    const line = `\t${edited ? edited.instruction.text + edited.flips : text}`;
    const place = address === undefined ? '' : ` ${encodingComment(address + offset, own)}`;
    lines.push(options.showEncoding ? withEncoding(line, own) + place : line);
    if (!exact && !edited && !isData) {
      problems.push({
        severity: 'warning',
        at,
        message: 'the text of this instruction does not assemble to the same bytes',
      });
    }
    offset += size;
  }
}

const diagnosticsOf = (file: SourceFile, problems: HexProblem[]): Diagnostic[] =>
  withEngine((engine) => {
    const lines = new Lines(engine, file.name, file.load(engine)[0]);
    return problems
      .sort((one, other) => one.at - other.at)
      .map(({ severity, at, message }) => ({ severity, ...lines.note(lines.start + at, message), notes: [] }));
  });

export function disassembleHex(
  set: InstructionSet,
  name: string,
  source: Uint8Array,
  options: SourceOptions,
): { text: string; bytes: Uint8Array; diagnostics: Diagnostic[] } {
  const refusal = (cause: string): ReturnType<typeof disassembleHex> => ({
    text: '',
    bytes: new Uint8Array(0),
    diagnostics: [fileError(name, cause)],
  });
  const lack = needsObject(options);
  if (lack) return refusal(lack);
  const text = singleByte.decode(withoutByteOrderMark(source));
  const reading = read(set, text.endsWith('\n') ? text : `${text}\n`);
  if (!reading)
    return refusal(
      `this is no list of bytes, and the limit on other forms of hex is ${MOST_PASTED_BYTES / 2 ** 20} MiB`,
    );
  const { runs, problems } = reading;
  const lines: string[] = [];
  for (const run of runs) listRun(set, run, options, lines, problems);
  const odd = options.editable ? -1 : problems.findIndex(({ message }) => message.endsWith('the same bytes'));
  if (odd >= 0)
    problems[odd] = { ...problems[odd], message: `${problems[odd].message}; -editable adds a comment that keeps them` };
  const diagnostics = problems.length === 0 ? [] : diagnosticsOf(new SourceFile(name, source), problems);
  return { text: [...lines, ''].join('\n'), bytes: Uint8Array.from(runs.flatMap(({ bytes }) => bytes)), diagnostics };
}
