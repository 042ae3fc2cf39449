/** `;! flip WORD:MASK ...`: the comment with which `-editable` carries bits that no text sets. */
import { nearestExact } from '../../decode/nearest';
import type { Address } from '../../engine/exports';
import { SourceError } from '../../engine/source-error';
import {
  DESCRIPTOR_ENTRY_OFFSET,
  DESCRIPTOR_SIZE,
  KERNEL_CODE_SIZE,
  unpackKernelDescriptor,
} from '../../object/descriptor';
import { viewOf } from '../../object/elf-image';
import { unpackKernelCode } from '../../object/kernel-code';
import { lineEnd } from '../../syntax/scanner';
import type { Assembler } from '../assembler';

const FLIPS = /^;! flip((?:[ \t]+\d{1,3}:0x[\da-f]{1,8})+)[ \t]*(?:$|;|\/\/)/i;

/** Something whose bits can be flipped, as long as it reads the same afterwards. */
interface Subject {
  readonly name: string;
  readonly size: number;
  /** What its text states. */
  readonly read: (bytes: Uint8Array) => string | undefined;
}

function subjectOf({ engine, scanner, set, target }: Assembler, at: Address): Subject | undefined {
  let start = at;
  while (scanner.bytes[start - 1] >= 0x20 || scanner.bytes[start - 1] === 0x09) start--;
  const before = scanner.text(start, at);
  if (/\.end_amdhsa_kernel\s*$/i.test(before)) {
    const read = (bytes: Uint8Array): string =>
      [
        ...unpackKernelDescriptor(target, bytes, () => -1).values,
        bytes.subarray(DESCRIPTOR_ENTRY_OFFSET, DESCRIPTOR_ENTRY_OFFSET + 8),
      ].join();
    return { name: 'descriptor', size: DESCRIPTOR_SIZE, read };
  }
  if (/\.end_amd_kernel_code_t\s*$/i.test(before)) {
    return { name: 'descriptor', size: KERNEL_CODE_SIZE, read: (bytes) => [...unpackKernelCode(bytes)].join() };
  }
  const instruction = engine.exports.instructionStart();
  if (instruction < start || instruction >= at) return undefined;
  return {
    name: 'instruction',
    size: engine.exports.encodedSize(),
    read: (bytes) => nearestExact(set!, bytes)?.bytes.join(),
  };
}

/** Looks at a comment that starts with `;!`, and has been passed over. */
export function noteFlipComment(assembler: Assembler, at: Address): void {
  const { scanner, sections, reporter } = assembler;
  const comment = scanner.text(at, lineEnd(scanner.bytes, at));
  if (!assembler.set || !/^;! flip\s/i.test(comment)) return;
  const subject = subjectOf(assembler, at);
  if (!subject)
    throw new SourceError(at, 'a ;! flip comment must follow an instruction, or the end of a descriptor, on its line');
  const flips = FLIPS.exec(comment)?.[1]
    .trim()
    .split(/\s+/)
    .map((flip) => flip.split(':').map(Number));
  if (!flips)
    throw new SourceError(at, "a ;! flip comment has pairs of a word's number and a mask, such as 1:0x18000000");
  const { name, size, read } = subject;
  const beyond = flips.find(([word]) => 4 * word >= size);
  if (beyond)
    throw new SourceError(
      at,
      `this ${name} has no word ${beyond[0]}; delete the ;! flip comment if it was for another`,
    );

  const { section, offset: end } = sections.current;
  const position = assembler.keep(at);
  assembler.listing?.append(` ${comment.trimEnd()}`, at);
  // By then descriptors are packed, and the values of labels are filled in.
  assembler.atEnd.push(() => {
    const bytes = section.bytes.subarray(Math.max(0, end - size), end);
    if (reporter.failed || bytes.length < size) return;
    const before = read(bytes);
    const view = viewOf(bytes);
    for (const [word, mask] of flips) view.setUint32(4 * word, view.getUint32(4 * word, true) ^ mask, true);
    if (before !== undefined && read(bytes) === before) return;
    reporter.error(
      position,
      `these bits have a meaning in this ${name}, which its text must give; delete the ;! flip comment if it was for another`,
    );
  });
}
