// A generator: data[i] *= factor on gfx942, with the loop over a work-item's tile unrolled.
// Launch it with one work-group of 64 for every 64 * tile elements.
import { loadTarget } from 'amdgpu-encoder';
import { CodeBuffer, emit, s, v } from 'amdgpu-encoder/gfx942';

const WAVE_SIZE = 64;
/** The lanes read neighbouring floats, so a lane's elements are a wave apart. */
const STRIDE = WAVE_SIZE * 4;

/** `tile` is 1 to 16. Past that, `emit` refuses the offset, which the instruction cannot hold. */
export async function tiledScale(tile: number): Promise<Uint8Array> {
  const kernel = (await loadTarget('gfx942')).kernel({
    name: `scale_${tile}`,
    args: { data: 'pointer', factor: 'f32' },
    maxWorkgroupSize: WAVE_SIZE,
  });
  const { argumentPointer, offsets, workgroupId } = kernel;
  const [data, factor, tileStart, address] = [s.x2(4), s(6), s(7), v(0)];
  const elements = Array.from({ length: tile }, (_, step) => v(1 + step));

  const code = new CodeBuffer();
  emit.sLoadDwordx2(code, data, argumentPointer, offsets.data);
  emit.sLoadDword(code, factor, argumentPointer, offsets.factor);
  emit.sMulI32(code, tileStart, workgroupId[0], tile * STRIDE);
  emit.vLshlAddU32(code, address, v(0), 2, tileStart);
  emit.sWaitcnt(code, { lgkmcnt: 0 });

  elements.forEach((element, step) => emit.globalLoadDword(code, element, address, data, { offset: step * STRIDE }));
  elements.forEach((element, step) => {
    // Loads return in order: this one is in once no more than the later ones are out.
    emit.sWaitcnt(code, { vmcnt: tile - 1 - step });
    emit.vMulF32(code, element, factor, element);
  });
  elements.forEach((element, step) => emit.globalStoreDword(code, address, element, data, { offset: step * STRIDE }));
  emit.sEndpgm(code);
  return kernel.build(code);
}
