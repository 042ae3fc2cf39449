/* Objects of modifiers that are no plain literals, and getters that call the library again. */
import { runInNewContext } from 'node:vm';
import * as gfx1100 from '../../generated/entries/gfx1100';
import { toHex } from '../support/targets';

const { CodeBuffer, off, s, v } = gfx1100;
const encode = gfx1100.encode as unknown as Record<string, (...operands: unknown[]) => Uint8Array>;
const emit = gfx1100.emit as unknown as Record<string, (...operands: unknown[]) => void>;

const load = (modifiers: unknown) => toHex(encode.globalLoadB32(v(0), v.x2(2), off, modifiers));

class Fields {
  offset = 16;
  glc = true;
  describe() {
    return 'a method is no modifier';
  }
}

class Getter {
  get offset() {
    return 16;
  }
}

class Both extends Getter {
  glc = true;
}

test.each<[string, unknown]>([
  ['own fields', new Fields()],
  ['an inherited getter and a field', new Both()],
  ['no prototype', Object.assign(Object.create(null), { offset: 16, glc: true })],
  ['a plain prototype', Object.create({ offset: 16, glc: true })],
  ['another realm', runInNewContext('({ offset: 16, glc: true })')],
])('modifiers are read from an object with %s', (_, modifiers) => {
  expect(load(modifiers)).toBe(load({ offset: 16, glc: true }));
});

test('a getter picks the encoding, and is refused where the form lacks its modifier', () => {
  class Shifted {
    get rowShr() {
      return 1;
    }
  }
  const operands = [v(0), v(1), v(2)];
  expect(encode.vAddF32(...operands, new Shifted())).toEqual(encode.vAddF32(...operands, { rowShr: 1 }));
  expect(() => encode.sMovB32(s(0), 1, new Getter())).toThrow(/no such modifier as offset/);
  expect(() => load(new Shifted())).toThrow(/no such modifier as rowShr/);
});

test.each([new Map([['offset', 16]]), new Set(['glc']), Promise.resolve({ offset: 16 })])(
  '%p is refused',
  (modifiers) => {
    const refusal = expect.objectContaining({
      code: 'invalid-modifier',
      message: expect.stringContaining(`cannot be a ${modifiers.constructor.name}`),
    });
    expect(() => load(modifiers)).toThrow(refusal);
    expect(() => encode.vAddF32(v(0), v(1), v(2), modifiers)).toThrow(refusal);
    expect(() => encode.sMovB32(s(0), 1, modifiers)).toThrow(refusal);
  },
);

test('an argument that has no meaning is refused', () => {
  expect(() => encode.ldsParamLoad(v(0), { attr: 3, channel: 'y', high: true })).toThrow(/high: true/);
  expect(() => Reflect.apply(v.x4(0).at, v.x4(0), [1, 2])).toThrow(/slice\(offset, width\)/);
});

/** Uses every reader, literal slot and buffer that the calls below use, with other values, and fails once. */
function meddle(): void {
  for (let count = 0; count < 9; count++) encode.vFmaF32(v(9), 1000.5 + count, v(9), v(9), { mul: 4 });
  encode.imageSample(v.x2(20), [v(21), v(22), v(23)], s.x8(16), s.x4(24), { dmask: 3, dim: '3D', slc: true });
  encode.sSetregImm32B32({ id: 'HW_REG_STATUS' }, 0x7777);
  encode.ldsParamLoad(v(7), { attr: 9, channel: 'w' }, { waitVdst: 3 });
  expect(() => encode.vFmaF32(v(0), s(0), s(1), s(2))).toThrow(/src2 is s2/);
}

/** Arrays and plain objects whose every read calls the library. */
function meddling(value: unknown): unknown {
  if (!Array.isArray(value) && value?.constructor !== Object) return value;
  return new Proxy(value as object, { get: (target, key) => (meddle(), meddling(Reflect.get(target, key))) });
}

describe('a getter that calls the library changes nothing', () => {
  test.each<[string, unknown[]]>([
    ['vFmaF32', [v(0), 1.5, v(1), 1.5, { clamp: true, div: 2 }]],
    ['vAddF32', [v(0), v(1), v(2), { quadPerm: [3, 2, 1, 0], clamp: true }]],
    ['imageSample', [v(0), [v(4), v(9)], s.x8(8), s.x4(4), { dmask: 1, dim: '2D' }]],
    ['sSetregImm32B32', [{ id: 'HW_REG_MODE', size: 4 }, 0x12345, {}]],
    ['ldsParamLoad', [v(0), { attr: 3, channel: 'y' }, { waitVdst: 1 }]],
  ])('in %s', (name, operands) => {
    const expected = encode[name](...operands);
    expect(encode[name](...operands.map(meddling))).toEqual(expected);
    const code = new CodeBuffer();
    emit[name](code, ...operands.map(meddling));
    expect(code.bytes()).toEqual(expected);
  });

  test('in a refusal', () => {
    expect(() => encode.vFmaF32(v(0), 1.5, 2.5, v(1), meddling({ clamp: true }))).toThrow(
      /one unique literal.*src1 is 2.5/,
    );
  });

  test('in the buffer that it appends to', () => {
    const code = new CodeBuffer(0);
    const modifiers = {
      get offset() {
        emit.sNop(code, 0);
        return 16;
      },
    };
    emit.globalLoadB32(code, v(0), v.x2(2), off, modifiers);
    expect(toHex(code.bytes())).toBe(toHex(encode.sNop(0)) + load({ offset: 16 }));
  });
});
