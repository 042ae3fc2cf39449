import { readFileSync } from 'node:fs';
import { doubleBufferedGemm } from '../../examples/double-buffered-gemm';
import { matrixGemm } from '../../examples/matrix-gemm';
import { sgemm } from '../../examples/sgemm';
import { softmax } from '../../examples/softmax';
import { loadTarget } from '../../src';
import { halves, integers, launch, list, product } from './support';

test.each(['gfx942', 'gfx950'])('the double-buffered GEMM on %s', async (processor) => {
  const [m, n, k] = [32, 64, 96];
  const [a, b] = [integers(m * k, 6), integers(n * k, 7)];
  const c = new Float32Array(m * n).fill(NaN);
  const object = doubleBufferedGemm(await loadTarget(processor));
  launch(object, 'double_buffered_gemm', [n / 32, m / 32], [256], [halves(a), halves(b), c, n, k]);
  expect([...c]).toEqual(
    product(
      m,
      n,
      k,
      (row, at) => a[row * k + at],
      (at, column) => b[column * k + at],
    ),
  );
});

describe.each(['gfx942', 'gfx1100', 'gfx1201'])('on %s', (processor) => {
  test('the tiled SGEMM', async () => {
    const [m, n, k] = [128, 192, 32];
    const [a, b] = [Float32Array.from(integers(m * k, 1)), Float32Array.from(integers(k * n, 2))];
    const c = new Float32Array(m * n).fill(NaN);
    launch(sgemm(await loadTarget(processor)), 'sgemm', [n / 64, m / 64], [16, 16], [a, b, c, n, k]);
    expect([...c]).toEqual(
      product(
        m,
        n,
        k,
        (row, at) => a[row * k + at],
        (at, column) => b[at * n + column],
      ),
    );
  });

  test('the GEMM on matrix cores', async () => {
    const gpu = await loadTarget(processor);
    const [m, n, k] = [32, 48, 64];
    const [a, b] = [integers(m * k, 3), integers(n * k, 4)];
    const c = new Float32Array(m * n).fill(NaN);
    launch(matrixGemm(gpu), 'matrix_gemm', [n / 16, m / 16], [gpu.waveSize], [halves(a), halves(b), c, n, k]);
    expect([...c]).toEqual(
      product(
        m,
        n,
        k,
        (row, at) => a[row * k + at],
        (at, column) => b[column * k + at],
      ),
    );
  });

  test('the softmax', async () => {
    const gpu = await loadTarget(processor);
    const [rows, columns] = [3, 150];
    // Without the largest taken off first, these would overflow.
    const input = Float32Array.from(integers(rows * columns, 5), (value, index) => 100 + value + index / 64);
    const output = new Float32Array(rows * columns + 64).fill(-1);
    launch(softmax(gpu), 'softmax', [rows], [gpu.waveSize], [input, output, columns]);
    for (let row = 0; row < rows; row++) {
      const powers = list(columns, (column) => Math.exp(input[row * columns + column]));
      const sum = powers.reduce((x, y) => x + y);
      powers.forEach((power, column) => expect(output[row * columns + column] / (power / sum)).toBeCloseTo(1, 4));
    }
    expect(new Set(output.subarray(rows * columns))).toEqual(new Set([-1]));
  });

  test('IDs, preloaded and hidden arguments, the dispatch packet and scratch memory', async () => {
    const gpu = await loadTarget(processor);
    const { emit } = gpu;
    const [grid, group] = [
      [2, 3, 2],
      [4, 2, 3],
    ];
    const program = gpu.program();
    const args = { out: 'pointer', early: 'u32', late: 'u32' } as const;
    const hiddenArgs = ['blockCountY', 'groupSizeY', 'groupSizeZ'] as const;
    const spec = { name: 'k', args, hiddenArgs, preloadArgs: 2, workgroupSize: group, scratchSize: 16 };
    program.kernel({ ...spec, inputs: ['dispatchPacket'] }, (kernel) => {
      const { code } = kernel;
      const { out, early, late, blockCountY, groupSizeY, groupSizeZ } = kernel.loadArguments();
      const { gridSizeX, gridSizeY } = kernel.loadDispatch('gridSizeX', 'gridSizeY');
      const [x, y, z] = (['x', 'y', 'z'] as const).map(kernel.globalId);
      kernel.releaseInputs();
      const [offset, value] = [kernel.vgpr('offset'), kernel.vgpr('value')];
      emit.vMadU32U24(code, offset, z, gridSizeY, y);
      emit.vMadU32U24(code, offset, offset, gridSizeX, x);
      emit.vMulU32U24(code, offset, 32, offset);
      kernel.storeScratch(12, z);
      [x, y, undefined, early, late, blockCountY, groupSizeY, groupSizeZ].forEach((source, index) => {
        if (source) emit.vMovB32(code, value, source);
        else kernel.loadScratch(value, 12);
        emit.globalStoreB32(code, offset, value, out, { offset: 4 * index });
      });
      emit.sEndpgm(code);
    });
    const out = new Uint32Array(8 * 6 * 6 * 8);
    launch(program.build(), 'k', grid, group, [out, 77, 88]);
    const item = (index: number) => [index % 8, (index >> 3) % 6, Math.floor(index / 48), 77, 88, 3, 2, 3];
    expect([...out]).toEqual(list(8 * 6 * 6, item).flat());
  });
});

test('the kernel of the tutorial on tuning', async () => {
  const rounds = 3;
  const [x, y] = [10, 11].map((seed) => Float32Array.from(integers(64 * rounds, seed)));
  const sums = new Float32Array(64).fill(NaN);
  const { bytes } = (await loadTarget('gfx942')).assemble(readFileSync(`${__dirname}/../../examples/dot-tuned.s`), {
    output: 'hsaco',
  });
  launch(bytes, 'dot', [1], [64], [x, y, sums, rounds]);
  expect([...sums]).toEqual(
    list(64, (lane) =>
      list(rounds, (at) => x[64 * at + lane] * y[64 * at + lane]).reduce((sum, each) => sum + each, 0),
    ),
  );
});
