import { LINE_FEED } from '../syntax/characters';
import { Scanner } from '../syntax/scanner';
import { fileFrame, Frame, type Position } from './frame';
import { Budget, FatalError, LIMITS } from './limits';
import type { SourceFile } from './source-file';

const SLAB_SIZE = 0x10000;
/** Room for a copy that runs over by part of a word, and for the line feed that the scanner relies on. */
const SLACK = 4;

/** The lines between a directive and its end, such as a macro's body. */
export interface Block extends Position {
  readonly end: number;
}

/** How much expanding is left. All passes over a source share it. */
export class ExpansionBudget {
  private readonly count = new Budget(LIMITS.expansions, 'too many macro calls, repetitions and includes');
  private readonly size = new Budget(LIMITS.expandedBytes, 'macros, repetitions and includes expand to too much text');

  spend(expansions: number, bytes: number, at: number): void {
    this.count.spend(expansions, at);
    this.size.spend(bytes, at);
  }
}

/** The stack of files and expansions that is being read, with the scanner in the top one. */
export class Input {
  readonly scanner: Scanner;
  frame: Frame;
  /** Where the present statement starts, or the last line of a block that it has read. */
  statementStart: number = 0;
  /**
   * Expansions are written one above the other into a slab, and give their room back when they end. What lies below
   * `kept` stays, because a position refers to it.
   */
  private slab: Uint8Array = new Uint8Array(0);
  slabView: DataView = new DataView(this.slab.buffer);
  private top: number = 0;
  private kept: number = 0;

  constructor(
    file: SourceFile,
    readonly budget: ExpansionBudget,
  ) {
    this.frame = fileFrame(file);
    this.scanner = new Scanner(file.bytes);
  }

  /** A position that stays valid after its expansion has ended. */
  position(at: number): Position {
    this.kept = this.top;
    return { frame: this.frame, at };
  }

  /** Room for an expansion: `size` bytes of the returned array, up to `roomEnd`. */
  allocate(size: number): Uint8Array {
    if (this.top + size + SLACK > this.slab.length) {
      this.slab = new Uint8Array(Math.max(SLAB_SIZE, 2 * size) + SLACK);
      this.slabView = new DataView(this.slab.buffer);
      this.slab[this.slab.length - 1] = LINE_FEED;
      this.top = this.kept = 0;
    }
    this.top += size;
    return this.slab;
  }

  get roomEnd(): number {
    return this.top;
  }

  enterFile(file: SourceFile, calledAt: number, conditionDepth: number): void {
    const { frame } = this;
    const { bytes } = file;
    if (frame.includeDepth >= LIMITS.includeDepth) {
      const message = `files cannot be included more than ${LIMITS.includeDepth} levels deep`;
      throw new FatalError(calledAt, `${message}: does '${file.name}' include itself?`);
    }
    this.budget.spend(1, bytes.length, calledAt);
    const { macroDepth, includeDepth } = frame;
    this.enter(
      new Frame(bytes, 0, bytes.length, file, undefined, frame, calledAt, macroDepth, includeDepth + 1, conditionDepth),
    );
  }

  enterExpansion(
    bytes: Uint8Array,
    start: number,
    end: number,
    body: Block,
    title: string,
    calledAt: number,
    conditionDepth: number,
  ): Frame {
    const { frame } = this;
    const { macroDepth, includeDepth } = frame;
    if (macroDepth >= LIMITS.macroDepth) {
      const message = `macros cannot be nested more than ${LIMITS.macroDepth} levels deep`;
      throw new FatalError(calledAt, `${message}: does '${title}' call itself without end?`);
    }
    this.enter(
      new Frame(bytes, start, end, body, title, frame, calledAt, macroDepth + 1, includeDepth, conditionDepth),
    );
    return this.frame;
  }

  enter(frame: Frame): void {
    this.frame.resume = this.scanner.at;
    this.read(frame, frame.start);
  }

  /** Goes back to the frame below, and returns the one that was left. */
  leave(): Frame {
    const { frame } = this;
    if (frame.bytes === this.slab && frame.end === this.top && frame.start >= this.kept) this.top = frame.start;
    this.read(frame.parent!, frame.parent!.resume);
    return frame;
  }

  /** Goes on after the end of a frame. It is false at the end of the source. */
  advance(): boolean {
    if (!this.frame.parent) return false;
    const finished = this.leave();
    finished.rounds?.enterNext(finished);
    return true;
  }

  /** Makes the source end here. */
  stop(): void {
    while (this.frame.parent) this.leave();
    this.scanner.at = this.frame.end;
  }

  private read(frame: Frame, at: number): void {
    const { scanner } = this;
    this.frame = frame;
    scanner.bytes = frame.bytes;
    scanner.limit = frame.end;
    this.statementStart = scanner.at = at;
  }
}
