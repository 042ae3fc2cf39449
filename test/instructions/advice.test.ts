/* A message that says what to write, or which flag to give, is right. */
import fc from 'fast-check';
import { equivalents } from '../../generated/catalogue';
import { PAIR_SEPARATOR } from '../../src/core/names';
import { mnemonicOwners, otherNames } from '../../src/parse/catalogue';
import { nearest } from '../../src/target/suggest';
import { InstructionMaker } from '../support/random-instructions';
import { assembleLine, load, TARGETS } from '../support/targets';

const isBytes = (answer: string) => !answer.includes(':');

/** What comes of a line once each piece of advice has been followed in turn. */
async function follow(target: string, line: string, steps = 2): Promise<string> {
  const answer = assembleLine(await load(target), line);
  const flags = /-mattr=(\S+)$/.exec(answer)?.[1];
  const name = /(?:on gfx\w+ it is|did you mean:) (\w+)/.exec(answer)?.[1];
  if (steps === 0 || !(flags ?? name)) return answer;
  if (name) return follow(target, line.replace(/^\w+?(?=(_e32|_e64|_dpp|_sdwa)*\b)/, name), steps - 1);
  const kept = flags!.includes('wavefrontsize') ? target.replace(/,\+wavefrontsize\d+/, '') : target;
  return follow(`${kept},${flags}`, line, steps - 1);
}

test.each([
  ['gfx900', 'v_add_u32 v1, vcc, v2, v3', 'on gfx900 it is v_add_co_u32'],
  ['gfx900', 'v_sub_u32_e64 v1, s[0:1], v2, v3', 'it is v_sub_co_u32'],
  ['gfx942', 'v_add_i32 v1, vcc, v2, v3', 'it is v_add_co_u32'],
  ['gfx900', 'v_addc_u32 v1, vcc, v2, v3, vcc', 'it is v_addc_co_u32'],
  ['gfx803', 'v_add_i32 v1, vcc, v2, v3', 'it is v_add_u32'],
  ['gfx803', 'v_add_co_u32 v1, vcc, v2, v3', 'it is v_add_u32'],
  ['gfx1030', 'v_add_u32 v1, v2, v3 ; not v1, vcc', 'it is v_add_nc_u32'],
  ['gfx1030', 'v_add_u32 v1, vcc, v2, v3', 'it is v_add_co_u32'],
  ['gfx1100', 'v_add_u32 v1, vcc, v2, v3', 'it is v_add_co_u32'],
  ['gfx1200', 'v_mov_b16 v0.l, v1.h', '-mattr=+real-true16'],
  ['gfx1200', 'v_cmp_lt_f16 vcc, v0.l, v1.h', '-mattr=+wavefrontsize64,+real-true16'],
])('%s: `%s`', async (name, line, advice) => {
  expect(assembleLine(await load(name), line)).toContain(advice);
  expect(await follow(name, line)).toMatch(/^[\da-f]+$/);
});

test.each([
  ['gfx1030,+wavefrontsize64', 'gfx1030'],
  ['gfx1030', 'gfx1030,+wavefrontsize64'],
  ['gfx1100,+real-true16', 'gfx1100,+wavefrontsize64'],
  ['gfx1200,+wavefrontsize64,+real-true16', 'gfx1200'],
  ['gfx1250,+real-true16', 'gfx1250'],
])('a line for %s gets its flags as advice on %s', async (right, given) => {
  const maker = new InstructionMaker((await load(right)).set, 1);
  const oneEach = new Map(maker.forms().map((form) => [form[0].includes(PAIR_SEPARATOR) || form[1][0], form]));
  const target = await load(given);
  const refused = [...oneEach.values()]
    .map((form) => maker.valid(...form).text)
    .filter((line) => !isBytes(assembleLine(target, line)));
  const wrong: string[] = [];
  for (const line of refused) {
    const answer = await follow(given, line);
    if (!isBytes(answer)) wrong.push(`${line}: ${answer}`);
  }
  expect(refused.length).toBeGreaterThan(20);
  expect(wrong.slice(0, 10)).toEqual([]);
});

test.each(Object.values(TARGETS).map(([name]) => name))(
  'on %s, each other name leads to one that works',
  async (name) => {
    const target = await load(name);
    const maker = new InstructionMaker(target.set, 1);
    const wrong: string[] = [];
    let count = 0;
    for (const [mnemonic, form] of new Map(
      maker
        .forms()
        .reverse()
        .map((each) => [each[0], each]),
    )) {
      const isHere = (other: string) => mnemonicOwners().get(other)?.includes(target.processor) ?? true;
      const equivalent = equivalents.filter((group) => group.includes(mnemonic)).flat();
      for (const other of [...otherNames(mnemonic), ...equivalent].filter((each) => !isHere(each))) {
        const line = maker.valid(...form).text.replace(mnemonic, other);
        const answer = await follow(name, line);
        if (!isBytes(answer)) wrong.push(`${line}: ${answer}`);
        count++;
      }
    }
    expect(count).toBeGreaterThan(0);
    expect(wrong.slice(0, 10)).toEqual([]);
  },
);

test('a suggestion is among the nearest names', () => {
  const distance = (a: string, b: string): number =>
    a === '' || b === ''
      ? a.length + b.length
      : a[0] === b[0]
        ? distance(a.slice(1), b.slice(1))
        : 1 + Math.min(distance(a.slice(1), b), distance(a, b.slice(1)), distance(a.slice(1), b.slice(1)));
  const word = fc.string({ unit: fc.constantFrom('a', 'b', 'c'), maxLength: 7 });
  const property = fc.property(word, fc.uniqueArray(word, { minLength: 1, maxLength: 30 }), (name, names) => {
    const least = Math.min(2, ...names.map((each) => distance(name, each)));
    const wanted = names.filter((each) => distance(name, each) === least);
    const found = nearest(name, names);
    expect(wanted).toEqual(expect.arrayContaining(found));
    expect(new Set(found).size).toBe(Math.min(wanted.length, 4));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each([
  ['v_mov_b32 v0, v[0:1]', true],
  ['v_mov_b64 v[0:1], m0', false],
  ['s_mov_b64 m0, 0', false],
])('for %s, whether m0 is called allowed is %s', async (line, isListed) => {
  const [, allowed] = assembleLine(await load('gfx942'), line).split('allowed: ');
  expect(allowed.includes('m0')).toBe(isListed);
});
