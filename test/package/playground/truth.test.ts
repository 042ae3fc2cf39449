/** What the playground says of an instruction is so. */
import { execFileSync } from 'node:child_process';
import { hexBytes } from '../../../playground/format';
import {
  addressHolds,
  assembled,
  command,
  context,
  download,
  editorText,
  generations,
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

const bytesOn = (processor: string, source: string): string =>
  hexBytes(command([`-mcpu=${processor}`, '-filetype=bin'], source));

describe('on each generation', () => {
  test('the line is tried as it is typed, and a refusal shows its cause', async () => {
    const lines = [
      'global_load_dword v1, v0, s[4:5]',
      's_load_dword s0, s[0:1], 0',
      'ds_read_b32 v0, v1',
      'v_add_f16 v0, v1, v2',
    ];
    await open(`.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"\n${lines.join('\n')}\ns_load_b32 s0, s[0:1], 0`);
    const rows = [];
    for (const [index, line] of lines.entries()) {
      await selectLine(index + 2);
      rows.push(await generations(line));
    }
    for (const processor of ['gfx906', 'gfx90a', 'gfx942', 'gfx1030']) {
      expect(rows.map((row) => row[processor]).join('  ')).toBe(bytesOn(processor, lines.join('\n')));
    }
    await selectLine(6);
    expect((await generations('s_load_b32')).gfx906).toMatch(/exists on .*; on gfx906 it is s_load_dword/);
  });

  test('a lane mask of the other wave size is refused with the one that is allowed', async () => {
    await open('v_cmp_gt_u32_e32 vcc, s9, v0', 'gfx942', 64);
    expect((await generations('v_cmp_gt_u32')).gfx1250).toMatch(/sdst is vcc, .*; allowed: vcc_lo$/);
  });

  test('symbols, macros and labels count, and a failing line is tried too', async () => {
    const macro = '.macro load r\n  s_load_b32 s[\\r], s[0:1], 0\n.endm';
    await open(`${macro}\nn = 4\ns_branch end\nload n\nv_mov_b32 v[n], n\nv_mac_f32 v0, v1, v2\nend:`);
    await selectLine(5);
    expect((await generations('s_branch end')).gfx906).toBe(bytesOn('gfx906', 's_branch 3'));
    await selectLine(6);
    expect(await generations('load n')).toMatchObject({
      gfx906: expect.stringContaining('not supported'),
      gfx1200: bytesOn('gfx1200', 's_load_b32 s4, s[0:1], 0'),
    });
    await selectLine(7);
    expect((await generations('v[n]')).gfx803).toBe('84 02 08 7e');
    await selectLine(8);
    expect((await generations('v_mac_f32')).gfx803).toBe('01 05 00 2c');
  });
});

test('an instruction is explained at its place', async () => {
  await openExample();
  await selectLine(13);
  await shown('.fields', 'to offset 0x50 (done)');
  await shown('.remark', 'At offset 0x24 in .text');

  await type('s_nop 0\ns_nop 0\nBFA0FFFE');
  await shown('.fields', 'to offset 0x4');
  await type('00001600: bf800000\n00001604: bfa00002');
  await shown('.fields', 'to address 0x1610');
  await type('.globl far\ns_nop 0\ns_branch far\nfar: s_nop 0');
  await selectLine(3);
  await shown('.fields', 'filled in by the linker');
});

describe('when a script fails to load', () => {
  test("the former processor's bytes go, and it can be tried again", async () => {
    await open('\ns_endpgm');
    await shown('.hint', 'cursor');
    await context.route('**/*.js', (route) => route.abort());
    await page.selectOption('#processor', 'gfx942');
    await shown('#status.failed', 'The script for gfx942 could not be loaded');
    expect([await texts('.beside'), await page.isDisabled('#download')]).toEqual([[], true]);

    // What is loaded goes on working, though not even a new worker can start.
    await page.click('#retry');
    await page.selectOption('#processor', 'gfx1100');
    await selectLine(2);
    expect(await generations('s_endpgm')).toMatchObject({
      gfx906: 'The script for gfx906 could not be loaded.',
      gfx1100: '00 00 b0 bf',
    });

    await page.selectOption('#processor', 'gfx942');
    await shown('#status.failed', 'gfx942');
    await context.unrouteAll();
    await page.click('#retry');
    await shown('.beside', '00 00 81 bf');
    expect((await download()).name).toBe('gfx942.hsaco');
  });

  test('a good link keeps its source and its address', async () => {
    await context.route('**/worker.js', (route) => route.abort());
    const link = linkTo('s_endpgm', 'gfx942', 64);
    await page.goto(link);
    await shown('#status.failed', 'could not be loaded');
    expect([page.url(), await editorText(), await page.textContent('#notice')]).toEqual([link, 's_endpgm', '']);
    await type('s_nop 0');
    await addressHolds('s_nop 0');
    await shown('#status.failed', 'could not be loaded');
    await context.unrouteAll();
    await type('s_nop 1');
    await assembled();
  });
});

describe('hex', () => {
  test("a listing's line says where its comment has other bytes", async () => {
    const listing = [
      'a.hsaco:\tfile format elf64-amdgpu',
      'Disassembly of section .text:',
      '0000000000001600 <add>:',
      '\ts_nop 0      // 000000001600: BF800000',
      '\ts_endpgm     // 000000001604: BF810000',
      '\ts_barrier    ; encoding: [0x00,0x00,0x8a,0xbf]',
    ];
    await open(listing.join('\n'));
    await shown('#status', 'Line 5: warning: on gfx1100 this line is 00 00 b0 bf, and not the hex in its comment');
    expect(await underlined('warning')).toBe('BF8100000x00,0x00,0x8a,0xbf');
    await selectLine(5);
    expect((await generations('s_endpgm')).gfx942).toContain('as in the comment');
    await page.selectOption('#processor', 'gfx942');
    await shown('#status', '3 instructions');
  });

  test("a dump's addresses and characters are no code", async () => {
    await open('00000000  80 02 02 7e 00 00 b0 bf                           |...~....|\n00000008');
    expect(await texts('.beside')).toEqual(['v_mov_b32_e32 v1, 0\ns_endpgm']);
    expect(await page.textContent('#status')).toBe('2 instructions, 8 bytes');
  });

  test('it is decoded among assembly, and takes its room there', async () => {
    await open(
      '.macro ab\n.endm\ns_branch end\n[0x80,0x02,0x02,0x7e]\nab\nBFB00000 ; stop\nend:\n.if 0\n1st try\n.endif',
    );
    expect(await texts('.beside')).toEqual(['02 00 a0 bf', 'v_mov_b32_e32 v1, 0', 's_endpgm']);
    const text = String(command(['-disassemble'], (await download()).bytes));
    expect(text).toMatch(/s_branch \S+\s+v_mov_b32_e32 v1, 0\s+s_endpgm/);
  });

  test("llvm-objdump's zeros keep their room, and its relocations are told", async () => {
    const source =
      '.globl far\ns_cbranch_scc0 end\ns_add_u32 s0, s0, far@rel32@lo+4\n.zero 32\nend: s_endpgm\n.zero 16';
    const object = command(['-mcpu=gfx1100', '-filetype=obj'], source);
    await open(String(execFileSync('llvm-objdump-22', ['-dr', '-'], { input: object })));
    await shown('#status', /warning: a linker would fill in far\+0x4 \(R_AMDGPU_REL32_LO\)/);
    expect(await page.textContent('#count')).toBe('2 warnings');
    expect(await texts('.beside')).toEqual([
      '0a 00 a1 bf',
      '00 ff 00 80  00 00 00 00',
      '00 00 00 00  00 00 00 00  …  32  bytes',
      '00 00 b0 bf',
    ]);
  });

  test("a listing's branch without its label takes the distance in its comment", async () => {
    await open('\ts_cbranch_scc0 loc     // 000000000014: BFA1FFFB');
    await shown('.remark', 'The text has no label loc');
    expect([await texts('.beside'), await page.textContent('#status')]).toEqual([
      ['fb ff a1 bf'],
      '1 instruction, 4 bytes',
    ]);
  });

  test("od's output gives the bytes that it was made of", async () => {
    const code = command(['-mcpu=gfx1100', '-filetype=bin'], 's_nop 1\ns_nop 2\ns_nop 3\ns_nop 4\ns_endpgm');
    await open('');
    for (const flags of [['-Ad', '-tx4'], ['-tx8'], ['-Ad', '-tx8z']]) {
      const dump = String(execFileSync('od', flags, { input: code }));
      await page.goto('about:blank');
      await open(dump);
      await shown('#status', '5 instructions, 20 bytes');
      await selectLine(2);
      await shown('.remark', 'At address 0x10.');
      expect(await texts('.beside')).toEqual(['s_nop 1\ns_nop 2\ns_nop 3\ns_nop 4', 's_endpgm']);
    }
  });

  test('the byte order that was chosen is told', async () => {
    await open('8002027e');
    await shown('#status', 'Hex is read as little-endian numbers');
    await shown('.remark', 'so memory has 7e 02 02 80');
    await type('8002027e0000b0bf');
    await shown('#status', 'Hex is read as bytes in their order');
  });

  test('what gives no bytes says why', async () => {
    await open('; encoding: [0x00,0x00,0xb0,0xbf]');
    await shown('#status', 'warning: these bytes are in a comment');
    await type('80-02-02-7e');
    await shown('#status', /error: expected a byte .* a C array or string, or the output of xxd/);
    await type('fadd v0, v1');
    await shown('#status', 'error: invalid instruction');
  });

  test('half an instruction says that bytes are missing', async () => {
    await open('80 02');
    await shown('#status', 'at least 2 bytes are missing');
    await type('d6130002');
    await shown('#status', '4 bytes are missing: this is the start of v_fma_f32');
    await type('ff 02 02 7e 34');
    await shown('#status', '3 bytes are missing: this is the start of v_mov_b32');
  });
});
