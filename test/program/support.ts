import { loadTarget } from '../../src';
import { linesOf } from '../kernel/support';

/** A program with one kernel `k`, which ends after what `write` emits. */
export async function withKernel(id: string, spec: object, write: (kernel, gpu) => void = () => {}, options = {}) {
  const gpu = await loadTarget(id);
  const program = gpu.program(options);
  const result = program.kernel({ name: 'k', ...spec }, (kernel) => {
    write(kernel, gpu);
    gpu.emit.sEndpgm(kernel.code);
  });
  const file = program.build();
  return { gpu, result, file, lines: linesOf(gpu, file).slice(0, -1) };
}

/** The options for a test whose registers need no values. */
export const UNSET = { allow: ['unwritten-register'] };
