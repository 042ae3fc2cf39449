/** Text for instructions that have bits that no text sets. */
import { nearestExact } from '../../decode/nearest';
import { type Outline, readOutline } from '../../decode/outline';
import type { InstructionSet } from '../../target/instruction-set';
import { flipComment } from './odd-bits';
import { type Line, linesOf, type Run } from './section-text';

/** The instruction with a text that assembles, and the comment that then restores its bits. */
export function withFlips(
  set: InstructionSet,
  code: Uint8Array,
  instruction: Outline,
): { instruction: Outline; flips: string } | undefined {
  const bytes = code.subarray(instruction.offset, instruction.offset + instruction.size);
  const nearest = nearestExact(set, bytes);
  if (!nearest) return undefined;
  const { text, template } = nearest.instruction;
  return { instruction: { ...instruction, text, template }, flips: flipComment(nearest.bytes, bytes) };
}

/** The lines of a run, with text in place of `.long` wherever that can be. */
export const editableLines = (set: InstructionSet, code: Uint8Array, run: Run): Line[] =>
  linesOf(run).map((line) => {
    const { offset, text } = line;
    const found =
      text.startsWith('\n\t.long') &&
      text.includes(';') &&
      withFlips(set, code, readOutline(set, code, offset, code.length)!);
    return found ? { offset, text: `\n\t${found.instruction.text}${found.flips}` } : line;
  });
