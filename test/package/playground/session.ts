/** The playground in a browser: in Chromium, except within `inEachBrowser`. Importing this sets the hooks. */
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { constants, deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import { LAUNCHERS } from './browsers';

jest.setTimeout(120_000);

export const root = resolve(__dirname, '../../..');
export let address: string;
export let context: BrowserContext;
export let page: Page;
let server: ChildProcess;
let browserName: keyof typeof LAUNCHERS = 'Chromium';
const browsers: Partial<Record<typeof browserName, Browser>> = {};
const downloads = mkdtempSync(join(tmpdir(), 'amdgpu-downloads-'));
let faults: string[];

beforeAll(async () => {
  server = spawn(process.execPath, ['playground/serve.mjs', '0'], { cwd: root, stdio: ['pipe', 'pipe', 'inherit'] });
  address = /http\S+/.exec(String(await once(server.stdout!, 'data')))![0];
});

afterAll(async () => {
  for (const browser of Object.values(browsers)) await browser.close();
  server.kill();
  rmSync(downloads, { recursive: true, force: true });
});

beforeEach(async () => {
  faults = [];
  context = await (browsers[browserName] ??= await LAUNCHERS[browserName](downloads)).newContext();
  context.setDefaultTimeout(20_000);
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on('request', (request) => {
    if (!/^(blob|data):/.test(request.url()) && !request.url().startsWith(address)) faults.push(request.url());
  });
  page = await context.newPage();
});

afterEach(async () => {
  await context.close();
  // No script error, and no request to another host.
  expect(faults).toEqual([]);
});

export function inEachBrowser(title: string, tests: () => void): void {
  describe.each(['Chromium', 'Firefox'] as const)(`${title}, in %s`, (name) => {
    beforeAll(() => void (browserName = name));
    afterAll(() => void (browserName = 'Chromium'));
    tests();
  });
}

/** As version 0.1.0 made its links. */
export const linkTo = (source: string, processor: string = 'gfx1100', wave: number = 32): string =>
  `${address}#${new URLSearchParams({ processor, wave: `${wave}`, code: deflateRawSync(source).toString('base64') })}`;

function sourceIn({ hash }: URL): string {
  const code = Buffer.from(new URLSearchParams(hash.slice(1)).get('code') ?? '', 'base64');
  // The address may still be a link that is cut short.
  return String(inflateRawSync(code, { finishFlush: constants.Z_SYNC_FLUSH }));
}

export const addressHolds = (source: string): Promise<void> => page.waitForURL((url) => sourceIn(url) === source);

export const shown = (selector: string, text: string | RegExp): Promise<void> =>
  page.locator(selector, { hasText: text }).first().waitFor();

export const assembled = (): Promise<void> => shown('#status', /instructions?, |error: |warning: /);

export async function open(source: string, processor?: string, wave?: number): Promise<void> {
  await page.goto(linkTo(source, processor, wave));
  await assembled();
}

export async function openExample(): Promise<void> {
  await page.goto(address);
  await assembled();
}

export async function newTab(url: string): Promise<void> {
  page = await context.newPage();
  await page.goto(url);
  await assembled();
}

/** Pastes over the whole source. */
export async function type(source: string): Promise<void> {
  await page.locator('.cm-content').focus();
  await page.keyboard.press('ControlOrMeta+A');
  // Its emulated insertion would leave a line break of the selection.
  if (browserName === 'Firefox') await page.keyboard.press('Backspace');
  await page.keyboard.insertText(source);
}

export const selectLine = (line: number): Promise<void> =>
  page.locator('.cm-lineNumbers .cm-gutterElement:visible', { hasText: new RegExp(`^${line}$`) }).click();

/** The lines in view, without their notes. */
export const editorText = (): Promise<string> =>
  page.evaluate(`Array.from(document.querySelectorAll('.cm-line'), (line) => {
    const copy = line.cloneNode(true);
    for (const extra of copy.querySelectorAll('.beside, .cm-placeholder')) extra.remove();
    return copy.textContent;
  }).join('\\n')`);

export const texts = (selector: string): Promise<string[]> => page.locator(selector).allTextContents();

export const underlined = async (severity: string = 'error'): Promise<string> =>
  (await texts(`.underline-${severity}`)).join('');

export const chosenTarget = async (): Promise<string> =>
  `${await page.inputValue('#processor')} wave${await page.inputValue('#wave')}`;

/** What "On each generation" says for each processor, once it is complete for this statement. */
export async function generations(statement: string): Promise<Record<string, string>> {
  await shown('.statement', statement);
  await shown('.generations td:first-child', 'gfx1250');
  const cells = await texts('.generations td');
  return Object.fromEntries(cells.flatMap((cell, index) => (index % 2 ? [] : [[cell, cells[index + 1]]])));
}

export const openFile = (name: string, content: string | Buffer): Promise<void> =>
  page.setInputFiles('#file', { name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });

/** The titles in the menu `earlier` or `objects`. */
export const menuItems = (menu: string): Promise<string[]> => texts(`#${menu}-menu b`);

export async function pick(menu: string, title: string): Promise<void> {
  await page.click(`#${menu}`);
  await page.locator(`#${menu}-menu button`, { hasText: title }).click();
}

/** Answers the next question of the page, and gives its text. */
export const answer = (agrees: boolean): Promise<string> =>
  page
    .waitForEvent('dialog')
    .then(async (dialog) => (await (agrees ? dialog.accept() : dialog.dismiss()), dialog.message()));

/** Playwright misses Firefox's event for a blob, so the file is awaited on the disk. */
async function downloadInFirefox(): Promise<{ name: string; bytes: Buffer }> {
  await page.click('#download');
  for (;;) {
    const [name, ...parts] = readdirSync(downloads);
    const path = name && join(downloads, name);
    if (path && parts.length === 0 && !name.endsWith('.part') && statSync(path).size > 0) {
      const bytes = readFileSync(path);
      rmSync(path);
      return { name, bytes };
    }
    await page.waitForTimeout(50);
  }
}

export async function download(): Promise<{ name: string; bytes: Buffer }> {
  if (browserName === 'Firefox') return downloadInFirefox();
  const [file] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

export const command = (args: string[], input?: Buffer | string): Buffer =>
  execFileSync(process.execPath, ['dist/amdgpu-mc.js', ...args], { cwd: root, input });
