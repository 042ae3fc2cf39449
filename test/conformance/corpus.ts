/* The recorded kernels. CONFORMANCE names their folder, and KERNEL_REPOS the one with the repositories that it lists. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { disassembleObject, loadTarget } from '../../src';

const { CONFORMANCE = join(__dirname, '../../../shared/conformance'), KERNEL_REPOS } = process.env;
const linesOf = (bytes: Buffer) => bytes.toString().trim().split('\n');

export const COMPILED = 'gfx803 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1201 gfx1250'.split(' ');

/** LLVM's output for small random kernels, each as its lines. */
export async function compiledKernels(processor: string): Promise<{ gpu; lines: string[] }[]> {
  const targets = new Map();
  const kernels = linesOf(gunzipSync(readFileSync(join(CONFORMANCE, `hazards/${processor}.jsonl.gz`)))).map((line) =>
    JSON.parse(line),
  );
  for (const { wave } of kernels)
    if (!targets.has(wave)) targets.set(wave, await loadTarget(processor, { waveSize: wave }));
  return kernels.map(({ wave, source }) => ({ gpu: targets.get(wave), lines: source }));
}

/** The disassemblies of shipped code objects. */
export async function shippedKernels(): Promise<{ gpu; lines: string[] }[]> {
  if (!KERNEL_REPOS) throw new Error('KERNEL_REPOS must name the folder that holds each repository as OWNER+NAME/repo');
  const kernels = linesOf(readFileSync(join(CONFORMANCE, 'code-objects.tsv'))).map(async (row) => {
    const [repository, commit, path] = row.split('\t');
    const git = ['--git-dir', join(KERNEL_REPOS, repository.replace('/', '+'), 'repo')];
    const { text, processor, waveSize } = await disassembleObject(
      execFileSync('git', [...git, 'show', `${commit}:${path}`], { maxBuffer: 2 ** 26 }),
    );
    return { gpu: await loadTarget(processor!, { waveSize }), lines: text.split('\n') };
  });
  return Promise.all(kernels);
}

/** For the manual. */
export const record = (text: string) => process.stdout.write(`${text}\n`);
export const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`;
