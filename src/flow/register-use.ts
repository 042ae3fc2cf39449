import { PassFields } from '../../generated/engine/layout';
import { type InstructionSet, withHalves } from '../target/instruction-set';
import { showCode } from '../decode/window';

const VGPRS_PER_BANK = 256;

export interface RegisterUse {
  /** The highest register of each file that the code names, or -1. */
  s: number;
  v: number;
  a: number;
  /** The offset of the first word that is no instruction, whose registers are not counted. */
  undecoded: number | undefined;
}

/** Where VGPRs have banks, each is taken to be in the highest bank that the code ever selects. */
export function registerUse(chosen: InstructionSet, code: Uint8Array): RegisterUse {
  const set = withHalves(chosen);
  const use: RegisterUse = { s: -1, v: -1, a: -1, undecoded: undefined };
  let bank = 0;
  let offset = 0;
  while (offset + 4 <= code.length) {
    const { engine, size } = showCode(set, code.subarray(offset));
    const pass = engine.exports.countRegisters(size);
    const found = (name: keyof typeof PassFields): number => engine.int(pass + PassFields[name]);
    for (const file of ['s', 'v', 'a'] as const) use[file] = Math.max(use[file], found(file) - 1);
    if (found('undecoded') >= 0) use.undecoded ??= offset + found('undecoded');
    bank = Math.max(bank, found('bank'));
    offset += found('size');
  }
  if (offset < code.length) use.undecoded ??= offset;
  if (use.v >= 0) use.v += bank * VGPRS_PER_BANK;
  return use;
}
