import { Register } from '../core/register';
import { decoderOf } from '../instruction/decoder';
import { viewOf } from '../object/elf-image';
import { type InstructionSet, instructionSetFor } from '../target/load';
import { ROLES } from './roles';

const VGPRS_PER_BANK = 256;

export interface RegisterUse {
  /** The highest register of each file that the code names, or -1. */
  s: number;
  v: number;
  a: number;
  /** The offset of the first word that is no instruction, whose registers are not counted. */
  undecoded: number | undefined;
}

function note(use: RegisterUse, operand: unknown): void {
  if (operand instanceof Register) {
    const { file } = operand;
    const last = operand.index + operand.width - 1;
    if (file === 'v') use.v = Math.max(use.v, last);
    else if (file === 's') use.s = Math.max(use.s, last);
    else if (file === 'a') use.a = Math.max(use.a, last);
  } else if (Array.isArray(operand)) for (const each of operand) note(use, each);
}

/** The hardware reads the top bit of some 16-bit operands as `.h`, whichever way assembly spells them. */
function withHalves(set: InstructionSet): InstructionSet {
  const { target } = set;
  if (!target.features.has('true16') || target.features.has('real-true16')) return set;
  return instructionSetFor({ ...target, features: new Set(target.features).add('real-true16') })!;
}

/** Where VGPRs have banks, each is taken to be in the highest bank that the code ever selects. */
export function registerUse(chosen: InstructionSet, code: Uint8Array): RegisterUse {
  const set = withHalves(chosen);
  const use: RegisterUse = { s: -1, v: -1, a: -1, undecoded: undefined };
  const view = viewOf(code);
  const hasBanks = set.target.features.has('1024-addressable-vgprs');
  const decoder = decoderOf(set);
  let bank = 0;
  for (let offset = 0; offset < code.length;) {
    if (!decoder.read(view, offset, code.length, false)) {
      use.undecoded ??= offset;
      offset += 4;
      continue;
    }
    for (let index = 0; index < decoder.operandCount; index++) note(use, decoder.operands[index].value);
    if (hasBanks && ROLES.get(decoder.candidate.printed) === 'setVgprBanks') {
      // Its low byte holds two bits for each of four operands.
      for (let banks = code[offset]; banks > 0; banks >>= 2) bank = Math.max(bank, banks & 3);
    }
    offset += decoder.size;
  }
  if (use.v >= 0) use.v += bank * VGPRS_PER_BANK;
  return use;
}
