/** The playground loses nothing that was typed, and never holds typing up. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  address,
  addressHolds,
  answer,
  assembled,
  chosenTarget,
  command,
  context,
  download,
  editorText,
  inEachBrowser,
  linkTo,
  menuItems,
  newTab,
  open,
  openExample,
  openFile,
  page,
  pick,
  root,
  shown,
  texts,
  type,
} from './session';

const RELEASED_LINK =
  '#processor=gfx1030&wave=64&code=K4tPzkvJTSzOjk8yNlIoM9FRKDPWUSgz0lEoS05WsFZILzq87fD81CIuJzcLQwMDAwMuAA%3D%3D';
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
});

inEachBrowser('earlier work', () => {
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
    expect(await menuItems('earlier')).toEqual(['s_nop 7']);
    await pick('earlier', 's_nop 7');
    await addressHolds('s_nop 7');
    expect(await chosenTarget()).toBe('gfx1030 wave64');
  });

  test('links that are only followed are left out, so they push nothing out', async () => {
    await open('');
    await type('s_nop 77');
    await openFile('a.s', 's_nop 0');
    await addressHolds('s_nop 0');
    for (let count = 1; count <= 21; count++) {
      await page.goto(linkTo(`s_nop ${count}`));
      await shown('.cm-content', `s_nop ${count}`);
    }
    expect(await menuItems('earlier')).toEqual(['s_nop 77']);
  });

  test('its entries can be told apart, and the arrow keys replace nothing', async () => {
    await open('');
    for (const count of [1, 2]) {
      await type(`\n; same\ns_nop ${count}`);
      await openFile('a.s', 's_endpgm');
      await shown('.cm-content', 's_endpgm');
    }
    expect(await menuItems('earlier')).toEqual(['; same … s_nop 2', '; same … s_nop 1']);
    await page.focus('#earlier');
    for (const key of ['ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
    expect(await editorText()).toBe('s_endpgm');
    await page.keyboard.press('Enter');
    await addressHolds('\n; same\ns_nop 1');
  });

  test('where room is short the user is asked, and small entries stay', async () => {
    await open('');
    await type('s_nop 7\ns_nop 8');
    for (const name of ['one', 'two']) {
      await openFile(`${name}.s`, `; ${name}\n${`;${'x'.repeat(999)}\n`.repeat(2700)}`);
      await shown('.cm-content', `; ${name}`);
      await page.locator('.cm-content').press('!');
    }
    for (const [agrees, source, kept] of [
      [false, '!; two', '!; one'],
      [true, 's_nop 3', '!; two'],
    ] as const) {
      const [question] = await Promise.all([answer(agrees), openFile('three.s', 's_nop 3')]);
      expect(question).toMatch(/has to drop this earlier work:\s+one\.s\s+Drop it/);
      await shown('.cm-content', source);
      expect(await menuItems('earlier')).toEqual([kept, 's_nop 7']);
    }
  });

  test('where no copy can be kept, the user is asked first', async () => {
    await page.addInitScript(`Storage.prototype.setItem = () => { throw new Error('full'); }`);
    await open('');
    await type('s_nop 7');
    const [question] = await Promise.all([answer(false), openFile('other.s', OTHER)]);
    expect(question).toContain('cannot keep a copy');
    expect(await editorText()).toBe('s_nop 7');
  });

  test('what version 0.1.0 has stored opens whole', async () => {
    await page.goto(`${address}style.css`);
    await page.evaluate(`
      localStorage['amdgpu-encoder.earlier'] = '[{"processor":"gfx1030","waveSize":64,"fileName":"old.s","isPristine":false,"source":"s_nop 1 ; größer\\\\ns_endpgm","time":1790000000000}]';
      sessionStorage['amdgpu-encoder.draft'] = '[{"processor":"gfx942","waveSize":64,"isPristine":false,"source":"s_nop 2","fragment":""}]';
    `);
    await openExample();
    expect([await editorText(), await chosenTarget()]).toEqual(['s_nop 2', 'gfx942 wave64']);
    await pick('earlier', 's_nop 1 ; größer');
    await shown('#status', '2 instructions');
    expect([await editorText(), await chosenTarget()]).toEqual(['s_nop 1 ; größer\ns_endpgm', 'gfx1030 wave64']);
    expect([(await download()).name, await menuItems('earlier')]).toEqual([
      'old.hsaco',
      ['s_nop 2', 's_nop 1 ; größer'],
    ]);
  });
});

inEachBrowser('downloading', () => {
  test('a code object opens as source, and downloads as the same object under its name', async () => {
    await open('');
    const object = command(['-filetype=hsaco', 'examples/vector-add.s']);
    await openFile('add.v2.co', object);
    await shown('#status', /^280 instructions, 1,?152 bytes, and 64 bytes of data/);
    expect(await chosenTarget()).toBe('gfx942 wave64');
    const { name, bytes } = await download();
    expect(name).toBe('add.v2.hsaco');
    expect(String(command(['-disassemble'], bytes))).toBe(String(command(['-disassemble'], object)));

    await page.reload();
    expect((await download()).name).toBe('add.v2.hsaco');
  });
});

inEachBrowser('links', () => {
  test('the address restores the processor, the wave size and the source, and no changed one does', async () => {
    await open('');
    await page.selectOption('#processor', 'gfx1030');
    await page.selectOption('#wave', '64');
    const source = 'v_cndmask_b32 v4, v3, v2, vcc ; größer';
    await type(source);
    await addressHolds(source);
    const link = page.url();
    await newTab(link);
    await shown('.beside', '03 05 08 02');
    expect([await editorText(), await chosenTarget()]).toEqual([source, 'gfx1030 wave64']);
    for (const damaged of [
      link.replace('wave=64', 'wave=6'),
      link.replace('gfx1030', 'gfx1031'),
      link.replace(/(?<=code=.{12})./, (old) => (old === 'A' ? 'B' : 'A')),
    ]) {
      await newTab(damaged);
      await shown('#notice.failed', 'This link is damaged');
    }
  });

  test('one of version 0.1.0 opens whole', async () => {
    await page.goto(address + RELEASED_LINK);
    await shown('#status', '2 instructions');
    expect([await editorText(), await chosenTarget(), await page.textContent('#notice')]).toEqual([
      'v_cndmask_b32 v4, v3, v2, vcc ; größer\nBF810000\n',
      'gfx1030 wave64',
      '',
    ]);
    await newTab(address + RELEASED_LINK.replace('wave=64', 'wave=6'));
    await shown('#notice.failed', 'This link is damaged');
  });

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

  test('a source that is too large for any store says so, before a reload and after', async () => {
    await open('s_nop 7');
    const noise = createHash('shake256', { outputLength: 4_200_000 }).digest('base64');
    await openFile('huge.s', `s_nop 1\n${noise.replace(/.{1000}/g, '; $&\n')}`);
    await shown('#notice', 'too large for the browser to keep, so a reload will close it');
    await page.reload();
    await shown('#notice.failed', 'huge.s was too large for the browser to keep');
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

test('completion replaces the whole word, works after any label, and knows symbols', async () => {
  await open('');
  for (const [source, back, typed, completed] of [
    ['v_mul_23', 2, 'f3', 'v_mul_f32'],
    ['  top: ', 0, 's_endpg', '  top: s_endpgm'],
    ['the_end: s_branch ', 0, 'the_e', 'the_end: s_branch the_end'],
  ] as const) {
    await type(source);
    for (let count = 0; count < back; count++) await page.keyboard.press('ArrowLeft');
    await page.keyboard.type(typed);
    await shown(
      '.cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) [aria-selected]',
      new RegExp(`^${completed.split(' ').at(-1)}$`),
    );
    await page.keyboard.press('Tab');
    expect(await editorText()).toBe(completed);
  }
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
