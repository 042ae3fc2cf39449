#!/usr/bin/env node
import { runCommand } from './command';

runCommand(process.argv.slice(2)).then(
  (status) => (process.exitCode = status),
  // Not even the diagnostics could be written.
  () => (process.exitCode = 1),
);
