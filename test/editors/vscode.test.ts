/** The packed extension in code-server, where CODE_SERVER names it, and in Chromium. Packing needs the npm registry. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { FIXED, project, until } from './support';

const extension = join(__dirname, '../../editors/vscode');
const { folder, inFolder, env, saved } = project();

async function useEditor(page: Page) {
  await page.locator('.explorer-item', { hasText: 'kernel.s' }).click();
  await page.locator('.squiggly-warning').waitFor();
  const word = (text: string) => page.locator('.view-line span span', { hasText: text }).first();
  const colourOf = (text: string) => word(text).evaluate((element) => getComputedStyle(element).color);
  await until(async () => new Set(await Promise.all(['v_add_f32', '😀', 'a.inc'].map(colourOf))).size === 3);

  await word('v_add_f32').click();
  await page.locator('.lightBulbWidget').waitFor();
  await page.keyboard.press('Control+.');
  await page.locator('.action-widget', { hasText: 'Add s_waitcnt lgkmcnt(0)' }).waitFor();
  await page.keyboard.press('Enter');
  await page.locator('.squiggly-warning').waitFor({ state: 'detached' });
  await page.keyboard.press('Control+s');
  await until(() => saved() === FIXED);

  await word('ds_load_b32').hover();
  await page.locator('.monaco-hover', { hasText: 'Bytes: 00 00 d8 d8' }).waitFor();
}

(process.env.CODE_SERVER ? test : test.skip)(
  'the extension colours a source, shows a finding, fixes it, and explains an instruction',
  async () => {
    execFileSync('npm', ['run', 'package'], { cwd: extension, stdio: 'pipe' });
    // It needs a newer Node than ours, which conda-forge installs beside it.
    const PATH = `${dirname(process.env.CODE_SERVER!)}:${env.PATH}`;
    const options = { env: { ...env, PATH, EXTENSIONS_GALLERY: '{}' } };
    const home = ['--user-data-dir', inFolder('.data'), '--extensions-dir', inFolder('.extensions')];
    mkdirSync(inFolder('.vscode'));
    writeFileSync(
      inFolder('.vscode/settings.json'),
      JSON.stringify({ 'amdgpu.mcpu': 'gfx1100', 'amdgpuServer.path': inFolder('bin/amdgpu-mc') }),
    );
    mkdirSync(inFolder('.data/User'), { recursive: true });
    writeFileSync(
      inFolder('.data/User/settings.json'),
      JSON.stringify({ 'telemetry.telemetryLevel': 'off', 'git.enabled': false, 'workbench.startupEditor': 'none' }),
    );
    execFileSync(
      process.env.CODE_SERVER!,
      [...home, '--install-extension', join(extension, 'amdgpu-assembly.vsix')],
      options,
    );

    const quiet = ['telemetry', 'update-check', 'workspace-trust'].map((name) => `--disable-${name}`);
    const server = spawn(
      process.env.CODE_SERVER!,
      [...home, ...quiet, '--auth=none', '--bind-addr=127.0.0.1:0', folder],
      { ...options, detached: true },
    );
    const executablePath =
      process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
    let log = '';
    server.stdout.on('data', (data) => (log += data));
    const browser = await chromium.launch({ executablePath });
    try {
      await until(() => log.includes('http://'));
      const page = await browser.newPage();
      page.setDefaultTimeout(60_000);
      await page.route(
        ({ hostname }) => hostname !== '127.0.0.1',
        (route) => route.abort(),
      );
      await page.goto(/http:\S+/.exec(log)![0]);
      await useEditor(page);
    } finally {
      await browser.close();
      // With the processes that it has started.
      process.kill(-server.pid!);
      await once(server, 'exit');
    }
  },
  300_000,
);
