import { loadTarget } from '../../src';

/** A kernel `k` with 16 bytes of arguments at `s[0:1]`, whose first instruction is on line 2. Lines are parted by ` / `. */
export const kernelOf = (processor: string, body: string, fields = '') =>
  `.p2align 8
k: ${body.replaceAll(' / ', '\n')}
.globl k
.type k,@function
.rodata
.p2align 6
.amdhsa_kernel k
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_kernarg_size 16
${fields.includes('next_free_vgpr') ? '' : '.amdhsa_next_free_vgpr 64'}
.amdhsa_next_free_sgpr 32
${/^gfx9(0a|4|5)/.test(processor) ? '.amdhsa_accum_offset 32' : ''}
${fields}
.end_amdhsa_kernel
`;

export async function reportOn(processor: string, body: string, fields = '', options = {}) {
  const { kernels, diagnostics } = (await loadTarget(processor)).analyze(kernelOf(processor, body, fields), options);
  expect(diagnostics).toEqual([]);
  return kernels[0];
}

/** The source with each needless wait replaced by what is enough. No line moves. */
export function withAdvice(gpu, source: string): string {
  const lines = source.split('\n');
  const { kernels, functions } = gpu.analyze(source);
  for (const { line, enough } of [...kernels, ...functions].flatMap(({ needlessWaits }) => needlessWaits))
    lines[line - 1] = lines[line - 1].replace(/s_(wait|nop).*/, enough);
  return lines.join('\n');
}

export const findingsOf = (gpu, source: string): string[] =>
  gpu.check(source).map(({ line, hazard, message }) => `${line} ${hazard?.name ?? message}`);
