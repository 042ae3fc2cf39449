/* The bytes of the sections. The host knows their names and flags, and says which one statements go to. */
import { LIMIT_OUTPUT_BYTES } from '../../generated/engine/constants';
import { Buffer } from './buffer';
import { exceed } from './faults';
import { create } from './memory';

/** A part of a section that grows at its end. Most sections have only one. */
@unmanaged
export class Subsection extends Buffer {
  /** The host's number for it, from 1. */
  section: i32;
  /** How far into the section its bytes start: the earlier subsections, and in `.bss` what has only been counted. */
  base: i64;
  isExecutable: bool;
  hasContents: bool;

  get offset(): i64 {
    return this.base + <i64>this.size;
  }
}

export class Output {
  static current: Subsection = changetype<Subsection>(0);
  /** How many more bytes all sections together may get. */
  static room: usize;
}

export function resetSections(): void {
  Output.room = LIMIT_OUTPUT_BYTES;
}

export function createSubsection(section: i32, isExecutable: bool, hasContents: bool): Subsection {
  const subsection = create<Subsection>();
  subsection.section = section;
  subsection.isExecutable = isExecutable;
  subsection.hasContents = hasContents;
  return subsection;
}

export function enterSubsection(subsection: Subsection): void {
  Output.current = subsection;
}

/** Returns where to write the next bytes of the present section. */
// @inline
export function extendOutput(size: usize, at: usize): usize {
  if (size > Output.room) exceed(at, 'the output is too large', LIMIT_OUTPUT_BYTES);
  Output.room -= size;
  return Output.current.extend(size);
}
