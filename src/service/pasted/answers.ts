/* Answers about a source with hex or a listing in it: those about its translation, carried back to what is written. */

import { fileError } from '../../assembler/diagnostic';
import { answersAbout, type OpenSource } from '../answers';
import { Assembly, type ChosenTarget } from '../assembly';
import type { Fragment } from '../fragments';
import type { Span } from '../navigation';
import { Project } from '../project';
import type { Place } from '../text';
import { writtenFix } from './fixes';
import { agreesWithComment, problemsIn } from './problems';
import { Translation, writtenPosition } from './translation';

const ROLES = { hex: 'number', zeros: 'number', symbol: 'label', remark: 'comment' } as const;

/** The assembler knows a line of hex only as data. */
function refine({ rewritten }: Translation, fragment: Fragment): Fragment[] {
  const found = rewritten.get(fragment.line);
  if (found?.kind === 'branch') return [{ ...fragment, pasted: { missingLabel: found.label } }];
  if (found?.kind !== 'hex') return [fragment];
  let end = fragment.offset;
  return found.decoded.map(({ bytes, isInstruction, text, address, order }): Fragment => {
    end += bytes.length;
    const kind = isInstruction ? 'instruction' : 'undecoded';
    return { ...fragment, kind, offset: end - bytes.length, bytes, pasted: { text, address, order } };
  });
}

function spansIn(translation: Translation, spans: readonly Span[], first: number, last: number): Span[] {
  const { lines, rewritten } = translation;
  const kept = spans.flatMap(({ line, character, length, role }): Span[] => {
    if (rewritten.has(line) && rewritten.get(line)!.kind !== 'branch') return [];
    const [start, end] = [character, character + length].map((at) =>
      writtenPosition(translation, { line, character: at }),
    );
    return [{ ...start, length: end.character - start.character, role }];
  });
  const whole = [...rewritten].flatMap(([line, { kind }]): Span[] =>
    kind === 'branch' || line < first || line > last
      ? []
      : [{ line, character: 0, length: lines[line].length, role: ROLES[kind] }],
  );
  return [...kept, ...whole].sort((one, other) => one.line - other.line);
}

export function openPasted(written: Project, chosen: ChosenTarget): OpenSource {
  const translation = new Translation(chosen.set, written.main);
  const project = new Project(translation.text, written.options);
  const assembly = new Assembly(project, chosen);
  const translated = answersAbout(project, assembly, (all) => all.flatMap((each) => refine(translation, each)));
  if (!translation.hasPastedText) return translated;

  const { lines, rewritten } = translation;
  const { file } = project.main;
  const problems = problemsIn(translation, translated);
  const ownError = problems.find(({ severity, diagnostic }) => severity === 'error' && !diagnostic);
  const unlessRewritten =
    <Answer>(ask: (place: Place) => Answer) =>
    (place: Place): Answer | undefined =>
      place.file === file && rewritten.has(place.line) ? undefined : ask(place);
  return {
    ...translated,
    problems,
    fixes: (problem) => translated.fixes(problem).map((fix) => writtenFix(written.main, translation, assembly, fix)),
    hover: unlessRewritten(translated.hover),
    completions: unlessRewritten(translated.completions),
    signatureHelp: unlessRewritten(translated.signatureHelp),
    spans(wanted = file, { first, last } = { first: 0, last: Infinity }): Span[] {
      const spans = translated.spans(wanted, { first, last });
      return wanted === file ? spansIn(translation, spans, first, last) : spans;
    },
    resources: () => (ownError ? [] : translated.resources()),
    context(line): ReturnType<OpenSource['context']> {
      const kind = rewritten.get(line)?.kind ?? 'branch';
      return kind === 'branch' ? translated.context(line) : { text: '', role: ROLES[kind], block: undefined };
    },
    async tryOn(line, target, features): ReturnType<OpenSource['tryOn']> {
      const trial = await translated.tryOn(line, target, features);
      return 'bytes' in trial ? { ...trial, isAsInComment: agreesWithComment(lines[line], trial.bytes) } : trial;
    },
    codeObject(): ReturnType<OpenSource['codeObject']> {
      if (!ownError) return translated.codeObject();
      return { ok: false, bytes: new Uint8Array(0), diagnostics: [fileError(file, ownError.message)] };
    },
  };
}
