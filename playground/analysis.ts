/** From the editor's text to what stands beside each line. */
import type { Target } from '../src';
import { explain } from '../src/inspect';
import { hexBytes } from './dom';

export interface Problem {
  readonly line: number;
  readonly column: number;
  readonly severity: 'error' | 'warning';
  readonly message: string;
}

export interface Line {
  /** Its bytes, or for hex its assembly. */
  note: string;
  /** The bytes of each instruction that it gives: a macro call has several. */
  readonly instructions: Uint8Array[];
}

export interface Analysis {
  readonly isHex: boolean;
  /** By line number, from 1. */
  readonly lines: ReadonlyMap<number, Line>;
  readonly problems: readonly Problem[];
}

/** `0x7e` and `7e` are bytes. Eight digits are a little-endian word, as llvm-objdump prints one. */
const HEX_TOKEN = /^(?:0x[\da-f]{1,2}|[\da-f]{2}|(?:0x)?[\da-f]{8})$/i;

function tokensOf(line: string): string[] {
  return line.replace(/(;|\/\/|#).*/, '').match(/[^\s,[\]]+/g) ?? [];
}

function addTo(lines: Map<number, Line>, number: number, bytes: Uint8Array): Line {
  if (!lines.has(number)) lines.set(number, { note: '', instructions: [] });
  const line = lines.get(number)!;
  line.instructions.push(bytes);
  return line;
}

function analyseHex(target: Target, rows: readonly string[]): Analysis {
  const problems: Problem[] = [];
  const bytes: number[] = [];
  const places: { line: number; column: number }[] = [];
  rows.forEach((row, index) => {
    let searchFrom = 0;
    for (const token of tokensOf(row)) {
      const place = { line: index + 1, column: row.indexOf(token, searchFrom) + 1 };
      searchFrom = place.column - 1 + token.length;
      if (!HEX_TOKEN.test(token)) {
        problems.push({ ...place, severity: 'error', message: 'expected a byte (7e, 0x7e) or a word (7e020280)' });
        continue;
      }
      for (let byte = 0; byte < (token.length < 8 ? 1 : 4); byte++) {
        bytes.push((parseInt(token, 16) >>> (8 * byte)) & 0xff);
        places.push(place);
      }
    }
  });

  const code = Uint8Array.from(bytes);
  const lines = new Map<number, Line>();
  for (const { offset, size, text, format, exact } of explain(target, code)) {
    const line = addTo(lines, places[offset].line, code.subarray(offset, offset + size));
    line.note += line.note ? `\n${text}` : text;
    const message = format === null ? 'no instruction starts here' : 'its text assembles to other bits';
    if (format === null || !exact) problems.push({ ...places[offset], severity: 'warning', message });
  }
  return { isHex: true, lines, problems };
}

function analyseAssembly(target: Target, source: string): Analysis {
  const result = target.assemble(source, { lineMap: true });
  const lines = new Map<number, Line>();
  for (const { line, bytes } of result.lines) addTo(lines, line, bytes);
  for (const line of lines.values()) {
    const more = line.instructions.length - 1;
    line.note = hexBytes(line.instructions[0]) + (more > 0 ? `  and  ${more}  more` : '');
  }
  return { isHex: false, lines, problems: result.diagnostics };
}

/** The text is hex if it starts with two numbers, or is only one: no statement of assembly does. */
export function analyse(target: Target, source: string): Analysis {
  const rows = source.split('\n');
  const start = rows.flatMap(tokensOf).slice(0, 2);
  const isHex = start.length > 0 && start.every((token) => HEX_TOKEN.test(token));
  return isHex ? analyseHex(target, rows) : analyseAssembly(target, source);
}
