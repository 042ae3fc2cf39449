/* Loads the fields of a structure into SGPRs, with few instructions. */

import { type Register, scalarAlignment, tuple } from '../core/register';
import type { Writer } from './writer';

export interface Field {
  readonly name: string;
  readonly offset: number;
  readonly size: number;
  readonly isSigned?: boolean;
}

const WORD = 4;
const LOADS = new Map([
  [16, 'sLoadDwordx16'],
  [8, 'sLoadDwordx8'],
  [4, 'sLoadDwordx4'],
  [2, 'sLoadDwordx2'],
  [1, 'sLoadDword'],
]);
/** What the offset of a scalar load holds on every processor. */
const LARGEST_OFFSET = 255;

export const widthOf = ({ size }: Field): number => Math.ceil(size / WORD);
export const fillsWords = ({ offset, size }: Field): boolean => offset % WORD === 0 && size >= WORD;

function emitLoad(
  { code, emit, hardware, registers }: Writer,
  first: number,
  width: number,
  base: Register,
  offset: number,
): void {
  const load = emit[LOADS.get(width)!];
  const scaled = offset / hardware.scalarOffsetUnit;
  if (hardware.scalarOffsetUnit === 1 || scaled <= LARGEST_OFFSET)
    return load(code, tuple('s', first, width), base, scaled);
  registers.within(() => {
    const held = registers.allocateHidden('s', 'the offset of a load');
    emit.sMovB32(code, held, offset);
    load(code, tuple('s', first, width), base, held);
  });
}

/** Takes a field of less than a word out of the word that holds it. */
export function extract({ code, emit }: Writer, to: Register, word: Register, { offset, size, isSigned }: Field): void {
  (isSigned ? emit.sBfeI32 : emit.sBfeU32)(code, to, word, ((8 * size) << 16) | (8 * (offset % WORD)));
}

/** The fields from `start` on that one load can fetch, each into registers that are aligned for it. */
function groupAt(fields: readonly Field[], start: number): readonly Field[] {
  let [width, count] = [0, 0];
  for (let index = start; index < fields.length; index++) {
    const field = fields[index];
    const follows = field.offset === fields[start].offset + WORD * width;
    if (!follows || !fillsWords(field) || width % scalarAlignment(widthOf(field)) !== 0) break;
    width += widthOf(field);
    if (LOADS.has(width)) count = index - start + 1;
  }
  return fields.slice(start, start + count);
}

function loadAlone(writer: Writer, base: Register, field: Field): Register {
  const register = writer.registers.allocate('s', field.name, widthOf(field));
  const start = field.offset - (field.offset % WORD);
  for (let done = 0; done < register.width;) {
    const width = [...LOADS.keys()].find((each): boolean => done + each <= register.width)!;
    emitLoad(writer, register.index + done, width, base, start + WORD * done);
    done += width;
  }
  return register;
}

/** @param fields By ascending offset. */
export function loadFields(writer: Writer, base: Register, fields: readonly Field[]): Record<string, Register> {
  const misplaced = fields.find(({ offset, size }): boolean => offset % WORD !== 0 && (offset % WORD) + size > WORD);
  if (misplaced)
    throw writer.misuse(`${misplaced.name} starts within a word and goes past it; align it to 4 to load it`);
  const loaded = new Map<Field, Register>();
  while (loaded.size < fields.length) {
    const group = groupAt(fields, loaded.size);
    if (group.length < 2) {
      loaded.set(fields[loaded.size], loadAlone(writer, base, fields[loaded.size]));
      continue;
    }
    const width = group.reduce((sum, field): number => sum + widthOf(field), 0);
    const first = writer.registers.find('s', group.map(({ name }): string => name).join(', '), width);
    for (const field of group) {
      const index = first + (field.offset - group[0].offset) / WORD;
      writer.registers.hold(field.name, 's', index, widthOf(field));
      loaded.set(field, tuple('s', index, widthOf(field)));
    }
    emitLoad(writer, first, width, base, group[0].offset);
  }
  // After all the loads, so that one wait serves them.
  for (const [field, register] of loaded) if (field.size < WORD) extract(writer, register, register, field);
  return Object.fromEntries(Array.from(loaded, ([{ name }, register]) => [name, register]));
}
