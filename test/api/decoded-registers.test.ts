import { a, type Instruction, loadTarget, s, v } from '../../src';

async function lastOf(processor: string, source: string) {
  const target = await loadTarget(processor);
  return { target, last: target.decode(target.assemble(source, { output: 'bin' }).bytes).at(-1) as Instruction };
}

test('reads and writes are the registers that emit takes', async () => {
  const { target, last } = await lastOf('gfx90a', 'global_load_dwordx2 a[2:3], v1, s[4:5]');
  expect(last.readRegisters).toHaveLength(3);
  [v(1), s.x2(4), target.exec].forEach((register, at) => expect(last.readRegisters[at]).toBe(register));
  expect(last.writtenRegisters[0]).toBe(a.x2(2));
  expect((await lastOf('gfx900', 'ds_read_u16_d16_hi v1, v0')).last.writtenRegisters[0]).toBe(v(1).h);
});

test.each([
  ['gfx900', 's_add_u32 ttmp2, s0, s0', ['ttmp', 2, 1, 'ttmp2'], ['special', -1, 1, 'scc']],
  ['gfx900', 's_setreg_b32 hwreg(1), s0', ['special', -1, 1, 'mode'], ['special', -1, 1, 'hwreg(1)']],
  ['gfx1250', 's_set_vgpr_msb 0x80\nv_mov_b64 v[2:3], 0', ['v', 514, 2, 'v[514:515]']],
])('%s: what %j writes has the members of a register', async (processor, source, ...written) => {
  const { last } = await lastOf(processor, source);
  expect(last.writtenRegisters.map(({ file, index, width, name }) => [file, index, width, name])).toEqual(written);
  expect(last.writtenRegisters.map(String)).toEqual(last.writes);
});
