// out[i] = a[i] + b[i] for i < count, on gfx942 (MI300).
import { loadTarget } from 'amdgpu-encoder';
import { CodeBuffer, emit, s, v, vcc } from 'amdgpu-encoder/gfx942';

const WORKGROUP_SIZE = 256;

export async function vectorAdd(): Promise<Uint8Array> {
  const kernel = (await loadTarget('gfx942')).kernel({
    name: 'vector_add',
    args: { a: 'pointer', b: 'pointer', out: 'pointer', count: 'u32' },
    maxWorkgroupSize: WORKGROUP_SIZE,
  });
  const { argumentPointer, offsets, workgroupId } = kernel;
  const [a, b, out, count] = [s.x2(4), s.x2(6), s.x2(8), s(10)];
  const [index, address, left, right] = [v(0), v(1), v(2), v(3)];

  const code = new CodeBuffer();
  const done = code.label('done');
  emit.sLoadDwordx2(code, a, argumentPointer, offsets.a);
  emit.sLoadDwordx2(code, b, argumentPointer, offsets.b);
  emit.sLoadDwordx2(code, out, argumentPointer, offsets.out);
  emit.sLoadDword(code, count, argumentPointer, offsets.count);
  // v0 starts as the work-item's ID within its work-group.
  emit.vLshlAddU32(code, index, workgroupId[0], Math.log2(WORKGROUP_SIZE), index);
  emit.sWaitcnt(code, { lgkmcnt: 0 });

  // Lanes past the end drop out.
  emit.vCmpGtU32(code, vcc, count, index);
  emit.sAndSaveexecB64(code, s.x2(12), vcc);
  emit.sCbranchExecz(code, done);

  emit.vLshlrevB32(code, address, 2, index);
  emit.globalLoadDword(code, left, address, a);
  emit.globalLoadDword(code, right, address, b);
  emit.sWaitcnt(code, { vmcnt: 0 });
  emit.vAddF32(code, left, left, right);
  emit.globalStoreDword(code, address, left, out);

  code.bind(done);
  emit.sEndpgm(code);
  return kernel.build(code);
}
