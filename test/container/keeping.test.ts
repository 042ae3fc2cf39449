/* Nothing that a file holds is lost or changed on its way through the library. */
import { createBundle, disassembleObject, link, loadTarget, openContainer } from '../../src';
import { readBundle, writeBundle } from '../../src/container/bundle';
import { Region } from '../../src/container/region';
import { fatBinary, hostFile, kernelSource, objectFor } from './support';

const joined = (parts: Iterable<Uint8Array>) => Buffer.concat([...parts]);
const entriesOf = (bundle: Uint8Array) =>
  readBundle(Region.of(bundle, '')).entries.map(({ id, contents }) => [id, Buffer.from(contents.bytes())]);
const HOST = { id: 'host-aarch64-unknown-linux-gnu-', bytes: Buffer.from('host code') };

describe('a bundle that is bundled', () => {
  test('keeps every entry under its ID', async () => {
    const entries = [
      HOST,
      { id: 'openmp-amdgcn-amd-amdhsa--gfx900', bytes: Buffer.from(await objectFor('gfx900')) },
      { id: 'hip-spirv64-amd-amdhsa--amdgcnspirv', bytes: Buffer.from('\x03\x02\x23\x07') },
      { id: 'cuda-nvptx64-nvidia-cuda--sm_80', bytes: Buffer.from('other') },
    ];
    const added = await objectFor('gfx1030');
    expect(entriesOf(await createBundle([writeBundle(entries), await createBundle([added])]))).toEqual([
      ...entries.map(({ id, bytes }) => [id, bytes]),
      ['hipv4-amdgcn-amd-amdhsa--gfx1030', Buffer.from(added)],
    ]);
  });

  test('is refused beside one with other code for the host', async () => {
    const bundle = async (id: string, host: string) =>
      writeBundle([
        { ...HOST, bytes: Buffer.from(host) },
        { id: `hipv4-amdgcn-amd-amdhsa--${id}`, bytes: await objectFor(id) },
      ]);
    const first = await bundle('gfx900', 'one');
    expect(entriesOf(await createBundle([first, await bundle('gfx1030', 'one')]))).toHaveLength(3);
    await expect(createBundle([first, await bundle('gfx1030', 'two')], { names: ['a', 'b'] })).rejects.toThrow(
      'a and b both have code for the host',
    );
  });
});

describe.each([
  ['a code object', async (object: Uint8Array) => object],
  ['a bundle', (object: Uint8Array) => createBundle([object])],
  ['a compressed bundle', (object: Uint8Array) => createBundle([object], { compression: 'zlib' })],
  ['a library', async (object: Uint8Array) => fatBinary(await createBundle([object]))],
])('%s', (_, wrap) => {
  test('shares no bytes with what it gives or is given', async () => {
    const original = await objectFor('gfx900');
    const file = await wrap(original.slice());
    const before = Buffer.from(file);
    const container = await openContainer(file);
    const [object] = container.objects;
    (await container.extract(object)).fill(0);
    expect(await container.extract(object)).toEqual(original);

    const replacement = original.slice();
    const parts = await container.replace(object, replacement);
    replacement.fill(0);
    for (const part of parts) part.fill(0);
    expect([joined(parts), Buffer.from(file)]).toEqual([before, before]);
  });

  test('loses no kernel to a replacement, and says what else goes', async () => {
    const variable = (name: string) => `.data\n.globl ${name}\n.type ${name},@object\n${name}: .long 0\n`;
    const kernels = kernelSource('first') + kernelSource('second');
    const old = await objectFor('gfx900', kernels + variable('v') + variable('__hip_cuid_1'), {
      debug: { lines: true },
    });
    const container = await openContainer(await wrap(old));
    const [object] = container.objects;
    await expect(container.replace(object, await objectFor('gfx900', kernelSource('second')))).rejects.toThrow(
      'it lacks the kernel first of code object 1',
    );
    expect((await container.replace(object, old)).warnings).toEqual([]);
    expect((await container.replace(object, await objectFor('gfx900', kernels))).warnings).toEqual([
      'code object 1 loses the variable v, which its replacement lacks',
      expect.stringMatching(/^code object 1 loses the debug sections .*\.debug_line/),
    ]);
  });
});

test.each([undefined, 'zstd'] as const)('several objects are replaced at once, with %s', async (compression) => {
  const ids = ['gfx900', 'gfx1030'];
  const bundle = await createBundle(await Promise.all(ids.map((id) => objectFor(id))), { compression });
  const edited = await Promise.all(ids.map((id) => objectFor(id, kernelSource('k', 's_nop 1\ns_endpgm'))));
  for (const file of [bundle, fatBinary(bundle, bundle)]) {
    const container = await openContainer(file);
    // The first is in another bundle than the second, where there are two.
    const chosen = [container.objects.at(-2)!, container.objects[1]];
    const copy = await openContainer(joined(await container.replaceAll(chosen.map((each, at) => [each, edited[at]]))));
    expect(await Promise.all(chosen.map(({ number }) => copy.extract(copy.objects[number - 1])))).toEqual(edited);
    await expect(container.replaceAll(edited.map(() => [chosen[0], edited[0]]))).rejects.toThrow('replaced twice');
  }
});

describe('a file of another format is named', () => {
  const elfFor = (machine: number, width = 2) => {
    const file = hostFile({});
    file.writeUInt16LE(machine, 18);
    return file.fill(width, 4, 5);
  };

  test.each([
    ["AMD's old OpenCL format", elfFor(0xaf5b)],
    ["AMD's old OpenCL format", elfFor(0xaf5a, 1)],
    ["AMD's old OpenCL format", elfFor(0x3fd, 1)],
    ['a ROCm kpack archive', Buffer.concat([Buffer.from('KPAK\x01'), Buffer.alloc(59)])],
    ['an archive, whose members', Buffer.from('!<arch>\n')],
  ])('%s', async (name, file) => {
    await expect(openContainer(file)).rejects.toThrow(name);
    await expect(createBundle([file])).rejects.toThrow(name);
    const gpu = await loadTarget('gfx900');
    for (const { diagnostics } of [await disassembleObject(file), gpu.disassemble(file), link([file])])
      expect(diagnostics).toMatchObject([{ message: expect.stringContaining(name) }]);
  });

  test('a library whose code is in a kpack archive', async () => {
    const library = hostFile({ '.hip_fatbin': Buffer.alloc(64), '.rocm_kpack_ref': Buffer.alloc(8) });
    await expect(openContainer(library)).rejects.toThrow('its code has been moved to a ROCm kpack archive');
  });
});
