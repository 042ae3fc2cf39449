import { hasFaultyDistance } from './branch';
import { meets } from './features';
import type { Form, Generation } from './form';
import { ABSENT, INLINE_VALUE, widthBit } from './operand-bits';
import { FIRST_SLOTS } from './register';
import type { SymbolTables } from './symbolic';

export { meets };

/** A row of `defs/processors.json`, with what it inherits filled in. */
export interface Processor {
  /** The name in a target ID: `gfx803`, also where the user wrote `fiji`. */
  readonly name: string;
  /** Which generated instruction set it runs: `gfx9`, `gfx940`, `gfx1250`. */
  readonly generation: string;
  /** Major, minor and stepping. */
  readonly version: readonly [number, number, number];
  /** `EF_AMDGPU_MACH`. */
  readonly elfMachine: number;
  /** Under LLVM's names, where LLVM has one. */
  readonly features: readonly string[];
  /** The default comes first. */
  readonly waveSizes: readonly (32 | 64)[];
  /** How many registers of each file an instruction can name. */
  readonly registers: { readonly s: number; readonly v: number; readonly a: number; readonly ttmp: number };
  readonly aliases: readonly string[];
}

/** Room for every special register that the definitions name. */
const SLOT_COUNT = 256;

export const availableForms = (isa: Isa, forms: readonly Form[]): Form[] =>
  forms.filter((form): boolean => meets(isa.features, form[3]));

function codesOf(
  { firstTtmp, specials }: Generation,
  { registers }: Processor,
  features: ReadonlySet<string>,
): Int32Array {
  const codes = new Int32Array(SLOT_COUNT).fill(ABSENT, 1);
  for (let index = 0; index < registers.s; index++) codes[FIRST_SLOTS.s + index] = index;
  for (let index = 0; index < registers.ttmp; index++) codes[FIRST_SLOTS.ttmp + index] = firstTtmp + index;
  for (const [register, code, needs] of specials) {
    if (meets(features, needs)) codes[register.slot] = code;
  }
  return codes;
}

/** What an encoder needs to know of its target. */
export class Isa {
  /** A bit for each of the generation's `formFeatures` that it has. */
  readonly formFeatures: number;
  readonly waveSize: 32 | 64;
  /** The width of a lane mask, as bits of `Register.widths`. */
  readonly laneMask: number;
  /** By `Register.slot`: the code of a scalar register, or `ABSENT`. */
  readonly codes: Int32Array;
  /** Whether it gets one distance of a branch wrong. */
  readonly padsBranches: boolean;
  private knownSymbols: SymbolTables | undefined = undefined;

  constructor(
    readonly generation: Generation,
    readonly processor: Processor,
    readonly features: ReadonlySet<string>,
  ) {
    this.formFeatures = generation.formFeatures.reduce(
      (bits, name, at) => bits | (Number(features.has(name)) << at),
      0,
    );
    this.waveSize = features.has('wavefrontsize32') ? 32 : 64;
    this.laneMask = widthBit(this.waveSize / 32) | INLINE_VALUE;
    this.padsBranches = hasFaultyDistance(features);
    this.codes = codesOf(generation, processor, features);
  }

  /** Made when the first symbolic operand is met. */
  get symbols(): SymbolTables {
    return (this.knownSymbols ??= this.generation.symbols(this.features));
  }
}

/** `features` holds one of `wavefrontsize32` and `wavefrontsize64`. */
export const createIsa = (generation: Generation, processor: Processor, features: ReadonlySet<string>): Isa =>
  new Isa(generation, processor, features);
