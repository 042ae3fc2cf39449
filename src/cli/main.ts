import { runCommand } from './command';

export async function main(words: readonly string[]): Promise<void> {
  try {
    process.exitCode = await runCommand(words);
  } catch (error) {
    // Not even the diagnostics could be written.
    process.exitCode = 1;
    console.error(`amdgpu-mc: error: ${String(error)}`);
  }
}
