/* What the builder notes while a routine is written, for its checks and its listing. */

import type { CodeBuffer } from '../core/code-buffer';
import type { Register } from '../core/register';
import { RegisterNumber } from '../engine/protocol';
import { lastAtOrBefore } from '../core/search';
import type { Observer } from './allocator';
import type { Holding } from './holding';

/** A place in the code. Like a label, it moves with the padding of a branch before it. */
export interface Mark {
  position: number | undefined;
  readonly waiting: number[];
}

const NO_BRANCHES: number[] = [];

/** A value that holds from some place on. */
export class Timeline<Value> {
  readonly marks: Mark[] = [];
  readonly values: Value[] = [];

  /** @param mark None is before the last. */
  set(mark: Mark, value: Value): void {
    const last = this.marks.length - 1;
    if (last >= 0 && this.marks[last].position === mark.position) this.values[last] = value;
    else {
      this.marks.push(mark);
      this.values.push(value);
    }
  }

  at(offset: number): Value | undefined {
    const { marks } = this;
    return this.values[lastAtOrBefore(marks, (index): number => marks[index].position!, offset)];
  }
}

/** Registers that are taken, or given back. */
export interface Change extends Mark {
  readonly holding: Holding;
  readonly isHeld: boolean;
}

/** The first use of a register after its scope. */
export interface LateUse {
  readonly mark: Mark;
  readonly register: Register;
  /** Who has it by then. */
  readonly successor: Holding | undefined;
}

export class History implements Observer {
  /** The helper that emits the code, where the author does not. */
  readonly helpers = new Timeline<string | undefined>();
  /** Whether the code lies within `when`. */
  readonly conditions = new Timeline<boolean>();
  readonly changes: Change[] = [];
  readonly lateUses = new Map<Holding, LateUse>();
  private helper: string | undefined = undefined;
  private depth = 0;

  constructor(private readonly code: CodeBuffer) {}

  noteChange(holding: Holding, isHeld: boolean): void {
    const change = { position: this.code.end, waiting: NO_BRANCHES, holding, isHeld };
    this.code.padder?.addLabel(change);
    this.changes.push(change);
  }

  noteLateUse(holding: Holding, register: Register, successor: Holding | undefined): void {
    if (!this.lateUses.has(holding)) this.lateUses.set(holding, { mark: markOf(this.code), register, successor });
  }

  /** @param helper Nothing for the author. */
  emitAs<Result>(helper: string | undefined, work: () => Result): Result {
    const outer = this.helper;
    this.helpers.set(markOf(this.code), (this.helper = helper));
    try {
      return work();
    } finally {
      this.helpers.set(markOf(this.code), (this.helper = outer));
    }
  }

  underCondition(work: () => void): void {
    this.conditions.set(markOf(this.code), ++this.depth > 0);
    try {
      work();
    } finally {
      this.conditions.set(markOf(this.code), --this.depth > 0);
    }
  }
}

/** Unlike `offset`, it does not fix the code so far in its place. */
export function markOf(code: CodeBuffer): Mark {
  const mark = { position: code.end, waiting: NO_BRANCHES };
  code.padder?.addLabel(mark);
  return mark;
}

/** Who holds each register, for a pass that goes through the code in its order. */
export class Holders {
  /** By the number of `RegisterNumber`: the last to take it, and whether that still holds it. */
  readonly last = new Array<Holding | undefined>(RegisterNumber.end).fill(undefined);
  readonly isHeld = new Uint8Array(RegisterNumber.end);
  private next = 0;

  constructor(private readonly changes: readonly Change[]) {}

  /** @param offset No less than the last. */
  moveTo(offset: number): void {
    const { changes } = this;
    for (; this.next < changes.length && changes[this.next].position! <= offset; this.next++) {
      const { holding, isHeld } = changes[this.next];
      for (let register = holding.number; register < holding.number + holding.width; register++) {
        this.last[register] = holding;
        this.isHeld[register] = Number(isHeld);
      }
    }
  }
}
