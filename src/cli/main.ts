#!/usr/bin/env node
import { runCommand } from './command';

async function main(): Promise<void> {
  try {
    process.exitCode = await runCommand(process.argv.slice(2));
  } catch (error) {
    // Not even the diagnostics could be written.
    process.exitCode = 1;
    console.error(`amdgpu-mc: error: ${String(error)}`);
  }
}

// The parts that are loaded later, on worker threads too, import from this file's bundle. So it must end first.
if (require.main === module) queueMicrotask(main);
