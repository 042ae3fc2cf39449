import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { createBundle, disassembleObject, ObjectError, openContainer } from '../../src';
import { writeBundle } from '../../src/container/bundle';
import { writeCompressed } from '../../src/container/compressed';
import { toHex } from '../object/support';
import { fatBinary, hostFile, kernelSource, noise, objectFor } from './support';

const TARGETS = ['gfx900:xnack-', 'gfx900:xnack+', 'gfx1030'];
const COMPRESSIONS = [undefined, 'zlib', 'zstd'] as const;
let objects: Uint8Array[];
let plain: Buffer;
beforeAll(async () => {
  objects = await Promise.all(TARGETS.map((id, index) => objectFor(id, kernelSource(`k${index}`))));
  plain = Buffer.from(await createBundle(objects));
});

async function contentsOf(file: Uint8Array) {
  const container = await openContainer(file);
  const all = [];
  for (const object of container.objects) all.push([object.target, toHex(await container.extract(object))]);
  return all;
}
const expected = (list = objects) => list.map((bytes, index) => [TARGETS[index % 3], toHex(bytes)]);

async function replaced(file: Uint8Array, number: number, bytes: Uint8Array) {
  const container = await openContainer(file);
  return Buffer.concat([...(await container.replace(container.objects[number - 1], bytes))]);
}

test("a bundle has the layout and the IDs of clang's", async () => {
  expect(plain.toString('latin1', 0, 32)).toBe('__CLANG_OFFLOAD_BUNDLE__\x04\0\0\0\0\0\0\0');
  expect(plain.toString('latin1', 56, 86)).toBe('host-x86_64-unknown-linux-gnu-');
  expect((await openContainer(plain)).objects[1]).toEqual({
    number: 2,
    target: 'gfx900:xnack+',
    size: objects[1].length,
    bundle: 1,
    id: 'hipv4-amdgcn-amd-amdhsa--gfx900:xnack+',
    offset: 8192,
  });
});

describe.each(COMPRESSIONS)('with the compression %s', (compression) => {
  let bundle: Uint8Array;
  beforeAll(async () => (bundle = await createBundle(objects, { compression })));

  test('the objects come back from a bundle, and from a library of three', async () => {
    expect(await contentsOf(bundle)).toEqual(expected());
    expect(await contentsOf(fatBinary(bundle, plain, bundle))).toEqual(expected([...objects, ...objects, ...objects]));
  });

  test('an edited object goes back into a library, where nothing else changes', async () => {
    const edited = await objectFor(TARGETS[1], kernelSource('k1', 's_nop 5\ns_endpgm\n.fill 70, 4, 0xbf800000'));
    const library = fatBinary(bundle, plain);
    const copy = await replaced(library, 2, edited);
    expect(await contentsOf(copy)).toEqual(expected([objects[0], edited, objects[2], ...objects]));
    const rest = library.lastIndexOf('__CLANG_OFFLOAD_BUNDLE__');
    expect([copy.length, toHex(copy.subarray(rest))]).toEqual([library.length, toHex(library.subarray(rest))]);
  });

  test('a large one makes a bundle grow, and is refused for a library with both sizes', async () => {
    const large = await objectFor(TARGETS[0], kernelSource('k0', noise(3000)));
    expect(await contentsOf(await replaced(bundle, 1, large))).toEqual(expected([large, ...objects.slice(1)]));
    await expect(replaced(fatBinary(bundle, plain), 1, large)).rejects.toThrow(
      compression
        ? /its bundle has \d{5} bytes, and the file has room for 4096/
        : `it has ${large.length} bytes, and the file has room for 4096`,
    );
  });

  test('any damage gives objects or an ObjectError, and any truncation an error', async () => {
    const library = fatBinary(bundle);
    const place = fc.oneof(
      fc.nat(360),
      fc.nat(400).map((back) => library.length - 1 - back),
      fc.nat(library.length - 1),
    );
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(place, fc.constantFrom(0, 1, 0x40, 0x7f, 0xff)), { maxLength: 4 }),
        fc.nat(bundle.length - 1),
        async (edits, end) => {
          const file = Buffer.from(library);
          for (const [at, byte] of edits) file[at] = byte;
          try {
            const container = await openContainer(file);
            for (const object of container.objects) await container.kernels(object);
          } catch (error) {
            if (!(error instanceof ObjectError)) throw error;
          }
          await expect(openContainer(bundle.subarray(0, end))).rejects.toThrow(/truncated|no code object/);
        },
      ),
      { seed: 2, numRuns: Number(process.env.RUNS ?? 80) },
    );
  });
});

test.each([1, 3])('version %i of the compressed header is read, one bundle after the other', async (version) => {
  const [zlib, zstd] = await Promise.all(
    (['zlib', 'zstd'] as const).map((method) => writeCompressed(plain, { method, version })),
  );
  expect(await contentsOf(fatBinary(zlib, zstd, plain))).toEqual(expected([...objects, ...objects, ...objects]));
});

