import { cached } from '../core/cached';
import type { Form, Generation } from '../core/form';
import type { Isa } from '../core/isa';
import { prefixOf } from '../core/names';
import type * as Runtime from '../core/runtime';
import type { SymbolTables } from '../core/symbolic';
import type { TargetChoice } from './select';

/** What has been loaded of a generation. Sound code needs the tables alone, so the command loads the rest on demand. */
export interface GenerationParts {
  /** For the engine. */
  readonly tables: Uint8Array;
  readonly descriptions: () => Generation;
  readonly symbols: (features: ReadonlySet<string>) => SymbolTables;
}

/** A target with its generation. */
export class InstructionSet {
  readonly tables: Uint8Array;
  private knownIsa: Isa | undefined = undefined;
  private knownSymbols: SymbolTables | undefined = undefined;

  constructor(
    readonly target: TargetChoice,
    private readonly parts: GenerationParts,
  ) {
    this.tables = parts.tables;
  }

  get generation(): Generation {
    return this.parts.descriptions();
  }

  /** It brings in the registers' objects, which sound text never needs. */
  get isa(): Isa {
    const { processor, features } = this.target;
    return (this.knownIsa ??= (require('#core/runtime') as typeof Runtime).createIsa(
      this.generation,
      processor,
      features,
    ));
  }

  get symbols(): SymbolTables {
    return (this.knownSymbols ??= this.parts.symbols(this.target.features));
  }
}

export const generations: Map<string, GenerationParts> = new Map();
/** An engine is set up anew for each other set, so equal choices share one. */
const sets = new Map<string, InstructionSet>();

/** The choice's generation must be loaded. */
export function instructionSetFor(target: TargetChoice): InstructionSet {
  const { processor, features, xnack, sramecc } = target;
  const key = [processor.name, xnack, sramecc, ...features].join();
  return cached(sets, key, () => new InstructionSet(target, generations.get(processor.generation)!));
}

const halved = new WeakMap<InstructionSet, InstructionSet>();

/** The hardware reads the top bit of some 16-bit operands as `.h`, and the typed API always says so. */
export function withHalves(set: InstructionSet): InstructionSet {
  const { target } = set;
  if (!target.features.has('true16')) return set;
  return cached(halved, set, () =>
    instructionSetFor({ ...target, features: new Set(target.features).add('real-true16') }),
  );
}

/** The mnemonic that a name stands for in this generation. */
export function resolveAlias({ aliases }: Generation, name: string): string {
  return Object.hasOwn(aliases, name) ? aliases[name] : name;
}

/** All forms of a mnemonic in a generation, those that a given processor lacks included. */
export function formsOf({ families }: Generation, mnemonic: string): readonly Form[] {
  const prefix = prefixOf(mnemonic);
  return (
    families
      .find(({ prefixes, table }): boolean => prefixes.includes(prefix) && Object.hasOwn(table(), mnemonic))
      ?.table()[mnemonic] ?? []
  );
}
