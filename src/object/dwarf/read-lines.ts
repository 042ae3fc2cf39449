/* Reads `.debug_line`, of DWARF 2 to 5. */

import type { Location } from '../address-map';
import type { Relocation, Section } from '../model';
import { invalidObject } from '../object-error';
import { type ReadObject, textUpToNull } from '../read';
import { ExtendedOpcode, Form, LineContent, LineOpcode } from './constants';

const COMPRESSED = 0x800;
const LONG_FORMAT = 0xffffffff;
const LONGEST_PATH = 4096;
const FIXED_SIZES: Readonly<Record<number, number>> = {
  [Form.data1]: 1,
  [Form.data2]: 2,
  [Form.data4]: 4,
  [Form.data8]: 8,
  [Form.data16]: 16,
};

export interface SourceFileEntry {
  readonly path: string;
  /** Where the table holds the file's text. */
  readonly text: (() => string) | undefined;
}

export interface LineRow extends Location {
  readonly file: SourceFileEntry | undefined;
  /** 0 where the code belongs to no line. */
  readonly line: number;
}

const pathOf = (bytes: Uint8Array | undefined): string => (bytes ? textUpToNull(bytes.subarray(0, LONGEST_PATH)) : '');
const within = (directory: string, path: string): string =>
  directory === '' || /^(?:\/|\w:[\\/])/.test(path) ? path : `${directory}/${path}`;

interface Header {
  readonly files: (SourceFileEntry | undefined)[];
  readonly instructionLength: number;
  readonly lineBase: number;
  readonly lineRange: number;
  readonly operandCounts: Uint8Array;
}

class LineReader {
  readonly rows: LineRow[] = [];
  private readonly relocations: Map<number, Relocation>;
  private readonly strings: Readonly<Record<number, Section | undefined>>;
  private at: number = 0;
  private end: number = 0;
  private offsetSize: number = 4;

  constructor(
    private readonly object: ReadObject,
    private readonly section: Section,
  ) {
    this.relocations = new Map(section.relocations.map((each) => [each.offset, each]));
    this.strings = {
      [Form.stringOffset]: sectionNamed(object, '.debug_str'),
      [Form.lineStringOffset]: sectionNamed(object, '.debug_line_str'),
    };
  }

  read(): void {
    const { length } = this.section.bytes;
    for (; this.end < length; this.at = this.end) {
      this.end = length;
      const first = this.fixed(4);
      this.offsetSize = first === LONG_FORMAT ? 8 : 4;
      const size = first === LONG_FORMAT ? this.fixed(8) : first;
      this.end = Math.min(this.at + size, length);
      if (size > 0) this.readProgram(this.readHeader());
    }
  }

  private take(size: number): Uint8Array {
    if (this.at + size > this.end) throw invalidObject('the line table is truncated or damaged');
    return this.section.bytes.subarray(this.at, (this.at += size));
  }

