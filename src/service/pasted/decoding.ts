/* Cuts pasted bytes into instructions. */

import { ambiguityOf } from '../../disassembler/hex/warnings';
import { type GroupPlace, type HexBlock, readHex } from '../../disassembler/hex/text';
import { decodeInstruction } from '../../decode/decoder';
import { decodeEach } from '../../flow/decode-code';
import { explainCode } from '../../inspect/explain';
import type { InstructionSet } from '../../target/instruction-set';
import type { Problem } from '../problems';
import type { Position } from '../text';

/** An instruction, or bytes that are none. */
export interface Decoded {
  /** Where its first byte is written. */
  readonly position: Position;
  /** Whether no other byte is before it on that line. */
  readonly startsLine: boolean;
  readonly bytes: Uint8Array;
  readonly isInstruction: boolean;
  readonly text: string;
  readonly address: number | undefined;
  readonly order: GroupPlace['order'];
}

/** A problem with pasted text. */
export interface Remark extends Position, Pick<Problem, 'severity' | 'message'> {
  /** Without one it is about a token. */
  readonly length?: number;
}

export interface DecodedHex {
  readonly decoded: Decoded[];
  /** About lines that give no bytes. */
  readonly faults: Remark[];
  readonly remarks: Remark[];
}

const WORD = 4;
const LONGEST_INSTRUCTION = 20;
/** Words to go on with where hex ends too soon. No one of them suits every format. */
const FILLERS = [0, 0x007c0000, 0x007f0000, 0x01010101, 0x04020100, 0x06060600, 0x7c000000, 0x1c020100];

/** Says what is missing, if these last bytes are the start of an instruction. */
function missingBytes(set: InstructionSet, tail: Uint8Array): string | undefined {
  const missing = (size: number): string =>
    `${size - tail.length} ${size - tail.length === 1 ? 'byte is' : 'bytes are'} missing`;
  if (tail.length < WORD) return `at least ${missing(WORD)}: an instruction has whole words of 4 bytes`;
  if (tail.length >= LONGEST_INSTRUCTION) return undefined;
  for (const filler of FILLERS) {
    const longer = new Uint8Array(LONGEST_INSTRUCTION).map((_, at) => tail[at] ?? filler >>> (8 * (at % WORD)));
    const found = decodeInstruction(set, longer, 0);
    if (found && found.size > tail.length) return `${missing(found.size)}: this is the start of ${found.mnemonic}`;
  }
  return undefined;
}

/** @param firstLine Where the first of `lines` stands in the source. */
export function decodeHex(set: InstructionSet, lines: readonly string[], firstLine: number): DecodedHex {
  const positionOf = ({ line, column }: GroupPlace): Position => ({
    line: firstLine + line - 1,
    character: column - 1,
  });
  const { blocks, faults } = readHex(lines);
  const [decoded, remarks]: [Decoded[], Remark[]] = [[], []];

  function decodeBlock({ bytes, places, address }: HexBlock): void {
    const code = Uint8Array.from(bytes);
    for (const item of decodeEach(set, code)) {
      const { offset, size } = item;
      const isInstruction = item.mnemonic !== undefined;
      const [{ text, exact }] = isInstruction ? [item] : explainCode(set, code.subarray(offset, offset + size));
      const place = places[offset];
      const remark = (severity: Remark['severity'], message: string): unknown =>
        remarks.push({ ...positionOf(place), severity, message });
      const missing = isInstruction ? undefined : missingBytes(set, code.subarray(offset));
      decoded.push({
        position: positionOf(place),
        startsLine: places[offset - 1]?.line !== place.line,
        bytes: code.subarray(offset, missing ? undefined : offset + size),
        isInstruction,
        text: missing ? '(cut short)' : text,
        address: address === undefined ? undefined : address + offset,
        order: place.order,
      });
      if (missing) return void remark('error', missing);
      const otherCause = offset + size === code.length ? ', or its other bytes are missing' : '';
      if (!isInstruction) remark('warning', `no instruction of ${set.target.processor.name} starts here${otherCause}`);
      else if (!exact) remark('warning', 'its text assembles to other bits');
    }
  }

  const ambiguity = ambiguityOf(set, lines, blocks);
  if (ambiguity) remarks.push({ ...positionOf(ambiguity), severity: 'warning', message: ambiguity.message });
  blocks.forEach(decodeBlock);
  return {
    decoded,
    remarks,
    faults: faults.map((fault) => ({ ...positionOf(fault), severity: 'error', message: fault.message })),
  };
}
