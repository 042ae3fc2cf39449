/** The playground's main uses. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  chosenTarget,
  command,
  download,
  generations,
  open,
  openExample,
  openFile,
  page,
  root,
  selectLine,
  shown,
  texts,
  type,
  underlined,
} from './session';

test('a line has its bytes, a diagram, its typed call and its encoding elsewhere', async () => {
  await openExample();
  await type('v_add_f32 v1, 1.0, v2');
  await shown('.beside', 'f2 04 02 06');
  await shown('.call', 'emit.vAddF32(code, v(1), 1, v(2))');
  expect(await page.locator('.digits span:visible').count()).toBe(32);
  expect((await generations('v_add_f32')).gfx906).toBe('f2 04 02 02');

  await page.selectOption('#processor', 'gfx942');
  await shown('.beside', 'f2 04 02 02');
});

test('.amdgcn_target picks the processor of an opened or pasted source, and can be overruled', async () => {
  await open('');
  await openFile('vector-add.s', readFileSync(join(root, 'examples/vector-add.s')));
  await shown('#status', '16 instructions');
  expect(await chosenTarget()).toBe('gfx942 wave64');
  expect((await download()).bytes).toEqual(command(['-filetype=hsaco', 'examples/vector-add.s']));

  await page.selectOption('#processor', 'gfx90a');
  await shown('#status', 'Line 4: error: this line names gfx942, but the source is assembled for gfx90a');

  await type(`/*\n.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\n*/
