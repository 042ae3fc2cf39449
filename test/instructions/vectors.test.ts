/* Each line of vectors/ is llvm-mc 22's bytes for a random instruction. test/llvm/vectors.test.ts records them. */
import { readFileSync } from 'node:fs';
import { functionName } from '../../src/core/names';
import type { Instruction } from '../../src';
import { load, TARGETS, toHex } from '../support/targets';

const sections = Object.keys(TARGETS).flatMap((generation) =>
  readFileSync(`${__dirname}/vectors/${generation}.tsv`, 'utf8')
    .split(/^# /m)
    .slice(1)
    .map((section) => {
      const [name, ...rows] = section.trimEnd().split('\n');
      return { name, vectors: rows.map((row) => row.split('\t')) };
    })
    .filter(({ vectors }) => vectors.length > 0),
);

describe.each(sections)('$name', ({ name, vectors }) => {
  const wanted = vectors.map(([hex]) => hex);
  const code = Buffer.from(wanted.join(''), 'hex');

  test('the text assembles to the bytes', async () => {
    const { diagnostics, lines } = (await load(name)).assemble(vectors.map(([, text]) => text).join('\n'), {
      output: 'bin',
      lineMap: true,
    });
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(lines.map(({ bytes }) => toHex(bytes))).toEqual(wanted);
  });

  test('the bytes decode to a typed call that gives them back', async () => {
    const target = await load(name);
    const again = (target.decode(code) as Instruction[]).map(({ mnemonic, operands, modifiers }) =>
      toHex(target.encode[functionName(mnemonic)](...operands, modifiers)),
    );
    expect(again).toEqual(wanted);
  });

  test('the bytes disassemble to instructions that give them back', async () => {
    const target = await load(name);
    const { text } = target.disassemble(code);
    expect(text.match(/.*\.long.*/g)).toBeNull();
    expect(toHex(target.assemble(text, { output: 'bin' }).bytes)).toBe(toHex(code));
  });
});
