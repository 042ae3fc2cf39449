/** `-explain` and `-filetype=ts`. */
import type { MappedLabel } from '../assembler/options';
import { explainCode, formatExplanations } from '../inspect/explain';
import { type CodeSection, printTypeScript } from '../inspect/typescript';
import { codeSections, type ObjectFile } from '../object/model';
import type { InstructionSet } from '../target/instruction-set';
import type { Flags } from './flags';
import { toJson } from './outcome';

export function inspectCode(flags: Flags, set: InstructionSet, sections: readonly CodeSection[]): string {
  if (!flags.explain) return printTypeScript(set, sections);
  const explanations = sections.flatMap(({ bytes }) => explainCode(set, bytes));
  return flags.json ? toJson(explanations) : formatExplanations(explanations);
}

export function inspectObject(
  flags: Flags,
  set: InstructionSet,
  object: ObjectFile,
  labels: readonly MappedLabel[],
): string {
  const sections = codeSections(object).map(({ name, bytes, relocations }) => ({
    name,
    bytes,
    labels: labels.filter(({ section }) => section === name),
    relocations: relocations.map(({ offset, symbol }) => ({ offset, symbol: symbol?.name ?? '' })),
  }));
  return inspectCode(flags, set, sections);
}
