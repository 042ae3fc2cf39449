import { runCommand } from './command';
import type * as Worker from './worker';

const isWorkerFlag = (word: string): boolean => word === '--persistent_worker' || word === '-persistent_worker';

export async function main(words: readonly string[]): Promise<void> {
  try {
    // Bazel gives a worker the first words of its command, and each request the rest.
    const common = words.filter((word): boolean => !isWorkerFlag(word));
    if (common.length === words.length) process.exitCode = await runCommand(words);
    else await (require('#cli/worker') as typeof Worker).serveRequests((own) => runCommand([...common, ...own]));
  } catch (error) {
    // Not even the diagnostics could be written.
    process.exitCode = 1;
    console.error(`amdgpu-mc: error: ${String(error)}`);
  }
}
