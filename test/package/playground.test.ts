/** The playground in headless Chromium: the one on PATH, or that which CHROMIUM names. */
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';

jest.setTimeout(120_000);

const root = resolve(__dirname, '../..');
let server: ChildProcess;
let browser: Browser;
let address: string;
let page: Page;
let faults: string[];

beforeAll(async () => {
  server = spawn(process.execPath, ['playground/serve.mjs', '0'], { cwd: root, stdio: ['pipe', 'pipe', 'inherit'] });
  address = /http\S+/.exec(String(await once(server.stdout!, 'data')))![0];
  browser = await chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: ['--disable-gpu', '--disable-quic'],
  });
});

afterAll(async () => {
  server.kill();
  await browser?.close();
});

async function open(url: string) {
  page = await browser.newPage();
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'request',
    (request) => /^(blob|data):/.test(request.url()) || request.url().startsWith(address) || faults.push(request.url()),
  );
  await page.goto(url);
  await page.locator('#status:not(:empty)').waitFor();
}

beforeEach(() => {
  faults = [];
  return open(address);
});

afterEach(async () => {
  await page.close();
  // No script error, and no request to another host.
  expect(faults).toEqual([]);
});

async function type(source: string) {
  await page.locator('.cm-content').click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText(source);
}

const shown = (selector: string, text: string) => page.locator(selector, { hasText: text }).first().waitFor();

test('a line has its bytes, a diagram, its typed call and its encoding elsewhere', async () => {
  await type('v_add_f32 v1, 1.0, v2');
  await shown('.beside', 'f2 04 02 06');
  await shown('.call', 'emit.vAddF32(code, v(1), 1, v(2))');
  expect(await page.locator('.diagram .digits span').count()).toBe(32);
  await shown('.generations tr:has-text("gfx906")', 'f2 04 02 02');

  await page.selectOption('#processor', 'gfx942');
  await shown('.beside', 'f2 04 02 02');
});

test('an error is underlined at its token', async () => {
  await type('s_nop 0\nv_mov_b32 v1, v300');
  await shown('#status', 'Line 2: error: register index is out of range');
  expect((await page.locator('.cm-lintRange-error').allTextContents()).join('')).toBe('v300');
  expect(await page.isDisabled('#download')).toBe(true);
});

test("completion offers the processor's own mnemonics", async () => {
  await page.selectOption('#processor', 'gfx942');
  await shown('#status', 'error');
  await type(' ');
  await page.keyboard.type('v_mfma_f32_16x16x4');
  await shown('.cm-tooltip-autocomplete li', 'v_mfma_f32_16x16x4_f32');
});

test('hex is disassembled, as bytes or as words', async () => {
  await type('[0x80,0x02,0x02,0x7e]\nBFB00000');
  await shown('.beside', 'v_mov_b32_e32 v1, 0');
  await shown('.beside', 's_endpgm');
});

test('the address restores the processor, the wave size and the source', async () => {
  await page.selectOption('#processor', 'gfx1030');
  await page.selectOption('#wave', '64');
  await type('v_cndmask_b32 v4, v3, v2, vcc ; größer');
  await shown('.beside', '03 05 08 02');
  const before = page;
  await page.waitForTimeout(300);
  await open(page.url());
  await before.close();
  await shown('.cm-line', 'größer');
  expect([await page.inputValue('#processor'), await page.inputValue('#wave')]).toEqual(['gfx1030', '64']);
});

test('a damaged link says so', async () => {
  await page.goto(`${address}#processor=gfx900&code=AAAA`);
  await shown('#status', 'This link is damaged');
});

test('a code object opens as source, and downloads as the same object', async () => {
  const command = (args: string[], input?: Buffer) =>
    execFileSync(process.execPath, ['dist/amdgpu-mc.js', ...args], { cwd: root, input });
  const buffer = command(['-filetype=hsaco', 'examples/vector-add.s']);
  await page.setInputFiles('#file', { name: 'add.hsaco', mimeType: 'application/octet-stream', buffer });
  await shown('.cm-line', '.amdgcn_target');
  await shown('.beside', '');
  expect(await page.inputValue('#processor')).toBe('gfx942');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  expect(String(command(['-disassemble'], readFileSync(await download.path())))).toBe(
    String(command(['-disassemble'], buffer)),
  );

  await page.setInputFiles('#file', {
    name: 'cut.hsaco',
    mimeType: 'application/octet-stream',
    buffer: buffer.subarray(0, 100),
  });
  await shown('#status.failed', 'cut.hsaco: ');
});

test('markup in the source stays text', async () => {
  const markup = '<img src=x id=planted onerror=alert(1)>';
  await type(`.error "${markup}" ; ${markup}`);
  await shown('#status', markup);
  await page.locator('.cm-lintRange-error').first().hover();
  await shown('.cm-tooltip', markup);
  expect(await page.locator('#planted').count()).toBe(0);
});

test('nothing runs off the side of a phone', async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await shown('.generations', 'gfx1250');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
});
