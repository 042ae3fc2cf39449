/** Missing waits and hazards are marked, and mended with a click. */
import {
  addressHolds,
  editorText,
  open,
  openExample,
  page,
  selectLine,
  shown,
  texts,
  type,
  underlined,
} from './session';

const LOAD = 'global_load_b32 v1, v0, s[4:5]';
const USE = 'v_add_f32 v2, v1, v1';
const WAIT = 's_waitcnt vmcnt(0)';

test('a missing wait is marked as one types, with its producer, and a click mends it', async () => {
  await openExample();
  await shown('#status', 'instructions');
  expect(await page.isHidden('#mend')).toBe(true);
  await type(`  ${LOAD}\n  s_nop 0\n  ${USE}`);
  await shown('#status', /Line 3: warning: .*v1.*s_waitcnt vmcnt\(0\).*line 1/);
  expect(await underlined('warning')).toBe('v_add_f32');
  expect(await texts('.producer')).toEqual([expect.stringContaining(LOAD)]);
  await selectLine(2);
  await page.locator('.producer').waitFor({ state: 'detached' });

  await page.click('#mend');
  await shown('#status', '4 instructions');
  expect(await editorText()).toBe(`  ${LOAD}\n  s_nop 0\n  ${WAIT}\n  ${USE}`);
  await page.keyboard.press('ControlOrMeta+Z');
  await addressHolds(`  ${LOAD}\n  s_nop 0\n  ${USE}`);
});

test('what no added line mends has no button', async () => {
  await open('v_mad_u64_u32 v[6:7], null, v6, v3, v[8:9]', 'gfx1100');
  await shown('#status', /Line 1: warning: .*give the result registers of its own$/);
  expect(await page.isHidden('#mend')).toBe(true);
});

const DELAY = 's_delay_alu instid0(VALU_DEP_1)';

test.each([
  ['after a label', `${LOAD}\nl: ${USE}`, `${LOAD}\nl: ${WAIT}\n  ${USE}`, 2],
  ['into a macro', `.macro m\n\t${USE}\n.endm\n${LOAD}\nm`, `.macro m\n\t${WAIT}\n\t${USE}\n.endm\n${LOAD}\nm`, 5],
  ['before a delay', `${LOAD}\n${DELAY}\n${USE}`, `${LOAD}\n${WAIT}\n${DELAY}\n${USE}`, 3],
])('the wait goes %s', async (_, faulty, sound, line) => {
  await open(faulty);
  await shown('#status', `Line ${line}: warning`);
  await page.click('#mend');
  await shown('#status', 'instructions');
  expect(await editorText()).toBe(sound);
});

test('a line that would break a branch by a number is not added', async () => {
  const source = `s_cbranch_scc0 3\n${LOAD}\n${USE}\ns_endpgm`;
  await open(source);
  await page.locator('.cm-lintRange-warning').hover();
  await page.click('.cm-diagnosticAction');
  await shown('#notice', 'Not mended');
  expect(await editorText()).toBe(source);
});
