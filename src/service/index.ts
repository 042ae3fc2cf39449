/** `amdgpu-encoder/service`: what an editor asks about a source. It knows no protocol, and touches no file. */

import { answersAbout, type OpenSource } from './answers';
import { Assembly, chooseTarget } from './assembly';
import { openPasted } from './pasted/answers';
import { Project, type SourceOptions } from './project';

export type { OpenSource } from './answers';
export type { Completion, Completions } from './completion';
export type { Fix } from './fixes/fix';
export type { Fragment } from './fragments';
export type { Hover, Paragraph } from './hover';
export type { Role } from './names';
export type { Lines, OutlineEntry, Span } from './navigation';
export type { LineContext } from './line-context';
export type { Trial } from './other-target';
export type { Problem, RelatedPlace } from './problems';
export type { SourceOptions } from './project';
export type { Resources } from './resources';
export type { Parameter, Signature, SignatureHelp } from './signatures';
export type { Location, Place, Position, Range, TextEdit } from './text';

/** Assembles and checks a source. Whatever is wrong with it, or with the target that is named, is among its problems. */
export async function openSource(text: string, options: SourceOptions = {}): Promise<OpenSource> {
  const project = new Project(text, options);
  const chosen = await chooseTarget(project);
  if (!('set' in chosen)) return answersAbout(project, chosen);
  return options.pasted ? openPasted(project, chosen) : answersAbout(project, new Assembly(project, chosen));
}
