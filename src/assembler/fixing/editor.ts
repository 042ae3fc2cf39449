/* Writes the fixer's edits during a pass over the source, so that labels, sizes and alignments follow by themselves. */

import { decodeInstruction } from '../../decode/decoder';
import type { Address } from '../../engine/exports';
import type { EditingHost } from '../../engine/host';
import { Operator } from '../../engine/protocol';
import { withAddend } from '../../hazards/fix/addresses';
import type { Added, Edit } from '../../hazards/fix/code';
import { withSymbol } from '../../print/host';
import { Binary } from '../../syntax/expression';
import type { Assembler } from '../assembler';
import { withEncoding } from '../listing';

/** By ascending number: the fragments that have an edit. */
export type FragmentEdits = readonly (readonly [fragment: number, edit: Edit])[];

function write(assembler: Assembler, added: readonly Added[], at: Address): void {
  const { sections, listing, job } = assembler;
  assembler.sync();
  for (const { bytes, label, target, endLabel, isUnlisted } of added) {
    const { section, offset } = sections.current;
    assembler.placed?.push({
      line: job.frames.outermostLine(assembler.position(at)),
      section,
      offset,
      size: bytes.length,
    });
    sections.appendBytes(bytes, at);
    if (!listing || isUnlisted) continue;
    const { text, template } = decodeInstruction(assembler.set!, bytes, 0)!;
    const line = `\t${target === undefined ? text : withSymbol(template, target)}`;
    if (label !== undefined) listing.add(`${label}:`, at);
    listing.add(job.options.showEncoding ? withEncoding(line, bytes) : line, at);
    if (endLabel !== undefined) listing.add(`${endLabel}:`, at);
  }
  assembler.sync();
}

/** Has the engine keep its fragments, and returns what it calls at those that have an edit. */
export function startEditing(assembler: Assembler, edits: FragmentEdits): EditingHost {
  const { engine, terms } = assembler;
  let index = 0;
  const nextFragment = (): number => edits[index]?.[0] ?? -1;
  engine.exports.keepFragments(nextFragment());
  return {
    writeBefore: (at) => write(assembler, edits[index][1].before, at),
    editTerm(term, at) {
      const { addend } = edits[index][1];
      return addend === 0 ? term : terms.give(new Binary(Operator.add, terms.tree(term), addend), at);
    },
    writeInstead(start, size, term, at) {
      const { replacement, addend } = edits[index][1];
      if (replacement) write(assembler, [replacement], at);
      else if (addend !== 0 && term === 0) {
        const bytes = engine.bytes.slice(start, start + size);
        write(
          assembler,
          [{ bytes: withAddend(bytes, decodeInstruction(assembler.set!, bytes, 0)!.literalOffset!, addend) }],
          at,
        );
      } else return false;
      return true;
    },
    writeAfter(at) {
      const { after, island } = edits[index++][1];
      write(assembler, [...after, ...island], at);
      return nextFragment();
    },
  };
}
