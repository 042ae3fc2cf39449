/** Programs, with allocation and fixing: one of 1,000 instructions in a warm process, and an example in a fresh one. */
import { join } from 'node:path';
import type { Target } from '../src';
import { race, type Result, run, type Settings, write } from './harness';
import { besideLinking } from './kernels';

const PROCESS_TURNS = 20;

/** A loop of 50 stages with 20 instructions and 7 allocations each. A stage lacks four waits, and some wait states. */
function buildProgram(gpu: Target): Uint8Array {
  const { emit } = gpu;
  const program = gpu.program();
  const args = { input: 'pointer', output: 'pointer', scale: 'f32', count: 'u32' } as const;
  program.kernel({ name: 'stages', args, workgroupSize: [256], occupancy: 4 }, (kernel) => {
    const { code, vgpr, sgpr } = kernel;
    const { input, output, scale, count } = kernel.loadArguments();
    const [offset, slot, sums] = [kernel.globalId('x'), kernel.workitemId('x'), vgpr('sums', 4)];
    const tile = kernel.lds('tile', 8192);
    for (const sum of sums) emit.vMovB32(code, sum, 0);
    kernel.repeat(count, (index) => {
      for (let stage = 0; stage < 50; stage++) {
        kernel.scope(() => {
          const [left, right, shared] = [vgpr('left', 4), vgpr('right', 4), vgpr('shared', 2)];
          const [product, neighbour, bias, step] = [vgpr('product'), vgpr('neighbour'), sgpr('bias'), sgpr('step')];
          emit.globalLoadB128(code, left, offset, input, { offset: 32 * stage });
          emit.globalLoadB128(code, right, offset, input, { offset: 32 * stage + 16 });
          emit.sLoadB32(code, bias, input, 4 * stage);
          emit.sMulI32(code, step, index, stage);
          emit.vMulF32(code, product, bias, left.at(0));
          for (let part = 0; part < 4; part++) emit.vFmaF32(code, left.at(part), scale, left.at(part), product);
          emit.dsStoreB128(code, slot, left, { offset: tile.offset + 16 * stage });
          emit.dsLoadB64(code, shared, slot, { offset: tile.offset + 8 * stage });
          for (let part = 0; part < 4; part++) emit.vFmacF32(code, sums.at(part), right.at(part), left.at(part));
          emit.vExpF32(code, product, shared.at(0));
          emit.vAddF32(code, product, product, shared.at(1));
          emit.vAddF32(code, neighbour, product, product, { rowMirror: true });
          emit.globalStoreB32(code, offset, neighbour, output);
          emit.vAddNcU32(code, offset, step, offset);
        });
      }
    });
    emit.globalStoreB128(code, offset, sums, output);
    emit.sEndpgm(code);
  });
  return program.build();
}

/** Prints the milliseconds for one build, in the best of some rounds. */
function timeBuilds(build: () => Uint8Array, save: (bytes: Uint8Array) => void): void {
  let best = Infinity;
  for (let round = 0; round < 800; round++) {
    const start = performance.now();
    for (let count = 0; count < 3; count++) build();
    best = Math.min(best, (performance.now() - start) / 3);
  }
  save(build());
  console.log(best);
}

export function wholeProgram(settings: Settings, target: Target): Result[] {
  const time = (output: string): number => {
    const [library, file, processor] = [join(settings.dist, 'index.js'), output, target.processor].map((text) =>
      JSON.stringify(text),
    );
    // The two functions name nothing outside them, so their text runs in a process of its own, on the build.
    const script = `require(${library}).loadTarget(${processor}).then((gpu) =>
      (${timeBuilds})(() => (${buildProgram})(gpu), (bytes) => require('node:fs').writeFileSync(${file}, bytes)));`;
    return Number(run([process.execPath, write(settings, 'program.js', script)]));
  };
  return [{ work: 'program to .hsaco, with fixing', ...besideLinking(settings, target, time) }];
}

/** A whole process that loads a target, builds `examples/softmax.ts` and writes the code object. */
export function exampleProcess(settings: Settings, { processor }: Target): Result[] {
  const library = JSON.stringify(join(settings.dist, 'index.js'));
  const output = JSON.stringify(join(settings.scratch, 'softmax.hsaco'));
  const example = run(['node_modules/.bin/esbuild', 'examples/softmax.ts']).replace(/^export /m, '');
  const main = `require(${library}).loadTarget('${processor}').then((gpu) => require('node:fs').writeFileSync(${output}, softmax(gpu)));`;
  const programs = [write(settings, 'softmax.js', example + main), write(settings, 'empty.js', '')];
  const [ours, theirs] = race(PROCESS_TURNS, ...programs.map((program) => () => run([process.execPath, program])));
  return [
    { work: 'a process that builds examples/softmax.ts', ours, unit: 'ms', peer: 'empty Node', theirs, isCost: true },
  ];
}
