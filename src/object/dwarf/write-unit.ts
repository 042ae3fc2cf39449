/* The compilation unit through which a debugger finds the line table of an assembly source. */

import type { Location } from '../address-map';
import type { Section } from '../model';
import { ADDRESS_SIZE, type DwarfSections } from './buffer';
import { Form } from './constants';

const Tag = { label: 0x0a, unit: 0x11 } as const;
const Attribute = {
  name: 0x03,
  lines: 0x10,
  lowPc: 0x11,
  highPc: 0x12,
  language: 0x13,
  directory: 0x1b,
  producer: 0x25,
  file: 0x3a,
  line: 0x3b,
  ranges: 0x55,
} as const;
const Abbreviation = { unit: 1, label: 2 } as const;
const COMPILE_UNIT = 1;
const RANGE_WITH_LENGTH = 7;
/** `DW_LANG_Mips_Assembler`, which stands for any assembly. */
const ASSEMBLY = 0x8001;
const PRODUCER = 'amdgpu-mc';

export interface DebugLabel extends Location {
  readonly name: string;
  readonly file: number;
  readonly line: number;
}

export interface Unit {
  readonly version: number;
  readonly name: string;
  readonly directory: string;
  readonly lines: Location;
  /** Those with instructions. */
  readonly code: readonly Section[];
  readonly labels: readonly DebugLabel[];
}

const startOf = (section: Section): Location => ({ section, offset: 0 });

function writeRanges(sections: DwarfSections, { version, code }: Unit): Location {
  const out = sections(version >= 5 ? '.debug_rnglists' : '.debug_ranges');
  let start = out.here;
  if (version >= 5) {
    out.sized(() => {
      start = out.integer(version, 2).bytes([ADDRESS_SIZE, 0]).integer(0, 4).here;
      for (const section of code) out.bytes([RANGE_WITH_LENGTH]).pointer(startOf(section)).unsigned(section.size);
      out.bytes([0]);
    });
    return start;
  }
  for (const section of code) {
    // All ones make the next address the base of the pair after it.
    out
      .integer(-1, ADDRESS_SIZE)
      .pointer(startOf(section))
      .integer(0, ADDRESS_SIZE)
      .integer(section.size, ADDRESS_SIZE);
  }
  out.integer(0, 2 * ADDRESS_SIZE);
  return start;
}

export function writeUnit(sections: DwarfSections, unit: Unit): void {
  const { version, code, directory } = unit;
  const [info, abbreviations, lookup] = ['.debug_info', '.debug_abbrev', '.debug_aranges'].map(sections);
  lookup.sized(() => {
    lookup.integer(2, 2).reference(info.here).bytes([ADDRESS_SIZE, 0]).integer(0, 4);
    for (const section of code) lookup.pointer(startOf(section)).integer(section.size, ADDRESS_SIZE);
    lookup.integer(0, 2 * ADDRESS_SIZE);
  });

  const offsetForm = version >= 4 ? Form.sectionOffset : Form.data4;
  /** Declares an attribute, and gives the buffer for its value. */
  const attribute = (name: number, form: number): typeof info => {
    abbreviations.bytes([name, form]);
    return info;
  };
  info.sized(() => {
    info.integer(version, 2).bytes(version >= 5 ? [COMPILE_UNIT, ADDRESS_SIZE] : []);
    info
      .reference(abbreviations.here)
      .bytes(version >= 5 ? [] : [ADDRESS_SIZE])
      .bytes([Abbreviation.unit]);
    abbreviations.bytes([Abbreviation.unit, Tag.unit, 1]);
    attribute(Attribute.lines, offsetForm).reference(unit.lines);
    if (code.length > 1 && version >= 3) attribute(Attribute.ranges, offsetForm).reference(writeRanges(sections, unit));
    else {
      attribute(Attribute.lowPc, Form.address).pointer(startOf(code[0]));
      attribute(Attribute.highPc, Form.address).pointer({ section: code[0], offset: code[0].size });
    }
    attribute(Attribute.name, Form.string).string(unit.name);
    if (directory !== '') attribute(Attribute.directory, Form.string).string(directory);
    attribute(Attribute.producer, Form.string).string(PRODUCER);
    attribute(Attribute.language, Form.data2).integer(ASSEMBLY, 2);

    abbreviations.bytes([0, 0, Abbreviation.label, Tag.label, 0]);
    attribute(Attribute.name, Form.string);
    attribute(Attribute.file, Form.data4);
    attribute(Attribute.line, Form.data4);
    attribute(Attribute.lowPc, Form.address);
    abbreviations.bytes([0, 0, 0]);
    for (const label of unit.labels) {
      info.bytes([Abbreviation.label]).string(label.name).integer(label.file, 4).integer(label.line, 4).pointer(label);
    }
    info.bytes([0]);
  });
}
