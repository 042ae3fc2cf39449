/* All that can be asked of one state of a source. */

import type { Analysis } from '../analysis/tuning/types';
import type { Diagnostic } from '../assembler/diagnostic';
import type { AssembleResult } from '../assembler/options';
import { onDemand } from '../core/on-demand';
import type { Explanation } from '../inspect/explain';
import { Assembly, loadChosen } from './assembly';
import { type Completions, completionsAt } from './completion';
import type { Fix } from './fixes/fix';
import { renames } from './fixes/rename';
import { WaitFixes } from './fixes/waits';
import { type Fragment, Fragments } from './fragments';
import { type Hover, hoverAt } from './hover';
import { contextOf, type LineContext } from './line-context';
import { Names } from './names';
import {
  definitionsAt,
  type Lines,
  type OutlineEntry,
  outlineOf,
  referencesAt,
  type Span,
  spansOf,
} from './navigation';
import { type Trial, tryLine } from './other-target';
import { listProblems, type Problem } from './problems';
import type { Project } from './project';
import { type Resources, resourcesOf } from './resources';
import { type SignatureHelp, signatureHelpAt } from './signatures';
import type { Location, Place, SourceText } from './text';

/** One state of a source and its includes. Open another after an edit. All but `problems` is worked out on demand. */
export interface OpenSource {
  readonly file: string;
  /** Without one, `problems` says why, and only what needs no assembler is answered. */
  readonly target: { readonly processor: string; readonly waveSize: 32 | 64 } | undefined;
  /** Those that the assembler has read. */
  readonly includedFiles: readonly string[];
  /** Errors, warnings and findings, in the included files too. */
  readonly problems: readonly Problem[];
  /** The best first. One that cannot be made has its reason. */
  fixes(problem: Problem): Fix[];
  hover(place: Place): Hover | undefined;
  completions(place: Place): Completions | undefined;
  signatureHelp(place: Place): SignatureHelp | undefined;
  definitions(place: Place): Location[];
  references(place: Place, withDefinitions?: boolean): Location[];
  /** These two are about the source itself, unless an included file is named. */
  outline(file?: string): OutlineEntry[];
  spans(file?: string, lines?: Lines): Span[];
  /** What each line of the source itself gives. That of a macro, a loop or an include is at the line that starts it. */
  fragments(): readonly Fragment[];
  /** The fields of one of those, read as an instruction. */
  explain(fragment: Fragment): Explanation;
  /** As `gpu.analyze` gives it, with the live registers of every instruction. Its lines count from 1. */
  analysis(): Analysis;
  /** What each kernel takes of the GPU, or without any kernel what the code names. None after an error. */
  resources(): Resources[];
  /** What stands on a line of the source itself. */
  context(line: number): LineContext;
  /** What that line gives on another target, with the symbols, macros and labels around it. */
  tryOn(line: number, target: string, features?: readonly string[]): Promise<Trial>;
  /** The source as a `.hsaco`. */
  codeObject(): Pick<AssembleResult, 'ok' | 'bytes' | 'diagnostics'>;
}

/** @param refine Tells more of the fragments than the assembler knows. */
export function answersAbout(
  project: Project,
  outcome: Assembly | Diagnostic,
  refine: (all: Fragment[]) => Fragment[] = (all) => all,
): OpenSource {
  const assembly = outcome instanceof Assembly ? outcome : undefined;
  const set = assembly?.set;
  const names = onDemand(() => new Names(project));
  const fragments = onDemand(() => new Fragments(assembly!, names()));
  const waitFixes = onDemand(() => new WaitFixes(assembly!, names()));
  const allFragments = onDemand(() =>
    assembly ? refine(fragments().of(project.statementsOf(project.main).filter(({ block }) => !block))) : [],
  );
  const inFile = <Item>(file: string | undefined, list: (source: SourceText) => Item[]): Item[] =>
    project.sources.filter((source): boolean => source.file === (file ?? project.main.file)).flatMap(list);
  return {
    file: project.main.file,
    target: set && { processor: set.target.processor.name, waveSize: set.target.waveSize },
    includedFiles: project.assembledFiles,
    problems: listProblems(project, outcome instanceof Assembly ? outcome.checked.diagnostics : [outcome]),
    fixes({ diagnostic }): Fix[] {
      if (!diagnostic) return [];
      return diagnostic.hazard?.remedy ? waitFixes().fixesFor(diagnostic) : renames(project, diagnostic);
    },
    hover: (place) => hoverAt(names(), assembly && { assembly, fragments }, place),
    completions: (place) => completionsAt(project, names(), set, place),
    signatureHelp: (place) => signatureHelpAt(project, names(), set, place),
    definitions: (place) => definitionsAt(project, names(), place),
    references: (place, withDefinitions = true) => referencesAt(names(), place, withDefinitions),
    outline: (file) => inFile(file, (source) => outlineOf(names(), source)),
    spans: (file, lines) => inFile(file, (source) => spansOf(project, names(), source, lines)),
    fragments: allFragments,
    explain: (fragment) => fragments().explain(fragment),
    analysis: () => assembly?.analysis() ?? { kernels: [], functions: [] },
    resources: () => (assembly ? resourcesOf(assembly, allFragments) : []),
    context: (line) => contextOf(project, names(), line),
    tryOn: async (line, target, features = []) =>
      outcome instanceof Assembly
        ? tryLine(outcome, names(), allFragments(), line, await loadChosen(target, features))
        : { refusal: outcome.message },
    codeObject: () =>
      outcome instanceof Assembly
        ? outcome.run({ output: 'hsaco' })
        : { ok: false, bytes: new Uint8Array(0), diagnostics: [outcome] },
  };
}
