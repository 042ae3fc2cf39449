import fc from 'fast-check';
import { CodeBuffer, type Instruction, type Label } from '../../src';
import { crowdedBlocks, sourceOf } from './random-branches';
import { bytesOf, loading, targets, wordsOf } from './support';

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

test.each([{}, { hazards: 'check' }, { hazards: 'fix' }])(
  'where an alignment swallows it, another goes before the branch: %j',
  (options) => {
    const source = 's_branch l\n.p2alignl 8, 0xbf8e0001\nl: s_endpgm';
    const words = wordsOf(bytesOf('gfx1010', source, options));
    expect(words).toEqual(['bf800000', 'bf82003e', 'bf800000', ...Array(61).fill(SLEEP), 'bf810000']);
    const { listing } = targets.gfx1010.assemble(source, { output: 'asm', ...options });
    expect(wordsOf(bytesOf('gfx1010', listing))).toEqual(words);
  },
);

test('fixing pads a number too', () => {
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

  test.each<[string, (code: CodeBuffer, branch: () => void, bind: () => void) => unknown]>([
    ['it is aligned', (code, branch, bind) => [branch(), code.offset, sleep(code, 1), code.align(256), bind()]],
    ['it is aligned', (code, branch, bind) => [code.offset, branch(), code.align(256), bind()]],
    ['it is aligned', (code, branch, bind) => [branch(), code.offset, sleep(code, 63), bind(), code.align(64)]],
    ['its offset has been read', (code, branch, bind) => [branch(), code.align(256), code.offset, bind()]],
    ['its offset has been read', (code, branch, bind) => [branch(), sleep(code, 63), code.offset, bind()]],
  ])('is refused where neither the branch nor the label can move, since %s (%#)', (cause, write) => {
    const code = new CodeBuffer();
    const label = code.label('L');
    write(
      code,
      () => targets.gfx1010.emit.sCbranchScc0(code, label),
      () => code.bind(label),
    );
    for (const read of [() => label.offset, () => code.bytes()]) {
      expect(read).toThrow(new RegExp(`63 words to label L.*${cause}.*emit an s_nop before the branch`));
    }
  });

  test('keeps every alignment, offset and target, unless it is refused', () => {
    const { emit, decode } = targets.gfx1010;
    const step = fc.oneof(
      fc.constantFrom('branch', 'branch', 'bind', 'bind', 'read'),
      fc.constantFrom({ sleep: 1 }, { sleep: 61 }, { sleep: 62 }, { sleep: 63 }, { align: 8 }, { align: 256 }),
    );
    const outcomes = new Set<string>();
    const property = fc.property(fc.array(step, { maxLength: 9, size: 'max' }), (steps) => {
      const code = new CodeBuffer();
      /** What must be at a place: `s_setprio` with the index of the check. */
      const checks: (() => number | undefined)[] = [];
      const mark = (place: () => number | undefined) => emit.sSetprio(code, checks.push(place) - 1);
      const [open, all]: Label[][] = [[], []];
      const aligned: [Label, number][] = [];
      let bytes: Uint8Array;
      try {
        steps.forEach((each, at) => {
          if (typeof each === 'object') return 'sleep' in each ? sleep(code, each.sleep) : code.align(each.align);
          if (each === 'branch') {
            const label = code.label();
            for (const list of [open, all]) list.push(label);
            return emit.sCbranchScc0(code, label);
          }
          const offset = each === 'read' ? code.offset : undefined;
          const label = each === 'bind' ? code.bind(open.shift() ?? code.label()) : undefined;
          const before = steps[at - 1];
          if (label && typeof before === 'object' && 'align' in before) aligned.push([label, before.align]);
          mark(() => offset ?? label!.offset);
        });
        for (const label of open) code.bind(label);
        bytes = code.bytes();
      } catch (error) {
        expect(error).toMatchObject({ code: 'branch-out-of-range' });
        return void outcomes.add('refused');
      }
      const items = decode(bytes) as Instruction[];
      const branches = items.filter(({ branchTarget }) => branchTarget !== undefined);
      expect(wordsOf(bytes)).not.toContain('bf84003f');
      expect(branches.map(({ branchTarget }) => branchTarget)).toEqual(all.map(({ offset }) => offset));
      expect(items.filter(({ mnemonic }) => mnemonic === 's_setprio').map(({ offset }) => offset)).toEqual(
        checks.map((place) => place()),
      );
      for (const [{ offset }, alignment] of aligned) expect(offset! % alignment).toBe(0);
      if (wordsOf(bytes).includes('bf840040')) outcomes.add('padded');
    });
    fc.assert(property, { seed: 63, numRuns: 1500 });
    expect([...outcomes].sort()).toEqual(['padded', 'refused']);
  });
});
