/** A listing for bytes as text. */
import { type Diagnostic, fileError } from '../assembler/diagnostic';
import { Lines } from '../assembler/source/lines';
import { withEncoding } from '../assembler/listing';
import { SourceFile, withoutByteOrderMark } from '../assembler/source/source-file';
import { decodeAll } from '../flow/decode-code';
import { decodeInstruction } from '../decode/decoder';
import { withEngine } from '../engine/pool';
import type { InstructionSet } from '../target/instruction-set';
import { nearestExact } from '../decode/nearest';
import { hex } from '../print/numbers';
import { withFlips } from './editable';
import { encodingComment } from './encodings';
import { type ByteReading, type ByteRun, type HexProblem, readNumbers } from './hex-numbers';
import { hexOfListing, type Place, readHex } from './hex-text';
import { needsObject, type SourceOptions } from './options';

/** Of text in any other form than llvm-mc's. */
const MOST_PASTED_BYTES = 16 * 2 ** 20;
/** One character for each byte, so that offsets are the source's. */
const singleByte = new TextDecoder('latin1');

const errorsOf = ({ problems }: ByteReading): number => problems.filter(({ severity }) => severity === 'error').length;
const swapped = (bytes: readonly number[]): number[] => bytes.map((byte, at) => bytes[at ^ 3] ?? byte);

/** Where the text could as well mean other bytes. */
function warningsOf(set: InstructionSet, text: string, runs: readonly ByteRun[]): HexProblem[] {
  const listed = runs.filter(({ address }) => address === undefined);
  const first = (token: RegExp): number | undefined =>
    listed.flatMap(({ places }) => places).find((at) => token.test(text.slice(at, at + 9)));
  const warning = (at: number, cause: string): HexProblem[] => [
    { severity: 'warning', at, message: `this is ambiguous: ${cause}` },
  ];
  const decimal = first(/^[1-9]\d\b/);
  if (decimal !== undefined && first(/^0x/i) !== undefined)
    return warning(decimal, 'it is read as hex, although only others have 0x');
  const word = first(/^[\da-f]{8}\b/i);
  const faults = (order: (bytes: readonly number[]) => readonly number[]): number =>
    listed
      .flatMap(({ bytes }) => decodeAll(set, Uint8Array.from(order(bytes))))
      .filter((each) => each.mnemonic === undefined || !each.exact).length;
  if (word === undefined || faults(swapped) >= faults((bytes) => bytes)) return [];
  return warning(
    word,
    'eight digits are read as one word, but these decode better as four bytes; if they are, put blanks between them',
  );
}

function readPasted(set: InstructionSet, text: string, lines: readonly string[]): ByteReading {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), ({ 0: end, index }) => index + end.length)];
  const offsetOf = ({ line, column }: Place): number => starts[line - 1] + column - 1;
  const { blocks, faults } = readHex(lines);
  const faulty = new Set(faults.map(({ line }) => line));
  const runs = blocks.map(({ bytes, places, address }) => ({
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
  return { runs, problems: [...problems, ...warningsOf(set, text, runs)] };
}

/** What llvm-mc takes is read as it reads it. Anything else is read in the way that has the fewest faults. */
function read(set: InstructionSet, text: string): ByteReading | undefined {
  const numbers = readNumbers(text);
  if (errorsOf(numbers) === 0) return numbers;
  if (text.length > MOST_PASTED_BYTES) return undefined;
  // A comment of C may have many lines.
  const lines = text
    .replace(
      /^([^\n\r"#;/]*)(\/\*[^]*?(?:\*\/|$(?![^])))/gm,
      (_, before, comment) => before + comment.replace(/[^\r\n]/g, ' '),
    )
    .split(/\r\n?|\n/);
  const listing = hexOfListing(lines);
  const pasted = readPasted(set, text, listing ?? lines);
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
  const { places, address, isBracketed, isCutShort } = run;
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
