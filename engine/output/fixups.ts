/* Bytes whose value is not known where they stand. Most are branches to a label, and a source can have a million. */
import { SPECIFIERS } from '../../generated/engine/constants';
import { FixupSort, Operator, SymbolSort, TermSort } from '../../src/engine/protocol';
import { assembly } from '../base/assembly';
import { Buffer } from '../base/buffer';
import { create } from '../base/memory';
import { Output, Subsection } from '../base/sections';
import { Binary, Reference, Term, Unary } from '../expressions/terms';
import { FrameRecord, keepPosition } from '../syntax/input';

@unmanaged
export class Fixup {
  offset: i64;
  subsection: Subsection;
  term: Term;
  frame: FrameRecord;
  at: usize;
  /** Where its statement starts in the listing, or -1. */
  listed: i32;
  sort: FixupSort;
  size: u8;
  isPcRelative: bool;
}

/** llvm-mc takes an address in a literal as relative to the literal, unless it is subtracted from or `@abs`. */
function asksPcRelative(term: Term): bool {
  if (term.sort == TermSort.reference) {
    const specifier = changetype<Reference>(term).specifier;
    return !specifier || !SPECIFIERS[specifier - 1].startsWith('abs');
  }
  if (term.sort == TermSort.unary) return asksPcRelative(changetype<Unary>(term).operand);
  const binary = changetype<Binary>(term);
  if (term.sort != TermSort.binary || binary.operator == Operator.subtract) return false;
  return asksPcRelative(binary.left) || asksPcRelative(binary.right);
}

/** @param distance From the present section's end to its bytes. */
export function addFixup(sort: FixupSort, distance: i32, size: i32, term: Term, at: usize): Fixup {
  const frame = keepPosition(at);
  const fixup = assembly.fixups.add<Fixup>();
  fixup.offset = Output.current.offset + distance;
  fixup.subsection = Output.current;
  fixup.term = term;
  fixup.frame = frame;
  fixup.at = at;
  fixup.listed = -1;
  fixup.sort = sort;
  fixup.size = <u8>size;
  fixup.isPcRelative = sort == FixupSort.branch || (sort != FixupSort.data && asksPcRelative(term));
  return fixup;
}

/** Fills in a branch to a label within reach, of which the host knows nothing more, and returns whether it is one. */
function settleBranch(fixup: Fixup): bool {
  const reference = changetype<Reference>(fixup.term);
  if (fixup.sort != FixupSort.branch || reference.sort != TermSort.reference || reference.specifier) return false;
  const label = reference.symbol;
  const subsection = fixup.subsection;
  if (label.sort != SymbolSort.label || label.section != subsection.section || label.described) return false;
  const distance = label.value - fixup.offset - 4;
  if (!subsection.hasContents || distance != 4 * <i64>(<i16>(distance >> 2))) return false;
  store<i16>(subsection.start + <usize>(fixup.offset - subsection.base), <i16>(distance >> 2));
  return true;
}

/** Returns the addresses of the fixups that are left: those that may need a relocation or a message. */
export function settleBranches(): Buffer {
  const left = create<Buffer>();
  for (let fixup = assembly.fixups.start; fixup < assembly.fixups.end; fixup += offsetof<Fixup>()) {
    if (!settleBranch(changetype<Fixup>(fixup))) store<usize>(left.extend(4), fixup);
  }
  return left;
}
