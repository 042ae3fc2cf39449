/* What a front has to know of a text at once, before any processor is loaded. */

import { SourceText } from '../text';
import { readStatements, type Statement } from './statements';
import { unquoted } from './tokens';

export interface TargetDirective {
  /** As it is written, without `:xnack-` and the like. */
  readonly processor: string;
  /** The items of `-mattr` in its comment. */
  readonly attributes: readonly string[];
}

/** Those up to the last line that matches, since a source can have megabytes after it. */
function statementsThrough(text: string, line: RegExp): Statement[] {
  let end = 0;
  for (const { 0: found, index } of text.matchAll(line)) end = index + found.length;
  return readStatements(new SourceText('', text.slice(0, end)));
}

/** Each `.amdgcn_target`, in branches that are not taken too. */
export function targetDirectives(text: string): TargetDirective[] {
  return statementsThrough(text, /\.amdgcn_target.*/gi).flatMap(({ keyword, operands: [id], comments }) => {
    const processor = keyword === '.amdgcn_target' && id && /^amdgcn-\w*-\w*-\w*-([\w-]+)/.exec(unquoted(id))?.[1];
    const attributes = /^; -mattr=(\S+)\s*$/.exec(comments.at(-1)?.text ?? '')?.[1].split(',') ?? [];
    return processor ? [{ processor, attributes }] : [];
  });
}

/** Whether bytes that were no UTF-8 stand anywhere but in comments. */
export const hasUndecodedCode = (text: string): boolean =>
  statementsThrough(text, /\ufffd.*/g).some(({ labels, word, operands }): boolean =>
    [...labels, word, ...operands].some((token) => token?.text.includes('\ufffd')),
  );
