/** `-explain` and `-filetype=ts`. */
import type { MappedLabel } from '../assembler/options';
import { codeSections } from '../assembler/output';
import type { CodeSection } from '../inspect/typescript';
import type { ObjectFile } from '../object/model';
import type { InstructionSet } from '../target/load';
import type { Flags } from './flags';
import { toJson } from './outcome';

export async function inspectCode(
  flags: Flags,
  set: InstructionSet,
  sections: readonly CodeSection[],
): Promise<string> {
  if (!flags.explain) return (await import('../inspect/typescript.js')).printTypeScript(set, sections);
  const { explainCode, formatExplanations } = await import('../inspect/explain.js');
  const explanations = sections.flatMap(({ bytes }) => explainCode(set, bytes));
  return flags.json ? toJson(explanations) : formatExplanations(explanations);
}

export function inspectObject(
  flags: Flags,
  set: InstructionSet,
  object: ObjectFile,
  labels: readonly MappedLabel[],
): Promise<string> {
  const sections = codeSections(object).map(({ name, bytes, relocations }) => ({
    name,
    bytes,
    labels: labels.filter(({ section }) => section === name),
    relocations: relocations.map(({ offset, symbol }) => ({ offset, symbol: symbol?.name ?? '' })),
  }));
  return inspectCode(flags, set, sections);
}
