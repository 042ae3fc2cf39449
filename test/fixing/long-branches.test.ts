import fc from 'fast-check';
import { CodeBuffer } from '../../src';
import { bytesOf, destination, loading, messagesOf, nops, straightPath, targets } from './support';

loading('gfx900', 'gfx1010', 'gfx1030');

const LONG = { longBranches: true };
const markerAt = (bytes: Uint8Array, offset: number) => bytes[offset] | (bytes[offset + 1] << 8);
const isConditional = (word: number) => word >>> 16 === 0xbf84;
/** Each conditional branch's marker, an `s_movk_i32` with the number of its label. */
function reached(id: string, bytes: Uint8Array) {
  const words = [...new Uint32Array(bytes.slice().buffer).entries()].filter(([, word]) => isConditional(word));
  return words.map(([at]) => markerAt(bytes, destination(id, bytes, 4 * at)));
}

test('the error names the flag, and near branches stay as they are', () => {
  expect(messagesOf('gfx900', `s_branch l\n${nops(32768)}\nl:`)).toEqual([
    expect.stringMatching(/^1 error: .*-long-branches/),
  ]);
  const near = `s_branch l\n${nops(32767)}\nl:`;
  expect(Buffer.compare(bytesOf('gfx900', near, LONG), bytesOf('gfx900', near))).toBe(0);
});

test('random branches reach their labels in text, in its listing and in typed code', () => {
  const block = fc.record({
    size: fc.oneof(fc.nat(70), fc.integer({ min: 32600, max: 32800 })),
    to: fc.array(fc.nat(4), { maxLength: 3 }),
  });
  const property = fc.property(
    fc.constantFrom('gfx900', 'gfx1010'),
    fc.array(block, { minLength: 5, maxLength: 5 }),
    (id, blocks) => {
      const { emit, s, mend, assemble } = targets[id];
      const code = new CodeBuffer(LONG);
      const labels = blocks.map(() => code.label());
      const lines = blocks.flatMap(({ size, to }, number) => {
        code.bind(labels[number]);
        emit.sMovkI32(code, s(0), number);
        for (const each of to) emit.sCbranchScc0(code, labels[each]);
        for (let left = size; left > 0; left--) emit.sSleep(code, 0);
        return [
          `l${number}: s_movk_i32 s0, ${number}`,
          ...to.map((each) => `s_cbranch_scc0 l${each}`),
          `.rept ${size}\ns_sleep 0\n.endr`,
        ];
      });
      const bytes = bytesOf(id, lines.join('\n'), LONG);
      const listed = bytesOf(id, assemble(lines.join('\n'), { ...LONG, output: 'asm' }).listing);
      expect(Buffer.compare(listed, bytes)).toBe(0);
      const work = blocks.reduce((sum, { size, to }) => sum + size + to.length + 1, 0);
      for (const each of [bytes, mend(code).bytes]) {
        expect(reached(id, each)).toEqual(blocks.flatMap(({ to }) => to));
        expect(straightPath(each).filter((word) => word !== 0xbf800000).length).toBe(work);
      }
    },
  );
  fc.assert(property, { seed: 5, numRuns: 6 });
});

test('thousands of far labels share the islands', () => {
  const numbers = Array.from({ length: 3000 }, (_, number) => number);
  const source = [
    ...numbers.map((n) => `s_cbranch_scc0 l${n}`),
    nops(100000),
    ...numbers.map((n) => `l${n}: s_movk_i32 s0, ${n}`),
  ];
  const bytes = bytesOf('gfx900', source.join('\n'), LONG);
  expect(reached('gfx900', bytes)).toEqual(numbers);
  expect(bytes.length / 4).toBeLessThan(106000 + 5 * 3001);
});