test('each entry may be a section, an ID may be old, and bitcode is named', async () => {
  const container = await openContainer(
    hostFile({
      '__CLANG_OFFLOAD_BUNDLE__host-x86_64-unknown-linux': Buffer.alloc(1),
      '__CLANG_OFFLOAD_BUNDLE__hip-amdgcn-amd-amdhsa-gfx1030': objects[2],
      '__CLANG_OFFLOAD_BUNDLE__hip-amdgcn-amd-amdhsa--gfx11-generic': Buffer.from('BC\xc0\xde', 'latin1'),
    }),
  );
  expect(container.objects.map(({ target }) => target)).toEqual(['gfx1030', 'gfx11-generic']);
  await expect(container.kernels(container.objects[1])).rejects.toThrow('it is LLVM bitcode');
});

test.each([
  [{ target: 'gfx900' }, [1, 2]],
  [{ target: 'gfx900:xnack+' }, [2]],
  [{ number: 3 }, [3]],
  [{ kernel: 'k1' }, [2]],
  [{ target: 'gfx942' }, 'no code object is for gfx942; there is code for gfx900:xnack-, gfx900:xnack+, gfx1030'],
  [{ number: 4 }, 'they are numbered 1 to 3'],
  [{ number: 1, target: 'gfx1030' }, 'code object 1 is not for gfx1030'],
  [{ kernel: 'k' }, 'there is no kernel "k"'],
])('the choice %j', async (choice, answer) => {
  const chosen = (await openContainer(plain)).select(choice);
  if (typeof answer === 'string') await expect(chosen).rejects.toThrow(answer);
  else expect((await chosen).map(({ number }) => number)).toEqual(answer);
});

test('a list of kernels reads none of their code', async () => {
  const fields = '.amdhsa_group_segment_fixed_size 1024\n.amdhsa_private_segment_fixed_size 48';
  const file = fatBinary(await createBundle([await objectFor('gfx900', kernelSource('big', '.zero 1000000', fields))]));
  let read = 0;
  const container = await openContainer({
    size: file.length,
    read: (offset, length) => ((read += length), file.subarray(offset, offset + length)),
  });
  expect(await container.kernels(container.objects[0])).toEqual([
    { name: 'big', size: 1000000, vgprs: 100, agprs: 0, sgprs: 16, lds: 1024, scratch: 48, waveSize: 64, occupancy: 2 },
  ]);
  expect(read).toBeLessThan(20000);
});

describe('is refused:', () => {
  const changed = (file: Uint8Array, at: number, value: number) => {
    const copy = Buffer.from(file);
    copy.writeUInt32LE(value, at);
    return copy;
  };
  const zlib = () => createBundle(objects, { compression: 'zlib' });
  async function bomb(stated: number) {
    const file = Buffer.concat([(await zlib()).subarray(0, 24), deflateSync(Buffer.alloc(2 ** 25))]);
    return changed(changed(file, 8, file.length), 12, stated);
  }

  test.each<[string, () => Uint8Array | Promise<Uint8Array>]>([
    ['it is empty', () => new Uint8Array(0)],
    ['this is an archive', () => Buffer.from('!<arch>\n')],
    ['has no bundle in a .hip_fatbin section', () => hostFile({})],
    ['its bundles are for other machines', () => writeBundle([{ id: 'hip-nvptx64-nvidia-cuda--sm_80', bytes: plain }])],
    ['a table of 4000000000 entries would end at byte', () => changed(plain, 24, 4e9)],
    ['the entry "hipv4-amdgcn-amd-amdhsa--gfx1030" would end at byte', () => plain.subarray(0, -1)],
    ['the section headers would end at byte', () => fatBinary(plain).subarray(0, 9000)],
    ["is neither padding nor a bundle's start", () => fatBinary(plain, Buffer.from('junk'))],
    ['has version 9', async () => changed(await zlib(), 4, 9)],
    ['has method 7', async () => changed(await zlib(), 4, 0x70002)],
    ['does not have the hash', async () => changed(await zlib(), 16, 1)],
    ['would expand to 4000000000 bytes, and the limit is 1024 MiB', () => bomb(4e9)],
    ['expands past the 1000 bytes that its header states', () => bomb(1000)],
    ['in all, and the limit is 16 GiB', async () => fatBinary(...Array(17).fill(await bomb(2 ** 30)))],
  ])('%s', async (message, make) => {
    await expect(openContainer(await make())).rejects.toMatchObject({
      code: 'invalid-object',
      message: expect.stringContaining(message),
    });
  });

  test('a replacement that is for another target, or is not linked', async () => {
    await expect(replaced(plain, 1, objects[1])).rejects.toThrow(
      'it is for gfx900:xnack+, and the one that it would replace is for gfx900:xnack-',
    );
    await expect(replaced(plain, 3, await objectFor('gfx1030', '', { output: 'obj' }))).rejects.toThrow(
      'it is relocatable',
    );
  });

  test('a bundle in which one object would hide another', async () => {
    await expect(createBundle([objects[0], await objectFor('gfx900')])).rejects.toThrow(
      'object 1 is for gfx900:xnack- and object 2 for gfx900',
    );
  });

  test('a container where a code object is wanted', async () => {
    for (const file of [plain, fatBinary(plain)])
      expect((await disassembleObject(file)).diagnostics[0].message).toContain('openContainer');
  });
});
