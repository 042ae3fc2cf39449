/* Cuts text into tokens. It takes any text, since a source is half-typed most of the time. */

export interface Token {
  /** A name may hold a macro's parameters, as `loop\@` does. */
  readonly kind: 'line break' | 'comment' | 'string' | 'number' | 'name' | 'sign';
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

const PATTERNS: readonly (readonly [Token['kind'], RegExp])[] = [
  ['line break', /\r\n?|\n/],
  ['comment', /(?:;|\/\/)[^\r\n]*|\/\*[^]*?(?:\*\/|$)/],
  ['string', /"[^"\\\r\n]*(?:\\[^\r\n][^"\\\r\n]*)*"?/],
  ['number', /\d[\w.]*|\.\d+\b|'\\?[^\r\n]'/],
  ['name', /[A-Za-z_.$?\\][\w.$?\\]*(?:(?<=\\)(?:\(\)|[@+])[\w.$?\\]*)*/],
  ['sign', /::|==|\S/],
];
const TOKEN = new RegExp(PATTERNS.map(([, { source }]): string => `(${source})`).join('|'), 'gu');
const REST_OF_LINE = /[^\r\n]*/y;

/** The first token at or after an offset. `#` starts a comment only where a statement could start. */
export function nextToken(text: string, offset: number, isStatementStart: boolean = false): Token | undefined {
  TOKEN.lastIndex = offset;
  const found = TOKEN.exec(text);
  if (!found) return undefined;
  const start = found.index;
  if (isStatementStart && found[0] === '#') {
    REST_OF_LINE.lastIndex = start;
    const [comment] = REST_OF_LINE.exec(text)!;
    return { kind: 'comment', start, end: start + comment.length, text: comment };
  }
  let group = 1;
  while (found[group] === undefined) group++;
  return { kind: PATTERNS[group - 1][0], start, end: start + found[0].length, text: found[0] };
}

/** What a name or a string stands for. */
export const unquoted = ({ kind, text }: Token): string =>
  kind === 'string' ? text.replace(/^"|"$/g, '').replace(/\\(["\\])/g, '$1') : text;

/** A cursor at either end of a token touches it. */
export const touches = ({ start, end }: Token, offset: number): boolean => start <= offset && offset <= end;
