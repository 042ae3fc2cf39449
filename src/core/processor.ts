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
