import { importFunctions } from '../generated/generations';
import { roles } from '../generated/processors';
import { special } from '../generated/registers';
import { cached } from './core/cached';
import type { Finding } from './hazards/check';
import { assemble } from './assembler/assemble';
import type { AssembleOptions, AssembleResult, Source } from './assembler/options';
import type { Diagnostic } from './assembler/diagnostic';
import type { AnalyzeResult } from './assembler/fixing/analyze';
import type * as Examining from './disassembler/examine';
import type * as Capabilities from './capabilities';
import { withFallback } from './capabilities/fallback';
import type { Limits } from './capabilities/limits';
import type { MatrixShape } from './capabilities/matrix';
import type { MatrixLayout } from './capabilities/matrix-layout';
import type { Resources } from './capabilities/occupancy';
import { bindFunctions, type FunctionModule, type Functions, type FunctionTables } from './core/api';
import type { CodeBuffer } from './core/code-buffer';
import { checkOptions } from './core/known-options';
import { onDemand } from './core/on-demand';
import { type FunctionName, functionName } from './core/names';
import type { AnyWidth } from './core/operand-types';
import { decodeAll, type UndecodedWord } from './flow/decode-code';
import type { DecodedInstruction } from './decode/instruction';
import { disassemble, type DisassembleOptions, type DisassembleResult } from './disassembler';
import type { HiddenArgument } from './kernel/hidden-arguments';
import type * as Kernels from './kernel/kernel';
import type { MendOptions } from './hazards/fix/fixer';
import type { CheckOptions, MendedCode } from './hazards/typed';
import type * as Programs from './program/program';
import type { Program, ProgramOptions } from './program/types';
import type { InstructionSet } from './target/instruction-set';
import { loadInstructionSet } from './target/load';
import { selectTarget } from './target/select';
import type { AnyProcessor, EntryFor, TargetOf } from './target-types';
import * as operands from './core/public';
import type * as Fixing from './hazards/api';

const fixing = onDemand((): typeof Fixing => require('#hazards/api'));
const examining = onDemand((): typeof Examining => require('#disassembler/examine'));
const kernels = onDemand((): typeof Kernels => require('#kernel/kernel'));
const programs = onDemand((): typeof Programs => require('#program/program'));
const capabilities = onDemand((): typeof Capabilities => require('#capabilities/index'));

export interface TargetOptions<
  Size extends 32 | 64 | undefined = 32 | 64 | undefined,
  Feature extends string = string,
> {
  /** By default the processor's own: 32 from gfx10 on, and 64 before. */
  readonly waveSize?: Size;
  /** As `-mattr` takes them: `['+real-true16', '-xnack']`. */
  readonly features?: readonly Feature[];
}

/** `null`. Before gfx10, an instruction refuses it. */
export const nullReg = special.nullReg as unknown as AnyWidth;

interface Tools {
  /** Its present name: `gfx803` for `fiji`. */
  readonly processor: string;
  readonly waveSize: 32 | 64;
  /** Under LLVM's names, where LLVM has one: `dpp`, `mai-insts`, `wavefrontsize32`. */
  readonly features: ReadonlySet<string>;
  readonly limits: Limits;
  readonly matrixShapes: readonly MatrixShape[];
  /** Which lane and register holds each element of the operands of one of `matrixShapes`. */
  matrixLayout(instruction: MatrixShape | string): MatrixLayout;
  /** Whether `emit` has an instruction, by its mnemonic or by the name of its function. */
  has(name: string): name is FunctionName;
  /** The most waves that a SIMD holds of a kernel. It is 0 where not even one work-group fits. */
  occupancy(resources: Resources): number;
  /** A fault in the source is a diagnostic in the result. Only a wrong argument throws. */
  assemble(source: Source, options?: AssembleOptions): AssembleResult;
  /** Writes source for a code object, for raw code, or for hex text. */
  disassemble(input: Uint8Array | string, options?: DisassembleOptions): DisassembleResult;
  /** Reads raw code as instructions whose operands and modifiers are the values that `emit` takes. */
  decode(code: Uint8Array): (DecodedInstruction | UndecodedWord)[];
  /** Every finding of `-check` about a source or a code object, each with its `code`, after the source's other diagnostics. */
  check(input: Examining.Examined, options?: Examining.ExamineOptions): Diagnostic[];
  /** What to tune in each kernel of a source or a code object. */
  analyze(input: Examining.Examined, options?: Examining.AnalyzeOptions): AnalyzeResult;
  /** The instructions that lack a wait or wait states, by ascending offset. */
  checkHazards(code: CodeBuffer | Uint8Array, options?: CheckOptions): Finding[];
  /** A copy of some code with the missing waits and wait states inserted, and with far branches made long. */
  mend(code: CodeBuffer | Uint8Array, options?: MendOptions & CheckOptions): MendedCode;
  /** Starts a kernel, which turns emitted code into a code object. */
  kernel<Argument extends string = never, Hidden extends HiddenArgument = never>(
    spec: Kernels.KernelSpec<Argument, Hidden>,
  ): Kernels.Kernel<Argument | Hidden>;
  /** Starts a code object of kernels, functions and data, with registers by name and with waits put in. */
  program(options?: ProgramOptions): Program;
  /** @internal */
  readonly set: InstructionSet;
}

