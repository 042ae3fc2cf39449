/* Decodes a stretch of code once, into a record for each instruction: what it does, and to which registers. */
import { Flow, Noted, RegisterNumber } from '../../src/engine/protocol';
import { behaviour, Effect, EffectChoice, Refinement } from '../base/behaviour';
import { allocate, create } from '../base/memory';
import { Form, List, Move } from '../base/tables';
import { Target } from '../base/target';
import { Decoded, formsFor } from '../decode/decoder';
import { Decoding, gather } from '../decode/words';
import { firstOf, useOf } from './accesses';
import { putOperands } from './operands';

const VGPRS_PER_BANK = 256;
/** Room for more accesses than any instruction has, and how much is added at a time. */
const ROOM_FOR_ACCESSES: usize = 0x100;
const GROWTH: usize = 0x1000;
/** V8 swaps in a function's optimised code only between calls, so a long run of code is listed in steps of this many bytes. */
const STEP = 0x2000;
/** The decoder may look this far past the code. */
const MARGIN = 32;

@unmanaged
export class Instruction {
  offset: i32;
  /** Null for data, and for a word that is no instruction. */
  form: Form | null;
  effect: Effect;
  /** They end where those of the next instruction start. */
  accesses: usize;

  get next(): Instruction {
    return changetype<Instruction>(changetype<usize>(this) + offsetof<Instruction>());
  }

  /** The value of one of its fields. */
  read(field: List<Move>): i32 {
    Decoding.start = instructions.code + this.offset;
    return gather(field);
  }
}

/** What is known of one word of the code. The host fills in what the bytes do not say. */
@unmanaged
export class Note {
  /** A set of `Noted`. */
  flags: i32;
  /** Where its instruction branches to, or -1. Until it is listed: the banks of VGPRs that a branch to it has. */
  target: i32;
}

/** Which loads to LDS concern an instruction. Each distinct destination has a bit, which the loads to it have too. */
@unmanaged
export class LdsNote {
  /** The destinations that it may overlap, and those that it certainly does. */
  possible: i32;
  certain: i32;
}

/** An instruction that comes too soon after another, whether or not it is the worst of those that one remedy fixes. */
@unmanaged
export class Demand {
  /** The hazard's `needs`. */
  related: i64;
  /** The indexes of a scoreboard and of two instructions. */
  scoreboard: i32;
  consumer: i32;
  producer: i32;
  /** As in `Violation`. */
  registers: i32;
  age: i32;
  needed: i32;
  cure: i32;
  previous: Demand | null;
}

@unmanaged
export class InstructionList {
  code: usize;
  size: i32;
  notes: usize;
  first: Instruction;
  /** After the last. It has an offset and accesses too. */
  end: Instruction;
  /** A byte for each of the generation's effects: whether it occurs. */
  present: usize;
  /** Whether the code has a load to LDS. The host then notes what each access to LDS overlaps. */
  copiesLds: i32;
  /** An `LdsNote` for each instruction, where the code has such a load. */
  ldsNotes: usize;
  /** Where the host asks for demands and not for remedies: a byte for each instruction, 1 if it counts as absent. */
  absent: usize;
  /** Whether the host asks for the demands behind its waits too. */
  notesWaits: i32;
  /** The address of the newest `Demand`. */
  lastDemand: usize;
}

export let instructions = changetype<InstructionList>(0);
let roomEnd: usize;
/** Two bits for each of four operands. They follow the order of the code, and forward branches where that breaks. */
let banks: i32;

export function noteAt(offset: i32): Note {
  return changetype<Note>(instructions.notes + <usize>(offset >> 2) * offsetof<Note>());
}

export function indexOf(instruction: Instruction): usize {
  return (changetype<usize>(instruction) - changetype<usize>(instructions.first)) / offsetof<Instruction>();
}

export function isAbsent(instruction: Instruction): bool {
  return load<bool>(instructions.absent + indexOf(instruction));
}

export function ldsNoteOf(instruction: Instruction): LdsNote {
  return changetype<LdsNote>(instructions.ldsNotes + indexOf(instruction) * offsetof<LdsNote>());
}

/**
 * Makes room for code, which the host then copies there. Until `endList` nothing else may use the heap, because the
 * accesses grow at its top.
 */
export function startList(size: i32, dataRanges: i32): InstructionList {
  const words = <usize>(size >> 2) + 1;
  instructions = create<InstructionList>();
  instructions.size = size;
  instructions.code = allocate(size + MARGIN);
  instructions.present = allocate(behaviour().effects.length);
  instructions.notes = allocate(words * offsetof<Note>());
  instructions.first = instructions.end = changetype<Instruction>(
    allocate((words + dataRanges) * offsetof<Instruction>()),
  );
  instructions.end.accesses = roomEnd = allocate(0);
  banks = 0;
  return instructions;
}