.amdgcn_target "amdgcn-amd-amdhsa--gfx1030" ; -mattr=+wavefrontsize64
v_cndmask_b32 v4, v3, v2, vcc`);
  await shown('h2', 'v_cndmask_b32_e32 v4, v3, v2, vcc');
  expect([await chosenTarget(), await page.isDisabled('#wave')]).toEqual(['gfx1030 wave64', true]);
});

test('messages give advice that can be followed on the page', async () => {
  const lines = [
    'v_cndmask_b32 v4, v3, v2, vcc_lo',
    'v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v2',
    '.include "a.s"',
    'v_min_f16 v2.l, v4.h, v6.l',
  ];
  await open(lines.join('\n'), 'gfx1200', 64);
  await shown('#status', 'so choose wave32');
  await selectLine(2);
  await shown('#status', 'requires wavesize=32: choose wave32');
  await selectLine(3);
  await shown('#status', 'the playground has no other files');
  await selectLine(4);
  await shown('#status', 'put this line at the top: ');
  await type(`${(await page.textContent('#status'))!.split('top: ')[1]}\n${lines[3]}`);
  await shown('h2', 'v2.l, v4.h, v6.l');
  expect(await page.textContent('#status')).toMatch(/^1 instruction/);
});

test('no advice names a menu that is disabled', async () => {
  const directive = '.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"';
  const line = 'v_cndmask_b32 v4, v3, v2, vcc_lo';
  await open(`${directive} ; -mattr=+cumode,+wavefrontsize64\n${line}`, 'gfx1100', 64);
  await shown('#status', /so end the line of .amdgcn_target with this comment: ; -mattr=\+cumode,\+wavefrontsize32$/);
  await type(`${directive} ; -mattr=+cumode,+wavefrontsize32\n${line}`);
  await shown('#status', '1 instruction');

  await page.goto('about:blank');
  await open(line, 'gfx942', 64);
  expect((await generations(line)).gfx1030).toMatch(/these are the operands of wave32$/);
});

test('words are coloured by what they are to the assembler', async () => {
  await open('/* s_nop\nv1 */ v1x = 2\n  top : s_add_u32 s1, v1x, 3\nBFB00000');
  await shown('.role-number', 'BFB00000');
  const roles = ['comment', 'label', 'mnemonic', 'register', 'symbol'];
  expect(await Promise.all(roles.map((role) => texts(`.role-${role}`)))).toEqual([
    ['/* s_nop', 'v1 */'],
    ['top'],
    ['s_add_u32'],
    ['s1'],
    ['v1x', 'v1x'],
  ]);
});

test("a click on a line's bytes or number selects it", async () => {
  await open('s_nop 1\ns_nop 2\ns_nop 3');
  await page.locator('.beside').nth(2).click();
  await shown('h2', 's_nop 3');
  await selectLine(2);
  await shown('h2', 's_nop 2');
});

test('data has its bytes, beside an error and out of a macro too', async () => {
  const macro = '.macro raw word\n.long \\word\ns_nop 0\n.endm';
  await open(`a: .long 0xbfb00000\nbad\n.short b - a, 2\n${macro}\nraw 7\nb:\n.rodata\n.ascii "é"\n.fill 100, 1, 9`);
  expect(await texts('.beside')).toEqual([
    '00 00 b0 bf',
    '10 00 02 00',
    '07 00 00 00  00 00 80 bf',
    'c3 a9',
    '09 09 09 09  09 09 09 09  …  100  bytes',
  ]);
  await shown('.remark', 'If an instruction starts here, it is s_endpgm');
});

test('an error is underlined at its token, after any text', async () => {
  await open('# 40 "other.s"\n/* größer 😀 */ v_mov_b32 v1, v300');
  await shown('#status', 'Line 2: error: register index is out of range');
  expect(await underlined()).toBe('v300');
  expect(await page.isDisabled('#download')).toBe(true);
});

test('an error in a macro is marked at the call, and one in a loop once', async () => {
  await open('.macro clear r\n  v_mov_b32 \\r, 0\n.endm\nclear v1\nclear v300\n.rept 3\n  s_bad\n.endr');
  await shown('#status', /^Line 5: error: in macro 'clear': register index .* \(line 2: v_mov_b32 v300, 0\)$/);
  expect(await texts('.underline-error')).toEqual(['clear', 's_bad']);
  expect(await page.textContent('#count')).toBe('2 errors');
});

test('problems are counted, errors come first, and Next goes round them', async () => {
  await open('.warning "early"\ns_nop 0\nv_mov_b32 v1, v300\ns_nop 0\ns_branch nowhere');
  await shown('#status', 'Line 3: error');
  expect(await page.textContent('#count')).toBe('2 errors, 1 warning');
  expect(await texts('.beside')).toHaveLength(2);
  await page.click('#next');
  await shown('#details .problem', 'register index is out of range');
  expect(await texts('.hint')).toEqual([]);
  for (const [key, line] of [
    ['F8', 'nowhere'],
    ['F8', 'v300'],
    ['Shift+F8', 'nowhere'],
  ]) {
    await page.keyboard.press(key);
    await shown('.cm-activeLine', line);
  }
});

test('an instruction without bytes says why', async () => {
  await open('.rept 2\ns_nop 0\n.endr\n.macro m\ns_nop 1\n.endm\n.if 0\ns_nop 2\n.endif');
  for (const [line, hint] of [
    [2, 'are at line 1'],
    [5, 'at its calls'],
    [8, 'does not come to this line'],
  ] as const) {
    await selectLine(line);
    await shown('.hint', hint);
  }
});

test('markup in the source or in a file name stays text', async () => {
  const markup = '<img src=x id=planted onerror=alert(1)>';
  await open(`.error "${markup}" ; ${markup}`);
  await shown('#status', markup);
  await shown('#details .problem', markup);
  await page.locator('.underline-error').first().hover();
  await shown('.cm-tooltip', markup);
  await openFile(markup, '\0');
  await shown('#notice', markup);
  expect(await page.locator('#planted').count()).toBe(0);
});

test('on a phone nothing runs off the side, and the bits can be read', async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await open('v_fma_f32 v2, s8, v1, v2');
  await generations('v_fma_f32');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  const sizes: number[] = await page.evaluate(
    `Array.from(document.querySelectorAll('.run span, .run .name'))
      .filter((node) => node.checkVisibility())
      .map((node) => parseFloat(getComputedStyle(node).fontSize))`,
  );
  expect(Math.min(...sizes)).toBeGreaterThanOrEqual(10);
  const rows: string[] = await page.evaluate(
    `Array.from(document.querySelectorAll('.halves .word'), (row) => Array.from(row.querySelectorAll('.digits span'))
      .sort((left, right) => left.getBoundingClientRect().x - right.getBoundingClientRect().x)
      .map((digit) => digit.textContent).join(''))`,
  );
  expect(rows.map((bits) => parseInt(bits, 2))).toEqual([0xd613, 0x0002, 0x040a, 0x0208]);
});

test.each([320, 390])(
  'at %d px the first line is in sight, controls suit a finger, and a warning has room',
  async (width) => {
    await page.setViewportSize({ width, height: 640 });
    await openExample();
    await shown('h2', 'v_fma_f32');
    const box = async (selector: string) => (await page.locator(selector).boundingBox())!;
    await page.waitForFunction(`{
    const [line, editor] = ['.cm-activeLine', '#editor'].map((each) => document.querySelector(each).getBoundingClientRect());
    line.top >= editor.top && line.bottom <= Math.min(editor.bottom, innerHeight)
  }`);
    await type('ds_load_b32 v1, v0\nv_add_f32 v2, v1, v1');
    await shown('#status', 'warning');
    for (const control of ['#processor', '#wave', '#open', '#download', '#share', '#mend', '#next'])
      expect((await box(control)).height).toBeGreaterThanOrEqual(44);
    expect((await box('#status')).width).toBeGreaterThan(width - 40);
    await openFile('a.s', 's_nop 1');
    await page.click('#earlier');
    const menu = await box('#earlier-menu');
    expect([menu.x >= 0, menu.x + menu.width <= width]).toEqual([true, true]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  },
);
