import { CodeBuffer, emit, encode } from '../../generated/entries/gfx900';
import { toHex } from '../support/targets';

const withCode = (code: string, message?: RegExp) =>
  expect.objectContaining({ code, ...(message && { message: expect.stringMatching(message) }) });

test('it grows, aligns, patches, appends and resets', () => {
  const code = new CodeBuffer(0);
  emit.sEndpgm(code);
  code.align(16);
  code.patch(4, 0xdeadbeef);
  const copy = code.bytes();
  const other = new CodeBuffer();
  other.raw(Uint8Array.of(1, 2));
  other.append(code);
  expect(toHex(other.bytes())).toBe('0102000081bfefbeadde000080bf000080bf');
  expect(other.offset).toBe(18);
  code.reset();
  code.word(0);
  expect(toHex(copy.subarray(0, 4))).toBe('000081bf');
  expect(() => code.patch(2, 0)).toThrow(withCode('invalid-argument'));
  expect(() => code.word(2 ** 32)).toThrow(withCode('invalid-argument'));
  expect(() => code.align(12)).toThrow(withCode('invalid-argument', /no power of two/));
});

test('branches reach labels before and after them', () => {
  const code = new CodeBuffer();
  const top = code.bind(code.label());
  const done = code.label('done');
  emit.sCbranchScc0(code, done);
  emit.sBranch(code, top);
  expect(() => code.bytes()).toThrow(withCode('unbound-label', /done/));
  code.bind(done);
  expect(toHex(code.bytes())).toBe('010084bffeff82bf');
  expect(done.offset).toBe(8);
});

test('a label that is too far, bound twice or foreign is refused', () => {
  const code = new CodeBuffer();
  const [top, far] = [code.bind(code.label('top')), code.label('far')];
  emit.sBranch(code, far);
  code.fill(1 << 17, 0);
  expect(() => emit.sBranch(code, top)).toThrow(
    withCode('branch-out-of-range', /top is -131080 bytes.*-131072 to 131068/),
  );
  expect(() => code.bind(far)).toThrow(withCode('branch-out-of-range', /far is 131072 bytes/));
  expect(() => code.bind(top)).toThrow(withCode('invalid-label'));
  expect(() => encode.sBranch(top)).toThrow(withCode('invalid-label'));
  code.reset();
  expect(() => emit.sBranch(code, top)).toThrow(withCode('invalid-label', /reset/));
});
