import { hasFaultyDistance } from './branch';
import { meets } from './features';
import type { Form, Generation, Isa } from './form';
import { ABSENT, INLINE_VALUE, widthBit } from './operand-bits';
import type { Processor } from './processor';
import { FIRST_SLOTS } from './register';
import type { SymbolTables } from './symbolic';

export { type Isa, meets, type Processor };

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

class TargetIsa implements Isa {
  readonly formFeatures: number;
  readonly waveSize: 32 | 64;
  readonly laneMask: number;
  readonly codes: Int32Array;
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
    this.padsBranches = hasFaultyDistance(processor);
    this.codes = codesOf(generation, processor, features);
  }

  /** Made when the first symbolic operand is met. */
  get symbols(): SymbolTables {
    return (this.knownSymbols ??= this.generation.symbols(this.features));
  }
}

/** `features` holds one of `wavefrontsize32` and `wavefrontsize64`. */
export const createIsa = (generation: Generation, processor: Processor, features: ReadonlySet<string>): Isa =>
  new TargetIsa(generation, processor, features);
