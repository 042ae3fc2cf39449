import { readFileSync, writeFileSync } from 'node:fs';
import { workFolder } from './support';

const { inFolder, mc } = workFolder();

const FAULTY = 'ds_read_b32 v1, v0\r\nv_add_f32 v2, v1, v1\r\n';
const warnings = (text: string) =>
  Array.from(text.matchAll(/^(.*:\d+):\d+: warning: .*\[wait\]$/gm), ([, place]) => place);

test('-check-hazards warns of each file of -out-dir, and fails none', () => {
  writeFileSync(inFolder('a.s'), FAULTY);
  writeFileSync(inFolder('b.s'), FAULTY.replace('v1, v1', 'v1, v1 ; hazard-ok'));
  const { status, err } = mc('-mcpu=gfx942 -check-hazards -filetype=obj -out-dir out a.s b.s');
  expect([status, warnings(err)]).toEqual([0, ['a.s:2']]);

  const disassembled = mc('-disassemble -check-hazards -out-dir text out/a.o');
  const [, line] = /^text\/a\.s:(\d+)$/.exec(warnings(disassembled.err).join())!;
  expect(readFileSync(inFolder('text/a.s'), 'utf8').split('\n')[+line - 1]).toMatch('v_add_f32');
});

test('-fix-hazards inserts, and says nothing', () => {
  expect(mc('-mcpu=gfx942 -fix-hazards -check-hazards', FAULTY)).toMatchObject({
    status: 0,
    err: '',
    out: '\tds_read_b32 v1, v0\n\ts_waitcnt lgkmcnt(0)\n\tv_add_f32_e32 v2, v1, v1\n',
  });
});

test('-long-branches reaches what is refused without it', () => {
  const source = 's_branch l\n.fill 40000, 4, 0xbf800000\nl:';
  expect(mc('-mcpu=gfx942 -filetype=null', source)).toMatchObject({
    status: 1,
    err: expect.stringMatching('-long-branches'),
  });
  expect(mc('-mcpu=gfx942 -filetype=bin -long-branches', source).bytes).toHaveLength(4 * 40003);
});

test.each(['-fix-hazards', '-long-branches', '-check-hazards -explain'])('-disassemble refuses %s', (flags) => {
  expect(mc(`-mcpu=gfx942 -disassemble ${flags}`)).toMatchObject({
    status: 1,
    err: expect.stringMatching(flags.split(' ')[0]),
  });
});