/**
 * All that an entry point exports, with the assembler and the disassembler. `Target` takes any processor, and has every
 * name that one of them has. `Target<'gfx942' | 'gfx1100/wave64'>` checks each call against those.
 */
export type Target<Of = string> = [Of] extends [string] ? TargetOf<Of, Tools> : Of & Tools;

const functionsBySet = new WeakMap<InstructionSet, FunctionTables>();

/** Thousands of functions are made only for a program that calls one. */
function functionsOf(set: InstructionSet, modules: readonly FunctionModule[]): FunctionTables {
  return cached(functionsBySet, set, () => {
    const { emit, encode } = bindFunctions(set.generation, modules, set.isa.processor, set.isa.features, roles.endWave);
    return {
      emit: onDemand(() => withFallback(set, emit())),
      encode: onDemand(() => withFallback(set, encode())),
    };
  });
}

function attributesOf(options: TargetOptions): readonly string[] {
  checkOptions('loadTarget', options, { waveSize: [32, 64], features: 'strings' });
  const { waveSize, features = [] } = options;
  return waveSize === undefined ? features : [...features, `+wavefrontsize${waveSize}`];
}

/**
 * Loads one processor: `await loadTarget('gfx942:xnack-')`. Where the compiler knows the name, or a few that it may be,
 * it checks each call against them.
 */
export function loadTarget<
  Id extends string,
  Size extends 32 | 64 | undefined = undefined,
  Feature extends string = never,
>(id: Id, options?: TargetOptions<Size, Feature>): Promise<Target<EntryFor<Id, Size, Feature>>>;
/** Loads one processor, with the types of an entry point: `loadTarget<typeof import('amdgpu-encoder/gfx942')>(id)`. */
export function loadTarget<Api = AnyProcessor>(id: string, options?: TargetOptions): Promise<Target<Api>>;
export async function loadTarget(id: string, options: TargetOptions = {}): Promise<Tools> {
  const set = await loadInstructionSet(selectTarget(id, attributesOf(options)));
  const { modules } = await importFunctions[set.generation.name]();
  const registers = Object.entries(special).filter(([, { slot }]): boolean => set.isa.codes[slot] >= 0);
  let shapes: readonly MatrixShape[] | undefined;
  const target: Tools & Functions & { nullReg: AnyWidth } = {
    ...operands,
    nullReg,
    ...Object.fromEntries(registers),
    get emit(): Functions['emit'] {
      return functionsOf(set, modules).emit();
    },
    get encode(): Functions['encode'] {
      return functionsOf(set, modules).encode();
    },
    processor: set.target.processor.name,
    waveSize: set.target.waveSize,
    features: new Set(set.target.features),
    get limits(): Limits {
      return capabilities().limitsOf(set.target);
    },
    get matrixShapes(): readonly MatrixShape[] {
      return (shapes ??= capabilities().matrixShapes(set));
    },
    matrixLayout: (instruction) => capabilities().layoutFor(set.target, target.matrixShapes, instruction),
    has: (name): name is FunctionName =>
      !(name in Object.prototype) && functionName(String(name)) in functionsOf(set, modules).emit(),
    occupancy: (resources) => capabilities().occupancyFor(set.target, resources),
    assemble: (source, settings) => assemble(set, source, settings),
    disassemble: (input, settings) => disassemble(set, input, settings),
    decode: (code) => decodeAll(set, code),
    check: (input, settings) => examining().check(set, input, settings),
    analyze: (input, settings) => examining().analyze(set, input, settings),
    checkHazards: (code, settings) => fixing().checkHazards(set, code, settings),
    mend: (code, settings) => fixing().mend(set, code, settings),
    kernel: (spec) => kernels().defineKernel(set, spec),
    program: (settings) => programs().createProgram(set, functionsOf(set, modules).emit(), settings),
    set,
  };
  return target;
}
