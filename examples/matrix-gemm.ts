// C = A × Bᵀ on the matrix cores: MFMA on CDNA, WMMA on RDNA. A is m × k halves, B is n × k halves, C is m × n floats,
// all row-major and below 4 GiB. m, n and k are multiples of 16. Launch (n / 16, m / 16) work-groups of one wave.
import type { Target } from 'amdgpu-encoder';

const TILE = 16;
const HALF = 2;
const FLOAT = 4;

export function matrixGemm(gpu: Target): Uint8Array {
  const { emit, waveSize } = gpu;
  const shape = gpu.matrixShapes.find(
    ({ m, n, k, types }) => [m, n, k].every((size) => size === TILE) && types.a === 'f16' && types.d === 'f32',
  );
  if (!shape) throw new Error(`${gpu.processor} has no product of 16 × 16 × 16 halves`);
  // Each 16 lanes hold a slice of the 16 rows of A and B, and some rows of C. Where the slice is a whole row, all hold the
  // same, and take turns at the rows of C.
  const slice = (shape.registers.a * FLOAT) / HALF;
  const [rowsBetweenGroups, rowsBetweenSums] = slice === TILE ? [1, waveSize / TILE] : [shape.registers.d, 1];

  const program = gpu.program();
  const args = { a: 'pointer', b: 'pointer', c: 'pointer', n: 'u32', k: 'u32' } as const;
  program.kernel({ name: 'matrix_gemm', args, workgroupSize: [waveSize], dimensions: 2 }, (kernel) => {
    const { code, sgpr, vgpr } = kernel;
    const { a, b, c, n, k } = kernel.loadArguments();
    const [inA, inB, inC] = ['offset in A', 'offset in B', 'offset in C'].map((name) => vgpr(name));
    kernel.scope(() => {
      const [tileX, tileY, lane] = [kernel.workgroupId('x'), kernel.workgroupId('y'), kernel.workitemId('x')];
      const [member, group, start] = [vgpr('lane of 16'), vgpr('group of 16 lanes'), vgpr('start of the slice')];
      emit.vAndB32(code, member, TILE - 1, lane);
      emit.vLshrrevB32(code, group, Math.log2(TILE), lane);
      emit.vMulU32U24(code, start, slice % TILE, group);
      for (const [offset, tile] of [
        [inA, tileY],
        [inB, tileX],
      ]) {
        emit.vMadU32U24(code, offset, tile, TILE, member);
        emit.vMulLoU32(code, offset, offset, k);
        emit.vAddLshlU32(code, offset, offset, start, Math.log2(HALF));
      }
      emit.vMulU32U24(code, inC, rowsBetweenGroups, group);
      emit.vMadU32U24(code, inC, tileY, TILE, inC);
      emit.vMulLoU32(code, inC, inC, n);
      emit.vMadU32U24(code, member, tileX, TILE, member);
      emit.vAddLshlU32(code, inC, inC, member, Math.log2(FLOAT));
    });

    const sums = vgpr('sums', shape.registers.d);
    for (const sum of sums) emit.vMovB32(code, sum, 0);
    const steps = sgpr('steps');
    emit.sLshrB32(code, steps, k, Math.log2(TILE));
    kernel.repeat(steps, () => {
      const [left, right] = [vgpr('slice of A', shape.registers.a), vgpr('slice of B', shape.registers.b)];
      const width = Math.min(left.width, 4);
      const load = width === 4 ? emit.globalLoadB128 : emit.globalLoadB64;
      for (let at = 0; at < left.width; at += width) {
        load(code, left.slice(at, width), inA, a, { offset: at * FLOAT });
        load(code, right.slice(at, width), inB, b, { offset: at * FLOAT });
      }
      for (const offset of [inA, inB]) emit.vAddNcU32(code, offset, TILE * HALF, offset);
      emit[shape.name](code, sums, left, right, sums);
    });

    const stride = sgpr('bytes between sums');
    emit.sMulI32(code, stride, n, rowsBetweenSums * FLOAT);
    for (const sum of sums) {
      emit.globalStoreB32(code, inC, sum, c);
      emit.vAddNcU32(code, inC, stride, inC);
    }
    emit.sEndpgm(code);
  });
  return program.build();
}
