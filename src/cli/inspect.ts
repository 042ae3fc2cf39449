/** `-explain` and `-filetype=ts`. */
import type { MappedLabel } from '../assembler/options';
import { explainCode, type Explanation, formatExplanation } from '../inspect/explain';
import { type CodeSection, printTypeScript } from '../inspect/typescript';
import { codeSections, type ObjectFile } from '../object/model';
import type { InstructionSet } from '../target/instruction-set';
import type { Content } from './io/files';
import type { Flags } from './flags';

function* explanationsIn(set: InstructionSet, sections: readonly CodeSection[]): Generator<Explanation> {
  for (const { bytes } of sections) yield* explainCode(set, bytes);
}

function* asText(explanations: Iterable<Explanation>): Generator<string> {
  let separator = '';
  for (const each of explanations) {
    yield separator + formatExplanation(each);
    separator = '\n';
  }
}

/** The same text as that of the whole array. */
function* asJson(explanations: Iterable<Explanation>): Generator<string> {
  let separator = '[';
  for (const each of explanations) {
    yield separator + JSON.stringify([each], null, 2).slice('['.length, -'\n]'.length);
    separator = ',';
  }
  yield separator === '[' ? '[]\n' : '\n]\n';
}

export function inspectCode(flags: Flags, set: InstructionSet, sections: readonly CodeSection[]): Content {
  if (!flags.explain) return printTypeScript(set, sections);
  return (flags.json ? asJson : asText)(explanationsIn(set, sections));
}

export function inspectObject(
  flags: Flags,
  set: InstructionSet,
  object: ObjectFile,
  labels: readonly MappedLabel[],
): Content {
  const sections = codeSections(object).map(({ name, bytes, relocations }) => ({
    name,
    bytes,
    labels: labels.filter(({ section }) => section === name),
    relocations: relocations.map(({ offset, symbol }) => ({ offset, symbol: symbol?.name ?? '' })),
  }));
  return inspectCode(flags, set, sections);
}
