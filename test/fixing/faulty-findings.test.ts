/* The checker reports a branch that is written with the offset that gfx10.1 gets wrong. */
import { bytesOf, loading, messagesOf, nops, targets } from './support';

loading('gfx1010', 'gfx1030');

const CHECK = { hazards: 'check' };

test('in text, at its line', () => {
  expect(messagesOf('gfx1010', `s_nop 0\ns_cbranch_scc0 63\n${nops(64)}`, CHECK)).toEqual([
    expect.stringMatching(/^2 warning: s_cbranch_scc0 goes over 63 words.*branch to a label.*\[hazard\]$/),
  ]);
});

test('in raw code, unless it is ignored or fixed', () => {
  const { checkHazards, mend } = targets.gfx1010;
  const code = bytesOf('gfx1010', `s_nop 0\ns_branch 63\n${nops(64)}`);
  expect(checkHazards(code)).toMatchObject([{ kind: 'hazard', name: 'branch-offset-3f', offset: 4 }]);
  expect(checkHazards(code, { ignore: [4] })).toEqual([]);
  expect(checkHazards(mend(code).bytes)).toEqual([]);
});

test.each([
  ['gfx1030', 's_cbranch_scc0 63'],
  ['gfx1010', 's_cbranch_scc0 62'],
  ['gfx1010', 's_cbranch_scc0 63 ; hazard-ok'],
  ['gfx1010', 's_call_b64 s[0:1], 63'],
  ['gfx1010', 's_mov_b32 s0, 0xbf84003f'],
  ['gfx1010', 's_endpgm\n.long 0xbf84003f'],
])('not on %s for %j', (id, source) => expect(messagesOf(id, `${source}\n${nops(64)}`, CHECK)).toEqual([]));
