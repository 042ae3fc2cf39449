// Compiled, never run: types.test.ts expects no error here, so each marked line must fail to compile.
import type * as gfx1201 from '../../generated/entries/gfx1201';
import {
  CodeBuffer,
  type Emit,
  type FunctionName,
  loadTarget,
  off,
  s,
  type Target,
  type TargetOptions,
  v,
} from '../../src';

const code = new CodeBuffer();
declare const anyName: string;
declare const eitherName: 'gfx942' | 'gfx1100' | 'gfx1201';
declare const eitherSize: 32 | 64;
declare const anyOptions: TargetOptions;
declare function generator(gpu: Target): void;
declare function withEmit(emit: Emit): void;
declare function cdnaOrRdna(gpu: Target<'gfx942' | 'gfx1100'>): void;

export async function literalName(): Promise<Uint8Array> {
  const gpu = await loadTarget('gfx942');
  const { emit, encode } = gpu;
  emit.globalLoadDword(code, v(1), v(0), s.x2(4), { sc0: true });
  emit.globalLoadB32(code, v(1), v.x2(2), off);
  emit.vAddNcU32E64(code, v(0), v(1), s(2));
  emit.vCmpEqU32E32(code, gpu.vcc, v(1), v(2));
  emit.sMovB64(code, s.x2(0), gpu.srcSharedBase);
  emit[gpu.matrixShapes[0].name](code, v(0));
  if (gpu.has(anyName)) emit[anyName](code);
  generator(gpu);
  withEmit(emit);
  cdnaOrRdna(gpu);
  // @ts-expect-error The name is misspelt.
  emit.vAddF23(code, v(0), v(1), v(2));
  // @ts-expect-error The result is an SGPR.
  emit.sMovB32(code, v(0), 1);
  // @ts-expect-error A later name has the types of the processor's own.
  emit.globalLoadB32(code, v.x2(0), v(0), s.x2(4));
  // @ts-expect-error Only other processors have it.
  emit.sWaitLoadcnt(code, 0);
  // @ts-expect-error A target ID names the processor too.
  (await loadTarget('amdgcn-amd-amdhsa--gfx942:xnack-')).emit.sWaitLoadcnt(code, 0);
  // @ts-expect-error So does an alias.
  (await loadTarget('fiji')).emit.globalLoadDword(code, v(1), v.x2(2), off);
  // @ts-expect-error The generator is not for this processor.
  cdnaOrRdna(await loadTarget('gfx1201'));
  return encode.sEndpgm();
}

export async function waveSize(): Promise<void> {
  const narrow = await loadTarget('gfx1100', { features: ['+cumode'] });
  const wide = await loadTarget('gfx1100', { waveSize: 64 });
  const byFeature = await loadTarget('gfx1100', { features: ['+wavefrontsize64'] });
  const either = await loadTarget('gfx1100', { waveSize: eitherSize });
  narrow.emit.vCmpEqU32(code, narrow.vccLo, v(1), v(2));
  wide.emit.vCmpEqU32(code, wide.vcc, v(1), v(2));
  byFeature.emit.vCmpEqU32(code, s.x2(0), v(1), v(2));
  either.emit.vCmpEqU32(code, s.tuple(0, either.waveSize / 32), v(1), v(2));
  (await loadTarget('gfx1100', anyOptions)).emit.vCmpEqU32(code, s.x2(0), v(1), v(2));
  generator(wide);
  generator(either);
  // @ts-expect-error In wave32 a lane mask is one register.
  narrow.emit.vCmpEqU32(code, narrow.vcc, v(1), v(2));
  // @ts-expect-error Dual issue needs wave32.
  wide.emit.vDualMovB32MovB32(code, v(0), v(1), v(3), v(2));
  // @ts-expect-error It may be wave64.
  either.emit.vDualMovB32MovB32(code, v(0), v(1), v(3), v(2));
  // @ts-expect-error There is no such size.
  await loadTarget('gfx1100', { waveSize: 16 });
}

export async function unionOfNames(): Promise<void> {
  const gpu = await loadTarget(eitherName);
  const { emit } = gpu;
  emit.globalLoadB32(code, v(1), v(0), s.x2(4), { offset: 16 });
  emit.globalLoadB32(code, v(1), v.x2(2), off);
  emit.vAddF32(code, v(0), 0.5, gpu.neg(v(2)), { clamp: true });
  emit.vAddF32(code, v(0), v(1), v(2), { quadPerm: [1, 0, 3, 2] });
  emit.sCbranchScc1(code, code.label());
  emit.sEndpgm(code);
  generator(gpu);
  // @ts-expect-error Only gfx1201 has it.
  emit.sWaitLoadcnt(code, 0);
  // @ts-expect-error Only gfx942 has the modifier.
  emit.globalLoadB32(code, v(1), v(0), s.x2(4), { offset: 16, sc0: true });
  // @ts-expect-error Only gfx942 has AGPRs.
  emit.globalLoadB32(code, gpu.a(1), v(0), s.x2(4));
  // @ts-expect-error The result is an SGPR.
  emit.sMovB32(code, v(0), 1);
  // @ts-expect-error An operand is missing.
  emit.vAddF32(code, v(0), v(1));
}

export async function manyNames(): Promise<void> {
  for (const name of [
    'gfx600',
    'gfx803',
    'gfx900',
    'gfx90a',
    'gfx942',
    'gfx1030',
    'gfx1100',
    'gfx1201',
    'gfx1250',
  ] as const) {
    const { emit } = await loadTarget(name);
    emit.vAddF32(code, v(0), 1, v(2), { clamp: true });
    emit.bufferLoadB32(code, v(0), off, s.x4(0), s(4), { offset: 4 });
    // @ts-expect-error gfx600 has no DPP.
    emit.vAddF32(code, v(0), v(1), v(2), { rowMirror: true });
  }
}

export async function unknownName(): Promise<void> {
  const gpu = await loadTarget(anyName);
  gpu.emit.sWaitLoadcnt(code, 0);
  gpu.emit.vMfmaF32_16x16x4F32(code, gpu.a.x4(0), v(0), v(1), 0);
  gpu.emit[anyName as FunctionName](code);
  const byName: Record<string, (code: CodeBuffer, ...operands: unknown[]) => void> = gpu.emit;
  byName[anyName](code);
  generator(gpu);
  // @ts-expect-error No processor has it.
  gpu.emit.vAddF23(code, v(0), v(1), v(2));
  // @ts-expect-error It may be any processor.
  cdnaOrRdna(gpu);

  const newest = await loadTarget<typeof gfx1201>(anyName);
  newest.emit.sWaitLoadcnt(code, 0);
  // @ts-expect-error The result is an SGPR.
  newest.emit.sMovB32(code, v(0), 1);
}
