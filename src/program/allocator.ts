/* Hands out registers by name, lowest first, and takes them back. */

import { show } from '../core/errors';
import { Register, scalarAlignment, tuple, TUPLE_WIDTHS, tupleName } from '../core/register';
import { alignUp } from '../object/model';
import { ObjectError } from '../object/object-error';
import type { Hardware } from '../target/hardware';
import { invalidProgram } from './errors';
import { type File, Holding } from './holding';

/** How many registers may be used. `vectors` is for VGPRs and AGPRs together, where they share a file. */
export interface Budget extends Readonly<Record<File | 'vectors', number>> {
  /** What sets it, for messages. */
  readonly cause: string;
}

/** Is told what happens to the registers. */
export interface Observer {
  noteChange(holding: Holding, isHeld: boolean): void;
  noteLateUse(holding: Holding, register: Register, successor: Holding | undefined): void;
}

const FILES: readonly File[] = ['s', 'v', 'a'];

export class Allocator {
  /** How many registers of each file there are up to the highest that was ever held. */
  readonly used: Record<File, number> = { s: 0, v: 0, a: 0 };
  private readonly holders: Record<File, (Holding | undefined)[]> = { s: [], v: [], a: [] };
  private scope: Holding[] = [];
  private depth = 0;

  /** @param subject The kernel or function, as messages name it. */
  constructor(
    private readonly hardware: Hardware,
    private readonly subject: string,
    private readonly budget: Budget,
    private readonly observer: Observer,
  ) {}

  allocate(file: File, name: string, width: number = 1, alignment: number = 1): Register {
    const first = this.find(file, name, width, alignment);
    const holding = this.hold(name, file, first, width);
    const shared = tuple(file, first, width);
    return this.depth === 0 ? shared : shared.copyFor(holding);
  }

  /** For what only a helper uses. */
  allocateHidden(file: File, name: string, width: number = 1): Register {
    const first = this.find(file, name, width);
    this.hold(name, file, first, width).isGiven = false;
    return tuple(file, first, width);
  }

  /** The first of some free registers, which stay free. */
  find(file: File, name: string, width: number, alignment: number = 1): number {
    if (typeof name !== 'string')
      throw this.misuse(`a register's name is a string, and comes first: it is ${show(name)}`);
    if (!TUPLE_WIDTHS.includes(width))
      throw this.misuse(`${name} has the width ${show(width)}; allowed are 1 to 12, 16 and 32`);
    if (alignment !== 1 && !(alignment >= 1 && Number.isInteger(Math.log2(alignment))))
      throw this.misuse(`${name} has the alignment ${show(alignment)}, which is no power of two`);
    const natural = file === 's' ? scalarAlignment(width) : width > 1 ? this.hardware.vgprAlignment : 1;
    const step = Math.max(natural, alignment);
    const holders = this.holders[file];
    const limit = this.limitOf(file);
    for (let first = 0; first + width <= limit; first += step) {
      let free = 0;
      while (free < width && holders[first + free] === undefined) free++;
      if (free === width) return first;
    }
    throw this.exhausted(file, name, width, step);
  }

  /** Takes the very registers. */
  hold(name: string, file: File, first: number, width: number): Holding {
    if (first + width > this.limitOf(file)) throw this.exhausted(file, name, width, 1);
    const holders = this.holders[file];
    for (let index = first; index < first + width; index++) {
      const rival = holders[index];
      if (rival)
        throw this.misuse(`${name} cannot have ${tupleName(file, first, width)}: ${rival.name} holds ${file}${index}`);
    }
    const holding = new Holding(name, file, first, width, this);
    for (let index = first; index < first + width; index++) holders[index] = holding;
    this.used[file] = Math.max(this.used[file], first + width);
    this.scope.push(holding);
    this.observer.noteChange(holding, true);
    return holding;
  }

  reserve(name: string, register: unknown): void {
    const { file, index, width } = this.numbered(register);
    this.hold(String(name), file, index, width).isReserved = true;
  }

  isHeld(holding: Holding): boolean {
    return this.holders[holding.file][holding.first] === holding;
  }

  release(holding: Holding): void {
    const holders = this.holders[holding.file];
    if (holders[holding.first] !== holding) return;
    for (let index = holding.first; index < holding.first + holding.width; index++) holders[index] = undefined;
    holding.end();
    this.observer.noteChange(holding, false);
  }

  /** If one of them cannot be freed, none is. */
  free(registers: readonly unknown[]): void {
    const holdings = registers.map((register): Holding => {
      const { file, index, width, borrower } = this.numbered(register);
      const holding = this.holders[file][index];
      if (borrower?.hasEnded && holding?.isReserved === false)
        throw this.misuse(`${show(register)} cannot be freed: that has been done, and it is now ${holding.name}`);
      if (holding?.first === index && holding.width === width) return holding;
      throw this.misuse(
        `${show(register)} cannot be freed: ${holding ? `it is not all of ${holding.name}` : 'it is not held'}`,
      );
    });
    for (const holding of holdings) this.release(holding);
  }

  /** What is allocated in `work` is free again afterwards. */
  within<Result>(work: () => Result): Result {
    const outer = this.scope;
    this.scope = [];
    this.depth++;
    try {
      return work();
    } finally {
      for (const holding of this.scope) this.release(holding);
      this.scope = outer;
      this.depth--;
    }
  }

  noteLateUse(holding: Holding, register: Register): void {
    const successor = this.holders[holding.file][register.index];
    if (!successor?.isReserved) this.observer.noteLateUse(holding, register, successor);
  }

  private numbered(register: unknown): Register & { file: File } {
    if (register instanceof Register && FILES.includes(register.file as File))
      return register as Register & { file: File };
    throw this.misuse(`${show(register)} is no SGPR, VGPR or AGPR`);
  }

  /** How many registers of a file may be used, as things stand. */
  limitOf(file: File): number {
    const { budget, used } = this;
    if (file === 's') return budget.s;
    const unit = this.hardware.agprOffsetUnit;
    if (unit === 0 || (file === 'v' && used.a === 0)) return Math.min(budget[file], budget.vectors);
    const left =
      file === 'a' ? budget.vectors - alignUp(used.v, unit) : Math.floor((budget.vectors - used.a) / unit) * unit;
    return Math.min(budget[file], left);
  }

  private misuse(cause: string): ObjectError {
    return invalidProgram(this.subject, cause);
  }

  private exhausted(file: File, name: string, width: number, step: number): ObjectError {
    const kind = `${file.toUpperCase()}GPR`;
    const wanted =
      width === 1 ? `one ${kind}` : `${width} ${kind}s in a row${step > 1 ? `, at a multiple of ${step}` : ''}`;
    const isShared = file !== 's' && this.hardware.agprOffsetUnit > 0;
    const holdings = (isShared ? (['v', 'a'] as const) : [file]).flatMap((each) => [...new Set(this.holders[each])]);
    const rows = holdings.flatMap((each) =>
      each ? [`\n  ${tupleName(each.file, each.first, each.width).padEnd(12)}${each.name}`] : [],
    );
    const limit = `the limit is ${Math.max(0, this.limitOf(file))}, ${this.budget.cause}`;
    const message = `${this.subject}: no room for ${name}, which needs ${wanted}; ${limit}.`;
    return new ObjectError(
      'out-of-registers',
      rows.length > 0 ? `${message} These are held:${rows.join('')}` : message,
    );
  }
}
