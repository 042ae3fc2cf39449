/* `.file` with a number, and `.loc`. */

import type { Address } from '../../engine/exports';
import { SourceError } from '../../engine/source-error';
import { LineOpcode } from '../../object/dwarf/constants';
import { MINUS, QUOTE } from '../../syntax/characters';
import { scanStringText } from '../../syntax/literals';
import { isDigit, type Scanner } from '../../syntax/scanner';
import type { Assembler } from '../assembler';
import { debugOf } from './information';

const MD5_SIZE = 16;
const MARKS: ReadonlyMap<string, number> = new Map([
  ['basic_block', LineOpcode.setBasicBlock],
  ['prologue_end', LineOpcode.setPrologueEnd],
  ['epilogue_begin', LineOpcode.setEpilogueBegin],
]);

/** Numbers stand side by side here, so each is one token and no expression. */
function number(scanner: Scanner, what: string, bits: number = 32): bigint | undefined {
  const at = scanner.tokenStart();
  if (scanner.peek() === MINUS) throw new SourceError(at, `${what} less than zero`);
  const value = isDigit(scanner.peek()) ? scanner.unboundedInteger() : undefined;
  if (value !== undefined && value >> BigInt(bits) !== 0n)
    throw new SourceError(at, `out of range: the ${what} has more than ${bits} bits`);
  return value;
}

function path(scanner: Scanner): string {
  const at = scanner.tokenStart();
  const text = scanStringText(scanner);
  if (text.includes('\0')) throw new SourceError(at, 'a string of .file cannot hold a null byte');
  return text;
}

export function numberedFile(assembler: Assembler, at: Address): void {
  const { scanner } = assembler;
  const debug = debugOf(assembler);
  const index = Number(number(scanner, 'file number'));
  const first = path(scanner);
  const [directory, name] = scanner.peek() === QUOTE ? [first, path(scanner)] : ['', first];
  const more: { md5?: number[]; source?: string } = {};
  while (!scanner.atEndOfStatement()) {
    const wordAt = scanner.at;
    const word = scanner.identifier();
    const sum = word === 'md5' ? number(scanner, 'checksum', 8 * MD5_SIZE) : undefined;
    if (sum !== undefined)
      more.md5 = Array.from({ length: MD5_SIZE }, (_, byte) =>
        Number((sum >> BigInt(8 * (MD5_SIZE - 1 - byte))) & 0xffn),
      );
    else if (word === 'source') more.source = path(scanner);
    else throw new SourceError(wordAt, `unexpected token in '.file' directive: there are md5 NUMBER and source "TEXT"`);
  }
  if (debug.describesSource) debug.stopDescribingSource();
  const { files } = debug.files;
  if (index > 0 && files.has(index)) throw new SourceError(at, `file number already allocated: ${index}`);
  const [other] = files.values();
  if (other && !other.md5 !== !more.md5) assembler.warnOnce(at, 'inconsistent use of MD5 checksums: none is kept');
  if (index === 0) debug.version = 5;
  debug.files.add(index, directory, name, more);
}

export function location(assembler: Assembler, at: Address): void {
  const { scanner, sections } = assembler;
  const debug = debugOf(assembler);
  const fileAt = scanner.tokenStart();
  const file = Number(number(scanner, 'file number') ?? NaN);
  if (Number.isNaN(file))
    throw new SourceError(fileAt, 'expected integer: .loc takes a file number, a line and a column');
  if (file === 0 && debug.version < 5) throw new SourceError(fileAt, "file number less than one in '.loc' directive");
  if (!debug.files.files.has(file) && !(file === 0 && debug.files.files.has(1))) {
    throw new SourceError(fileAt, `unassigned file number in '.loc' directive: no .file ${file} comes before it`);
  }
  const line = Number(number(scanner, 'line number') ?? 0);
  const column = Number(number(scanner, 'column position') ?? 0);
  const values = { is_stmt: Number(debug.isStatement), isa: 0, discriminator: 0 };
  const given = new Set<number>();
  while (!scanner.atEndOfStatement()) {
    const wordAt = scanner.at;
    const word = scanner.identifier() ?? '';
    if (MARKS.has(word)) given.add(MARKS.get(word)!);
    else if (Object.hasOwn(values, word)) {
      const valueAt = scanner.tokenStart();
      const value = Number(assembler.absolute());
      if (word === 'is_stmt' && value !== 0 && value !== 1) throw new SourceError(valueAt, 'is_stmt value not 0 or 1');
      if (value < 0) throw new SourceError(valueAt, `${word} number less than zero`);
      values[word as keyof typeof values] = value;
    } else {
      const known = [...MARKS.keys(), ...Object.keys(values)].join(', ');
      throw new SourceError(wordAt, `unknown sub-directive in '.loc' directive: there are ${known}`);
    }
  }
  const isStatement = (debug.isStatement = values.is_stmt === 1);
  const { section, offset } = sections.current;
  const { isa, discriminator } = values;
  const marks = [...given].sort((one, other) => one - other);
  debug.addRow(section, { offset, file, line, column, isStatement, isa, discriminator, marks }, at);
}
