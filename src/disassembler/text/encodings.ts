/** `-show-encoding`: each instruction's address and words, as llvm-objdump prints them. */
import { MOST_BYTES } from '../../decode/outline';
import { wordsOf } from '../../object/elf-image';
import type { Line } from './section-text';

const COMMENT_COLUMN = 59;

const digits = (value: number, count: number): string => value.toString(16).toUpperCase().padStart(count, '0');

export function encodingComment(address: number, bytes: Uint8Array): string {
  const words = wordsOf(bytes).map((word) => digits(word, 8));
  const rest = Array.from(bytes.subarray(4 * words.length), (byte) => digits(byte, 2));
  return `// ${digits(address, 12)}: ${[...words, ...rest].join(' ')}`;
}

/** @param start The address of the section. */
export function withEncodings(lines: readonly Line[], code: Uint8Array, start: number): Line[] {
  return lines.map(({ offset, text }, index) => {
    const size = (lines[index + 1]?.offset ?? code.length) - offset;
    const add = (line: string, length: number): string =>
      `${line.padEnd(COMMENT_COLUMN)} ${encodingComment(start + offset, code.subarray(offset, offset + length))}`;
    // Padding has the address of its first word.
    if (text.startsWith('\n\t.rept')) return { offset, text: text.replace(/(?<=^\n.*\n).*/, (line) => add(line, 4)) };
    const isCode = size <= MOST_BYTES && text !== '' && !/^\n\t\.(?:p2align|zero)/.test(text);
    return { offset, text: isCode ? text.replace(/.*$/, (line) => add(line, size)) : text };
  });
}
