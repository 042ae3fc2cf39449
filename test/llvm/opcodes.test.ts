/*
 * Every opcode that LLVM's disassembler knows is ours too. Each value of each opcode field is tried with the operands
 * of each form of its format. LLVM has no disassembler for gfx6 and gfx7, so there its assembler is asked for every
 * mnemonic of any generation.
 */
import { readFileSync } from 'node:fs';
import { aliases, internalNames } from '../../defs/aliases.json';
import type { Format } from '../../src/core/form';
import { splitSuffix } from '../../src/core/names';
import { listMnemonics } from '../../src/inspect/lists';
import { sizeOf } from '../support/assembly-text';
import { mnemonicOwners } from '../../src/parse/catalogue';
import { InstructionMaker, Random } from '../support/random-instructions';
import { assembleLine, load, SEED, SHARE, TARGETS } from '../support/targets';
import { llvmAssemble, llvmDisassemble } from './llvm-mc';

function withField(bytes: Uint8Array, runs: readonly number[], value: number): Uint8Array {
  const changed = bytes.slice();
  for (let run = 0; run < runs.length; run += 2) {
    for (let bit = runs[run]; bit < runs[run] + runs[run + 1]; bit++, value >>= 1) {
      changed[bit >> 3] = (changed[bit >> 3] & ~(1 << (bit & 7))) | ((value & 1) << (bit & 7));
    }
  }
  return changed;
}

const identityOf = ({ identity, opcode2 }: Format, first: number, later: number) =>
  `${identity} ${first & identity} ${later & (opcode2?.mask ?? 0)}`;

const lacks = (answer: string) =>
  /^1: (invalid instruction|instruction not supported|instruction requires|\w+ variant)/.test(answer);
const [oldest, others] = [[...TARGETS.gfx6, ...TARGETS.gfx7], Object.values(TARGETS).flat().slice(2)];

test.each(others)(
  '%s has all that the disassembler finds',
  async (name) => {
    const target = await load(name);
    const maker = new InstructionMaker(target.set, SEED);
    // DPP and SDWA forms bring no opcode of their own.
    const forms = maker.forms().filter(([, [{ encoding }]]) => !/dpp|sdwa/.test(encoding.suffix));
    const oneEach = (key: (form: (typeof forms)[0]) => unknown) => [
      ...new Map(forms.map((form) => [key(form), form])).values(),
    ];
    const tried = oneEach(([, [signature]]) => signature).flatMap((form) => {
      const { bytes } = maker.valid(...form);
      const { fields } = form[1][0].encoding.format;
      return ['op', 'opX', 'opY'].flatMap((field) =>
        Array.from({ length: fields[field] ? 2 ** sizeOf(fields[field]) : 0 }, (_, op) =>
          withField(bytes!, fields[field], op),
        ),
      );
    });
    // llvm-mc often crashes on another opcode's operands, so an opcode that we have is sent with its own.
    const known = oneEach(([mnemonic]) => mnemonic).map((form) => maker.valid(...form).bytes!);
    const identities = new Set(
      forms.map(([, [{ encoding }, opcode, opcode2 = 0]]) => identityOf(encoding.format, opcode, opcode2)),
    );
    const formats = [...new Set(forms.map(([, [{ encoding }]]) => encoding.format))];
    const isKnown = (bytes: Uint8Array) => {
      const words = new Int32Array(bytes.buffer);
      return formats.some((format) => identities.has(identityOf(format, words[0], words[format.opcode2?.word ?? 0])));
    };
    const blocks = [...known, ...tried.filter((bytes) => maker.random.isWithin(SHARE) && !isKnown(bytes))];
    const found = new Set(
      llvmDisassemble(name, blocks).flatMap(({ listing }) =>
        listing.split(' :: ').map((half) => splitSuffix(half.split(' ')[0])[0]),
      ),
    );
    const ours = listMnemonics(target.set).flatMap((mnemonic) => mnemonic.split(' :: '));
    const missing = [...found].filter((mnemonic) => !ours.includes(mnemonic) && lacks(assembleLine(target, mnemonic)));
    // The disassembler reads some opcodes of other processors, which the assembler then refuses.
    const answers = llvmAssemble(name, missing);
    expect(
      missing.filter(
        (_, index) => !/not supported|requires wavesize/.test((answers[index] as { error: string }).error),
      ),
    ).toEqual([]);
    expect(found.size).toBeGreaterThan(0.95 * new Set(ours).size);
  },
  600_000,
);

/** From LLVM's tables and not from ours, so that one which we lack is among them. */
const aliasesOfLlvm = readFileSync(`${__dirname}/alias-names.txt`, 'utf8').match(/^\w+$/gm)!;

test.each([...oldest, ...others])(
  '%s has the same mnemonics and aliases as the assembler',
  async (name) => {
    const target = await load(name);
    const random = new Random(SEED);
    // A name that it lacks costs llvm-mc a millisecond, so a short round leaves out most of those.
    const ours = [...mnemonicOwners().keys()].filter(
      (each) => random.isWithin(SHARE) || !lacks(assembleLine(target, each)),
    );
    const names = [...new Set([...ours, ...aliasesOfLlvm])].filter((each) => !each.startsWith('v_dual'));
    const answers = llvmAssemble(name, names);
    const differing = names.filter(
      (mnemonic, index) =>
        lacks(assembleLine(target, mnemonic)) !== lacks(`1: ${(answers[index] as { error: string }).error}`),
    );
    expect(differing).toEqual([]);
  },
  600_000,
);

const meanings = [aliases, internalNames].flatMap((section) => Object.values(section).flatMap(Object.entries<string>));

test.each(others.slice(1))(
  '%s gives each alias the meaning that the assembler does',
  async (name) => {
    const target = await load(name);
    const maker = new InstructionMaker(target.set, SEED);
    const firstForms = new Map(
      maker
        .forms()
        .reverse()
        .map((form) => [form[0], form]),
    );
    const lines = meanings
      .filter(
        ([alias, mnemonic]) =>
          firstForms.has(mnemonic) && !firstForms.has(alias) && !lacks(assembleLine(target, alias)),
      )
      .map(([alias, mnemonic]) => [alias, mnemonic, maker.valid(...firstForms.get(mnemonic)!).text]);
    const plain = llvmAssemble(
      name,
      lines.map(([, , text]) => text),
    );
    const aliased = lines.map(([alias, mnemonic, text]) => text.replace(mnemonic, alias));
    const answers = llvmAssemble(name, aliased);
    const wrong = lines.filter(
      ([, , text], index) =>
        ('hex' in plain[index] && plain[index].hex !== (answers[index] as { hex: string }).hex) !==
        (assembleLine(target, aliased[index]) !== assembleLine(target, text)),
    );
    expect(wrong).toEqual([]);
  },
  600_000,
);
