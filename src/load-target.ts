import { importFunctions } from '../generated/generations';
import { roles } from '../generated/processors';
import { special } from '../generated/registers';
import type { Finding } from './hazards/check';
import { assemble } from './assembler/assemble';
import type { AssembleOptions, AssembleResult, Source } from './assembler/options';
import type * as Capabilities from './capabilities';
import { addFallback } from './capabilities/fallback';
import type { Limits } from './capabilities/limits';
import type { MatrixShape } from './capabilities/matrix';
import type { Resources } from './capabilities/occupancy';
import { bindFunctions, type FunctionFamily, type Functions } from './core/api';
import type { CodeBuffer } from './core/code-buffer';
import { checkOptions } from './core/known-options';
import { onDemand } from './core/on-demand';
import { functionName } from './core/names';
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
import * as operands from './core/public';
import type * as Fixing from './hazards/api';

const fixing = onDemand((): typeof Fixing => require('./hazards/api'));
const kernels = onDemand((): typeof Kernels => require('./kernel/kernel'));
const programs = onDemand((): typeof Programs => require('./program/program'));
const capabilities = onDemand((): typeof Capabilities => require('./capabilities/index'));

export interface TargetOptions {
  /** By default the processor's own: 32 from gfx10 on, and 64 before. */
  readonly waveSize?: 32 | 64;
  /** As `-mattr` takes them: `['+real-true16', '-xnack']`. */
  readonly features?: readonly string[];
}

/** The instructions of a processor that is not known at compile time. Each also has its name of later generations. */
export type Emit = Readonly<Record<string, (code: CodeBuffer, ...operands: unknown[]) => void>>;
export type Encode = Readonly<Record<string, (...operands: unknown[]) => Uint8Array>>;

/** The typed API of a processor that is not known at compile time. Every check still runs when a function is called. */
export type AnyProcessor = typeof operands & { readonly emit: Emit; readonly encode: Encode } & Readonly<
    Record<SpecialName, AnyWidth>
  >;

/** The special registers that every target offers. Those of only some are there at run time too. */
type SpecialName = 'vcc' | 'vccLo' | 'vccHi' | 'exec' | 'execLo' | 'execHi' | 'm0' | 'srcScc' | 'nullReg';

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
  /** Whether `emit` has an instruction, by its mnemonic or by the name of its function. */
  has(name: string): boolean;
  /** The most waves that a SIMD holds of a kernel. It is 0 where not even one work-group fits. */
  occupancy(resources: Resources): number;
  /** A fault in the source is a diagnostic in the result. Only a wrong argument throws. */
  assemble(source: Source, options?: AssembleOptions): AssembleResult;
  /** Writes source for a code object, for raw code, or for hex text. */
  disassemble(input: Uint8Array | string, options?: DisassembleOptions): DisassembleResult;
  /** Reads raw code as instructions whose operands and modifiers are the values that `emit` takes. */
  decode(code: Uint8Array): (DecodedInstruction | UndecodedWord)[];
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

/** All that an entry point exports, with the assembler and the disassembler. */
export type Target<Api = AnyProcessor> = Api & Tools;

const functionsBySet = new WeakMap<InstructionSet, Functions>();

/** Thousands of functions are made only for a program that calls one. */
function functionsOf(set: InstructionSet, families: readonly FunctionFamily[]): Functions {
  if (!functionsBySet.has(set)) {
    const functions = bindFunctions(set.generation, families, set.isa.processor, set.isa.features, roles.endWave);
    for (const each of [functions.emit, functions.encode]) addFallback(set, each);
    functionsBySet.set(set, functions);
  }
  return functionsBySet.get(set)!;
}

function attributesOf(options: TargetOptions): readonly string[] {
  checkOptions('loadTarget', options, { waveSize: [32, 64], features: 'strings' });
  const { waveSize, features = [] } = options;
  return waveSize === undefined ? features : [...features, `+wavefrontsize${waveSize}`];
}

/**
 * Loads one processor: `await loadTarget('gfx942:xnack-')`.
 *
 * To check calls against a processor's types, name them: `loadTarget<typeof import('amdgpu-encoder/gfx942')>(id)`.
 */
export async function loadTarget<Api = AnyProcessor>(id: string, options: TargetOptions = {}): Promise<Target<Api>> {
  const set = await loadInstructionSet(selectTarget(id, attributesOf(options)));
  const { families } = await importFunctions[set.generation.name]();
  const registers = Object.entries(special).filter(([, { slot }]): boolean => set.isa.codes[slot] >= 0);
  let shapes: readonly MatrixShape[] | undefined;
  const target: Tools & Functions & { nullReg: AnyWidth } = {
    ...operands,
    nullReg,
    ...Object.fromEntries(registers),
    get emit(): Functions['emit'] {
      return functionsOf(set, families).emit;
    },
    get encode(): Functions['encode'] {
      return functionsOf(set, families).encode;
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
    has: (name) => !(name in Object.prototype) && functionName(String(name)) in functionsOf(set, families).emit,
    occupancy: (resources) => capabilities().occupancyFor(set.target, resources),
    assemble: (source, settings) => assemble(set, source, settings),
    disassemble: (input, settings) => disassemble(set, input, settings),
    decode: (code) => decodeAll(set, code),
    checkHazards: (code, settings) => fixing().checkHazards(set, code, settings),
    mend: (code, settings) => fixing().mend(set, code, settings),
    kernel: (spec) => kernels().defineKernel(set, spec),
    program: (settings) => programs().createProgram(set, functionsOf(set, families).emit, settings),
    set,
  };
  return target as unknown as Target<Api>;
}