function effectOf(instruction: Instruction, form: Form): Effect {
  let choice = changetype<EffectChoice>(form.effects);
  while (!choice.effect) {
    const value = instruction.read(choice.field);
    choice = value >= choice.least && value <= choice.most ? choice.within : choice.outside;
  }
  return choice.effect!;
}

/** It returns where they end. */
function putImplicit(start: usize, effect: Effect): usize {
  let to = start;
  const implicit = Target.maskWidth == 1 ? effect.implicit32 : effect.implicit64;
  for (let index = 0; index < implicit.length; index++, to += 4) store<i32>(to, implicit.at(index));
  return to;
}

function refine(instruction: Instruction, refinements: List<Refinement>): void {
  for (let at = instruction.accesses; at < instruction.next.accesses; at += 4) {
    let access = load<i32>(at);
    const refinement = refinements.at(useOf(access));
    if (refinement.bank >= 0 && firstOf(access) >= RegisterNumber.v) {
      access += ((banks >> (2 * refinement.bank)) & 3) * VGPRS_PER_BANK;
    }
    if (refinement.number) access += instruction.read(refinement.number!);
    store<i32>(at, access & ~refinement.unusedHalves);
  }
}

function noteTransfer(instruction: Instruction, size: i32): void {
  const offset = instruction.offset;
  const note = noteAt(offset);
  if (!(note.flags & Noted.target)) {
    note.target = instruction.effect.hasTarget ? offset + 4 + 4 * <i32>load<i16>(instructions.code + offset) : -1;
  }
  if (<u32>note.target < <u32>instructions.size) {
    const destination = noteAt(note.target);
    destination.flags |= Noted.label;
    if (note.target > offset && !(destination.flags & Noted.target)) destination.target = banks;
  }
  const flow = instruction.effect.flow;
  const next = noteAt(offset + size);
  if (flow == Flow.jump || flow == Flow.end) banks = next.flags & Noted.target ? 0 : next.target;
}

/** @param written Where the accesses of its operands end, which have been put after those of the last. */
function append(offset: i32, size: i32, form: Form | null, written: usize): void {
  const instruction = instructions.end;
  instruction.offset = offset;
  instruction.form = form;
  const effect = (instruction.effect = form ? effectOf(instruction, form) : behaviour().unknown);
  instructions.end = instruction.next;
  instructions.end.accesses = effect == behaviour().unknown ? instruction.accesses : putImplicit(written, effect);
  store<u8>(instructions.present + effect.index, 1);
  if (effect.refinements) refine(instruction, effect.refinements!);
  if (effect.setsBanks) banks = instruction.read(effect.setsBanks!);
  if (effect.flow != Flow.none) noteTransfer(instruction, size);
}

export function listCode(start: i32, end: i32): void {
  for (let offset = start; offset + 4 <= end;) offset = listSome(offset, min(offset + STEP, end - 3), end);
}

/** Lists the instructions that start before `stop`, and returns where they end. */
function listSome(start: i32, stop: i32, end: i32): i32 {
  let offset = start;
  let forms = formsFor(load<u32>(instructions.code + offset));
  while (offset < stop) {
    if (instructions.end.accesses + ROOM_FOR_ACCESSES > roomEnd) roomEnd = allocate(GROWTH) + GROWTH;
    const written = putOperands(instructions.end.accesses, forms, instructions.code + offset, instructions.code + end);
    const size = written ? Decoded.size : 4;
    // The lookup is one long chain of loads, so it starts while there is other work.
    forms = formsFor(load<u32>(instructions.code + offset + size));
    if (written) append(offset, size, Decoded.form, written);
    else append(offset, size, null, 0);
    offset += size;
  }
  return offset;
}

/** A range of data becomes one instruction, after which nothing is known. */
export function listData(start: i32, end: i32): void {
  append(start, end - start, null, 0);
}

export function endList(): void {
  instructions.end.offset = instructions.size;
  const effects = behaviour().effects;
  for (let index = 0; index < effects.length; index++) {
    if (load<bool>(instructions.present + index) && effects.at(index).action.produces & behaviour().ldsCopies)
      instructions.copiesLds = 1;
  }
  if (instructions.copiesLds) instructions.ldsNotes = allocate(indexOf(instructions.end) * offsetof<LdsNote>());
}
