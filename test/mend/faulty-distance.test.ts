import fc from 'fast-check';
import { CodeBuffer } from '../../src';
import { crowdedBlocks, sourceOf } from './random-branches';
import { bytesOf, loading, messagesOf, targets, wordsOf } from './support';

const FAULTY = ['gfx1010', 'gfx1011', 'gfx1012', 'gfx1013'];
loading(...FAULTY, 'gfx1030', 'gfx900');

const SLEEP = 'bf8e0001';
const over = (branch: string, words = 63) => `${branch} l\n.rept ${words}\ns_sleep 1\n.endr\nl:`;
const start = (id: string, source: string, options = {}) => wordsOf(bytesOf(id, source, options)).slice(0, 2);

test.each(FAULTY)('%s has an s_nop after a branch over 63 words', (id) => {
  expect(start(id, over('s_cbranch_scc1'))).toEqual(['bf850040', 'bf800000']);
});

test.each([
  ['gfx1030', over('s_cbranch_scc1'), 'bf85003f'],
  ['gfx900', over('s_cbranch_scc1'), 'bf85003f'],
  ['gfx1010', over('s_branch', 62), 'bf82003e'],
  ['gfx1010', over('s_call_b64 s[0:1],'), 'bb00003f'],
  ['gfx1010', 's_branch 63\n.rept 63\ns_sleep 1\n.endr', 'bf82003f'],
])('%s has none in %j, like llvm-mc', (id, source, word) => expect(start(id, source)).toEqual([word, SLEEP]));

test('a listing leaves it out, and a disassembly gives the same bytes', () => {
  const { assemble, disassemble } = targets.gfx1010;
  expect(assemble(over('s_branch'), { output: 'asm' }).listing).not.toMatch('s_nop');
  for (const bytes of [bytesOf('gfx1010', over('s_branch')), bytesOf('gfx1030', over('s_branch'))]) {
    expect(bytesOf('gfx1010', disassemble(bytes).text)).toEqual(bytes);
  }
});

test('a branch that is left to the linker gets it once', () => {
  const object = bytesOf('gfx1010', '.globl g\ns_branch g\ng: s_endpgm', { output: 'obj' });
  const { text } = targets.gfx1010.disassemble(object);
  expect(text.match(/s_nop/g)).toHaveLength(1);
  expect(targets.gfx1010.disassemble(bytesOf('gfx1010', text, { output: 'obj' })).text).toBe(text);
});

test('an alignment that swallows it gets a warning, or is mended', () => {
  const source = 's_branch l\n.p2align 8\nl:';
  expect(messagesOf('gfx1010', source)).toEqual([expect.stringMatching(/^1 warning: .*put an s_nop before it/)]);
  expect(start('gfx1010', source, { hazards: 'fix' })).toEqual(['bf800000', 'bf82003e']);
});

test('mending pads a number too', () => {
  expect(start('gfx1010', 's_branch 63\n.rept 63\ns_sleep 1\n.endr', { hazards: 'fix' })).toEqual([
    'bf820040',
    'bf800000',
  ]);
});

describe('typed code', () => {
  function sleep(code: CodeBuffer, count: number) {
    for (let left = count; left > 0; left--) targets.gfx1010.emit.sSleep(code, 1);
  }
  function branching() {
    const code = new CodeBuffer();
    const label = code.label();
    targets.gfx1010.emit.sBranch(code, label);
    return [code, label] as const;
  }

  test('has the bytes of text', () => {
    let padded = 0;
    const property = fc.property(crowdedBlocks, (blocks) => {
      const code = new CodeBuffer(0);
      const labels = Array.from({ length: blocks.length + 2 }, () => code.label());
      blocks.forEach(({ ahead, size }, at) => {
        code.bind(labels[at]);
        for (const step of ahead) targets.gfx1010.emit.sCbranchScc1(code, labels[at + step]);
        sleep(code, size);
      });
      for (const label of labels.slice(-2)) code.bind(label);
      const words = wordsOf(code.bytes());
      expect(words).toEqual(wordsOf(bytesOf('gfx1010', sourceOf(blocks))));
      expect(words).not.toContain('bf85003f');
      expect(labels.at(-1)!.offset).toBe(4 * words.length);
      padded += Number(words.includes('bf800000'));
    });
    fc.assert(property, { seed: 63, numRuns: 100 });
    expect(padded).toBeGreaterThan(20);
  });

  test('moves nothing whose offset has been read', () => {
    const [code, label] = branching();
    const { offset } = code;
    sleep(code, 63);
    code.bind(label);
    sleep(code, 1);
    code.patch(offset, 0xbf8e0002);
    expect(label.offset).toBe(260);
    expect(wordsOf(code.bytes())).toEqual(['bf820040', 'bf8e0002', ...Array(62).fill(SLEEP), 'bf800000', SLEEP]);
  });

  test('keeps an alignment', () => {
    const [code, label] = branching();
    code.align(256);
    code.bind(label);
    expect([label.offset, ...wordsOf(code.bytes()).slice(0, 2)]).toEqual([256, 'bf800000', 'bf82003e']);
  });
});
