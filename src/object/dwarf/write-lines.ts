/* Writes `.debug_line`, byte for byte as llvm-mc does. */

import type { Location } from '../address-map';
import { leb128 } from './leb128';
import type { Section } from '../model';
import { ADDRESS_SIZE, type DwarfBuffer, type DwarfSections, INSTRUCTION_UNIT } from './buffer';
import { ExtendedOpcode, Form, LineContent, LineOpcode } from './constants';

const LINE_BASE = -5;
const LINE_RANGE = 14;
/** Of each standard opcode, from 1 on. */
const OPERAND_COUNTS = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
const FIRST_SPECIAL = OPERAND_COUNTS.length + 1;
/** How far `constantAddPc` advances. */
const CONSTANT_STEPS = Math.floor((255 - FIRST_SPECIAL) / LINE_RANGE);

export interface LineFile {
  readonly name: string;
  /** 0 for the compilation's, and else 1 more than its place in `directories`. */
  readonly directory: number;
  readonly md5?: readonly number[];
  readonly source?: string;
}

export interface Row {
  offset: number;
  readonly file: number;
  readonly line: number;
  readonly column: number;
  readonly isStatement: boolean;
  readonly isa: number;
  readonly discriminator: number;
  /** The opcodes that set `basic_block` and its like. */
  readonly marks: readonly number[];
}

export interface LineTable {
  readonly version: number;
  readonly compilationDirectory: string;
  readonly directories: readonly string[];
  /** By number. Before DWARF 5 the first is not written. */
  readonly files: readonly LineFile[];
  readonly rows: ReadonlyMap<Section, readonly Row[]>;
}

function listedFiles(out: DwarfBuffer, { directories, files }: LineTable): void {
  for (const directory of directories) out.string(directory);
  out.bytes([0]);
  // Neither the time nor the size of a file is known.
  for (const { name, directory } of files.slice(1)) out.string(name).unsigned(directory).bytes([0, 0]);
  out.bytes([0]);
}

function describedFiles(
  out: DwarfBuffer,
  strings: DwarfBuffer,
  { compilationDirectory, directories, files }: LineTable,
): void {
  const places = new Map<string, Location>();
  const refer = (text: string): void => {
    if (!places.has(text)) {
      places.set(text, strings.here);
      strings.string(text);
    }
    out.reference(places.get(text)!);
  };
  out.bytes([1, LineContent.path, Form.lineStringOffset]).unsigned(directories.length + 1);
  [compilationDirectory, ...directories].forEach(refer);

  const hasSums = files.every(({ md5 }) => md5);
  const hasSources = files.some(({ source }) => source !== undefined);
  out.bytes([2 + Number(hasSums) + Number(hasSources)]);
  out.bytes([LineContent.path, Form.lineStringOffset, LineContent.directory, Form.unsigned]);
  if (hasSums) out.bytes([LineContent.md5, Form.data16]);
  if (hasSources) out.unsigned(LineContent.source).bytes([Form.lineStringOffset]);
  out.unsigned(files.length);
  for (const { name, directory, md5, source } of files) {
    refer(name);
    out.unsigned(directory);
    if (hasSums) out.bytes(md5!);
    if (hasSources) refer(source ?? '');
  }
}

const extended = (out: DwarfBuffer, opcode: number, size: number): DwarfBuffer =>
  out.bytes([LineOpcode.extended, size + 1, opcode]);

/** Adds a row that is so many lines and steps after the last. */
function addRow(out: DwarfBuffer, distance: number, steps: number): unknown {
  const isFar = distance < LINE_BASE || distance >= LINE_BASE + LINE_RANGE;
  if (isFar) out.bytes([LineOpcode.advanceLine]).signed(distance);
  const lines = isFar ? 0 : distance;
  if (lines === 0 && steps === 0) return out.bytes([LineOpcode.copy]);
  const special = (count: number): number => FIRST_SPECIAL + lines - LINE_BASE + count * LINE_RANGE;
  if (special(steps) <= 255) return out.bytes([special(steps)]);
  if (special(steps - CONSTANT_STEPS) <= 255)
    return out.bytes([LineOpcode.constantAddPc, special(steps - CONSTANT_STEPS)]);
  return out
    .bytes([LineOpcode.advancePc])
    .unsigned(steps)
    .bytes([isFar ? LineOpcode.copy : special(0)]);
}

function sequence(out: DwarfBuffer, section: Section, rows: readonly Row[], version: number): void {
  let last = { file: 1, line: 1, column: 0, isa: 0, isStatement: true };
  let address: number | undefined;
  /** The steps to an offset. Where there is no whole number of them, it sets the address outright. */
  const stepsTo = (offset: number): number => {
    const steps = (offset - (address ?? NaN)) / INSTRUCTION_UNIT;
    address = offset;
    if (Number.isInteger(steps)) return steps;
    extended(out, ExtendedOpcode.setAddress, ADDRESS_SIZE).pointer({ section, offset });
    return 0;
  };
  // Subsections come in any order.
  for (const row of rows.toSorted((one, other) => one.offset - other.offset)) {
    if (row.file !== last.file) out.bytes([LineOpcode.setFile]).unsigned(row.file);
    if (row.column !== last.column) out.bytes([LineOpcode.setColumn]).unsigned(row.column);
    if (row.discriminator !== 0 && version >= 4) {
      const value = leb128(row.discriminator, false);
      extended(out, ExtendedOpcode.setDiscriminator, value.length).bytes(value);
    }
    if (row.isa !== last.isa) out.bytes([LineOpcode.setIsa]).unsigned(row.isa);
    if (row.isStatement !== last.isStatement) out.bytes([LineOpcode.negateStatement]);
    out.bytes(row.marks);
    addRow(out, row.line - last.line, stepsTo(row.offset));
    last = row;
  }
  const steps = stepsTo(section.size);
  if (steps === CONSTANT_STEPS) out.bytes([LineOpcode.constantAddPc]);
  else if (steps > 0) out.bytes([LineOpcode.advancePc]).unsigned(steps);
  extended(out, ExtendedOpcode.endSequence, 0);
}

export function writeLines(sections: DwarfSections, table: LineTable): void {
  const { version, rows } = table;
  const out = sections('.debug_line');
  out.sized(() => {
    out.integer(version, 2).bytes(version >= 5 ? [ADDRESS_SIZE, 0] : []);
    out.sized(() => {
      // From version 4 on, it says that an instruction has one operation. A row starts as a statement.
      out.bytes([INSTRUCTION_UNIT, ...(version >= 4 ? [1] : []), 1]);
      out.bytes([LINE_BASE, LINE_RANGE, FIRST_SPECIAL, ...OPERAND_COUNTS]);
      if (version >= 5) describedFiles(out, sections('.debug_line_str'), table);
      else listedFiles(out, table);
    });
    for (const [section, list] of rows) if (list.length > 0) sequence(out, section, list, version);
  });
}
