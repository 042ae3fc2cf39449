import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { command, env as plainEnv, workFolder } from '../cli/support';

export const SOURCE = '.include "a.inc"\r\nds_load_b32 v1, v0\r\n\t/* 😀 */ v_add_f32 v2, v1, v1\r\nleave\r\n';
export const FIXED = SOURCE.replace('v_add', 's_waitcnt lgkmcnt(0)\r\n\t        v_add');

/** The code blocks of the manual's page. */
export const setUps = (language: string) =>
  readFileSync(join(__dirname, '../../docs/editors.md'), 'utf8')
    .split(`\`\`\`${language}\n`)
    .slice(1)
    .map((rest) => rest.split('```')[0]);

/** A folder with `kernel.s`, which is also the editor's home, and has the command on its `PATH`. */
export function project() {
  const { folder, inFolder } = workFolder();
  mkdirSync(inFolder('bin'));
  symlinkSync(command, inFolder('bin/amdgpu-mc'));
  writeFileSync(inFolder('kernel.s'), SOURCE);
  writeFileSync(inFolder('a.inc'), '\n.macro leave\n  s_endpgm\n.endm\n');
  const env = {
    ...plainEnv,
    HOME: folder,
    XDG_CONFIG_HOME: inFolder('.config'),
    PATH: `${inFolder('bin')}:${process.env.PATH}`,
  };
  return { folder, inFolder, env, saved: () => readFileSync(inFolder('kernel.s'), 'utf8') };
}

export async function until(isReached: () => unknown) {
  for (const deadline = Date.now() + 30_000; !(await isReached());) {
    if (Date.now() > deadline) throw new Error(`still not so: ${isReached}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}
