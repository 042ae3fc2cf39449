/* What the source or the object around some code says of its hazards. */
import { loading, messagesOf, targets } from './support';

loading('gfx90a', 'gfx942', 'gfx1100', 'gfx1250');

const CHECK = { hazards: 'check' };
const lines = (text: string) => text.replaceAll('; ', '\n');
const namesOf = (messages: string[]) =>
  messages.map((each) => `${parseInt(each)} ${/ \(([a-z0-9-]+)\)/.exec(each)![1]}`);

function fixed(id: string, source: string) {
  const { listing, diagnostics } = targets[id].assemble(source, { output: 'asm', hazards: 'fix' });
  expect(diagnostics).toEqual([]);
  return listing;
}

const kernel = (code: string, fields: string) =>
  lines(
    `.globl k; .p2align 8; k:; ${code}; s_endpgm; .rodata; .p2align 6; .amdhsa_kernel k; ${fields}; .end_amdhsa_kernel`,
  );

describe('replay', () => {
  const CLAUSE = 'global_load_dwordx2 v[10:11], v6, s[2:3]\nglobal_load_dword v6, v7, s[4:5]\ns_endpgm';
  const declaring = (setting: string) => `.amdgcn_target "amdgcn-amd-amdhsa--gfx942${setting}"\n${CLAUSE}`;

  test.each([
    [':xnack+', ['3 replayed-clause']],
    ['', ['3 replayed-clause']],
    [':xnack-', []],
  ])('follows the target "gfx942%s" of a source, and of an object', (setting, wanted) => {
    expect(namesOf(messagesOf('gfx942', declaring(setting), CHECK))).toEqual(wanted);
    expect(fixed('gfx942', declaring(setting)).includes('s_nop 0')).toBe(wanted.length > 0);
    const { bytes } = targets.gfx942.assemble(declaring(setting), { output: 'obj' });
    const { diagnostics } = targets.gfx942.disassemble(bytes, CHECK as any);
    expect(diagnostics.filter(({ hazard }) => hazard).length).toBe(wanted.length);
  });
});

describe('hazard-ok between a load to LDS and a read', () => {
  const [LOAD, READ] = ['global_load_lds_dword v1, s[4:5]', 'ds_read_b32 v2, v3'];
  test.each([
    ['on the load', `${LOAD} ; hazard-ok\n${READ}\n${READ}`],
    ['on the first read', `${LOAD}\n${READ} // hazard-ok\n${READ}`],
    ['on another instruction', `${LOAD}\nv_nop ; hazard-ok\n${READ}`],
    ['on a line of its own', `${LOAD}\r\n  ; hazard-ok: another buffer\r\n${READ}`],
    ['between two macros', `.macro l\n${LOAD}\n.endm\n.macro r\n${READ}\n.endm\nl\n; hazard-ok\nr`],
  ])('%s keeps the wait out', (_, source) => {
    expect(fixed('gfx942', source)).not.toMatch('vmcnt');
    expect(messagesOf('gfx942', source, CHECK)).toEqual([]);
  });

  test('says nothing of a later load', () => {
    expect(fixed('gfx942', `${LOAD}\n; hazard-ok\n${LOAD}\n${READ}`)).toMatch('vmcnt(0)');
  });
});

describe('where no insertion helps', () => {
  const MAD = 'v_nop\nv_mad_u64_u32 v[6:7], null, v6, v3, v[8:9]';

  test('a check says what to write', () => {
    expect(messagesOf('gfx1100', MAD, CHECK)).toEqual([
      '2 warning: v_mad_u64_u32 has v6 both as a factor and in its result, and may read a part of that result (mad64-overlap); give the result registers of its own [hazard]',
    ]);
  });

  test('a fix is an error, unless the author vouches for the line', () => {
    expect(messagesOf('gfx1100', MAD, { hazards: 'fix' })).toEqual([
      expect.stringMatching(/^2 error: .*mad64-overlap/),
    ]);
    expect(messagesOf('gfx1100', `${MAD} ; hazard-ok`, { hazards: 'fix' })).toEqual([]);
    const { bytes } = targets.gfx1100.assemble(MAD, { output: 'bin' });
    expect(() => targets.gfx1100.mend(bytes)).toThrow(expect.objectContaining({ code: 'cannot-mend' }));
  });

  test.each([
    [8, ['4 shift64-last-vgpr']],
    [9, []],
  ])("the last VGPR is that of the kernel's descriptor, with %i", (count, wanted) => {
    const fields = `.amdhsa_next_free_vgpr ${count}; .amdhsa_next_free_sgpr 8; .amdhsa_accum_offset 8`;
    expect(namesOf(messagesOf('gfx90a', kernel('v_lshlrev_b64 v[2:3], v7, v[4:5]', fields), CHECK))).toEqual(wanted);
  });
});

describe('the entry of a gfx1250 kernel', () => {
  const FIELDS = '.amdhsa_next_free_vgpr 8; .amdhsa_next_free_sgpr 8';
  const CLAUSE = 's_clause 1; global_load_b32 v2, v1, s[4:5]; global_load_b32 v3, v1, s[6:7]';

  test('gets the sequence, and keeps its clause', () => {
    const text = fixed('gfx1250', kernel(`v_mov_b32 v1, 0; ${CLAUSE}`, FIELDS));
    expect(text).toMatch(/k:\s+s_mov_b64 s\[64:65\], 0\s+v_nop\s+global_prefetch_b8 .*\s+v_mov_b32.*\s+s_clause/);
    expect(messagesOf('gfx1250', text, CHECK)).toEqual([]);
  });

  test('cannot get it where a loop would run it again', () => {
    const source = kernel(`${CLAUSE}; s_wait_loadcnt 0; s_cbranch_scc1 k`, FIELDS);
    expect(messagesOf('gfx1250', source, { hazards: 'fix' })).toEqual([
      expect.stringMatching(/error: a branch leads back/),
    ]);
  });
});
