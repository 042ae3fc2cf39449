/** Findings are marked, missing waits are mended with a click, and the analysis is shown. */
import {
  addressHolds,
  command,
  editorText,
  linkTo,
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

const LDS = 'ds_load_b32 v1, v0';
const LDS_WAIT = 's_waitcnt lgkmcnt(0)';
const HEX = ['DC520000 02060000', 'D6130002 040A0208', 'BFB00000'];

async function mended(faulty: string): Promise<string> {
  await page.goto(linkTo(faulty));
  await shown('#status', 'warning');
  await page.click('#mend');
  await shown('#status', /^\d+ instruction/);
  return editorText();
}

test('the wait goes where it works', async () => {
  for (const [faulty, sound] of [
    [`${LOAD}\nl: ${USE}`, `${LOAD}\nl: ${WAIT}\n   ${USE}`],
    [`${LOAD}\nl : ${USE}`, `${LOAD}\nl : ${WAIT}\n    ${USE}`],
    [`${LOAD}\n/* x */ l: ${USE}`, `${LOAD}\n/* x */ l: ${WAIT}\n           ${USE}`],
    [`${LOAD}\n/* x\n*/ ${USE}`, `${LOAD}\n/* x\n*/ ${WAIT}\n   ${USE}`],
    [
      `.macro m\n\t${USE}\n.endm\n${LOAD}\nm\n${LOAD}\nm`,
      `.macro m\n\t${WAIT}\n\t${USE}\n.endm\n${LOAD}\nm\n${LOAD}\nm`,
    ],
    [`${LOAD}\n${DELAY}\n${USE}`, `${LOAD}\n${WAIT}\n${DELAY}\n${USE}`],
    [
      '.long 0xDC520000, 0x02060000, 0xD6130002, 0x040A0208',
      `.long 0xDC520000, 0x02060000\n${WAIT}\n.long 0xD6130002, 0x040A0208`,
    ],
    [HEX.join('\n'), [HEX[0], WAIT, HEX[1], HEX[2]].join('\n')],
    [HEX.join(' '), `${HEX[0]} \n${WAIT}\n${HEX[1]} ${HEX[2]}`],
    [`00001600: ${HEX[0]}\n00001608: ${HEX[1]}`, `00001600: ${HEX[0]}\n${WAIT}\n00001608: ${HEX[1]}`],
  ])
    expect(await mended(faulty)).toBe(sound);
});

test('a branch by a number or a symbol keeps its target', async () => {
  expect(await mended(`s_cbranch_scc0 3\n${LDS}\n${USE}\ns_endpgm`)).toBe(
    `s_cbranch_scc0 4\n${LDS}\n${LDS_WAIT}\n${USE}\ns_endpgm`,
  );
  expect(await mended(`skip = 3\ns_cbranch_scc0 skip\n${LDS}\n${USE}\ns_endpgm`)).toBe(
    `skip = 3\ns_cbranch_scc0 skip + 1\n${LDS}\n${LDS_WAIT}\n${USE}\ns_endpgm`,
  );
});

test.each([
  [`.long 0xBFA10003\n${LDS}\n${USE}\ns_endpgm`, 'line 1: this s_cbranch_scc0 has to change with what is inserted'],
  [`BFA10003\n${LDS}\n${USE}\ns_endpgm`, 'line 1: this s_cbranch_scc0 has to change with what is inserted'],
  ['00000000: 0000 52dc 0000 0602 0200 13d6 0802 0a04  ..R.............', 'within the hex of line 1'],
])('%j is declined with its reason', async (source, reason) => {
  await open(source);
  await page.locator('.underline-warning').hover();
  await page.click('.cm-tooltip button');
  await shown('#notice.failed', reason);
  expect(await editorText()).toBe(source);
});

test('in hex, the mark is at the use and names the line of the load', async () => {
  await open(HEX.join('\n'));
  await shown('#status', /^Line 2: warning: .*on line 1$/);
  expect(await underlined('warning')).toBe('D6130002');
});

test.each([
  ['above', `s_nop 0\n`.repeat(6) + `${LOAD}\n${USE}`],
  ['below', `s_nop 0\n`.repeat(6) + `top: v_mov_b32 v2, v1\n${LOAD}\ns_cbranch_scc0 top`],
])('a tooltip leaves a load %s it in sight', async (_, source) => {
  await open(source);
  await page.locator('.underline-warning').first().hover();
  await shown('.cm-tooltip', 'earlier instruction');
  const tip = (await page.locator('.cm-tooltip-hover').boundingBox())!;
  const load = (await page.locator('.cm-line', { hasText: LOAD }).boundingBox())!;
  expect([tip.y >= 0, tip.y >= load.y + load.height || tip.y + tip.height <= load.y]).toEqual([true, true]);
});

describe('the analysis', () => {
  test("a kernel's findings are marks too", async () => {
    const descriptor =
      '.rodata\n.p2align 6\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel';
    await open(`.globl k\n.p2align 8\nk: v_mov_b32 v1, v5\ns_nop 0\n${descriptor}`);
    await shown('#status', /^Line 3: warning: .*v5/);
    expect([await page.textContent('#count'), await page.isHidden('#mend')]).toEqual(['2 warnings', true]);
    expect(await texts('.underline-warning')).toHaveLength(2);
  });

  test('live registers are plotted, and each loop has its mix and bound, as the command gives them', async () => {
    const source = [
      'v_mov_b32 v1, 0',
      'v_mov_b32 v2, 0',
      's_waitcnt vmcnt(0)',
      'top: v_add_f32 v1, v1, v2',
      's_sub_u32 s0, s0, 1',
      's_cbranch_scc0 top',
      'ds_store_b32 v1, v1',
      's_endpgm',
    ].join('\n');
    const [{ loops }] = JSON.parse(String(command(['-mcpu=gfx1100', '-analyze', '-json'], source))).kernels;
    await open(source);
    await shown('#tuning', 'Most live 2 VGPRs 1 SGPR');
    const bound = `bound by ${loops[0].boundBy}, at least ${loops[0].cycles} cycle`;
    await shown('#tuning p', new RegExp(`^Line 4 Loop of 3 instructions \\(.*1 valu.*\\): ${bound}`));
    expect(
      await page.evaluate(
        `Array.from(document.querySelectorAll('.live .vgprs'), ({ style }) => parseInt(style.width))`,
      ),
    ).toEqual([50, 100, 100, 100, 100, 100, 50, 0]);
    await page.click('#tuning >> text=Line 4');
    await shown('.analysed', 'Live: 2 VGPRs, 1 SGPR');
    await shown('.analysed', bound);
    await type('s_bad');
    await shown('#status', 'error');
    expect([await texts('#tuning p'), await texts('.live')]).toEqual([[], []]);
  });
});
