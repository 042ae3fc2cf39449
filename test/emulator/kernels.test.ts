/**
 * Runs kernels on tinygrad's emulator, and compares with numbers computed here. CONFORMANCE names the folder with
 * `run-kernel`, and KERNEL_REPOS the one with tinygrad's repository.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { doubleBufferedGemm } from '../../examples/double-buffered-gemm';
import { matrixGemm } from '../../examples/matrix-gemm';
import { sgemm } from '../../examples/sgemm';
import { softmax } from '../../examples/softmax';
import { loadTarget } from '../../src';

const { CONFORMANCE = join(__dirname, '../../../shared/conformance'), KERNEL_REPOS } = process.env;
if (!KERNEL_REPOS) throw new Error('KERNEL_REPOS must name the folder that holds tinygrad+tinygrad/repo');

const folder = mkdtempSync(join(tmpdir(), 'amdgpu-emulator-'));
afterAll(() => rmSync(folder, { recursive: true }));
jest.setTimeout(300_000);

/** A number is a `u32`. The arrays are read, and then overwritten with what the kernel has left in them. */
function launch(object: Uint8Array, name: string, grid: number[], group: number[], args: (number | ArrayBufferView)[]) {
  const file = (index: number | string) => join(folder, `${index}.bin`);
  const bytesOf = ({ buffer }: ArrayBufferView) => new Uint8Array(buffer);
  writeFileSync(file('object'), object);
  const words = args.map((arg, index) => {
    if (typeof arg === 'number') return `u32:${arg}`;
    writeFileSync(file(index), bytesOf(arg));
    return `@${file(index)}`;
  });
  const flags = ['--repos', KERNEL_REPOS!, '--grid', grid.join(), '--group', group.join()];
  execFileSync(join(CONFORMANCE, 'run-kernel'), [...flags, file('object'), name, ...words]);
  args.forEach((arg, index) => typeof arg === 'number' || bytesOf(arg).set(readFileSync(file(index))));
}

const list = <Item>(length: number, item: (index: number) => Item) => Array.from({ length }, (_, index) => item(index));

/** Integers from -4 to 4, so that every sum of products is exact. */
function integers(count: number, seed: number): number[] {
  return list(count, () => ((seed = (seed * 48271) % 2147483647) % 9) - 4);
}

const product = (m: number, n: number, k: number, a: (row, at) => number, b: (at, column) => number) =>
  list(m * n, (index) => list(k, (at) => a(Math.floor(index / n), at) * b(at, index % n)).reduce((x, y) => x + y, 0));

const HALVES = [0, 0x3c00, 0x4000, 0x4200, 0x4400];
const halves = (values: number[]) =>
  Uint16Array.from(values, (value) => HALVES[Math.abs(value)] | (value < 0 ? 0x8000 : 0));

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
