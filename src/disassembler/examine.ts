/* `gpu.check` and `gpu.analyze`. An object or raw code is examined as the source that its disassembly is. */

import { checkArguments } from '../assembler/assemble';
import type { Diagnostic } from '../assembler/diagnostic';
import { type AnalysisChoice, type AnalyzeResult, analyzeSource } from '../assembler/fixing/analyze';
import type { AssembleOptions, Source } from '../assembler/options';
import { assembleSource } from '../assembler/run';
import { CodeBuffer } from '../core/code-buffer';
import { EncodeError } from '../core/errors';
import { checkOptions, type OptionRules } from '../core/known-options';
import type { InstructionSet } from '../target/instruction-set';
import { disassemble, isBinaryFile } from '.';
import { DEFAULT_FILE_NAME, disassemblyName, isNews } from './findings';

/** Source text or its UTF-8 bytes, a code object, or typed code. */
export type Examined = Source | CodeBuffer;

type SourceOptions = Pick<AssembleOptions, 'include' | 'symbols' | 'system' | 'codeObjectVersion' | 'longBranches'>;

export interface ExamineOptions extends SourceOptions {
  /** What diagnostics call the input. */
  readonly fileName?: string;
  /** Takes bytes for raw code, and not for source text. */
  readonly raw?: boolean;
}

export interface AnalyzeOptions extends ExamineOptions, Pick<AnalysisChoice, 'kernel' | 'perInstruction'> {}

const SOURCE_RULES: OptionRules<SourceOptions> = {
  include: 'any',
  symbols: 'any',
  system: 'any',
  codeObjectVersion: 'any',
  longBranches: 'any',
};
const RULES: OptionRules<ExamineOptions> = { ...SOURCE_RULES, fileName: 'string', raw: 'boolean' };

interface Prepared {
  /** Absent where the input cannot be disassembled. */
  readonly source: Source | undefined;
  readonly options: AssembleOptions;
  readonly isDisassembly: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

function prepare(call: string, set: InstructionSet, input: Examined, given: ExamineOptions): Prepared {
  const { include, symbols, system, codeObjectVersion, longBranches, fileName = DEFAULT_FILE_NAME } = given;
  const options = { include, symbols, system, codeObjectVersion, longBranches, fileName };
  const [bytes, raw] = input instanceof CodeBuffer ? [input.view(), true] : [input, given.raw];
  checkArguments(call, bytes, options);
  if (typeof bytes === 'string' && raw) throw new EncodeError('invalid-argument', `${call}: raw goes with bytes`);
  if (typeof bytes === 'string' || !(raw || isBinaryFile(bytes)))
    return { source: bytes, options, isDisassembly: false, diagnostics: [] };
  const idle = Object.keys(SOURCE_RULES).find((key): boolean => given[key as keyof SourceOptions] !== undefined);
  if (idle)
    throw new EncodeError('invalid-argument', `${call}: ${idle} goes with a source, and this is assembled already`);
  const { ok, text, diagnostics } = disassemble(set, bytes, { fileName, raw });
  return {
    source: ok ? text : undefined,
    options: { fileName: disassemblyName(fileName) },
    isDisassembly: true,
    diagnostics,
  };
}

export function check(set: InstructionSet, input: Examined, given: ExamineOptions = {}): Diagnostic[] {
  checkOptions('check', given, RULES);
  const { source, options, isDisassembly, diagnostics } = prepare('check', set, input, given);
  if (source === undefined) return [...diagnostics];
  const { result } = assembleSource(set, source, { ...options, output: 'null', check: true }, []);
  return result.diagnostics.filter((each): boolean => !isDisassembly || isNews(each));
}

export function analyze(set: InstructionSet, input: Examined, given: AnalyzeOptions = {}): AnalyzeResult {
  checkOptions('analyze', given, { ...RULES, kernel: 'string', perInstruction: 'boolean' });
  const { source, options, isDisassembly, ...prepared } = prepare('analyze', set, input, given);
  if (source === undefined) return { ok: false, diagnostics: prepared.diagnostics, kernels: [], functions: [] };
  const choice = { kernel: given.kernel, perInstruction: given.perInstruction, hidesLines: isDisassembly };
  const { ok, diagnostics, kernels, functions } = analyzeSource(set, source, { ...options, ...choice }, []);
  return { ok, diagnostics: diagnostics.filter((each): boolean => !isDisassembly || isNews(each)), kernels, functions };
}
