/*
 * The vectors of `npm test` are what llvm-mc gives, and cover every opcode and every routine.
 * With RECORD=1 they are drawn anew.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { InstructionMaker } from '../support/random-instructions';
import { load, TARGETS, toHex } from '../support/targets';
import { llvmAssemble } from './llvm-mc';

const CANDIDATES = 6;

/** For each mnemonic and each routine, the first random line that llvm-mc encodes as the typed call does. */
async function draw(targets: string[]): Promise<{ rows: string[]; uncovered: string[] }> {
  const covered = new Set<unknown>();
  const wanted = new Set<string>();
  const rows: string[] = [];
  for (const name of targets) {
    const maker = new InstructionMaker((await load(name)).set, 1);
    const drawn = maker
      .forms()
      .flatMap((form) => Array.from({ length: CANDIDATES }, () => ({ stem: form[0], ...maker.valid(...form) })));
    const answers = llvmAssemble(
      name,
      drawn.map(({ text }) => text),
    );
    rows.push(`# ${name}`);
    drawn.forEach(({ stem, form: [signature], text, bytes }, index) => {
      wanted.add(stem);
      const { hex } = answers[index] as { hex: string };
      if ((covered.has(stem) && covered.has(signature)) || hex !== toHex(bytes!)) return;
      covered.add(stem).add(signature);
      rows.push(`${hex}\t${text}`);
    });
  }
  return { rows, uncovered: [...wanted].filter((stem) => !covered.has(stem)) };
}

test.each(Object.entries(TARGETS))(
  '%s',
  async (generation, targets) => {
    const file = `${__dirname}/../instructions/vectors/${generation}.tsv`;
    const { rows, uncovered } = await draw(targets);
    if (process.env.RECORD) writeFileSync(file, `${rows.join('\n')}\n`);
    expect(uncovered).toEqual([]);
    expect(readFileSync(file, 'utf8').trimEnd().split('\n')).toEqual(rows);
  },
  600_000,
);
