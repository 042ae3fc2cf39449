import { importFunctions } from '../generated/generations';
import { special } from '../generated/registers';
import type { Finding } from './analysis';
import { assemble } from './assembler/assemble';
import type { AssembleOptions, AssembleResult, Source } from './assembler/options';
import { bindFunctions, type FunctionFamily, type Functions } from './core/api';
import type { CodeBuffer } from './core/code-buffer';
import { checkOptions } from './core/known-options';
import type { AnyWidth } from './core/operand-types';
import { decodeAll, type UndecodedWord } from './decode/decode';
import type { Instruction } from './decode/instruction';
import { disassemble, type DisassembleOptions, type DisassembleResult } from './disassembler';
import { defineKernel, type Kernel, type KernelSpec } from './kernel/kernel';
import type { MendOptions } from './mend/mender';
import type { CheckOptions, MendedCode } from './mend/typed';
import type { InstructionSet } from './target/instruction-set';
import { loadInstructionSet } from './target/load';
import { selectTarget } from './target/select';
import * as operands from './core/public';
import type * as Mending from './mend/api';

const mending = (): typeof Mending => require('./mend/api');

export interface TargetOptions {
  /** By default the processor's own: 32 from gfx10 on, and 64 before. */
  readonly waveSize?: 32 | 64;
  /** As `-mattr` takes them: `['+real-true16', '-xnack']`. */
  readonly features?: readonly string[];
}

/** The typed API of a processor that is not known at compile time. Every check still runs when a function is called. */
export type AnyProcessor = typeof operands & {
  readonly emit: Readonly<Record<string, (code: CodeBuffer, ...operands: unknown[]) => void>>;
  readonly encode: Readonly<Record<string, (...operands: unknown[]) => Uint8Array>>;
} & Readonly<Record<SpecialName, AnyWidth>>;

/** The special registers that every processor has. Those of only some are there at run time too. */
type SpecialName = 'vcc' | 'vccLo' | 'vccHi' | 'exec' | 'execLo' | 'execHi' | 'm0' | 'srcScc';

interface Tools {
  /** Its present name: `gfx803` for `fiji`. */
  readonly processor: string;
  readonly waveSize: 32 | 64;
  /** A fault in the source is a diagnostic in the result. Only a wrong argument throws. */
  assemble(source: Source, options?: AssembleOptions): AssembleResult;
  /** Writes source for a code object, for raw code, or for hex text. */
  disassemble(input: Uint8Array | string, options?: DisassembleOptions): DisassembleResult;
  /** Reads raw code as instructions whose operands and modifiers are the values that `emit` takes. */
  decode(code: Uint8Array): (Instruction | UndecodedWord)[];
  /** The instructions that lack a wait or wait states, by ascending offset. */
  checkHazards(code: CodeBuffer | Uint8Array, options?: CheckOptions): Finding[];
  /** A copy of some code with the missing waits and wait states inserted, and with far branches made long. */
  mend(code: CodeBuffer | Uint8Array, options?: MendOptions & CheckOptions): MendedCode;
  /** Starts a kernel, which turns emitted code into a code object. */
  kernel<Argument extends string = never>(spec: KernelSpec<Argument>): Kernel<Argument>;
  /** @internal */
  readonly set: InstructionSet;
}

/** All that an entry point exports, with the assembler and the disassembler. */
export type Target<Api = AnyProcessor> = Api & Tools;

const functionsBySet = new WeakMap<InstructionSet, Functions>();

/** Thousands of functions are made only for a program that calls one. */
function functionsOf(set: InstructionSet, families: readonly FunctionFamily[]): Functions {
  if (!functionsBySet.has(set))
    functionsBySet.set(set, bindFunctions(set.generation, families, set.isa.processor, set.isa.features));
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
  const target: Tools & Functions = {
    ...operands,
    ...Object.fromEntries(registers),
    get emit(): Functions['emit'] {
      return functionsOf(set, families).emit;
    },
    get encode(): Functions['encode'] {
      return functionsOf(set, families).encode;
    },
    processor: set.target.processor.name,
    waveSize: set.target.waveSize,
    assemble: (source, settings) => assemble(set, source, settings),
    disassemble: (input, settings) => disassemble(set, input, settings),
    decode: (code) => decodeAll(set, code),
    checkHazards: (code, settings) => mending().checkHazards(set, code, settings),
    mend: (code, settings) => mending().mend(set, code, settings),
    kernel: (spec) => defineKernel(set, spec),
    set,
  };
  return target as unknown as Target<Api>;
}
