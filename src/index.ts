/* The root of the package: for programs that learn their processor at run time. */

export * from './core/public';
export type { Finding } from './hazards/check';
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
  type ReplacedFile,
} from './container';
export {
  type DisassembleObjectOptions,
  disassembleObject,
  type DisassembleOptions,
  type DisassembleResult,
} from './disassembler';
export type { AnalyzeOptions, ExamineOptions } from './disassembler/examine';
export type { AnalyzeResult } from './assembler/fixing/analyze';
export type { KernelReport, LoopReport, NeedlessWait, OccupancyReport } from './analysis/tuning/types';
export type { UndecodedWord } from './flow/decode-code';
export type { DecodedInstruction as Instruction, Operand } from './decode/instruction';
export type { FindingCode, KernelFinding } from './kernel/findings';
export type { HiddenArgument } from './kernel/hidden-arguments';
export { KernelError } from './kernel/kernel-error';
export type { ArgumentType, BuildOptions, Kernel, KernelSpec, RegisterCounts } from './kernel/kernel';
export type { FunctionName } from './core/names';
export { loadTarget, nullReg, type Target, type TargetOptions } from './load-target';
export type { AnyProcessor, Emit, Encode } from './target-types';
export type { MendOptions } from './hazards/fix/fixer';
export type { CheckOptions, MendedCode } from './hazards/typed';
export { ObjectError } from './object/object-error';
export type { Limits } from './capabilities/limits';
export type { MatrixShape } from './capabilities/matrix';
export type { MatrixElement, MatrixLayout } from './capabilities/matrix-layout';
export type { Resources } from './capabilities/occupancy';
export type {
  Body,
  BufferOptions,
  FunctionBody,
  FunctionSpec,
  KernelBody,
  LdsArea,
  LdsRange,
  Program,
  ProgramData,
  ProgramFunction,
  ProgramKernel,
  ProgramKernelSpec,
  ProgramOptions,
} from './program/types';
