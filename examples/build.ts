// Writes the examples' code objects to a folder: npx ts-node -T examples/build.ts FOLDER
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadTarget } from 'amdgpu-encoder';
import { doubleBufferedGemm } from './double-buffered-gemm';
import { matrixGemm } from './matrix-gemm';
import { sgemm } from './sgemm';
import { softmax } from './softmax';
import { tiledScale } from './tiled-scale';
import { vectorAdd as cdna } from './vector-add-cdna';
import { vectorAdd as rdna } from './vector-add-rdna';

async function main(folder: string): Promise<void> {
  const objects: Record<string, Uint8Array> = {
    'vector-add-gfx942.hsaco': await cdna(),
    'vector-add-gfx1100.hsaco': await rdna(),
    'scale-8-gfx942.hsaco': await tiledScale(8),
    'double-buffered-gemm-gfx942.hsaco': doubleBufferedGemm(await loadTarget('gfx942')),
  };
  for (const processor of ['gfx942', 'gfx1100', 'gfx1201']) {
    const gpu = await loadTarget(processor);
    objects[`sgemm-${processor}.hsaco`] = sgemm(gpu);
    objects[`matrix-gemm-${processor}.hsaco`] = matrixGemm(gpu);
    objects[`softmax-${processor}.hsaco`] = softmax(gpu);
  }
  await mkdir(folder, { recursive: true });
  for (const [name, bytes] of Object.entries(objects)) {
    await writeFile(join(folder, name), bytes);
    console.log(`${join(folder, name)}: ${bytes.length} bytes`);
  }
}

void main(process.argv[2] ?? '.');
