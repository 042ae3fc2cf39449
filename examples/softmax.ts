// The softmax of each row of a row-major matrix of floats, below 4 GiB. Launch a work-group of one wave for each row.
import type { Target, Vgpr } from 'amdgpu-encoder';

const FLOAT = 4;
/** DPP reaches within 16 lanes. After these exchanges, each lane has met the 15 others. */
const DPP_ROW = 16;
const EXCHANGES = [
  { quadPerm: [1, 0, 3, 2] },
  { quadPerm: [2, 3, 0, 1] },
  { rowHalfMirror: true },
  { rowMirror: true },
];

export function softmax(gpu: Target): Uint8Array {
  const { emit, waveSize } = gpu;
  const program = gpu.program();
  const args = { input: 'pointer', output: 'pointer', columns: 'u32' } as const;

  program.kernel({ name: 'softmax', args, workgroupSize: [waveSize] }, (kernel) => {
    const { code, sgpr, vgpr, vcc } = kernel;
    const { input, output, columns } = kernel.loadArguments();
    const [lane, rowStart, steps] = [kernel.workitemId('x'), kernel.workgroupId('x'), sgpr('steps')];
    emit.sMulI32(code, rowStart, rowStart, columns);
    emit.sAddU32(code, steps, columns, waveSize - 1);
    emit.sLshrB32(code, steps, steps, Math.log2(waveSize));

    /** Emits a loop in which the lanes take neighbouring elements of the row. */
    const forEachElement = (use: (element: Vgpr, offset: Vgpr) => void): void =>
      kernel.repeat(steps, (step) => {
        const [element, offset] = [vgpr('element'), vgpr('offset')];
        emit.vMadU32U24(code, offset, step, waveSize, lane);
        emit.vCmpGtU32(code, vcc, columns, offset);
        kernel.when(vcc, () => {
          emit.vAddLshlU32(code, offset, offset, rowStart, Math.log2(FLOAT));
          emit.globalLoadB32(code, element, offset, input);
          use(element, offset);
        });
      });

    /** Leaves the result over all lanes in each of them. */
    const reduce = (combine: typeof emit.vAddF32, value: Vgpr): void =>
      kernel.scope(() => {
        // An even number of steps, back and forth between two registers.
        const both = [value, vgpr('partial result')];
        EXCHANGES.forEach((exchange, step) =>
          combine(code, both[1 - (step % 2)], both[step % 2], both[step % 2], exchange),
        );
        const parts = Array.from({ length: waveSize / DPP_ROW }, () => sgpr('result of 16 lanes'));
        parts.forEach((part, row) => emit.vReadlaneB32(code, part, value, row * DPP_ROW));
        emit.vMovB32(code, value, parts[0]);
        for (const part of parts.slice(1)) combine(code, value, part, value);
      });

    const [largest, sum] = [vgpr('largest'), vgpr('sum')];
    emit.vMovB32(code, largest, gpu.f32(-Infinity));
    forEachElement((element) => emit.vMaxF32(code, largest, largest, element));
    reduce(emit.vMaxF32, largest);

    const exponentiate = (element: Vgpr): void => {
      emit.vSubF32(code, element, element, largest);
      emit.vMulF32(code, element, Math.LOG2E, element);
      emit.vExpF32(code, element, element);
    };
    emit.vMovB32(code, sum, 0);
    forEachElement((element) => {
      exponentiate(element);
      emit.vAddF32(code, sum, sum, element);
    });
    reduce(emit.vAddF32, sum);

    emit.vRcpF32(code, sum, sum);
    forEachElement((element, offset) => {
      exponentiate(element);
      emit.vMulF32(code, element, element, sum);
      emit.globalStoreB32(code, offset, element, output);
    });
    emit.sEndpgm(code);
  });
  return program.build();
}
