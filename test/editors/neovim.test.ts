/** Headless Neovim: the one on PATH, or that which NVIM names. */
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FIXED, project, setUps } from './support';

const nvim = process.env.NVIM ?? 'nvim';
const { folder, inFolder, env, saved } = project();

test("with the manual's set-up, Neovim shows a finding, fixes it, and goes to a macro", () => {
  const [, minor] = /v0\.(\d+)/.exec(execFileSync(nvim, ['--version'], { encoding: 'utf8' })) ?? [];
  writeFileSync(inFolder('init.lua'), setUps('lua')[Number(minor) < 11 ? 1 : 0]);
  const words = ['--headless', '-n', '-u', 'init.lua', 'kernel.s', '-S', join(__dirname, 'session.lua')];
  const seen = execFileSync(nvim, words, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe', timeout: 50_000 });
  expect(JSON.parse(seen)).toEqual({
    underlined: 'v_add_f32',
    hover: expect.stringContaining('01 03 04 06'),
    definition: 'a.inc:2',
  });
  expect(saved()).toBe(FIXED);
});
