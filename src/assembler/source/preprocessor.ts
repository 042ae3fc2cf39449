/* The lines of the C preprocessor, which start with `#` as a comment does. */

import type { Address } from '../../engine/exports';
import { FatalError } from '../../engine/source-error';
import { HASH, SPACE, TAB } from '../../syntax/characters';
import { isLineEnd, lineEnd, textOf } from '../../syntax/scanner';

const MAX_DIRECTIVE_BYTES = 1024;
/** With which a directive or a line marker starts. Other comments are not worth making a string of. */
const FIRST_CHARACTERS = 'deilu0123456789';

const NAME = /[A-Za-z_]\w*/.source;
const END = /\s*(?:$|\/[/*])/.source;
/** What follows the `#` of a directive, and is no prose. A doubtful `# if` is found by its `# endif`. */
const DIRECTIVE = new RegExp(
  [
    `\\s*(?:(?:el)?ifn?def|undef)\\s+${NAME}${END}`,
    `\\s*(?:include|include_next|import|embed)\\s*(?:"[^"]+"|<[^>]+>)${END}`,
    `\\s*(?:el)?if\\b[\\s!(]*(?:[01]${END}|defined\\s*(?:\\(|${NAME}(?:${END}|\\s*[&|])))`,
    `\\s*endif${END}`,
    `\\s*define\\s+(?:[A-Z_][A-Z\\d_]+\\b|${NAME}(?:\\(|\\s+(?:-?\\d\\w*|[sva]\\d+|[sva]\\[.*\\])${END}))`,
    // Without a blank, only words in a row are prose.
    `(?:ifn?def|define|endif)\\b|else${END}|include\\s+${NAME}${END}|(?:el)?if\\b(?!.*\\w\\s+\\w)`,
  ]
    .map((each): string => `^#(?:${each})`)
    .join('|'),
);

/** The line from the `#` at `at`, unless it can be told at once to be only a comment. */
export function candidateAt(bytes: Uint8Array, at: Address): string | undefined {
  let word = at + 1;
  while (bytes[word] === SPACE || bytes[word] === TAB) word++;
  if (!FIRST_CHARACTERS.includes(String.fromCharCode(bytes[word]))) return undefined;
  return textOf(bytes, at, Math.min(lineEnd(bytes, at), at + MAX_DIRECTIVE_BYTES));
}

export const isDirective = (line: string): boolean => DIRECTIVE.test(line);

/** It is fatal, since reading on would report both arms of each `#if`, and every use of a macro. */
export function needsPreprocessor(at: Address, line: string, file: string): FatalError {
  const command = `cpp -undef -x assembler-with-cpp ${file.startsWith('<') ? 'FILE' : file}`;
  const cause = `#${/[a-z_]+/.exec(line)![0]} would be a comment here, and have no effect`;
  const remedy = `assemble the output of '${command}', or start a comment with ;`;
  return new FatalError(at, `this file needs the C preprocessor: ${cause}; ${remedy}`);
}

/** For the lines of a block, such as YAML, whose own reader would take a directive for a comment too. */
export function refuseDirectives(bytes: Uint8Array, start: Address, end: Address, file: string): void {
  const within = bytes.subarray(0, end);
  for (let at = within.indexOf(HASH, start); at >= 0; at = within.indexOf(HASH, lineEnd(bytes, at))) {
    let before = at - 1;
    while (bytes[before] === SPACE || bytes[before] === TAB) before--;
    const line = isLineEnd(bytes[before]) ? candidateAt(bytes, at) : undefined;
    if (line !== undefined && isDirective(line)) throw needsPreprocessor(at, line, file);
  }
}
