/** The playground loses nothing that was typed, and never holds typing up. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  address,
  addressHolds,
  assembled,
  chosenTarget,
  command,
  context,
  editorText,
  linkTo,
  newTab,
  open,
  openExample,
  openFile,
  page,
  root,
  shown,
  texts,
  type,
} from './session';

const OTHER = '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\ns_endpgm';

describe('opening', () => {
  test('a file that is neither source nor a code object is refused by name', async () => {
    await open('s_nop 7');
    const link = page.url();
    const files = {
      'picture.png': readFileSync(join(root, 'docs/playground.png')),
      'raw.bin': Buffer.from([0x80, 0x82, 0xb0, 0xbf]),
      'cut.hsaco': command(['-filetype=hsaco', 'examples/vector-add.s']).subarray(0, 100),
      'empty.s': '',
    };
    for (const [name, content] of Object.entries(files)) {
      await openFile(name, content);
      await shown('#notice.failed', `${name}: not opened: `);
      expect([await editorText(), page.url()]).toEqual(['s_nop 7', link]);
    }
    await openFile('windows.s', Buffer.from('\ufeffs_nop 1\r\ns_nop 2', 'utf16le'));
    await shown('#status', '2 instructions');
  });

  test('typed work comes back by undo, and from a menu even in another tab', async () => {
    await open('', 'gfx1030', 64);
    await type('s_nop 7');
    await openFile('first.s', OTHER);
    await shown('.beside', '00 00 81 bf');
    await page.locator('.cm-content').press('ControlOrMeta+Z');
    await addressHolds('s_nop 7');
    expect(await chosenTarget()).toBe('gfx1030 wave64');

    await openFile('first.s', OTHER);
    await addressHolds(OTHER);
    await page.reload();
    await assembled();
    await openFile('second.s', 's_nop 2');
    await addressHolds('s_nop 2');
    await newTab(page.url());
    expect(await texts('#earlier option')).toEqual(['Earlier work', expect.stringMatching(/: s_nop 7$/)]);
    await page.selectOption('#earlier', { index: 1 });
    await addressHolds('s_nop 7');
    expect(await chosenTarget()).toBe('gfx1030 wave64');
  });

  test('a dropped file opens, and a followed link keeps the work too', async () => {
    await open('s_nop 1');
    await page.goto(linkTo('s_nop 2'));
    await shown('.beside', '02 00 80 bf');
    const dataTransfer = await page.evaluateHandle(
      `{ const data = new DataTransfer(); data.items.add(new File(['s_nop 3'], 'dropped.s')); data }`,
    );
    await page.dispatchEvent('.cm-content', 'drop', { dataTransfer });
    await addressHolds('s_nop 3');
    expect((await texts('#earlier option')).join()).toMatch(/s_nop 2,.*s_nop 1$/);
  });

  test('where no copy can be kept, the user is asked first', async () => {
    await page.addInitScript(`Storage.prototype.setItem = () => { throw new Error('full'); }`);
    await open('s_nop 7');
    const asked = page.waitForEvent('dialog').then(async (dialog) => (await dialog.dismiss(), dialog.message()));
    await openFile('other.s', OTHER);
    expect(await asked).toContain('cannot keep a copy');
    expect(await editorText()).toBe('s_nop 7');
  });
});

describe('links', () => {
  test('a damaged one says so, stays in the address, and replaces nothing', async () => {
    const damaged = `${address}#processor=gfx900&code=AAAA`;
    await page.goto(damaged);
    await assembled();
    await shown('#notice', 'This link is damaged or cut short, so here is the example');
    expect(page.url()).toBe(damaged);
    await type('s_nop 7');
    await addressHolds('s_nop 7');
    await page.goto(damaged);
    await shown('#notice', 'This link is damaged');
    expect(await editorText()).toBe('s_nop 7');
  });

  test('a source that is too long for one says so, and outlasts a reload', async () => {
    await open('s_nop 7');
    const noise = createHash('shake256', { outputLength: 900_000 }).digest('base64');
    await openFile('long.s', `s_nop 1\n${noise.replace(/.{100}/g, '; $&\n')}`);
    await page.waitForURL(address);
    await page.click('#share');
    await shown('#notice.failed', 'too long for a link');
    await page.reload();
    await shown('.beside', '01 00 80 bf');
  });

  test('one for an unknown processor still shows its source', async () => {
    await open('s_nop 7', 'gfx9999');
    await shown('#notice', "'gfx9999', which is no known processor");
    expect(await editorText()).toBe('s_nop 7');
  });
});

test('undo right after loading changes nothing', async () => {
  await openExample();
  const example = await editorText();
  await page.locator('.cm-content').press('ControlOrMeta+Z');
  expect(example).toContain('saxpy:');
  expect(await editorText()).toBe(example);
});

test('a reload keeps the keys that the address does not have yet', async () => {
  await page.addInitScript('history.replaceState = () => {}');
  await open('s_nop 0');
  await type('s_nop 12');
  await page.reload();
  await shown('.beside', '0c 00 80 bf');
  await page.goto('about:blank');
  await open('s_nop 3');
  expect(await editorText()).toBe('s_nop 3');
});

test("Enter starts a line, and Tab accepts one of the processor's mnemonics or a macro", async () => {
  const macro = '.macro load_b\n.endm\n';
  await open(macro, 'gfx1200');
  await page.locator('.cm-content').press('ControlOrMeta+End');
  for (const [typed, offered, key] of [
    ['s_barrier', 's_barrier_wait', 'Enter'],
    ['load_b', 's_load_b32', 'Enter'],
    ['load_b', 'load_b', 'Tab'],
    ['\nv_wmma_f32_16x16x16_f1', 'v_wmma_f32_16x16x16_f16', 'Tab'],
  ]) {
    await page.keyboard.type(typed);
    await shown('.cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) li', offered);
    await page.keyboard.press(key);
  }
  expect(await editorText()).toBe(`${macro}s_barrier\nload_b\nload_b\nv_wmma_f32_16x16x16_f16`);

  await page.keyboard.press('Escape');
  await page.keyboard.press('Shift+Tab');
  expect(await page.evaluate('document.activeElement.id')).toBe('share');
});

test('the wave size outlasts a change of processor', async () => {
  await open('', 'gfx1100', 64);
  const seen = [];
  for (const processor of ['gfx1200', 'gfx1250', 'gfx1030']) {
    await page.selectOption('#processor', processor);
    seen.push(await page.inputValue('#wave'));
  }
  await page.selectOption('#wave', '32');
  for (const processor of ['gfx942', 'gfx1100']) {
    await page.selectOption('#processor', processor);
    seen.push(await page.inputValue('#wave'));
  }
  expect(seen).toEqual(['64', '32', '64', '64', '32']);
});

describe('typing', () => {
  test('goes on while the assembler is stuck, and a new worker takes over', async () => {
    const stuck = `onmessage = () => { console.log('stuck'); for (;;); }; postMessage('ready');`;
    await context.route('**/worker.js', (route) => route.fulfill({ contentType: 'text/javascript', body: stuck }), {
      times: 1,
    });
    await Promise.all([page.waitForEvent('console', (message) => message.text() === 'stuck'), page.goto(linkTo(''))]);
    await page.locator('.cm-content').pressSequentially('s_nop 5');
    await addressHolds('s_nop 5');
    await shown('.beside', '05 00 80 bf');
  });

  test('in 20,000 lines has the right bytes beside those in view', async () => {
    await open(Array.from({ length: 20_000 }, (_, index) => `s_movk_i32 s0, ${index}\n`).join(''));
    await page.locator('.cm-content').press('ControlOrMeta+End');
    await page.keyboard.type('s_nop 5');
    await shown('#status', '20001 instructions');
    expect((await texts('.beside')).slice(-2)).toEqual(['1f 4e 00 b0', '05 00 80 bf']);
  });
});
