import { assemble } from '../../src/assembler/assemble';
import { sourceOfObject } from '../../src/disassembler/elf/object';
import { joinParts } from '../../src/disassembler/text/section-text';
import { readObject } from '../../src/object/read';
import { loadInstructionSet } from '../../src/target/load';
import { selectTarget } from '../../src/target/select';

export const load = (id: string, ...attributes: string[]) => loadInstructionSet(selectTarget(id, attributes));

export const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

/** Assembles, and fails the test on any error. */
export function build(set, source: string, output: 'obj' | 'hsaco' | 'bin' = 'hsaco'): Uint8Array {
  const result = assemble(set, source, { output });
  expect(result.diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message)).toEqual([]);
  return result.bytes;
}

export const sourceOf = (set, file: Uint8Array) => joinParts(sourceOfObject(set, readObject(file)));

export const sectionOf = (file: Uint8Array, name: string) =>
  readObject(file).sections.find((section) => section.name === name)!;

/** What a file's program headers map, with the headers themselves. */
export function loadedBytes(file: Uint8Array): string {
  const bytes = Buffer.from(file);
  const ends = Array.from({ length: bytes.readUInt16LE(56) }, (_, index) => 64 + 56 * index).map(
    (at) => bytes.readUInt32LE(at + 8) + bytes.readUInt32LE(at + 32),
  );
  return bytes.subarray(64, Math.max(...ends)).toString('hex');
}

/** What a linker sees of a relocatable object, whatever the order of its tables. */
export function linkerView(file: Uint8Array) {
  const { header, sections, symbols } = readObject(file);
  const placeName = (place) => place.name ?? place;
  const byName = (one, other) => (one.name < other.name ? -1 : 1);
  return {
    header,
    sections: sections
      .filter(({ flags, size }) => flags & 2 && size > 0)
      .map(({ bytes, relocations, ...rest }) => ({
        ...rest,
        bytes: toHex(bytes),
        relocations: relocations
          .map(({ symbol, ...row }) => ({ ...row, symbol: symbol && (symbol.name || placeName(symbol.place)) }))
          .sort((one, other) => one.offset - other.offset),
      }))
      .sort(byName),
    symbols: symbols
      .filter(({ type, place }) => type !== 4 && (typeof place === 'string' || place.flags & 2))
      .map((symbol) => ({ ...symbol, place: placeName(symbol.place) }))
      .sort(byName),
  };
}

/**
 * Loads a code object by the steps of ROCm's loader, and reads the file without the product's help. It copies the
 * segments, takes the global objects of `.symtab`, and applies the relocation sections that have no target section.
 */
export function loadAsRocm(file: Uint8Array, base = 0x7f00_0000_0000n, imports: Record<string, bigint> = {}) {
  const elf = Buffer.from(file);
  const word = (at: number) => elf.readUInt32LE(at);
  const table = (start: number, count: number, size: number) =>
    Array.from({ length: count }, (_, row) => start + row * size);
  const segments = table(word(32), elf.readUInt16LE(56), 56).filter((at) => word(at) === 1);
  const memory = Buffer.alloc(word(segments.at(-1)! + 16) + word(segments.at(-1)! + 40));
  for (const at of segments) elf.copy(memory, word(at + 16), word(at + 8), word(at + 8) + word(at + 32));

  const sections = table(word(40), elf.readUInt16LE(60), 64);
  const rows = (section: number) => table(word(section + 24), word(section + 32) / 24, 24);
  const symbolsOf = (section: number) =>
    rows(section).map((at) => {
      const start = word(sections[word(section + 40)] + 24) + word(at);
      const name = elf.toString('utf8', start, elf.indexOf(0, start));
      return { name, type: elf[at + 4] & 15, isLocal: elf[at + 4] >> 4 === 0, address: word(at + 8) };
    });
  const symbols = symbolsOf(sections.find((at) => word(at + 4) === 2)!);

  for (const section of sections.filter((at) => word(at + 4) === 4 && word(at + 44) === 0)) {
    for (const at of rows(section)) {
      const symbol = symbolsOf(sections[word(section + 40)])[word(at + 12)];
      const isRelative = word(at + 8) === 13;
      if (!isRelative && word(at + 8) !== 3) throw new Error(`the loader has no relocation ${word(at + 8)}`);
      if (!isRelative && ![0, 1, 2, 10].includes(symbol.type)) throw new Error(`"${symbol.name}" has a wrong type`);
      const address = isRelative ? base : symbol.type === 0 ? imports[symbol.name] : base + BigInt(symbol.address);
      if (address === undefined) throw new Error(`symbol "${symbol.name}" is undefined`);
      memory.writeBigUInt64LE(address + elf.readBigInt64LE(at + 16), word(at));
    }
  }

  const addressOf = (name: string) => symbols.find((symbol) => symbol.name === name)!.address;
  const kernels = symbols.filter(({ name, type, isLocal }) => type === 1 && !isLocal && name.endsWith('.kd'));
  const describe = ({ address }) => ({
    address,
    ldsSize: memory.readUInt32LE(address),
    scratchSize: memory.readUInt32LE(address + 4),
    argumentsSize: memory.readUInt32LE(address + 8),
    entry: address + Number(memory.readBigInt64LE(address + 16)),
    waveSize: memory.readUInt16LE(address + 56) & 0x400 ? 32 : 64,
  });
  return {
    memory,
    base,
    addressOf,
    kernels: Object.fromEntries(kernels.map((kernel) => [kernel.name, describe(kernel)])),
  };
}
