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
import type { ProgramOptions } from './types';

/** What a program's parts are written for. `emit` takes the newest name of every instruction. */
export interface Context {
  readonly set: InstructionSet;
  readonly emit: Functions['emit'];
  readonly options: ProgramOptions;
  /** Whether a value is data of this program. */
  readonly hasData: (value: unknown) => boolean;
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
  /** The areas of the innermost `inLds`, and where the code starts that they have not been noted for yet. */
  openLds: Omit<LdsUse, 'end'> | undefined = undefined;
  /** Where the code starts whose registers count: after a kernel's entry sequence. */
  bodyStart = 0;

  /** @param subject The kernel or function, as messages name it. */
  constructor(
    readonly context: Context,
    readonly subject: string,
    budget: Budget,
  ) {
    const { set, emit, options } = context;
    this.code = new CodeBuffer({ longBranches: options.longBranches ?? true });
    this.emit = emit;
    this.registers = new Allocator(set.target, subject, budget);
    this.hardware = hardwareOf(set.target);
  }

  get isWave32(): boolean {
    return this.context.set.target.waveSize === 32;
  }

  /** Instructions that the definitions give as text. */
  emitLines(lines: readonly string[]): void {
    for (const line of lines) this.code.putInstructions(encodeLine(this.context.set, line).bytes);
  }

  misuse(cause: string): ObjectError {
    return invalidProgram(this.subject, cause);
  }

  /** Runs a user's callback, which must be done when it returns. */
  run<Values extends unknown[]>(write: (...values: Values) => unknown, ...values: Values): void {
    if (typeof write !== 'function') throw this.misuse('its code is missing: pass a function that emits it');
    if (write(...values) instanceof Promise) throw this.misuse('the function that emits its code must not be async');
  }
}
