import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const command = join(__dirname, '../../dist/amdgpu-mc.js');
export const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

/** A folder that lasts for one test file, and the command run within it. */
export function workFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'amdgpu-mc-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  function mc(flags: string, input: string | Uint8Array = '') {
    const options = { input, cwd: folder, env, timeout: 20_000, maxBuffer: 2 ** 26 };
    const done = spawnSync(process.execPath, [command, ...flags.split(' ')], options);
    return { status: done.status, out: String(done.stdout), bytes: done.stdout, err: String(done.stderr) };
  }
  return { folder, inFolder: (name: string) => join(folder, name), mc };
}
