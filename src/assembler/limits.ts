import { limitError } from '../engine/source-error';

const MIB = 2 ** 20;

/** What keeps a hostile or mistaken source from taking all time and memory. docs/limits.md lists them. */
export const LIMITS = {
  sourceBytes: 512 * MIB,
  macroDepth: 256,
  includeDepth: 64,
  macroParameters: 1024,
  macros: 100_000,
  /** Macro calls, rounds of `.rept`, `.irp` and `.irpc`, and includes. */
  expansions: 10_000_000,
  /** The text that those stand for. */
  expandedBytes: 256 * MIB,
  outputBytes: 256 * MIB,
  /** Of one section without contents, such as `.bss`. */
  reservedBytes: 2 ** 32,
  /** The listing, and what `.print` prints. */
  textLength: 256 * MIB,
  sections: 30_000,
  /** How many `.if`s and `.pushsection`s can be open. */
  openBlocks: 10_000,
  /** Parentheses, calls and unary operators within each other. */
  nesting: 256,
  /** How many operations stand on top of each other in an expression that is not constant. */
  deferredDepth: 2000,
  symbols: 1_500_000,
  /** Values that are filled in at the end. */
  fixups: 1_500_000,
  /** Those of them that are left to the linker. */
  relocations: 500_000,
  /** Rows of the line table, and `.cfi_*` directives. */
  debugRows: 5_000_000,
  /** Operators and symbols in expressions that are not constant where they stand. */
  deferredTerms: 6_000_000,
  /** Each time the value of a symbol that is not constant is worked out counts once for each of its terms. */
  evaluationSteps: 50_000_000,
  /** A size that depends on later labels takes another pass. */
  passes: 10,
  /** Instructions and fragments of data in code that is checked or fixed. */
  fragments: 8_000_000,
  diagnostics: 200_000,
  /** A fault in a macro or a loop repeats with every round. */
  diagnosticsInExpansions: 1000,
} as const;

/** Counts something against its limit. */
export class Budget {
  private spent: number = 0;

  constructor(
    private readonly limit: number,
    private readonly what: string,
  ) {}

  spend(amount: number, at: number): void {
    this.spent += amount;
    if (this.spent > this.limit) throw limitError(at, this.what, this.limit);
  }
}
