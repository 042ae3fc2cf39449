/*
 * Follows branches and loops until the state at every label is settled. A label's state only grows, and only to a
 * limit, so that ends. Each sweep goes through all the code before the next goes back, which serves a whole nest of
 * loops at once.
 */
import { Flow, Noted } from '../../src/engine/protocol';
import { behaviour } from '../base/behaviour';
import { allocate, create } from '../base/memory';
import { List } from '../base/tables';
import { advance, assumeScoreboards, startScoreboards, wait } from './advance';
import { check, startChecks } from './check';
import { appendDemands, dropAwaited } from './demands';
import { Instruction, instructions, isAbsent, noteAt } from '../flow/instruction-list';
import { Queue } from './queue';
import { fix, noteErrata, Remedies, Remedy } from './remedies';
import { Snapshot } from './snapshot';
import { endScoreboards, forget, startState, State } from './state';

/** It is entered only at its start, but conditional branches may leave it anywhere. */
@unmanaged
class Block {
  first: Instruction;
  entering: Snapshot;
  /** How many its last run has needed. */
  remedies: i32;
  firstRemedy: Remedy | null;
  /** The newest demand of its last run. */
  lastDemand: usize;
  /** The block from which the code was entered when a state first came to this one. */
  root: Block | null;
  isQueued: i32;
  /** Whether a function starts here that returns. */
  isCallee: i32;
}

/** As `create` lays them out. */
const BLOCK_SIZE = (offsetof<Block>() + 7) & ~7;

/** One more follows the last, for its end. */
let blocks: usize;
let blockCount: i32;
/** The blocks to run again, each with the number of its sweep above its own. */
let queue = changetype<Queue>(0);
let sweep: u64;
let followed: u64;

function blockAt(index: i32): Block {
  return changetype<Block>(blocks + <usize>index * BLOCK_SIZE);
}

/** Returns whether the code has a function that does not start with a wait, as those of compilers do. */
function findBlocks(): bool {
  blocks = allocate(0);
  blockCount = 0;
  let flow = Flow.end;
  /** The last block at which code starts that no branch leads to. */
  let routine = blockAt(0);
  let hasBareCallee = false;
  for (let instruction = instructions.first; instruction != instructions.end; instruction = instruction.next) {
    const flags = noteAt(instruction.offset).flags;
    if (flow == Flow.jump || flow == Flow.end || flags & (Noted.label | Noted.entry | Noted.sectionStart)) {
      const block = create<Block>();
      block.first = instruction;
      blockCount++;
      if (flags & (Noted.entry | Noted.sectionStart) || !(flags & Noted.label)) routine = block;
    }
    flow = instruction.effect.flow;
    if (flow != Flow.jump || instruction.effect.hasTarget) continue;
    const start = noteAt(routine.first.offset).flags;
    if (start & Noted.kernel || (start & Noted.sectionStart && !(start & Noted.entry))) continue;
    routine.isCallee = 1;
    if (routine.first.effect.action.waits.length == 0) hasBareCallee = true;
  }
  const end = create<Block>();
  end.first = instructions.end;
  for (let index = 0; index < blockCount; index++) {
    const block = blockAt(index);
    block.entering = create<Snapshot>();
  }
  return hasBareCallee;
}

/** The block that starts at an offset, or -1. */
function blockFor(offset: i32): i32 {
  let low = 0;
  let high = blockCount;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (blockAt(middle).first.offset < offset) low = middle + 1;
    else high = middle;
  }
  return low < blockCount && blockAt(low).first.offset == offset ? low : -1;
}

function isEntry(block: Block): bool {
  return (noteAt(block.first.offset).flags & Noted.entry) != 0;
}

function leadTo(index: i32, from: i32, root: Block): void {
  if (index < 0) return;
  const block = blockAt(index);
  // Dead code knows nothing of the modes of the code that it leads into.
  const isChanged = block.entering.join(!block.root || block.root == root || isEntry(root));
  if (block.isQueued || (block.root != null && !isChanged)) return;
  if (!block.root) block.root = root;
  block.isQueued = 1;
  queue.push(((index > from ? sweep : sweep + 1) << 32) | index);
}