test('hops that crowded islands push out of reach get further hops', () => {
  const count = 4000;
  const to = Array.from({ length: count }, (_, number) => (number * number * 7 + number * 1237) % count);
  const source = to.map(
    (label, number) => `l${number}: s_movk_i32 s0, ${number}\ns_cbranch_scc0 l${label}\n${nops(48)}`,
  );
  const words = new Uint32Array(bytesOf('gfx1010', source.join('\n'), LONG).slice().buffer);
  const follow = (at: number, left = 30): number => {
    const next = at + 1 + ((words[at] << 16) >> 16);
    return words[next] >>> 16 === 0xbf82 && left > 0 ? follow(next, left - 1) : words[next] & 0xffff;
  };
  expect([...words.keys()].filter((at) => isConditional(words[at])).map((at) => follow(at))).toEqual(to);
});

test('an island goes where nothing falls into it, if there is such a place', () => {
  const source = `s_cbranch_scc0 l\n${nops(32000)}\ns_endpgm\n${nops(2000)}\nl: s_endpgm`;
  const { listing } = targets.gfx900.assemble(source, { ...LONG, output: 'asm' });
  expect(listing.replaceAll('\ts_nop 0\n', '')).toMatch(
    /^\ts_cbranch_scc0 (\S+)\n\ts_endpgm\n\1:\n\ts_branch l\nl:\n\ts_endpgm\n$/,
  );
});

test('an island divides no clause', () => {
  const source = `s_branch l\n.rept 700\ns_clause 31\n.rept 32\nglobal_store_dword v0, v1, s[0:1]\n.endr\n.endr\nl: s_endpgm`;
  const { listing } = targets.gfx1030.assemble(source, { ...LONG, output: 'asm' });
  expect(listing).toMatch(/\.end:\n\ts_clause 0x1f\n/);
  expect(listing.match(/s_clause 0x1f/g)).toHaveLength(700);
});

test('the hazard that an island brings is fixed, and the author’s own are not', () => {
  const lines = `s_cbranch_scc0 l\nds_write_b32 v0, v1\n${nops(40000)}\nglobal_load_dword v2, v0, s[0:1]\nv_mov_b32 v3, v2\nl:`;
  const names = targets.gfx1010.checkHazards(bytesOf('gfx1010', lines, LONG)).map(({ register }) => register);
  expect(names).toEqual(['v2']);
});

test.each([
  ['a call', `s_call_b64 s[0:1], l\n${nops(40000)}\nl: s_movk_i32 s0, 7`],
  ['a global symbol', `.globl l\ns_cbranch_scc0 l\n${nops(40000)}\nl: s_movk_i32 s0, 7`],
  ['a numeric label', `s_cbranch_scc0 1f\n${nops(40000)}\n1: s_movk_i32 s0, 7`],
  ['a table on the way', `s_cbranch_scc0 l\n${nops(9000)}\ns_endpgm\n.zero 125000\n${nops(9000)}\nl: s_movk_i32 s0, 7`],
  ['a fill of instructions', `s_cbranch_scc0 l\n.fill 80000, 4, 0xbf800000\nl: s_movk_i32 s0, 7`],
  ['a fill that is branched over', `s_branch l\n.fill 40000, 4, 0xbf800000\nl: s_movk_i32 s0, 7`],
])('%s', (_, source) => {
  const bytes = bytesOf('gfx900', source, LONG);
  expect(markerAt(bytes, destination('gfx900', bytes, 0))).toBe(7);
});

test('data that is longer than the reach is refused', () => {
  expect(messagesOf('gfx900', 's_branch l\n.zero 200000\nl: s_endpgm', LONG)).toEqual([
    expect.stringMatching(/^1 error: .*no place for an island/),
  ]);
});

test('a buffer says how to get a far branch', () => {
  const far = (code: CodeBuffer) => {
    const label = code.label('far');
    targets.gfx900.emit.sBranch(code, label);
    code.fill(1 << 17, 0);
    code.bind(label);
    return code;
  };
  expect(() => far(new CodeBuffer())).toThrow(/new CodeBuffer\(\{ longBranches: true \}\)/);
  expect(() => far(new CodeBuffer(LONG)).bytes()).toThrow(/label far is 131072 bytes.*gpu\.mend/);
  expect(() => targets.gfx900.mend(far(new CodeBuffer(LONG)), { longBranches: false })).toThrow(/label far/);
  expect(() => new CodeBuffer({ longbranches: true } as any)).toThrow(/longbranches is true; the options are/);
});
