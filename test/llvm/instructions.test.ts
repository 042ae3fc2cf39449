/*
 * Random instructions of every form, valid and nearly valid: the typed call, the text and llvm-mc must agree.
 * SEED picks others, ROUNDS says how many of each form, and SHARE which part of the forms is tried.
 */
import { readFileSync } from 'node:fs';
import { functionName } from '../../src/core/names';
import { InstructionMaker, type RandomInstruction } from '../support/random-instructions';
import { assembleLine, load, SEED, SHARE, TARGETS, toHex } from '../support/targets';
import { DIFFERENCES, isDocumented } from './differences';
import { llvmAssemble } from './llvm-mc';

const ROUNDS = Number(process.env.ROUNDS ?? 2);

test('the manual states each difference that is excused', () => {
  const page = readFileSync(`${__dirname}/../../docs/differences.md`, 'utf8').replace(/\s+/g, ' ');
  expect(DIFFERENCES.map(({ stated }) => stated).filter((words) => !page.includes(words))).toEqual([]);
});

test.each(Object.values(TARGETS).flat())(
  '%s',
  async (name) => {
    const target = await load(name);
    const maker = new InstructionMaker(target.set, SEED);
    const rounds = Array.from({ length: ROUNDS });
    const cases = maker
      .forms()
      .filter(() => maker.random.isWithin(SHARE))
      .flatMap((form) => rounds.flatMap(() => [maker.valid(...form), maker.nearMiss(...form) ?? []].flat()));
    const answers = llvmAssemble(
      name,
      cases.map(({ text }) => text),
    );

    const typed = ({ mnemonic, operands, modifiers }: RandomInstruction) => {
      try {
        return toHex(target.encode[functionName(mnemonic)](...operands, modifiers));
      } catch (error) {
        return (error as Error).name === 'EncodeError' ? 'refused' : String(error);
      }
    };
    const differences = cases.flatMap((instruction, index) => {
      const { text } = instruction;
      const theirs = answers[index];
      const ours = assembleLine(target, text);
      const refused = ours.includes(':');
      // The typed API takes halves without being asked.
      const mayDiffer = /\.[lh]\b|op_sel/.test(text) && !target.set.isa.features.has('real-true16');
      if (typed(instruction) !== (refused ? 'refused' : ours) && !mayDiffer && instruction.bytes) {
        return [`${text}: the typed call gives ${typed(instruction)}, and the text ${ours}`];
      }
      if (refused && !mayDiffer && typed(instruction) !== 'refused')
        return [`${text}: only the typed call is accepted: ${ours}`];
      if ('error' in theirs ? refused : ours === theirs.hex) return [];
      const told = 'error' in theirs ? `error: ${theirs.error}` : theirs.listing;
      if (isDocumented(`${text} @ ${name}`, refused ? ours : 'accepted', told)) return [];
      return [`${text}: llvm-mc gives ${'hex' in theirs ? theirs.hex : told}, and we give ${ours}`];
    });
    expect(cases.filter(({ bytes }) => bytes === undefined).length).toBeGreaterThan(cases.length / 8);
    expect(differences.slice(0, 20)).toEqual([]);
  },
  600_000,
);
