/* The decoder skips the encoder where it can, and lines are put together from known pieces. Neither may change a result. */
import { chain } from '../../src/core/api';
import { CodeBuffer } from '../../src/core/code-buffer';
import { availableForms } from '../../src/core/isa';
import { KnownPieces } from '../../src/disassembler/known-pieces';
import { decoderOf } from '../../src/instruction/decoder';
import { printInstruction } from '../../src/instruction/printer';
import { TextBuffer } from '../../src/disassembler/text-buffer';
import { formsOf } from '../../src/target/load';
import { load } from '../object/support';
import { InstructionMaker } from '../support/random-instructions';

const FORMS = 250;
const FLIPS = 24;

/** A valid instruction, which teaches the decoder its form, and then the same with one or two bits flipped. */
function* samples(set) {
  const maker = new InstructionMaker(set, 6);
  const { random } = maker;
  const forms = maker.forms();
  const bySignature = [...new Map(forms.map((each) => [each[1][0], each])).values()];
  for (let count = 0; count < FORMS; count++) {
    const valid = maker.valid(...random.of(bySignature)).bytes!;
    for (let flip = 0; flip <= FLIPS; flip++) {
      const bytes = new Uint8Array(24);
      bytes.set(valid);
      for (let bits = flip && 1 + (flip & 1); bits > 0; bits--)
        bytes[random.below(valid.length)] ^= 1 << random.below(8);
      yield bytes;
    }
  }
}

/** What the assembler would make of an instruction's text: it tries every form that the printed name stands for. */
function encoded(set, { mnemonic, form, operands, modifiers }) {
  const { suffix } = form[0].encoding;
  const suffixed = suffix !== '' && mnemonic.endsWith(suffix);
  const forms = availableForms(
    set.isa,
    formsOf(set.generation, suffixed ? mnemonic.slice(0, -suffix.length) : mnemonic),
  ).filter(
    ([{ encoding, operands: slots }]) =>
      slots.length === operands.length && (!(suffixed || form[0].encoding.printsSuffix) || encoding.suffix === suffix),
  );
  const code = new CodeBuffer(64);
  chain(set.isa, forms, () => {})(code, ...operands, modifiers);
  return code.bytes();
}

test.each(['gfx942', 'gfx1100', 'gfx1250'])('shortcuts change nothing on %s', async (processor) => {
  const set = await load(processor);
  const decoder = decoderOf(set);
  const known = new KnownPieces(decoder);
  const text = new TextBuffer(0);
  const wrong = [];
  const counts = { exact: 0, inexact: 0, known: 0 };
  for (const bytes of samples(set)) {
    const view = new DataView(bytes.buffer);
    const instruction = decoder.read(view, 0, bytes.length, true) ? decoder.instruction(0) : undefined;
    const line = instruction?.exact ? printInstruction(set, instruction) : undefined;
    counts[line ? 'exact' : 'inexact']++;
    if (line && encoded(set, instruction).join() !== bytes.subarray(0, instruction.size).join())
      wrong.push(`${line}: not from ${bytes}`);

    if (known.find(view, 0, bytes.length)) {
      counts.known++;
      text.length = 0;
      known.write(text);
      const written = new TextDecoder().decode(text.view());
      if (written !== line || known.size !== instruction.size) wrong.push(`${line}: written as ${written}`);
    } else if (line) known.learn();
  }
  expect(wrong).toEqual([]);
  for (const count of Object.values(counts)) expect(count).toBeGreaterThan(FORMS);
});