/** Gives a block the state in which a kernel or a function starts. */
function enter(index: i32, modes: i32): void {
  const block = blockAt(index);
  const rules = behaviour();
  endScoreboards(State.live);
  State.spent = 0;
  State.modes = modes | (block.isCallee ? rules.calleeModes : 0);
  if (block.isCallee) assumeScoreboards(rules.startInUnseenCode & followed, block.first);
  else startScoreboards(rules.startAtShader & followed, block.first);
  if (noteAt(block.first.offset).flags & Noted.kernel) startScoreboards(rules.startAtKernel & followed, block.first);
  leadTo(index, -1, block);
}

/** Each remedy counts as inserted for what follows it, so one fault is reported once. */
function step(instruction: Instruction): void {
  const action = instruction.effect.action;
  const flags = noteAt(instruction.offset).flags;
  if (flags & Noted.afterSilencer) endScoreboards(behaviour().untilSilenced);
  if (action.waits.length > 0) wait(instruction, action);
  if (!(flags & Noted.silenced)) {
    const cures = action.consumes & State.live ? check(instruction, action) : 0;
    if (cures != 0) fix(instruction, action, cures);
    if (action.errata) noteErrata(instruction, action.errata!);
  }
  advance(instruction, action, followed);
  if (flags & Noted.silenced) endScoreboards(behaviour().untilSilenced);
}

/** An instruction that is silenced still counts on the waits before it. */
function stepForDemands(instruction: Instruction): void {
  if (isAbsent(instruction)) return;
  const action = instruction.effect.action;
  if (action.waits.length > 0) wait(instruction, action);
  if (action.consumes & State.live) {
    const lastKnown = instructions.lastDemand;
    check(instruction, action);
    dropAwaited(lastKnown);
  }
  advance(instruction, action, followed);
}

/** Whether a block is the nops or the data that fill the gap before a function. No wave comes from there. */
function endsInPadding(block: Block, end: Instruction): bool {
  let isPadding = block.root == block && !isEntry(block);
  let last = block.first;
  for (let instruction = block.first; instruction != end; instruction = instruction.next) {
    if (instruction.form && !instruction.effect.action.waitStates) isPadding = false;
    last = instruction;
  }
  return isPadding || !last.form;
}

function run(index: i32): void {
  const block = blockAt(index);
  const end = blockAt(index + 1).first;
  block.isQueued = 0;
  block.entering.restore();
  Remedies.count = 0;
  instructions.lastDemand = 0;
  Remedies.link = changetype<usize>(block) + offsetof<Block>('firstRemedy');
  let flow = Flow.none;
  for (let instruction = block.first; instruction != end; instruction = instruction.next) {
    if (instructions.absent) stepForDemands(instruction);
    else step(instruction);
    flow = instruction.effect.flow;
    if (flow == Flow.none || flow == Flow.end) continue;
    leadTo(blockFor(noteAt(instruction.offset).target), index, block.root!);
    if (flow != Flow.call) continue;
    forget();
    assumeScoreboards(behaviour().startInUnseenCode & followed, instruction);
  }
  block.remedies = Remedies.count;
  block.lastDemand = instructions.lastDemand;
  if (flow == Flow.jump || flow == Flow.end || end == instructions.end) return;
  const next = noteAt(end.offset).flags;
  if (next & Noted.sectionStart || (next & Noted.entry && endsInPadding(block, end))) return;
  leadTo(index + 1, index, block.root!);
}

/**
 * What the listed code lacks, by ascending offset.
 *
 * @param conditions A byte for each of the behaviour's conditions: on which processors it holds.
 */
export function findRemedies(conditions: usize): List<Remedy> {
  startState();
  const modes = behaviour().initialModes | (findBlocks() ? behaviour().bareCalleeMode : 0);
  followed = startChecks(conditions, modes | behaviour().calleeModes);
  queue = Queue.withRoom(blockCount);
  sweep = 0;
  for (let index = 0; index < blockCount; index++) {
    if (blockAt(index).root && !isEntry(blockAt(index))) continue;
    enter(index, modes);
    while (queue.length > 0) {
      const next = queue.take();
      sweep = next >> 32;
      run(<i32>next);
    }
  }

  instructions.lastDemand = 0;
  for (let index = 0; index < blockCount; index++) appendDemands(blockAt(index).lastDemand);

  let count = 0;
  for (let index = 0; index < blockCount; index++) count += blockAt(index).remedies;
  const list = changetype<List<Remedy>>(allocate(4 + 4 * count));
  for (let index = 0; index < blockCount; index++) {
    let remedy = blockAt(index).firstRemedy;
    for (let left = blockAt(index).remedies; left > 0; left--) {
      list.push(remedy!);
      remedy = remedy!.next;
    }
  }
  return list;
}
