/** The sections of an object that the assembler has just written, so it needs no checks. */

export interface Section {
  /** None for a section without contents, such as `.bss`. */
  readonly bytes: Uint8Array | undefined;
  readonly isCode: boolean;
  /** The offsets that a linker fills in. */
  readonly relocations: number[];
}

const HEADER_SIZE = 64;
const RELOCATION_SIZE = 24;
const TYPE_RELOCATIONS = 4;
const TYPE_NO_BITS = 8;
const FLAG_EXECUTE = 4;

/** By name. Names that several sections share are left out. Gives none for the empty bytes of a failed assembly. */
export function sectionsOf(object: Uint8Array): Map<string, Section | undefined> {
  const byName = new Map<string, Section | undefined>();
  if (object.length === 0) return byName;
  const view = new DataView(object.buffer, object.byteOffset, object.length);
  // The assembler's limits keep every 64-bit field within its low word.
  const word = (at: number): number => view.getUint32(at, true);
  const headers = Array.from({ length: view.getUint16(0x3c, true) }, (_, index) => {
    const [name, type, flags, offset, size, info] = [0, 4, 8, 24, 32, 44].map((field) =>
      word(word(0x28) + index * HEADER_SIZE + field),
    );
    const bytes = type === TYPE_NO_BITS ? undefined : object.subarray(offset, offset + size);
    const section: Section = { bytes, isCode: (flags & FLAG_EXECUTE) !== 0, relocations: [] };
    return { name, type, offset, size, info, section };
  });
  const names = headers[view.getUint16(0x3e, true)].section.bytes!;
  for (const { name, type, offset, size, info, section } of headers) {
    const text = new TextDecoder().decode(names.subarray(name, names.indexOf(0, name)));
    byName.set(text, byName.has(text) ? undefined : section);
    if (type !== TYPE_RELOCATIONS) continue;
    for (let at = offset; at < offset + size; at += RELOCATION_SIZE) headers[info].section.relocations.push(word(at));
  }
  return byName;
}
