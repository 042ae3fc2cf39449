import { assemble } from '../../src/assembler/assemble';
import { createSection } from '../../src/object/model';
import { writeRelocatable } from '../../src/object/relocatable';
import { load } from '../object/support';

export const kernelSource = (name: string, body = 's_endpgm', fields = '') => `.text
.globl ${name}
.p2align 8
.type ${name},@function
${name}: ${body}
.size ${name}, .-${name}
.rodata
.p2align 6
.amdhsa_kernel ${name}
.amdhsa_next_free_vgpr 100
.amdhsa_next_free_sgpr 10
${fields}
.end_amdhsa_kernel
`;

export async function objectFor(id: string, source = kernelSource('k'), options = {}) {
  const { bytes, diagnostics } = assemble(await load(id), source, { output: 'hsaco', ...options });
  expect(diagnostics).toEqual([]);
  return bytes;
}

/** An x86-64 object with these sections, and one more after them. */
export function hostFile(sections: Record<string, Uint8Array>): Buffer {
  const all = Object.entries({ ...sections, '.after': Buffer.from('after') });
  const header = { osAbi: 0, abiVersion: 0, flags: 0 };
  const file = Buffer.from(
    writeRelocatable({
      header,
      symbols: [],
      sections: all.map(([name, bytes]) => createSection(name, 1, 2, 1, bytes)),
    }),
  );
  file.writeUInt16LE(62, 18);
  return file;
}

/** Each bundle at the start of a page, as a linker leaves them. */
export const fatBinary = (...bundles: Uint8Array[]) =>
  hostFile({
    '.hip_fatbin': Buffer.concat(bundles.flatMap((each) => [each, Buffer.alloc(4096 - (each.length % 4096))])),
  });

/** Bytes that do not compress. */
export const noise = (words: number) =>
  Array.from(
    { length: words },
    (_, index) => `.long ${Math.floor(Math.abs(Math.sin(index + 1)) * 2 ** 52) % 2 ** 32}`,
  ).join('\n');
