/* `@FILE`, for lists of arguments that are too long for a command line. */

import { existsSync } from 'node:fs';
import { CommandError } from '../command-error';
import { readInput } from '../io/input';

const MOST_DEPTH = 16;
const MOST_WORDS = 1_000_000;
/** A word, or a quotation mark that nothing closes. A backslash is plain before anything else, as in a Windows path. */
const WORD = /(?:\\["' ]|"(?:\\"|[^"\n])*"|'[^'\n]*'|[^\s"'])+|["']/g;
const QUOTING = /\\(["' ])|"((?:\\"|[^"])*)"|'([^']*)'/g;

function wordsIn(file: string): string[] {
  const text = new TextDecoder().decode(readInput(file));
  if (text.includes('\0'))
    throw new CommandError(`${file}: a file of arguments is UTF-8 text, and this is binary or UTF-16`);
  return Array.from(text.matchAll(WORD), ({ 0: word, index }): string => {
    if (word === '"' || word === "'") {
      const lines = text.slice(0, index).split('\n');
      throw new CommandError(`${file}:${lines.length}:${lines.at(-1)!.length + 1}: this quotation mark is not closed`);
    }
    return word.replace(
      QUOTING,
      (_, escaped, double, single): string => escaped ?? single ?? double.replaceAll('\\"', '"'),
    );
  });
}

/** @param takesValue Whether the word after this one is its value, and so names no file of arguments. */
export function expandArgumentFiles(words: readonly string[], takesValue: (word: string) => boolean): string[] {
  const expanded: string[] = [];
  let flagsEnded = false;
  let count = 0;
  const add = (word: string, depth: number): void => {
    if (++count > MOST_WORDS) throw new CommandError(`too many arguments: the limit is ${MOST_WORDS}`);
    const file = word.slice(1);
    // An input may have such a name itself.
    const isList =
      word[0] === '@' && !flagsEnded && !takesValue(expanded.at(-1) ?? '') && (existsSync(file) || !existsSync(word));
    flagsEnded ||= word === '--';
    if (!isList) return void expanded.push(word);
    if (depth === MOST_DEPTH)
      throw new CommandError(`${file}: files of arguments are nested more than ${MOST_DEPTH} deep`);
    for (const each of wordsIn(file)) add(each, depth + 1);
  };
  for (const word of words) add(word, 0);
  return expanded;
}
