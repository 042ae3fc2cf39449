/**
 * Real metadata is YAML only as LLVM's assembler and its forgiving parser see it. This makes it plain YAML by
 * overwriting characters with spaces, so that every offset still points into the user's text.
 */

/** Everything that needs a decision. The alternatives come in the order of the groups that `tidy` names. */
const TOKEN = new RegExp(
  [
    /(;[^\n]*|\/\/[^\n]*|(?<![^\s])#[^\n]*|\/\*[^]*?(?:\*\/|$))/,
    /(?<![^\s[{,:])("(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*')/,
    // Most lines have none of that, and go with the line feed before them.
    /[[\]{},\r\t]|\n(?:[^;/#"'[\]{},\r\n\t]*\n){0,100}/,
  ]
    .map((part) => part.source)
    .join('|'),
  'g',
);
/** What stands before a key or a value. Elsewhere a bracket is part of a scalar, such as `int[4]`. */
const BEFORE_VALUE = /[-:,[{\n]/;
const DOCUMENT_MARKER = /^[ \t]*(?:---|\.\.\.)[ \t]*$/gm;

const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

/** Blanks comments and doubled commas, and puts each `[...]` and `{...}` on one line: LLVM ignores their indentation. */
function tidy(text: string): string {
  let depth = 0;
  let previous = '\n';
  let end = 0;
  return text.replace(TOKEN, (token: string, comment: string | undefined, _: unknown, at: number): string => {
    const before = text.slice(end, at).trimEnd().at(-1) ?? previous;
    end = at + token.length;
    previous = before;
    if (comment !== undefined || token === '\r') return depth > 0 ? ' '.repeat(token.length) : blank(token);
    if (token[0] === '\n') {
      previous = depth > 0 ? (token.trimEnd().at(-1) ?? before) : '\n';
      return depth > 0 ? token.replaceAll('\n', ' ') : token;
    }
    // A tab that indents is one column wide, as it is for LLVM.
    if (token === '\t') return BEFORE_VALUE.test(before) ? ' ' : token;
    previous = token;
    if (token === '[' || token === '{') depth += Number(depth > 0 || (before !== ',' && BEFORE_VALUE.test(before)));
    else if (token === ']' || token === '}') depth -= Number(depth > 0);
    else if (token === ',' && depth > 0 && before === ',') return ' ';
    return token;
  });
}

/** Only the first document counts, and its markers may be indented or missing. */
function firstDocument(text: string): string {
  let start = 0;
  for (const { 0: marker, index } of text.matchAll(DOCUMENT_MARKER)) {
    if (text.slice(start, index).trim() !== '') return blank(text.slice(0, start)) + text.slice(start, index);
    start = index + marker.length;
  }
  return blank(text.slice(0, start)) + text.slice(start);
}

export const strictYaml = (text: string): string => firstDocument(tidy(text));

/** Where there are characters beyond ASCII outside comments and quotation marks. */
export function unquotedForeign(text: string): number[] {
  if (!/[^\0-~]/.test(text)) return [];
  const bare = text.replace(TOKEN, (token: string): string => (token[0] === '\n' ? token : blank(token)));
  return Array.from(bare.matchAll(/[^\0-~]/g), ({ index }): number => index);
}
