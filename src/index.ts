/* The root of the package: for programs that learn their processor at run time. */

export * from './core/public';
export type { Finding } from './analysis';
export { type Diagnostic, formatDiagnostic, type Note } from './assembler/diagnostic';
export type {
  AssembleOptions,
  AssembleResult,
  DebugOptions,
  IncludeResolver,
  MappedLabel,
  MappedLine,
} from './assembler/options';
export {
  type BundleOptions,
  type ByteSource,
  type CodeObject,
  type Container,
  createBundle,
  type KernelResources,
  link,
  type LinkOptions,
  type LinkResult,
  type ObjectChoice,
  openContainer,
} from './container';
export {
  type DisassembleObjectOptions,
  disassembleObject,
  type DisassembleOptions,
  type DisassembleResult,
} from './disassembler';
export type { UndecodedWord } from './decode/decode';
export type { Instruction, Operand } from './decode/instruction';
export type { ArgumentType, Kernel, KernelSpec, RegisterCounts } from './kernel/kernel';
export { type AnyProcessor, loadTarget, type Target, type TargetOptions } from './load-target';
export type { MendOptions } from './mend/mender';
export type { CheckOptions, MendedCode } from './mend/typed';
export { ObjectError } from './object/object-error';
