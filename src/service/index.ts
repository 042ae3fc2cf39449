/** `amdgpu-encoder/service`: what an editor asks about a source. It knows no protocol, and touches no file. */

import type { Analysis } from '../analysis/tuning/types';
import type { Diagnostic } from '../assembler/diagnostic';
import { onDemand } from '../core/on-demand';
import type { Explanation } from '../inspect/explain';
import { assembleProject, Assembly } from './assembly';
import { type Completions, completionsAt } from './completion';
import type { Fix } from './fixes/fix';
import { renames } from './fixes/rename';
import { WaitFixes } from './fixes/waits';
import { type Fragment, Fragments } from './fragments';
import { type Hover, hoverAt } from './hover';
import { Names } from './names';
import { definitionsAt, type OutlineEntry, outlineOf, referencesAt, type Span, spansOf } from './navigation';
import { listProblems, type Problem } from './problems';
import { Project, type SourceOptions } from './project';
import { type SignatureHelp, signatureHelpAt } from './signatures';
import type { Location, Place, SourceText } from './text';

export type { Completion, Completions } from './completion';
export type { Fix } from './fixes/fix';
export type { Fragment } from './fragments';
export type { Hover, Paragraph } from './hover';
export type { Role } from './names';
export type { OutlineEntry, Span } from './navigation';
export type { Problem, RelatedPlace } from './problems';
export type { SourceOptions } from './project';
export type { Parameter, Signature, SignatureHelp } from './signatures';
export type { Location, Place, Position, Range, TextEdit } from './text';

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
  spans(file?: string): Span[];
  /** What each line of the source itself gives. That of a macro, a loop or an include is at the line that starts it. */
  fragments(): Fragment[];
  /** The fields of one of those, read as an instruction. */
  explain(fragment: Fragment): Explanation;
  /** As `gpu.analyze` gives it, with the live registers of every instruction. Its lines count from 1. */
  analysis(): Analysis;
}

function answersAbout(project: Project, outcome: Assembly | Diagnostic): OpenSource {
  const assembly = outcome instanceof Assembly ? outcome : undefined;
  const set = assembly?.set;
  const names = onDemand(() => new Names(project));
  const fragments = onDemand(() => new Fragments(assembly!, names()));
  const waitFixes = onDemand(() => new WaitFixes(assembly!, names()));
  const inFile = <Item>(file: string | undefined, list: (source: SourceText) => Item[]): Item[] =>
    project.sources.filter((source): boolean => source.file === (file ?? project.main.file)).flatMap(list);
  return {
    file: project.main.file,
    target: set && { processor: set.target.processor.name, waveSize: set.target.waveSize },
    includedFiles: project.assembledFiles,
    problems: listProblems(project, outcome instanceof Assembly ? outcome.checked.diagnostics : [outcome]),
    fixes: ({ diagnostic }) =>
      diagnostic.hazard?.remedy ? waitFixes().fixesFor(diagnostic) : renames(project, diagnostic),
    hover: (place) => hoverAt(project, names(), assembly && { assembly, fragments }, place),
    completions: (place) => completionsAt(project, names(), set, place),
    signatureHelp: (place) => signatureHelpAt(project, names(), set, place),
    definitions: (place) => definitionsAt(project, names(), place),
    references: (place, withDefinitions = true) => referencesAt(project, names(), place, withDefinitions),
    outline: (file) => inFile(file, (source) => outlineOf(names(), source)),
    spans: (file) => inFile(file, (source) => spansOf(project, names(), source)),
    fragments: () => (assembly ? fragments().of(project.statementsOf(project.main).filter(({ block }) => !block)) : []),
    explain: (fragment) => fragments().explain(fragment),
    analysis: () => assembly?.analysis() ?? { kernels: [], functions: [] },
  };
}

/** Assembles and checks a source. Whatever is wrong with it, or with the target that is named, is among its problems. */
export async function openSource(text: string, options: SourceOptions = {}): Promise<OpenSource> {
  const project = new Project(text, options);
  return answersAbout(project, await assembleProject(project));
}
