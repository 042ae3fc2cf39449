/* A kernel or a function while its code is written. */

import type { Functions } from '../core/api';
import { CodeBuffer, type Label } from '../core/code-buffer';
import type { LdsUse } from '../flow/engine-list';
import type { ObjectError } from '../object/object-error';
import { encodeLine } from '../target/encode-line';
import { type Hardware, hardwareOf } from '../target/hardware';
import type { InstructionSet } from '../target/instruction-set';
import { Allocator, type Budget } from './allocator';
import { invalidProgram } from './errors';
import { TracingBuffer } from './generator-lines';
import { History } from './history';
import type { ProgramOptions } from './types';

/** What a program's parts are written for. `emit` takes the newest name of every instruction. */
export interface Context {
  readonly set: InstructionSet;
  readonly emit: Functions['emit'];
  readonly options: ProgramOptions;
  /** Whether a value is data of this program. */
  readonly hasData: (value: unknown) => boolean;
  /** Runs a callback that has run before, and whose data is in the program already. */
  readonly replaying: (work: () => void) => void;
}

/** Code that adds the distance to some place to the program counter. Each offset is where an instruction ends. */
export interface AddressUse {
  readonly place: string | Label;
  readonly base: number;
  readonly low: number;
  readonly high: number;
}

export class Writer {
  readonly code: CodeBuffer;
  readonly emit: Functions['emit'];
  readonly registers: Allocator;
  readonly hardware: Hardware;
  readonly addresses: AddressUse[] = [];
  readonly ldsUses: LdsUse[] = [];
  readonly history: History;
  /** The offsets of the calls of functions that have a barrier. */
  readonly barrierCalls = new Set<number>();
  /** The areas of the innermost `inLds`, and where the code starts that they have not been noted for yet. */
  openLds: Omit<LdsUse, 'end'> | undefined = undefined;
  /** Where the code starts whose registers count: after a kernel's entry sequence. */
  bodyStart = 0;

  /** @param subject The kernel or function, as messages name it. */
  constructor(
    readonly context: Context,
    readonly subject: string,
    budget: Budget,
    traced?: TracingBuffer,
  ) {
    const { set, emit, options } = context;
    const { longBranches = true, lines } = options;
    this.code = traced ?? (lines ? new TracingBuffer(longBranches) : new CodeBuffer({ longBranches }));
    this.history = new History(this.code);
    this.emit = emit;
    this.hardware = hardwareOf(set.target);
    this.registers = new Allocator(this.hardware, subject, budget, this.history);
  }

  get isWave32(): boolean {
    return this.context.set.target.waveSize === 32;
  }

  /** Instructions that the definitions give as text. */
  emitLines(lines: readonly string[]): void {
    for (const line of lines) this.code.putInstructions(encodeLine(this.context.set, line).bytes);
  }

  /** The members of a body that emit code, each of which then notes that the code is its own. */
  helpers<Members extends Record<string, (...values: never[]) => unknown>>(members: Members): Members {
    // V8 puts a function that is written right in an assignment among its old objects, where it would keep all garbage alive.
    const wrap =
      (name: string) =>
      (...values: never[]): unknown =>
        this.history.emitAs(name, () => members[name](...values));
    const wrapped: Record<string, unknown> = {};
    for (const name in members) wrapped[name] = wrap(name);
    return wrapped as Members;
  }

  misuse(cause: string): ObjectError {
    return invalidProgram(this.subject, cause);
  }

  /** Runs a user's callback, which must be done when it returns. */
  run<Values extends unknown[]>(write: (...values: Values) => unknown, ...values: Values): void {
    if (typeof write !== 'function') throw this.misuse('its code is missing: pass a function that emits it');
    const result = this.history.emitAs(undefined, () => write(...values));
    if (result instanceof Promise) throw this.misuse('the function that emits its code must not be async');
  }
}
