import { disassemble, disassembleObject } from '../../src/disassembler';
import { build, load } from '../object/support';

test('an object names its own target', async () => {
  const file = build(await load('gfx1030'), 's_endpgm');
  expect(await disassembleObject(file, { attributes: ['+wavefrontsize64'] })).toEqual({
    ok: true,
    text: expect.stringMatching(/gfx1030" ; -mattr=\+wavefrontsize64\n[^]*\ts_endpgm\n/),
    diagnostics: [],
    processor: 'gfx1030',
    waveSize: 64,
  });
});

test('a target reads an object with the settings of its header, or as raw code', async () => {
  const set = await load('gfx900');
  const file = build(await load('gfx900:xnack-'), 's_endpgm', 'obj');
  expect(disassemble(set, file).text).toMatch(/^\t\.amdgcn_target "amdgcn-amd-amdhsa--gfx900:xnack-"/);
  expect([...build(set, disassemble(set, file, { raw: true }).text, 'bin')]).toEqual([...file]);
});

test('faults in the input are diagnostics', async () => {
  const set = await load('gfx900');
  const failed = (diagnostic: object) => ({ ok: false, diagnostics: [{ severity: 'error', ...diagnostic }] });
  expect(disassemble(set, build(await load('gfx942'), 's_endpgm'))).toMatchObject(
    failed({ message: 'the object is for gfx942, and the target is gfx900' }),
  );
  expect(await disassembleObject(new Uint8Array(9), { fileName: 'k.co' })).toMatchObject(
    failed({ file: 'k.co', message: 'not an ELF file' }),
  );
  expect(disassemble(set, '\ufeff0 0 0x81 0xbf\n 0x100')).toMatchObject({
    text: '\ts_endpgm\n',
    ...failed({ line: 2, column: 2 }),
  });
});

test('a wrong argument throws', async () => {
  const set = await load('gfx900');
  expect(() => disassemble(set, [0, 0] as any)).toThrow(expect.objectContaining({ code: 'invalid-argument' }));
  await expect(disassembleObject('k.co' as any)).rejects.toMatchObject({ code: 'invalid-argument' });
});
