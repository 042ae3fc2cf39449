/*
 * Follows branches and loops until the state at every label is settled. A label's state only grows, and only to a
 * limit, so that ends. Each sweep goes through all the code before the next goes back, which serves a whole nest of
 * loops at once.
 */
import { Flow, Noted } from '../../src/engine/protocol';
import { allocate, create } from '../base/memory';
import { List } from '../base/tables';
import { advance, wait } from './advance';
import { check, startChecks } from './check';
import { Instruction, listing, noteAt } from './listing';
import { Queue } from './queue';
import { mend, Remedies, Remedy } from './remedies';
import { Snapshot } from './snapshot';
import { forget, startState, State } from './state';

/** It is entered only at its start, but conditional branches may leave it anywhere. */
@unmanaged
class Block {
  first: Instruction;
  entering: Snapshot;
  /** How many its last run has needed. */
  remedies: i32;
  firstRemedy: Remedy | null;
  /** Whether it has run with its present state. */
  isSettled: i32;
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

function findBlocks(): void {
  blocks = allocate(0);
  blockCount = 0;
  let flow = Flow.end;
  for (let instruction = listing.first; instruction != listing.end; instruction = instruction.next) {
    if (flow == Flow.jump || flow == Flow.end || noteAt(instruction.offset).flags & (Noted.label | Noted.entry)) {
      const block = create<Block>();
      block.first = instruction;
      blockCount++;
    }
    flow = instruction.effect.flow;
  }
  const end = create<Block>();
  end.first = listing.end;
  for (let index = 0; index < blockCount; index++) {
    const block = blockAt(index);
    block.entering = create<Snapshot>();
  }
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

function leadTo(index: i32, from: i32): void {
  if (index < 0) return;
  const block = blockAt(index);
  if (!block.entering.join() || !block.isSettled) return;
  block.isSettled = 0;
  queue.push(((index > from ? sweep : sweep + 1) << 32) | index);
}

/** Each remedy counts as inserted for what follows it, so one fault is reported once. */
function step(instruction: Instruction): void {
  const conduct = instruction.effect.conduct;
  if (conduct.waits.length > 0) wait(instruction, conduct);
  const cures = conduct.consumes & State.live ? check(instruction, conduct) : 0;
  if (cures != 0 && !(noteAt(instruction.offset).flags & Noted.silenced)) mend(instruction, conduct, cures);
  advance(instruction, conduct, followed);
}

function run(index: i32): void {
  const block = blockAt(index);
  const end = blockAt(index + 1).first;
  block.isSettled = 1;
  block.entering.restore();
  Remedies.count = 0;
  Remedies.link = changetype<usize>(block) + offsetof<Block>('firstRemedy');
  let flow = Flow.none;
  for (let instruction = block.first; instruction != end; instruction = instruction.next) {
    step(instruction);
    flow = instruction.effect.flow;
    if (flow == Flow.none || flow == Flow.end) continue;
    leadTo(blockFor(noteAt(instruction.offset).target), index);
    if (flow == Flow.call) forget();
  }
  block.remedies = Remedies.count;
  const fallsThrough = flow != Flow.jump && flow != Flow.end && end != listing.end;
  if (fallsThrough && !(noteAt(end.offset).flags & Noted.entry)) leadTo(index + 1, index);
}

/**
 * What the listed code lacks, by ascending offset.
 *
 * @param conditions A byte for each of the behaviour's conditions: whether it holds.
 */
export function findRemedies(conditions: usize): List<Remedy> {
  startState();
  followed = startChecks(conditions);
  findBlocks();
  queue = Queue.withRoom(blockCount);
  sweep = 0;
  for (let index = 0; index < blockCount; index++) run(index);
  while (queue.length > 0) {
    const next = queue.take();
    sweep = next >> 32;
    run(<i32>next);
  }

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
