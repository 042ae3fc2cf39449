import { loadTarget } from '../../src';
import { integers, launch, product } from './support';

test.each(['gfx942', 'gfx950'])('a buffer resource on %s reaches its size, and no further', async (processor) => {
  const gpu = await loadTarget(processor);
  const { emit } = gpu;
  const program = gpu.program();
  program.kernel(
    { name: 'copy', args: { from: 'pointer', to: 'pointer', size: 'u32' }, workgroupSize: [64] },
    (kernel) => {
      const { from, to, size } = kernel.loadArguments();
      const [source, target] = [kernel.bufferResource(from, size), kernel.bufferResource(to, 4 * 60)];
      const [offset, value] = [kernel.workitemId('x'), kernel.vgpr('value')];
      emit.vLshlrevB32(kernel.code, offset, 2, offset);
      emit.bufferLoadB32(kernel.code, value, offset, source, 0, { offen: true });
      emit.bufferStoreB32(kernel.code, value, offset, target, 0, { offen: true });
      emit.sEndpgm(kernel.code);
    },
  );
  const [from, to] = [Int32Array.from({ length: 64 }, (_, at) => at + 1), new Int32Array(64).fill(-1)];
  launch(program.build(), 'copy', [1], [64], [from, to, 4 * 40]);
  expect([...to]).toEqual([...from.subarray(0, 40), ...new Array(20).fill(0), -1, -1, -1, -1]);
});

const floatBits = (value: number) => new Uint32Array(Float32Array.of(value).buffer)[0];
const BITS_OF = {
  f32: floatBits,
  bf16: (value: number) => floatBits(value) >>> 16,
  f16: (value: number) => [0, 0x3c00, 0x4000, 0x4200, 0x4400][Math.abs(value)] | (value < 0 ? 0x8000 : 0),
};

// The emulator puts the rows of a 32 × 32 result in another order than AMD's matrix instruction calculator does.
test.each([
  ['gfx942', 'v_mfma_f32_16x16x16_f16'],
  ['gfx942', 'v_mfma_f32_16x16x4_f32'],
  ['gfx950', 'v_mfma_f32_16x16x32_bf16'],
  ['gfx1100', 'v_wmma_f32_16x16x16_f16'],
  ['gfx1100', 'v_wmma_f32_16x16x16_bf16'],
  ['gfx1201', 'v_wmma_f32_16x16x16_f16'],
])('on %s, %s gives the product of matrices that are laid out by matrixLayout', async (processor, mnemonic) => {
  const gpu = await loadTarget(processor);
  const { emit, waveSize } = gpu;
  const { name, m, n, k, types, registers } = gpu.matrixShapes.find((shape) => shape.mnemonic === mnemonic)!;
  const layout = gpu.matrixLayout(mnemonic);
  const program = gpu.program();
  // In memory, each register has the words of all lanes.
  program.kernel(
    { name: 'multiply', args: { a: 'pointer', b: 'pointer', d: 'pointer' }, workgroupSize: [waveSize] },
    (kernel) => {
      const { code } = kernel;
      const pointers = kernel.loadArguments();
      const offset = kernel.workitemId('x');
      emit.vLshlrevB32(code, offset, 2, offset);
      const [a, b, d] = (['a', 'b', 'd'] as const).map((matrix) => kernel.vgpr(matrix, registers[matrix]));
      [...a].forEach((each, at) => emit.globalLoadB32(code, each, offset, pointers.a, { offset: 4 * waveSize * at }));
      [...b].forEach((each, at) => emit.globalLoadB32(code, each, offset, pointers.b, { offset: 4 * waveSize * at }));
      for (const each of d) emit.vMovB32(code, each, 0);
      emit[name](code, d, a, b, d);
      [...d].forEach((each, at) => emit.globalStoreB32(code, offset, each, pointers.d, { offset: 4 * waveSize * at }));
      emit.sEndpgm(code);
    },
  );

  const values = { a: integers(m * k, 8), b: integers(k * n, 9) };
  const [a, b] = (['a', 'b'] as const).map((matrix) => {
    const words = new Uint32Array(registers[matrix] * waveSize);
    for (const { row, column, lane, register, bit } of layout[matrix])
      words[register * waveSize + lane] |=
        BITS_OF[types[matrix]](values[matrix][row * (matrix === 'a' ? k : n) + column]) << bit;
    return words;
  });
  const d = new Float32Array(registers.d * waveSize).fill(NaN);
  launch(program.build(), 'multiply', [1], [waveSize], [a, b, d]);
  expect(layout.d.map(({ lane, register }) => d[register * waveSize + lane] + 0)).toEqual(
    product(
      m,
      n,
      k,
      (row, at) => values.a[row * k + at],
      (at, column) => values.b[at * n + column],
    ).map((each) => each + 0),
  );
});
