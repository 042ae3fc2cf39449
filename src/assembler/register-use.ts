import type { HighestRegisters } from '../object/descriptor';
import { type Section, SymbolType } from '../object/model';
import type { SourceSymbol } from './symbols';

export type RegisterFile = keyof HighestRegisters;
export type Highest = Record<RegisterFile, number>;

const none = (): Highest => ({ s: -1, v: -1, a: -1 });

function raise(highest: Highest, by: HighestRegisters): void {
  highest.s = Math.max(highest.s, by.s);
  highest.v = Math.max(highest.v, by.v);
  highest.a = Math.max(highest.a, by.a);
}

/** Follows which registers the instructions name, for the counter symbols and for each kernel's descriptor. */
export class RegisterUse {
  readonly counters: (readonly [RegisterFile, SourceSymbol])[] = [];
  /** Each label, and the registers of the code from it up to the next one, if that names any. */
  private readonly labels: SourceSymbol[] = [];
  private readonly stretches: (Highest | undefined)[] = [];
  /** What the instruction parser raises, and `collect` takes. */
  private pending: Highest = none();

  follow(highest: Highest): void {
    this.collect();
    this.pending = highest;
  }

  collect(): void {
    const { pending, stretches } = this;
    if (pending.s < 0 && pending.v < 0 && pending.a < 0) return;
    for (const [file, counter] of this.counters) counter.offset = Math.max(counter.offset, pending[file] + 1);
    if (stretches.length > 0) raise((stretches[stretches.length - 1] ??= none()), pending);
    pending.s = pending.v = pending.a = -1;
  }

  /** Told of each label in code that could start a kernel or a function. */
  startStretch(label: SourceSymbol): void {
    this.collect();
    this.labels.push(label);
    this.stretches.push(undefined);
  }

  /** The highest registers of each kernel, whose code reaches up to the next kernel or function of its section. */
  ofKernels(kernels: ReadonlySet<SourceSymbol>): Map<SourceSymbol, HighestRegisters> {
    this.collect();
    const used = new Map<SourceSymbol, Highest>();
    const open = new Map<Section | undefined, Highest | undefined>();
    this.labels.forEach((label, index) => {
      const isKernel = kernels.has(label);
      if (isKernel) used.set(label, none());
      if (isKernel || label.attributes?.type === SymbolType.function) open.set(label.section, used.get(label));
      const stretch = this.stretches[index];
      const highest = stretch && open.get(label.section);
      if (highest) raise(highest, stretch);
    });
    return used;
  }
}
