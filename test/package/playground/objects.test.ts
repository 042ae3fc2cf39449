import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  chosenTarget,
  command,
  context,
  download,
  editorText,
  linkTo,
  menuItems,
  open,
  openFile,
  page,
  pick,
  root,
  shown,
  texts,
  type,
} from './session';

const folder = mkdtempSync(join(tmpdir(), 'amdgpu-playground-'));
afterAll(() => rmSync(folder, { recursive: true }));

function bundle(...flags: string[]): Buffer {
  const sources = ['gfx900', 'gfx1100', 'gfx942'].map((processor, index) => {
    const path = join(folder, `${processor}.s`);
    writeFileSync(path, `.amdgcn_target "amdgcn-amd-amdhsa--${processor}"\ns_nop ${index + 1}\n`);
    return path;
  });
  return command(['-filetype=bundle', ...flags, ...sources]);
}

describe('resources', () => {
  test('of a kernel are those of its descriptor, and follow an edit', async () => {
    const source = readFileSync(join(root, 'examples/vector-add.s'), 'utf8');
    const list = command(['-list', '-json', '-'], command(['-filetype=hsaco', 'examples/vector-add.s']));
    const [{ name, vgprs, sgprs, occupancy }] = JSON.parse(String(list))[0].kernels;
    await open(source, 'gfx942', 64);
    await shown(
      '#resources',
      `${name} ${vgprs} VGPRs, ${sgprs} SGPRs, 0 bytes of LDS, occupancy ${occupancy} waves a SIMD`,
    );

    const settings = ['next_free_vgpr 200', 'next_free_sgpr 8', 'accum_offset 200', 'group_segment_fixed_size 4096'];
    await type(
      `k: s_endpgm\n.rodata\n.amdhsa_kernel k\n${settings.map((each) => `.amdhsa_${each}\n`).join('')}.end_amdhsa_kernel`,
    );
    await shown('#resources', /^k 200 VGPRs, \d+ SGPRs, 4096 bytes of LDS, occupancy 2 waves a SIMD$/);
  });

  test('of code without a descriptor are the registers that it names, and go with an error', async () => {
    await open('v_mov_b32 v127, s9', 'gfx900', 64);
    await shown('#resources', 'The code names 128 VGPRs, 10 SGPRs, occupancy at most 2 waves a SIMD');
    await type('s_bad');
    await shown('#status', 'error');
    expect(await texts('#resources p')).toEqual([]);
  });
});

describe('a file of several code objects', () => {
  test.each([[[]], [['-compress=zstd']], [['-compress=zlib']]])(
    '%j opens at the chosen processor, and offers the others',
    async (flags) => {
      await open('');
      await openFile('all.co', bundle(...flags));
      await shown('.cm-content', 's_nop 2');
      expect(await menuItems('objects')).toEqual(['1: gfx900', '2: gfx1100', '3: gfx942']);
      await pick('objects', 'gfx942');
      await shown('.cm-content', 's_nop 3');
      expect(await chosenTarget()).toBe('gfx942 wave64');

      await openFile('other.s', 's_endpgm');
      await shown('.cm-content', 's_endpgm');
      expect(await page.isHidden('#objects')).toBe(true);
    },
  );

  test('the menu marks the object that is shown, and each downloads under its own name', async () => {
    await open('');
    await openFile('all.co', bundle());
    await shown('#objects', 'Object 2 of 3');
    expect((await download()).name).toBe('all-2-gfx1100.hsaco');
    await page.focus('#objects');
    for (const key of ['ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
    expect([await texts('#objects-menu [aria-checked=true] b'), await texts(':focus b')]).toEqual([
      ['2: gfx1100'],
      ['3: gfx942'],
    ]);
    expect(await editorText()).toContain('s_nop 2');
    await page.keyboard.press('Enter');
    await shown('#objects', 'Object 3 of 3');
    await shown('.beside', '03 00 80 bf');
    expect((await download()).name).toBe('all-3-gfx942.hsaco');
  });

  test('the menu stays and goes with its source', async () => {
    await open('s_endpgm');
    await openFile('all.co', bundle());
    await shown('#objects', 'Object 2 of 3');
    await openFile('picture.png', '\0');
    await shown('#notice', 'not opened');
    expect(await page.isVisible('#objects')).toBe(true);
    await page.locator('.cm-content').press('ControlOrMeta+Z');
    await page.locator('#objects').waitFor({ state: 'hidden' });
    await page.keyboard.press('ControlOrMeta+Shift+Z');
    await shown('#objects', 'Object 2 of 3');
    await page.goto(linkTo('s_nop 9'));
    await page.locator('#objects').waitFor({ state: 'hidden' });
  });

  test.each(['zstd', 'zlib'])('offline, a %s bundle lacks a script and is not damaged', async (method) => {
    await open('s_endpgm');
    await shown('.generations', 'gfx1250');
    await context.route('**/*.js', (route) => route.abort());
    await openFile('all.co', bundle(`-compress=${method}`));
    await shown('#notice', /^all.co: not opened: The script for this kind of file could not be loaded.$/);
    await context.unrouteAll();
    await openFile('all.co', bundle(`-compress=${method}`));
    await shown('.cm-content', 's_nop 2');
  });

  test('a library opens at its first object where none is for the chosen processor', async () => {
    writeFileSync(join(folder, 'bundle'), bundle());
    const host = '.section .hip_fatbin, "a"\n.incbin "bundle"\n';
    const library = execFileSync('llvm-mc-22', ['-triple=x86_64-linux', '-filetype=obj'], { input: host, cwd: folder });
    await open('', 'gfx1030');
    await openFile('library.o', library);
    await shown('.cm-content', 's_nop 1');
    expect(await chosenTarget()).toBe('gfx900 wave64');
  });

  test('a damaged one is refused by name, and the source stays', async () => {
    await open('s_endpgm');
    await openFile('cut.co', bundle().subarray(0, 100));
    await shown('#notice', /^cut.co: not opened: /);
    expect(await editorText()).toBe('s_endpgm');
  });
});

test('a dropped folder is refused in plain words, and a second dropped file is named', async () => {
  await open('s_endpgm');
  const session = await context.newCDPSession(page);
  async function drop(...files: string[]): Promise<void> {
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await session.send('Input.dispatchDragEvent', {
        type,
        x: 200,
        y: 200,
        data: { items: [], files, dragOperationsMask: 1 },
      });
  }
  await drop(folder);
  await shown('#notice.failed', 'not opened: it is a folder');
  const files = ['one.s', 'two.s'].map((name) => join(folder, name));
  files.forEach((path, index) => writeFileSync(path, `s_nop ${index + 1}`));
  await drop(...files);
  await shown('#notice', 'it opened one.s and not two.s');
  expect(await editorText()).toBe('s_nop 1');
});
