#!/usr/bin/env node
import { join } from 'node:path';
import { cacheCodeIn } from './code-cache';

cacheCodeIn(join(__dirname, 'chunks'));
import('./command.js')
  .then(({ runCommand }) => runCommand(process.argv.slice(2)))
  .then(
    (status) => (process.exitCode = status),
    // The installation is damaged, or not even the diagnostics could be written.
    (error: unknown) => {
      process.exitCode = 1;
      console.error(`amdgpu-mc: error: ${String(error)}`);
    },
  );
