// The last step of the build. It runs the built command on typical work, and keeps what V8 has compiled for that.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { cacheFiles, load } from '../dist/amdgpu-mc.js';

const folder = mkdtempSync(join(tmpdir(), 'amdgpu-code-cache-'));
const [object, text, symbolic, other] = ['kernel.hsaco', 'kernel.s', 'symbolic.s', 'output'].map((name) =>
  join(folder, name),
);
const TYPICAL = 'codegen/typical-kernel.s';

const COMMON = ['gfx900', 'gfx90a', 'gfx1030', 'gfx1100', 'gfx1200', 'gfx1250'];

/** All that is compiled is loaded in every later run, so this has only what most runs need. */
const RUNS = [
  ['-mcpu=gfx942', '-filetype=hsaco', '-I', 'codegen', '-defsym', 'UNROLL=2', TYPICAL, '-o', object],
  ['-disassemble', object, '-o', text],
  ['-filetype=obj', text, '-o', other],
  ['-check-hazards', '-show-encoding', 'examples/vector-add.s', '-o', other],
  // Each generation has a script with the names of its symbolic operands.
  ...COMMON.map((processor) => [`-mcpu=${processor}`, '-filetype=obj', symbolic, '-o', other]),
];

try {
  writeFileSync(symbolic, 's_getreg_b32 s0, hwreg(1)');
  for (const words of RUNS) {
    await load('./main.js').main(words);
    if (process.exitCode) throw new Error(`amdgpu-mc ${words.join(' ')} has failed`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
for (const [path, content] of cacheFiles()) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
