/** `amdgpu-encoder/inspect`: questions about code and about the instruction set. Nothing else loads it. */
import type { Target } from '..';
import { checkRawCode } from '../flow/decode-code';
import { describeMnemonic as describeIn, type MnemonicInfo } from './describe';
import { explainCode, type Explanation } from './explain';
import { listMnemonics as mnemonicsIn } from './lists';
import { type CodeSection, printTypeScript } from './typescript';

export { listProcessors, type ProcessorInfo } from './lists';
export type { FormInfo, MnemonicInfo, ModifierInfo } from './describe';
export type { ExplainedField, Explanation } from './explain';
export type { CodeSection } from './typescript';

/** The fields of each instruction in `code`, with its text and its typed call. */
export function explain(target: Target, code: Uint8Array): Explanation[] {
  checkRawCode('explain', code);
  return [...explainCode(target.set, code)];
}

/** A TypeScript module with a function for each section, whose `emit` calls give the same bytes. */
export function toTypeScript(target: Target, code: Uint8Array | readonly CodeSection[]): string {
  const sections = ArrayBuffer.isView(code) ? [{ name: 'code', bytes: code }] : code;
  for (const { bytes } of sections) checkRawCode('toTypeScript', bytes);
  return printTypeScript(target.set, sections);
}

/** The target's mnemonics, sorted, without aliases and encoding suffixes. */
export const listMnemonics = (target: Target): string[] => mnemonicsIn(target.set);

/**
 * Which processors have a mnemonic, and its forms on `target`, or else on the latest processor that has it.
 * Rejects with the code `unknown-mnemonic`.
 */
export const describeMnemonic = (mnemonic: string, target?: Target): Promise<MnemonicInfo> =>
  describeIn(mnemonic, target?.set);
