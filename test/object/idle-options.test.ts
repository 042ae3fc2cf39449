/* An option is obeyed or refused. */
import { disassembleObject, loadTarget } from '../../src';

test.each([
  [{ output: 'asm', debug: { lines: true } }, "'asm' has no debug information"],
  [{ output: 'bin', debug: { version: 5 } }, "'bin' has no debug information"],
  [{ hazards: 'check', warnings: 'ignore' }, 'would drop them'],
  [{ system: 'amdpal', codeObjectVersion: 5 }, "codeObjectVersion goes with system: 'amdhsa'"],
] as const)('assemble refuses %j', async (options, message) => {
  const gpu = await loadTarget('gfx900');
  expect(() => gpu.assemble('s_endpgm', options)).toThrow(message);
});

test.each(['obj', 'hsaco', 'bin', 'null'] as const)('showEncoding gives a listing beside %s', async (output) => {
  const gpu = await loadTarget('gfx900');
  expect(gpu.assemble('s_endpgm', { output, showEncoding: true })).toEqual({
    ...gpu.assemble('s_endpgm', { output }),
    listing: expect.stringContaining('encoding: [0x00,0x00,0x81,0xbf]'),
  });
});

test.each([{ kernel: 'k' }, { lineNumbers: true }, { source: () => '' }])('%o needs a code object', async (options) => {
  const gpu = await loadTarget('gfx900');
  for (const input of ['BF810000', new Uint8Array([0, 0, 0x81, 0xbf])]) {
    expect(gpu.disassemble(input, options)).toMatchObject({
      ok: false,
      diagnostics: [{ message: expect.stringContaining('only a code object') }],
    });
  }
});

test('raw needs bytes', async () => {
  const gpu = await loadTarget('gfx900');
  expect(() => gpu.disassemble('BF810000', { raw: true })).toThrow('raw goes with bytes');
});

test("a feature that contradicts an object's header is refused", async () => {
  const { bytes } = (await loadTarget('gfx900:xnack+')).assemble('s_endpgm');
  expect((await disassembleObject(bytes, { attributes: ['+xnack'] })).ok).toBe(true);
  expect((await disassembleObject(bytes, { attributes: ['-xnack'] })).diagnostics).toMatchObject([
    { message: 'the object is built with +xnack, which contradicts -xnack' },
  ]);
});
