import { assembleSource } from '../assembler/run';
import { fileError, fileWarning } from '../assembler/diagnostic';
import type { AssembleOptions } from '../assembler/options';
import type { StoredSource } from '../assembler/source/source-file';
import { findProcessorIn } from '../assembler/translate';
import { HEAD_SIZE } from '../object/magic';
import { instructionSetFor } from '../target/instruction-set';
import { selectTarget } from '../target/select';
import { CommandError } from './command-error';
import type { Flags } from './flags';
import { includeResolver } from './io/input';
import { readEngine, readInstructionSet } from './load';
import { inputName, type Outcome } from './outcome';
import type * as Foreign from '../object/foreign';
import type * as Analyze from './analyze';
import type * as Inspect from './inspect';

const analyzing = (): typeof Analyze => require('#cli/analyze');

export const assembleOptions = (flags: Flags): AssembleOptions => ({
  output: flags.inspects ? 'null' : (flags.fileType as AssembleOptions['output']),
  fileName: inputName(flags),
  showEncoding: flags.showEncoding,
  include: includeResolver(flags.includeDirectories),
  symbols: flags.symbols,
  system: flags.system,
  lineMap: flags.fileType === 'ts' && !flags.explain,
  check: flags.check,
  hazards: flags.hazards,
  longBranches: flags.longBranches,
  codeObjectVersion: flags.codeObjectVersion,
  warnings: flags.warnings,
  debug: {
    ...flags.debug,
    directory: flags.debug.directory ?? (flags.debug.lines || flags.debug.version ? process.cwd() : undefined),
  },
});

/** With a triple alone, llvm-mc takes the oldest processor that has what the system needs. */
function oldestProcessor(flags: Flags): string {
  const ways = 'pass -mcpu=gfx942 or the like, or add .amdgcn_target';
  if (flags.system === undefined) throw new CommandError(`${inputName(flags)}: no processor is given: ${ways}`);
  return flags.system === 'amdhsa' ? 'gfx700' : 'gfx600';
}

/** What a binary file is, where that can be told. */
function foreignFormatOf(source: Uint8Array | StoredSource): string | undefined {
  const head = (source instanceof Uint8Array ? source : source.head).subarray(0, HEAD_SIZE);
  return head.includes(0) ? (require('#object/foreign') as typeof Foreign).foreignFormat(head) : undefined;
}

export function assembleInput(flags: Flags, source: Uint8Array | StoredSource): Outcome {
  const foreign = foreignFormatOf(source);
  if (foreign) return { diagnostics: [fileError(inputName(flags), foreign)] };
  const { fileType, attributes } = flags;
  const options = assembleOptions(flags);
  readEngine();
  const { processor, obstacle } = flags.processor
    ? { processor: flags.processor, obstacle: undefined }
    : findProcessorIn(source, options);
  if (!processor && obstacle?.severity === 'error') return { diagnostics: [obstacle] };
  if (!processor) {
    const oldest = oldestProcessor(flags);
    const outcome = assembleInput({ ...flags, processor: oldest }, source);
    const message = `no processor is given, so the code is for ${oldest}, as llvm-mc's would be; pass -mcpu, or add .amdgcn_target`;
    return { ...outcome, diagnostics: [fileWarning(inputName(flags), message), ...outcome.diagnostics!] };
  }

  const set = readInstructionSet(selectTarget(processor, attributes));
  if (flags.analysis === 'report') return analyzing().reportOnSource(flags, set, source, options);
  const { result, object, target } = assembleSource(set, source, options, attributes);
  const { printed, diagnostics } = result;
  const listed = { output: result.listing, printed, diagnostics };
  if (flags.analysis) return analyzing().analyzeOutput(flags, listed, instructionSetFor(target));
  if (options.output === 'asm') return listed;
  if (!result.ok || fileType === 'null') return { printed, diagnostics };
  if (!flags.inspects) return { output: result.bytes, printed, diagnostics };
  const { inspectObject } = require('#cli/inspect') as typeof Inspect;
  return { output: inspectObject(flags, instructionSetFor(target), object()!, result.labels), printed, diagnostics };
}
