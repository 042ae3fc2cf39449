/* A typed function must give what the first form that accepts gives, by the descriptions, and refuse where none does. */
import { CodeBuffer } from '../../src/core/code-buffer';
import { EncodeError } from '../../src/core/errors';
import { functionName } from '../../src/core/names';
import { encodeByDescription } from '../support/form-encoder';
import { CallMaker } from '../support/random-calls';
import { load, TARGETS, toHex } from '../support/targets';

/** `ROUNDS=50` makes it thorough. */
const ROUNDS = Number(process.env.ROUNDS ?? 2);

test.each(Object.values(TARGETS).flat())('%s', async (name) => {
  const target = await load(name);
  const maker = new CallMaker(target.set, Number(process.env.SEED ?? 1));
  const code = new CodeBuffer();
  const wrong: string[] = [];
  const counts = { accepted: 0, refused: 0 };

  for (const [mnemonic, forms] of maker.functions) {
    for (const given of maker.calls(mnemonic, ROUNDS)) {
      const expected = encodeByDescription(maker.isa, forms, given);
      let actual: string | undefined;
      code.reset();
      try {
        target.emit[functionName(mnemonic)](code, ...given);
        actual = toHex(code.bytes());
      } catch (error) {
        const isExplained = error instanceof EncodeError && !error.message.includes('no form takes');
        if (!isExplained || code.offset > 0) actual = String(error);
      }
      counts[expected ? 'accepted' : 'refused']++;
      if (actual !== (expected && toHex(expected))) wrong.push(`${mnemonic} ${given.map(String)}: ${actual}`);
    }
  }
  expect(wrong.slice(0, 10)).toEqual([]);
  expect(Math.min(counts.accepted, counts.refused)).toBeGreaterThan(maker.functions.size / 4);

  const aliases = Object.entries(target.set.generation.aliases);
  const names = [...maker.functions].flatMap(([mnemonic, [[{ encoding }]]]) => {
    const suffix = maker.stems.get(mnemonic) === mnemonic ? '' : encoding.suffix;
    const others = aliases.filter(([, stem]) => stem === maker.stems.get(mnemonic));
    return [mnemonic, ...others.map(([alias]) => alias + suffix)].map(functionName);
  });
  expect(Object.keys(target.emit).sort()).toEqual(names.sort());
  expect(Object.keys(target.encode).sort()).toEqual(names);
});
