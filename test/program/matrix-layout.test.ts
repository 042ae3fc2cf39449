import { loadTarget } from '../../src';

/** `lane register bit` of one element, as AMD's matrix instruction calculator gives them. */
test.each([
  ['gfx942', 64, 'v_mfma_f32_32x32x8_f16', 'a', [0, 3, 7], ['35 1 16']],
  ['gfx942', 64, 'v_mfma_f32_32x32x8_f16', 'd', [0, 13, 2], ['34 5 0']],
  ['gfx90a', 64, 'v_mfma_f64_4x4x4f64', 'd', [2, 3, 1], ['57 0 0']],
  ['gfx1100', 32, 'v_wmma_f32_16x16x16_f16', 'b', [0, 5, 3], ['3 2 16', '19 2 16']],
  ['gfx1100', 64, 'v_wmma_f16_16x16x16_f16', 'd', [0, 7, 1], ['49 1 0']],
  ['gfx1201', 32, 'v_wmma_f32_16x16x16_f16', 'a', [0, 1, 13], ['17 2 16']],
  ['gfx1201', 64, 'v_wmma_f32_16x16x16_f16', 'd', [0, 13, 2], ['50 1 0']],
] as const)('%s, wave%d, %s: %s%j', async (processor, waveSize, mnemonic, matrix, place, expected) => {
  const elements = (await loadTarget(processor, { waveSize })).matrixLayout(mnemonic)[matrix];
  const own = elements.filter(({ block, row, column }) => `${[block, row, column]}` === `${place}`);
  expect(own.map(({ lane, register, bit }) => `${lane} ${register} ${bit}`)).toEqual(expected);
});

test.each([
  ['gfx908', 64],
  ['gfx90a', 64],
  ['gfx950', 64],
  ['gfx1100', 32],
  ['gfx1100', 64],
  ['gfx1201', 32],
  ['gfx1201', 64],
  ['gfx1250', 32],
] as const)('on %s in wave%d, each element has a place of its own within its operand', async (processor, waveSize) => {
  const gpu = await loadTarget(processor, { waveSize });
  for (const shape of gpu.matrixShapes.filter(({ sparse, m, n }) => !sparse && m === n)) {
    for (const [matrix, elements] of Object.entries(gpu.matrixLayout(shape))) {
      expect(new Set(elements.map(({ lane, register, bit }) => `${lane} ${register} ${bit}`)).size).toBe(
        elements.length,
      );
      expect(elements.every(({ lane, register }) => lane < waveSize && register < shape.registers[matrix])).toBe(true);
    }
  }
});

test('what has no layout is refused', async () => {
  const gpu = await loadTarget('gfx950');
  expect(() => gpu.matrixLayout('v_add_f32')).toThrow('"v_add_f32" is none of the matrixShapes of gfx950');
  expect(() => gpu.matrixLayout('v_smfmac_f32_16x16x64_f16')).toThrow('is not known');
});