  private fixed(size: number): number {
    return this.take(size).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  private variable(signed: boolean = false): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.fixed(1);
      value += (byte & 0x7f) * scale;
      if (scale > 2 ** 70) throw invalidObject('the line table has a number that does not end');
      if (byte < 0x80) return signed && byte & 0x40 ? value - scale * 128 : value;
    }
  }

  private string(): Uint8Array {
    const end = this.section.bytes.indexOf(0, this.at);
    return this.take(end < 0 ? Infinity : end + 1 - this.at).subarray(0, -1);
  }

  /** An offset or an address, which in a relocatable object is still a symbol. */
  private pointer(size: number): { section: Section | undefined; value: number } {
    const { symbol, addend = 0 } = this.relocations.get(this.at) ?? {};
    const written = this.fixed(size);
    if (!symbol || typeof symbol.place === 'string') return { section: undefined, value: written };
    return { section: symbol.place, value: Number(symbol.value) + Number(addend) };
  }

  private value(form: number): number | Uint8Array {
    if (form in FIXED_SIZES) return this.fixed(FIXED_SIZES[form]);
    if (form === Form.unsigned) return this.variable();
    if (form === Form.string) return this.string();
    if (form === Form.block) return this.take(this.variable());
    const strings = this.strings[form];
    if (!strings) throw invalidObject(`the line table has the form 0x${form.toString(16)}, or lacks its strings`);
    return strings.bytes.subarray(this.pointer(this.offsetSize).value);
  }

  /** DWARF 5 describes the columns of a table before its rows. */
  private table(): Map<number, number | Uint8Array>[] {
    const columns = Array.from({ length: this.fixed(1) }, () => [this.variable(), this.variable()]);
    const rows = [];
    for (let left = this.variable(); left > 0 && columns.length > 0; left--) {
      rows.push(new Map(columns.map(([content, form]) => [content, this.value(form)])));
    }
    return rows;
  }

  private describedFiles(): SourceFileEntry[] {
    const bytesIn = (row: Map<number, unknown>, content: number): Uint8Array | undefined => {
      const value = row.get(content);
      return value instanceof Uint8Array && value[0] ? value : undefined;
    };
    const directories = this.table().map((row) => pathOf(bytesIn(row, LineContent.path)));
    return this.table().map((row) => {
      const index = Number(row.get(LineContent.directory) ?? 0);
      const directory = within(index > 0 ? (directories[0] ?? '') : '', directories[index] ?? '');
      const text = bytesIn(row, LineContent.source);
      return {
        path: within(directory, pathOf(bytesIn(row, LineContent.path))),
        text: text && ((): string => textUpToNull(text)),
      };
    });
  }

  /** Before DWARF 5, directories and files count from 1. */
  private listedFiles(): Header['files'] {
    const directories = [''];
    for (let path; (path = this.string()).length > 0;) directories.push(pathOf(path));
    const files: Header['files'] = [undefined];
    for (let path; (path = this.string()).length > 0;) {
      const [directory] = [this.variable(), this.variable(), this.variable()];
      files.push({ path: within(directories[directory] ?? '', pathOf(path)), text: undefined });
    }
    return files;
  }

  private readHeader(): Header {
    const version = this.fixed(2);
    if (version < 2 || version > 5)
      throw invalidObject(`the line table has version ${version}; versions 2 to 5 are read`);
    // The sizes of an address and of a segment selector.
    if (version >= 5) this.take(2);
    const program = this.fixed(this.offsetSize) + this.at;
    const instructionLength = this.fixed(1);
    // The operations in an instruction, and whether a row starts a statement.
    this.take(version >= 4 ? 2 : 1);
    const lineBase = (this.fixed(1) << 24) >> 24;
    const lineRange = this.fixed(1) || 1;
    const operandCounts = this.take(Math.max(0, this.fixed(1) - 1));
    const files = version >= 5 ? this.describedFiles() : this.listedFiles();
    this.at = Math.max(this.at, program);
    return { files, instructionLength, lineBase, lineRange, operandCounts };
  }

  private readProgram({ files, instructionLength, lineBase, lineRange, operandCounts }: Header): void {
    const firstSpecial = operandCounts.length + 1;
    let [file, line] = [1, 1];
    let address: ReturnType<LineReader['pointer']> = { section: undefined, value: 0 };
    const advance = (steps: number): unknown => (address.value += steps * instructionLength);
    const addRow = (): void => {
      const { section, value } = address;
      const place = section ? { section, offset: value } : this.object.addresses?.locate(value);
      if (place) this.rows.push({ file: files[file], line, ...place });
    };
    while (this.at < this.end) {
      const opcode = this.fixed(1);
      if (opcode >= firstSpecial) {
        advance(Math.floor((opcode - firstSpecial) / lineRange));
        line += lineBase + ((opcode - firstSpecial) % lineRange);
        addRow();
      } else if (opcode === LineOpcode.extended) {
        const size = Math.max(1, this.variable());
        const extended = this.fixed(1);
        if (extended === ExtendedOpcode.setAddress) address = this.pointer(size - 1);
        else this.take(size - 1);
        if (extended === ExtendedOpcode.endSequence) [file, line, address] = [1, 1, { section: undefined, value: 0 }];
      } else if (opcode === LineOpcode.copy) addRow();
      else if (opcode === LineOpcode.advancePc) advance(this.variable());
      else if (opcode === LineOpcode.advanceLine) line += this.variable(true);
      else if (opcode === LineOpcode.setFile) file = this.variable();
      else if (opcode === LineOpcode.constantAddPc) advance(Math.floor((255 - firstSpecial) / lineRange));
      else if (opcode === LineOpcode.fixedAdvancePc) address.value += this.fixed(2);
      else for (let left = operandCounts[opcode - 1]; left > 0; left--) this.variable();
    }
  }
}

function sectionNamed({ sections }: ReadObject, name: string): Section | undefined {
  const section = sections.find((each) => each.name === name);
  if (section && section.flags & COMPRESSED) {
    throw invalidObject(`${name} is compressed; llvm-objcopy --decompress-debug-sections expands it`);
  }
  return section;
}

/** Throws an `ObjectError` if there is no table, or it cannot be read. */
export function readLines(object: ReadObject): LineRow[] {
  const section = sectionNamed(object, '.debug_line');
  if (!section) throw invalidObject('the object has no line table; compile or assemble it with -g');
  const reader = new LineReader(object, section);
  reader.read();
  return reader.rows;
}
