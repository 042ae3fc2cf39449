/* What a source says for debuggers, gathered until its sections have their sizes. */

import { cached } from '../../core/cached';
import type { Address } from '../../engine/exports';
import { DwarfBuffer } from '../../object/dwarf/buffer';
import { type Frame, writeFrames } from '../../object/dwarf/write-frames';
import { type Row, writeLines } from '../../object/dwarf/write-lines';
import { type DebugLabel, writeUnit } from '../../object/dwarf/write-unit';
import { type Section, SectionFlag } from '../../object/model';
import type { Assembler, DebugRecorder } from '../assembler';
import { fileError } from '../diagnostic';
import type { Position } from '../source/frames';
import { Budget, LIMITS } from '../limits';
import type { DebugOptions } from '../options';
import { placesOf } from '../source/places';
import { FileTable } from './files';

const DEFAULT_VERSION = 4;
const FLAGS: Readonly<Record<string, number>> = {
  '.eh_frame': SectionFlag.alloc,
  '.debug_line_str': SectionFlag.merge | SectionFlag.strings,
};

/** A frame whose `.cfi_endproc` is yet to come. */
export interface OpenFrame {
  readonly frame: Frame;
  readonly position: Position;
  /** The offset of its canonical frame address. */
  base: number;
  /** Whether it has a directive that we cannot write, without which the rest would mislead. */
  isLeftOut: boolean;
}

class DebugInformation implements DebugRecorder {
  version: number;
  files: FileTable;
  /** Whether the lines are those of the assembly source itself. A `.file` with a number ends that. */
  describesSource: boolean;
  /** Each `.loc` takes it from the one before. */
  isStatement: boolean = true;
  readonly frames: Frame[] = [];
  openFrame: OpenFrame | undefined;
  frameSections: readonly string[] = ['.eh_frame'];
  readonly budget = new Budget(LIMITS.debugRows, 'too many lines and frame directives for debuggers');
  private readonly options: DebugOptions;
  private readonly rows = new Map<Section, Row[]>();
  /** The last `.loc`, which belongs to whatever is written next. */
  private last: { section: Section; row: Row } | undefined;
  private readonly numbers = new Map<string, number>();
  private readonly labels: DebugLabel[] = [];
  private placesTaken: number = 0;

  constructor(private readonly assembler: Assembler) {
    this.options = assembler.job.options.debug ?? {};
    this.version = this.options.version ?? DEFAULT_VERSION;
    this.files = new FileTable(this.options.directory ?? '');
    this.describesSource = this.options.lines ?? false;
    if (this.describesSource) this.numberOf(assembler.job.file.name);
  }

  /** The source has lines of its own, so those of `-g` go. */
  stopDescribingSource(): void {
    this.describesSource = false;
    this.files = new FileTable(this.files.compilationDirectory);
    this.rows.clear();
  }

  addRow(section: Section, row: Row, at: Address): void {
    this.budget.spend(1, at);
    cached(this.rows, section, () => []).push(row);
    this.last = { section, row };
  }

  carryRowOver(run: () => void, at: Address): void {
    const { sections } = this.assembler;
    const { last } = this;
    const isWaiting =
      !this.describesSource &&
      last?.section === sections.current.section &&
      last.row.offset === sections.current.offset;
    run();
    if (!isWaiting) return;
    this.rows.get(last.section)!.pop();
    this.addRow(sections.current.section, { ...last.row, offset: sections.current.offset }, at);
  }

  /** Describes the instructions and labels that the engine has written since the last directive for debuggers. */
  describeSource(): void {
    if (!this.describesSource) return;
    for (const place of placesOf(this.assembler, this.placesTaken)) {
      const { section, offset, label, at } = place;
      this.placesTaken++;
      if (place.isInserted) continue;
      const { file: name, line } = this.assembler.job.frames.writtenPlace(place);
      const file = this.numberOf(name);
      const row = { offset, file, line, column: 0, isStatement: true, isa: 0, discriminator: 0, marks: [] };
      if (label) this.labels.push({ name: label.name, section, offset, file, line });
      else this.addRow(section, row, at);
    }
  }

  write(): void {
    const { reporter, sections } = this.assembler;
    this.describeSource();
    if (this.openFrame)
      reporter.error(this.openFrame.position, 'Unfinished frame: this .cfi_startproc has no .cfi_endproc');
    const buffers = new Map<string, DwarfBuffer>();
    const bufferOf = (name: string): DwarfBuffer => {
      const { section } = cached(buffers, name, () => new DwarfBuffer(sections.named(name)));
      section.flags |= FLAGS[name] ?? 0;
      if (section.flags & SectionFlag.strings) section.entrySize = 1;
      return buffers.get(name)!;
    };
    for (const name of this.frames.length > 0 ? this.frameSections : []) {
      writeFrames(bufferOf(name), this.frames, name === '.eh_frame', this.version);
    }
    if (this.files.files.size > 0) this.writeLineTable(bufferOf);
    for (const buffer of buffers.values()) buffer.close();
  }

  private writeLineTable(bufferOf: (name: string) => DwarfBuffer): void {
    const { files, version, rows, last, assembler } = this;
    if (files.missing !== undefined) {
      const message = `unassigned file number: ${files.missing} for .file directives`;
      return assembler.reporter.add(fileError(assembler.job.file.name, message));
    }
    if (last && last.row.offset === last.section.size) rows.get(last.section)?.pop();
    const lines = bufferOf('.debug_line').here;
    const compilationDirectory = this.remap(files.compilationDirectory);
    const directories = [...files.directories.keys()].map((directory) => this.remap(directory));
    const listed = files.list().map((file) => ({ ...file, name: this.remap(file.name) }));
    writeLines(bufferOf, { version, compilationDirectory, directories, files: listed, rows });
    if (!this.describesSource || rows.size === 0) return;
    const name = this.remap(this.pathOf(assembler.job.file.name));
    const labels = this.labels.filter(({ section }) => rows.has(section));
    writeUnit(bufferOf, { version, name, directory: compilationDirectory, lines, code: [...rows.keys()], labels });
  }

  /** The last prefix that fits wins. */
  private remap(path: string): string {
    const mappings = Object.entries(this.options.prefixMap ?? {});
    const [from = '', to = ''] = mappings.findLast(([prefix]) => path.startsWith(prefix)) ?? [];
    return to + path.slice(from.length);
  }

  private pathOf(name: string): string {
    return name === this.assembler.job.file.name ? (this.options.mainFile ?? name) : name;
  }

  private numberOf(name: string): number {
    if (!this.numbers.has(name)) {
      this.numbers.set(name, this.numbers.size + 1);
      this.files.add(this.numbers.size, '', this.pathOf(name));
    }
    return this.numbers.get(name)!;
  }
}

export function debugOf(assembler: Assembler): DebugInformation {
  const debug = (assembler.debug ??= new DebugInformation(assembler)) as DebugInformation;
  debug.describeSource();
  return debug;
}
