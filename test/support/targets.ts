import { loadTarget } from '../../src';

/** Enough targets that each form of each generation is in one. Written as `processor,feature,...`. */
export const TARGETS: Record<string, string[]> = {
  gfx6: ['gfx600'],
  gfx7: ['gfx700'],
  gfx8: ['gfx803', 'gfx810'],
  gfx9: ['gfx908', 'gfx900'],
  gfx90a: ['gfx90a'],
  gfx940: ['gfx950', 'gfx942'],
  gfx10: ['gfx1030', 'gfx1012,+wavefrontsize64'],
  gfx11: ['gfx1151', 'gfx1100,+wavefrontsize64'],
  gfx12: ['gfx1200,+real-true16', 'gfx1201,+wavefrontsize64'],
  gfx1250: ['gfx1250,+real-true16', 'gfx1251'],
};

export const SEED = Number(process.env.SEED ?? 1);
/** For the long suites: `SHARE=0.1` tries a tenth of their cases. */
export const SHARE = Number(process.env.SHARE ?? 1);

export function load(target: string) {
  const [processor, ...features] = target.split(',');
  return loadTarget(processor, { features });
}

export const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

/** The bytes of one line in hex, or its first error as `column: message`. */
export function assembleLine(target: Awaited<ReturnType<typeof load>>, line: string): string {
  const { ok, bytes, diagnostics } = target.assemble(line, { output: 'bin' });
  return ok ? toHex(bytes) : `${diagnostics[0].column}: ${diagnostics[0].message}`;
}
