// C = A × B in single precision, tiled through LDS. The matrices are row-major: A is m × k, B is k × n.
// m and n are multiples of 64, k is one of 16, and no matrix passes 4 GiB. Launch (n / 64, m / 64) work-groups of 16 × 16.
import type { Target } from 'amdgpu-encoder';

/** A work-group computes BLOCK × BLOCK elements of C, DEPTH products at a time. A work-item has 4 × 4 of them. */
const BLOCK = 64;
const DEPTH = 16;
const FLOAT = 4;
const FOUR = [0, 1, 2, 3];

export function sgemm(gpu: Target): Uint8Array {
  const { emit } = gpu;
  const program = gpu.program();
  const args = { a: 'pointer', b: 'pointer', c: 'pointer', n: 'u32', k: 'u32' } as const;

  program.kernel({ name: 'sgemm', args, workgroupSize: [16, 16], occupancy: 4 }, (kernel) => {
    const { code, sgpr, vgpr, scope } = kernel;
    const { a, b, c, n, k } = kernel.loadArguments();
    const tileA = kernel.lds('tile of A', BLOCK * DEPTH * FLOAT);
    const tileB = kernel.lds('tile of B', DEPTH * BLOCK * FLOAT);

    // Byte offsets: of the four floats that a work-item brings into each tile, and of those that it uses.
    const [inA, inB, inC] = ['offset in A', 'offset in B', 'offset in C'].map((name) => vgpr(name));
    const [slot, rowsAt, columnsAt] = ['slot in a tile', 'rows in LDS', 'columns in LDS'].map((name) => vgpr(name));
    const [steps, rowSize] = [sgpr('steps'), sgpr('bytes in a row of B and C')];
    emit.sLshrB32(code, steps, k, Math.log2(DEPTH));
    emit.sMulI32(code, rowSize, n, FLOAT);
    scope(() => {
      const [x, y] = [kernel.workitemId('x'), kernel.workitemId('y')];
      const [top, column, row] = [kernel.workgroupId('y'), kernel.globalId('x'), kernel.globalId('y')];
      const [item, part] = [vgpr('work-item'), vgpr('part of a row')];
      emit.vLshlAddU32(code, item, y, 4, x);
      emit.vMulU32U24(code, slot, 4 * FLOAT, item);
      emit.vMulU32U24(code, rowsAt, 4 * DEPTH * FLOAT, y);
      emit.vMulU32U24(code, columnsAt, 4 * FLOAT, x);

      // Four work-items share a row of A's tile.
      emit.vLshrrevB32(code, inA, 2, item);
      emit.vLshlAddU32(code, inA, top, Math.log2(BLOCK), inA);
      emit.vMulLoU32(code, inA, inA, k);
      emit.vAndB32(code, part, 3 * 4 * FLOAT, slot);
      emit.vLshlAddU32(code, inA, inA, 2, part);

      emit.vMulLoU32(code, inB, y, rowSize);
      emit.vLshlAddU32(code, inB, column, 4, inB);
      emit.vMulLoU32(code, inC, row, n);
      emit.vAddLshlU32(code, inC, inC, column, 4);
    });

    const sums = FOUR.map((row) => vgpr(`sums of row ${row}`, 4));
    for (const sum of sums.flatMap((row) => [...row])) emit.vMovB32(code, sum, 0);

    kernel.repeat(steps, () => {
      scope(() => {
        const [fromA, fromB] = [vgpr('floats of A', 4), vgpr('floats of B', 4)];
        emit.globalLoadB128(code, fromA, inA, a);
        emit.globalLoadB128(code, fromB, inB, b);
        emit.vAddNcU32(code, inA, DEPTH * FLOAT, inA);
        emit.vLshlAddU32(code, inB, rowSize, Math.log2(DEPTH), inB);
        emit.dsStoreB128(code, slot, fromA, { offset: tileA.offset });
        emit.dsStoreB128(code, slot, fromB, { offset: tileB.offset });
      });
      kernel.barrier();

      const left = FOUR.map((row) => vgpr(`row ${row} of A`, 4));
      const right = FOUR.map((row) => vgpr(`row ${row} of B`, 4));
      for (let depth = 0; depth < DEPTH; depth += 4) {
        for (const i of FOUR) {
          emit.dsLoadB128(code, left[i], rowsAt, { offset: tileA.offset + (i * DEPTH + depth) * FLOAT });
          emit.dsLoadB128(code, right[i], columnsAt, { offset: tileB.offset + (depth + i) * BLOCK * FLOAT });
        }
        for (const i of FOUR)
          for (const row of FOUR)
            for (const column of FOUR) emit.vFmacF32(code, sums[row].at(column), left[row].at(i), right[i].at(column));
      }
      kernel.barrier();
    });

    for (const row of sums) {
      emit.globalStoreB128(code, inC, row, c);
      emit.vAddNcU32(code, inC, rowSize, inC);
    }
    emit.sEndpgm(code);
  });
  return program.build();
}
