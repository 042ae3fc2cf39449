// C = A × Bᵀ on CDNA's matrix cores, fed by loads that go straight to LDS. While the waves multiply one pair of tiles,
// the next pair is on its way into a second buffer. A is m × k halves, B is n × k halves, C is m × n floats, all row-major
// and below 4 GiB. m, n and k are multiples of 32. Launch (n / 32, m / 32) work-groups of 256.
import type { Target } from 'amdgpu-encoder';

const LANES = 64;
/** Four waves each make 16 × 16 of a tile of C, and take 16 steps of k at a time. */
const [WAVES, TILE, PRODUCT] = [4, 32, 16];
const [HALF, FLOAT] = [2, 4];
const ROW_BYTES = PRODUCT * HALF;
const TILE_BYTES = TILE * ROW_BYTES;
const NO_LIMIT = 2 ** 32 - 1;

export function doubleBufferedGemm(gpu: Target): Uint8Array {
  if (!gpu.has('v_mfma_f32_16x16x16_f16')) throw new Error(`${gpu.processor} has no MFMA of 16 × 16 × 16 halves`);
  const { emit, m0 } = gpu;
  const program = gpu.program();
  const args = { a: 'pointer', b: 'pointer', c: 'pointer', n: 'u32', k: 'u32' } as const;
  program.kernel({ name: 'double_buffered_gemm', args, workgroupSize: [WAVES * LANES], dimensions: 2 }, (kernel) => {
    const { code, sgpr, vgpr } = kernel;
    const { a, b, c, n, k } = kernel.loadArguments();
    const [resourceOfA, resourceOfB] = [a, b].map((pointer) => kernel.bufferResource(pointer, NO_LIMIT));
    // Each buffer has a tile of A, and then one of B.
    const [even, odd] = ['even', 'odd'].map((name) => kernel.lds(name, 2 * TILE_BYTES));
    const [inA, inB, inC] = ['offset in A', 'offset in B', 'offset in C'].map((name) => vgpr(name));
    const [inTileOfA, inTileOfB] = ['offset in the tile of A', 'offset in the tile of B'].map((name) => vgpr(name));
    const share = sgpr("start of the wave's share of a tile");
    kernel.scope(() => {
      const [tileX, tileY, item] = [kernel.workgroupId('x'), kernel.workgroupId('y'), kernel.workitemId('x')];
      const [row, column, group] = [vgpr('row'), vgpr('column'), vgpr('group of 16 lanes')];

      // A work-item copies one word of each tile. The hardware puts it at M0 + 4 × lane.
      const wordsPerRow = ROW_BYTES / FLOAT;
      emit.vLshrrevB32(code, row, Math.log2(wordsPerRow), item);
      emit.vAndB32(code, column, wordsPerRow - 1, item);
      emit.vLshlrevB32(code, column, Math.log2(FLOAT / HALF), column);
      for (const [offset, tile] of [
        [inA, tileY],
        [inB, tileX],
      ]) {
        emit.vMadU32U24(code, offset, tile, TILE, row);
        emit.vMulLoU32(code, offset, offset, k);
        emit.vAddLshlU32(code, offset, offset, column, Math.log2(HALF));
      }
      emit.vReadfirstlaneB32(code, share, item);
      emit.sMulI32(code, share, share, FLOAT);

      // Bits 7 and 6 of the work-item are its wave's quarter, bits 5 and 4 its slice of k, and the rest its row.
      emit.vBfeU32(code, group, item, 4, 2);
      emit.vAndB32(code, row, PRODUCT - 1, item);
      emit.vBfeU32(code, inC, item, 7, 1);
      emit.vBfeU32(code, column, item, 6, 1);
      emit.vMadU32U24(code, inTileOfA, inC, PRODUCT, row);
      emit.vMadU32U24(code, column, column, PRODUCT, row);
      emit.vMulU32U24(code, inTileOfA, ROW_BYTES, inTileOfA);
      emit.vMulU32U24(code, inTileOfB, ROW_BYTES, column);
      for (const offset of [inTileOfA, inTileOfB]) emit.vMadU32U24(code, offset, group, 4 * HALF, offset);

      emit.vMulU32U24(code, inC, PRODUCT, inC);
      emit.vMadU32U24(code, inC, group, 4, inC);
      emit.vMadU32U24(code, inC, tileY, TILE, inC);
      emit.vMulLoU32(code, inC, inC, n);
      emit.vMadU32U24(code, column, tileX, TILE, column);
      emit.vAddLshlU32(code, inC, inC, column, Math.log2(FLOAT));
    });

    const [sums, left, right] = [vgpr('sums', 4), vgpr('slice of A', 2), vgpr('slice of B', 2)];
    for (const sum of sums) emit.vMovB32(code, sum, 0);

    const fill = (buffer: typeof even): void =>
      kernel.inLds(buffer, () => {
        emit.sAddU32(code, m0, share, buffer.offset);
        emit.bufferLoadDword(code, inA, resourceOfA, 0, { offen: true, lds: true });
        emit.sAddU32(code, m0, share, buffer.offset + TILE_BYTES);
        emit.bufferLoadDword(code, inB, resourceOfB, 0, { offen: true, lds: true });
        for (const offset of [inA, inB]) emit.vAddNcU32(code, offset, ROW_BYTES, offset);
      });
    const multiply = (buffer: typeof even): void => {
      // It waits for this buffer's loads alone, with vmcnt(2) while those of the other are in flight.
      kernel.barrier(buffer);
      kernel.inLds(buffer, () => {
        emit.dsReadB64(code, left, inTileOfA, { offset: buffer.offset });
        emit.dsReadB64(code, right, inTileOfB, { offset: buffer.offset + TILE_BYTES });
      });
      emit.vMfmaF32_16x16x16F16(code, sums, left, right, sums);
      // No wave refills the buffer before all have read it.
      kernel.barrier(buffer);
    };

    const rounds = sgpr('rounds before the last');
    emit.sLshrB32(code, rounds, k, Math.log2(2 * PRODUCT));
    emit.sSubU32(code, rounds, rounds, 1);
    fill(even);
    kernel.repeat(rounds, () => {
      fill(odd);
      multiply(even);
      fill(even);
      multiply(odd);
    });
    fill(odd);
    multiply(even);
    multiply(odd);

    const stride = sgpr('bytes between sums');
    emit.sMulI32(code, stride, n, FLOAT);
    for (const sum of sums) {
      emit.globalStoreB32(code, inC, sum, c);
      emit.vAddNcU32(code, inC, stride, inC);
    }
    emit.sEndpgm(code);
  });
  return program.build();
}
