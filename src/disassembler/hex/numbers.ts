/** The input of `llvm-mc -disassemble`: bytes written as numbers. */

/** Bytes that follow each other in memory. */
export interface ByteRun {
  readonly bytes: readonly number[];
  /** Where each byte is written, as a byte offset in the source. */
  readonly places: readonly number[];
  readonly address?: number;
  /** It must decode as a whole. Elsewhere a word that does not is skipped. */
  readonly isBracketed?: boolean;
  /** A fault follows, so an instruction that lacks its end is no news. */
  readonly isCutShort?: boolean;
  /** A listing has left them out. They have one place, and are not decoded. */
  readonly isZeros?: boolean;
}

export interface HexProblem {
  readonly severity: 'error' | 'warning';
  readonly at: number;
  readonly message: string;
}

export interface ByteReading {
  readonly runs: ByteRun[];
  readonly problems: HexProblem[];
}

/** A comment, a bracket, or a run of anything else up to a separator. */
const TOKEN = /[#;][^\n]*|\/\/[^\n]*|[[\]]|[^\t-\r ,#;/[\]]+|\//g;
const NUMBER = /^(?:0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i;
/** Eight digits are a word or an address, however small. */
const WORD = /^(?:0x)?[\d]{6}[\da-f]{2}$/i;

/** `text` has one character for each byte of the source. */
export function readNumbers(text: string): ByteReading {
  const { runs, problems }: ByteReading = { runs: [], problems: [] };
  const error = (at: number, message: string): unknown => problems.push({ severity: 'error', at, message });
  let [bytes, places]: number[][] = [[], []];
  let blockStart: number | undefined;
  let isAllTwoDigits = true;
  let firstAmbiguous: number | undefined;
  const endRun = (isCutShort: boolean): void => {
    if (bytes.length > 0) runs.push({ bytes, places, isBracketed: blockStart !== undefined, isCutShort });
    [bytes, places] = [[], []];
  };

  const tokens = new RegExp(TOKEN);
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const { 0: token, index: at } = match;
    const value = NUMBER.test(token) && !WORD.test(token) ? Number(token.replace(/^0(?=\d)/, '0o')) : NaN;
    if (value <= 0xff) {
      bytes.push(value);
      places.push(at);
      isAllTwoDigits &&= token.length === 2;
      if (value > 7) firstAmbiguous ??= at;
    } else if (token === '[' || token === ']') {
      endRun(false);
      if (token === '[' && blockStart !== undefined) error(at, 'nested atomic blocks make no sense');
      if (token === ']' && blockStart === undefined) error(at, 'attempt to close atomic block without opening');
      blockStart = token === '[' ? at : undefined;
    } else if (!/^(?:[#;]|\/\/)/.test(token)) {
      endRun(true);
      error(at, 'invalid input token: expected a byte (126, 0x7e) or a word (0x7e020280)');
      // Without that byte, the rest of its line would decode to something else.
      tokens.lastIndex = text.indexOf('\n', at) + 1 || text.length;
      if (text.slice(at, tokens.lastIndex).includes(']')) blockStart = undefined;
    }
  }
  endRun(false);
  if (blockStart !== undefined) error(blockStart, 'unclosed atomic block');
  if (isAllTwoDigits && firstAmbiguous !== undefined) {
    const message =
      'this is ambiguous: the numbers are read as decimal, as llvm-mc does; if they are hex, put 0x before each';
    problems.push({ severity: 'warning', at: firstAmbiguous, message });
  }
  return { runs, problems };
}
