/* A library call reads all of its options, or refuses them. */
import { runInNewContext } from 'node:vm';
import { disassembleObject, loadTarget } from '../../src';
import { toHex } from '../support/targets';

const gpu = loadTarget('gfx1100');
const object = async () => (await gpu).assemble('s_endpgm').bytes;

const CALLS: Record<string, (options: never) => Promise<unknown>> = {
  loadTarget: (options) => loadTarget('gfx1100', options),
  assemble: async (options) => (await gpu).assemble('s_endpgm', options),
  disassemble: async (options) => (await gpu).disassemble(await object(), options),
  disassembleObject: async (options) => disassembleObject(await object(), options),
};

const refusal = (call: string, cause: string) => ({
  code: 'invalid-argument',
  message: expect.stringContaining(`${call}: ${cause}`),
});

class Misspelt {
  get wavesize() {
    return 64;
  }
}

describe.each(Object.entries(CALLS))('%s', (name, call) => {
  test.each([{ wavesize: 64 }, Object.create({ wavesize: 64 }), new Misspelt()])('refuses the key of %p', (options) =>
    expect(call(options as never)).rejects.toMatchObject(refusal(name, 'there is no option "wavesize"; there are ')),
  );

  test.each([new Map([['fileName', 'a']]), Promise.resolve({}), ['+xnack'], 'hsaco', 64, null])(
    'refuses %p as its options',
    (options) => expect(call(options as never)).rejects.toMatchObject(refusal(name, 'the options are ')),
  );

  test('takes a key without a value', () => expect(call({ other: undefined } as never)).resolves.toBeDefined());
});

test.each<[string, object, string]>([
  ['loadTarget', { waveSize: '64' }, 'waveSize is "64"; allowed are 32, 64'],
  ['loadTarget', { features: '+xnack' }, 'features is "+xnack", and must be a list of strings'],
  ['assemble', { symbols: new Map([['N', 1]]) }, 'symbols is a Map, and must be a plain object'],
  ['assemble', { symbols: new Misspelt() }, 'symbols is {  }, and must be a plain object'],
  ['assemble', { include: { 'a.s': '' } }, 'include is { a.s: "" }, and must be a function'],
  ['assemble', { lineMap: 'false' }, 'lineMap is "false", and must be true or false'],
  ['disassemble', { raw: 'no' }, 'raw is "no", and must be true or false'],
  ['disassembleObject', { attributes: '+real-true16' }, 'attributes is "+real-true16", and must be a list'],
])('%s refuses %p', (name, options, cause) =>
  expect(CALLS[name](options as never)).rejects.toMatchObject(refusal(name, cause)),
);

test.each<[object, string]>([
  [{ name: 'k', args: new Map([['n', 'u32']]) }, 'args is a Map'],
  [{ name: 'k', descriptor: new Map([['user_sgpr_dispatch_ptr', 1]]) }, 'descriptor is a Map'],
  [Object.assign(new Misspelt(), { name: 'k' }), 'no object of plain properties'],
])('a kernel refuses %p', async (spec, cause) => {
  const target = await gpu;
  expect(() => target.kernel(spec as never)).toThrow(cause);
});

test('build refuses a Map of options', async () => {
  const { kernel, encode } = await gpu;
  expect(() => kernel({ name: 'k' }).build(encode.sEndpgm(), new Map([['vgprs', 99]]) as never)).toThrow('are a Map');
});

describe('an include resolver', () => {
  const text = new TextEncoder().encode('..s_nop 7\n');
  const assemble = async (answer: unknown, directive = 'include') =>
    (await gpu).assemble(`.${directive} "a.s"`, { output: 'bin', include: () => answer as never });

  test.each<[string, unknown]>([
    ['an ArrayBuffer', text.slice(2).buffer],
    ['a DataView', new DataView(text.buffer, 2)],
    ['a Uint16Array', new Uint16Array(text.buffer, 2)],
    ["another realm's buffer", runInNewContext(`new Uint8Array([${text.slice(2)}]).buffer`)],
    ['a named ArrayBuffer', { name: 'b.s', content: text.slice(2).buffer }],
    ['content without a name', { content: 's_nop 7\n' }],
  ])('may give %s', async (_, answer) => {
    expect(toHex((await assemble(answer)).bytes)).toBe('070080bf');
    expect((await assemble(answer, 'incbin')).bytes).toEqual(text.slice(2));
  });

  test.each<[unknown, string]>([
    [Promise.resolve('s_nop 7'), "gave a Promise for 'a.s': assemble does not wait"],
    [{ name: 'a.s', content: Promise.resolve('') }, 'assemble does not wait'],
    [new Blob(['s_nop 7']), "gave a Blob for 'a.s': it must give a string"],
    [['s_nop 7'], 'it must give a string'],
    [{ name: 'a.s', text: 's_nop 7' }, 'it must give a string'],
    [{ name: 'a.s', content: undefined }, 'it must give a string'],
    [{ name: 7, content: '' }, 'it must give a string'],
    [false, 'it must give a string'],
    [null, "Could not find include file 'a.s'"],
  ])('may not give %p', async (answer, cause) => {
    expect((await assemble(answer)).diagnostics).toMatchObject([{ line: 1, message: expect.stringContaining(cause) }]);
  });
});
