import { readFileSync } from 'node:fs';
import { build, load, loadAsRocm, sectionOf, toHex, sourceOf } from '../object/support';

// The examples import the package by its name, as a user's code does.
jest.doMock('amdgpu-encoder', () => require('../../src'), { virtual: true });
for (const name of ['gfx942', 'gfx1100']) {
  jest.doMock(`amdgpu-encoder/${name}`, () => require(`../../generated/entries/${name}`), { virtual: true });
}

const instructions = async (id: string, file: Uint8Array) =>
  sourceOf(await load(id), file)
    .replace(/(?<=s_endpgm)[^]*/, '')
    .match(/(?<=^\t)[a-z].*|^\.L.*/gm);

test('the typed vector add for CDNA has the code and descriptor of the one in assembly', async () => {
  const typed = await require('../../examples/vector-add-cdna').vectorAdd();
  const assembled = build(await load('gfx942'), readFileSync(`${__dirname}/../../examples/vector-add.s`, 'utf8'));
  for (const name of ['.text', '.rodata', '.note']) {
    expect(toHex(sectionOf(typed, name).bytes)).toBe(toHex(sectionOf(assembled, name).bytes));
  }
});

test('the vector add for RDNA', async () => {
  const file = await require('../../examples/vector-add-rdna').vectorAdd();
  expect(loadAsRocm(file).kernels['vector_add.kd']).toMatchObject({ argumentsSize: 28, waveSize: 32 });
  expect(await instructions('gfx1100', file)).toMatchSnapshot();
});

test('the generator unrolls for its tile', async () => {
  const { tiledScale } = require('../../examples/tiled-scale');
  expect(await instructions('gfx942', await tiledScale(2))).toMatchSnapshot();
  expect(sourceOf(await load('gfx942'), await tiledScale(16))).toContain('.vgpr_count: 17');
  await expect(tiledScale(17)).rejects.toThrow(/offset/);
});

// test/emulator/ runs these.
describe.each(['gfx90a', 'gfx942', 'gfx950', 'gfx1100', 'gfx1151', 'gfx1201'])('on %s', (processor) => {
  test.each([
    ['sgemm', 'sgemm', /v_fmac_f32/],
    ['matrix-gemm', 'matrixGemm', /v_(mfma|wmma)_f32_16x16x16_?f16/],
    ['softmax', 'softmax', /v_max(_num)?_f32_dpp/],
  ])('%s builds with no wait by hand, and lacks none', async (file, name, instruction) => {
    const gpu = await require('../../src').loadTarget(processor);
    const object = require(`../../examples/${file}`)[name](gpu);
    expect(readFileSync(`${__dirname}/../../examples/${file}.ts`, 'utf8')).not.toMatch(/sWait|sNop|\b[sva]\(\d/);
    expect(gpu.disassemble(object).text).toMatch(instruction);
    expect(gpu.checkHazards(sectionOf(object, '.text').bytes)).toEqual([]);
  });
});
