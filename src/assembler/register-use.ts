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

/** The code from a label up to the next one. */
interface Stretch extends Highest {
  readonly label: SourceSymbol;
}

/** Follows which registers the instructions name, for the counter symbols and for each kernel's descriptor. */
export class RegisterUse {
  readonly counters: (readonly [RegisterFile, SourceSymbol])[] = [];
  private readonly stretches: Stretch[] = [];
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
    if (stretches.length > 0) raise(stretches[stretches.length - 1], pending);
    pending.s = pending.v = pending.a = -1;
  }

  /** Told of each label in code that could start a kernel or a function. */
  startStretch(label: SourceSymbol): void {
    this.collect();
    this.stretches.push({ label, s: -1, v: -1, a: -1 });
  }

  /** The highest registers of each kernel, whose code reaches up to the next kernel or function of its section. */
  ofKernels(kernels: ReadonlySet<SourceSymbol>): Map<SourceSymbol, HighestRegisters> {
    this.collect();
    const used = new Map<SourceSymbol, Highest>();
    const open = new Map<Section | undefined, Highest | undefined>();
    for (const stretch of this.stretches) {
      const { label } = stretch;
      if (kernels.has(label)) used.set(label, none());
      if (kernels.has(label) || label.attributes?.type === SymbolType.function)
        open.set(label.section, used.get(label));
      const highest = open.get(label.section);
      if (highest) raise(highest, stretch);
    }
    return used;
  }
}
