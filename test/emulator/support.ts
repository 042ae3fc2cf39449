/**
 * Runs kernels on tinygrad's emulator, and compares with numbers computed here. CONFORMANCE names the folder with
 * `run-kernel`, and KERNEL_REPOS the one with tinygrad's repository.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const { CONFORMANCE = join(__dirname, '../../../shared/conformance'), KERNEL_REPOS } = process.env;
if (!KERNEL_REPOS) throw new Error('KERNEL_REPOS must name the folder that holds tinygrad+tinygrad/repo');

const folder = mkdtempSync(join(tmpdir(), 'amdgpu-emulator-'));
afterAll(() => rmSync(folder, { recursive: true }));
jest.setTimeout(300_000);

/** A number is a `u32`. The arrays are read, and then overwritten with what the kernel has left in them. */
export function launch(
  object: Uint8Array,
  name: string,
  grid: number[],
  group: number[],
  args: (number | ArrayBufferView)[],
) {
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

export const list = <Item>(length: number, item: (index: number) => Item) =>
  Array.from({ length }, (_, index) => item(index));

/** Integers from -4 to 4, so that every sum of products is exact. */
export function integers(count: number, seed: number): number[] {
  return list(count, () => ((seed = (seed * 48271) % 2147483647) % 9) - 4);
}

export const product = (m: number, n: number, k: number, a: (row, at) => number, b: (at, column) => number) =>
  list(m * n, (index) => list(k, (at) => a(Math.floor(index / n), at) * b(at, index % n)).reduce((x, y) => x + y, 0));

const HALVES = [0, 0x3c00, 0x4000, 0x4200, 0x4400];
export const halves = (values: number[]) =>
  Uint16Array.from(values, (value) => HALVES[Math.abs(value)] | (value < 0 ? 0x8000 : 0));
