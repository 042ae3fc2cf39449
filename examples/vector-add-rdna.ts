// out[i] = a[i] + b[i] for i < count, on gfx1100 (Radeon RX 7900), in wave32.
import { loadTarget } from 'amdgpu-encoder';
import { CodeBuffer, emit, s, v } from 'amdgpu-encoder/gfx1100';

const WORKGROUP_SIZE = 256;

export async function vectorAdd(): Promise<Uint8Array> {
  const kernel = (await loadTarget('gfx1100')).kernel({
    name: 'vector_add',
    args: { a: 'pointer', b: 'pointer', out: 'pointer', count: 'u32' },
    maxWorkgroupSize: WORKGROUP_SIZE,
  });
  const { argumentPointer, offsets, workgroupId } = kernel;
  const [inputs, out, count] = [s.x4(4), s.x2(8), s(10)];
  const [index, address, left, right] = [v(0), v(1), v(2), v(3)];

  const code = new CodeBuffer();
  const done = code.label('done');
  // `a` and `b` lie next to each other, so one load fetches both.
  emit.sLoadB128(code, inputs, argumentPointer, offsets.a);
  emit.sLoadB64(code, out, argumentPointer, offsets.out);
  emit.sLoadB32(code, count, argumentPointer, offsets.count);
  emit.vLshlAddU32(code, index, workgroupId[0], Math.log2(WORKGROUP_SIZE), index);
  emit.sWaitcnt(code, { lgkmcnt: 0 });

  // The comparison writes exec, so lanes past the end drop out.
  emit.vCmpxGtU32(code, count, index);
  emit.sCbranchExecz(code, done);

  emit.vLshlrevB32(code, address, 2, index);
  emit.globalLoadB32(code, left, address, inputs.slice(0, 2));
  emit.globalLoadB32(code, right, address, inputs.slice(2, 2));
  emit.sWaitcnt(code, { vmcnt: 0 });
  emit.vAddF32(code, left, left, right);
  emit.globalStoreB32(code, address, left, out);

  code.bind(done);
  emit.sEndpgm(code);
  return kernel.build(code);
}
