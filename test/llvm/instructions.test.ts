/*
 * Random instructions of every form, valid and nearly valid: the typed call, the text and llvm-mc must agree.
 * SEED picks others, and ROUNDS says how many of each form.
 */
import { functionName } from '../../src/core/names';
import { InstructionMaker, type RandomInstruction } from '../support/random-instructions';
import { assembleLine, load, TARGETS, toHex } from '../support/targets';
import { llvmAssemble } from './llvm-mc';

const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = Number(process.env.ROUNDS ?? 2);

/** What llvm-mc encodes as something else than was written, by our error or by the line. See docs/differences.md. */
const WRONG_IN_LLVM = [
  /does not fit the field/,
  /only one unique literal.* \| .*lit\(/,
  /\| (v_div_scale|v_interp_p\w+_f32).*\|/,
  /\| s_(\w+_barrier|barrier)\w* .*(null|src_)/,
  /\| s_\w+ .*src_\w+/,
  /Invalid (register|immediate)/,
  /\| v_mfma.*src_/,
  /\| v_cvt_scalef32_sr_pk_fp4_f32/,
  /\| .*_dpp .*0x[\da-f]{3}/,
  /\| v_cmpx?_\w+_e32 .*\.[lh]/,
  /sext\(.* \| (v_pk_fmac_f16|v_cvt_pk_f32_[bf][fp]8|v_cmpx?_\w+_[iu]16)/,
];

/** Where the two differ either way, by the line and the target. See docs/differences.md. */
const UNSETTLED = [
  /^s_setreg_imm32.*\.\d/,
  /^s_\w+_f16 .*\b1\.5/,
  /^s_(buffer_)?load.*lit\(.*gfx7/,
  /^v_(pk_fmac|dot2c_f32|dot2acc_f32)_f16\w* .*lit\(/,
  /^v_wmma_bf16.*0\.159/,
  /^v_dot2_f32.*op_sel_hi:\[1,1,1\].*gfx9[45]/,
  /^v_(pk_|cvt_f64|cmpx?_class|ldexp_f16).*sext\(-?\d/,
  /v_dual_dot2acc.*gfx125/,
  /^v_dual.*(neg\(|\|)-?\d.*gfx125/,
];

test.each(Object.values(TARGETS).flat())(
  '%s',
  async (name) => {
    const target = await load(name);
    const maker = new InstructionMaker(target.set, SEED);
    const rounds = Array.from({ length: ROUNDS });
    const made = maker
      .forms()
      .flatMap((form) => rounds.flatMap(() => [maker.valid(...form), maker.nearMiss(...form) ?? []].flat()));
    const cases = made.filter(({ text }) => !UNSETTLED.some((kind) => kind.test(`${text} ${name}`)));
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
      // The typed API takes halves without being asked, and refuses a double that would lose bits.
      const mayDiffer = /\.[lh]\b|op_sel/.test(text) && !target.set.isa.features.has('real-true16');
      if (typed(instruction) !== (refused ? 'refused' : ours) && !mayDiffer && instruction.bytes) {
        return [`${text}: the typed call gives ${typed(instruction)}, and the text ${ours}`];
      }
      if (refused && !mayDiffer && typed(instruction) !== 'refused')
        return [`${text}: only the typed call is accepted: ${ours}`];
      if ('error' in theirs) return refused ? [] : [`${text}: llvm-mc says ${theirs.error}`];
      if (ours === theirs.hex || (refused && WRONG_IN_LLVM.some((kind) => kind.test(`${ours} | ${theirs.listing}`))))
        return [];
      return [`${text}: llvm-mc gives ${theirs.hex}, and we give ${ours}`];
    });
    expect(cases.filter(({ bytes }) => bytes === undefined).length).toBeGreaterThan(1000);
    expect(differences.slice(0, 20)).toEqual([]);
  },
  600_000,
);
