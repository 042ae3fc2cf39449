import { assembleSource } from '../assembler/assemble';
import type { AssembleOptions } from '../assembler/options';
import { findProcessorIn } from '../assembler/translate';
import { instructionSetFor } from '../target/instruction-set';
import { selectTarget } from '../target/select';
import { CommandError } from './command-error';
import { includeResolver } from './files';
import type { Flags } from './flags';
import { readEngine, readInstructionSet } from './load';
import { inputName, type Outcome } from './outcome';
import type * as Inspect from './inspect';

export function assembleInput(flags: Flags, source: Uint8Array): Outcome {
  const { fileType, attributes } = flags;
  const inspects = flags.explain || fileType === 'ts';
  const options: AssembleOptions = {
    output: inspects ? 'null' : fileType,
    fileName: inputName(flags),
    showEncoding: flags.showEncoding,
    include: includeResolver(flags.includeDirectories),
    symbols: flags.symbols,
    system: flags.system,
    lineMap: inspects,
    hazards: flags.hazards,
    longBranches: flags.longBranches,
  };
  readEngine();
  const { processor, obstacle } = flags.processor
    ? { processor: flags.processor, obstacle: undefined }
    : findProcessorIn(source, options);
  if (!processor && obstacle?.severity === 'error') return { diagnostics: [obstacle] };
  if (!processor) {
    const ways = 'pass -mcpu=gfx942 or the like, or add .amdgcn_target';
    throw new CommandError(`${inputName(flags)}: no processor is given: ${ways}`);
  }

  const set = readInstructionSet(selectTarget(processor, attributes));
  const { result, object, target } = assembleSource(set, source, options, attributes);
  const { printed, diagnostics } = result;
  if (options.output === 'asm') return { output: result.listing, printed, diagnostics };
  if (!result.ok || fileType === 'null') return { printed, diagnostics };
  if (!inspects) return { output: result.bytes, printed, diagnostics };
  const { inspectObject } = require('./inspect') as typeof Inspect;
  return { output: inspectObject(flags, instructionSetFor(target), object!, result.labels), diagnostics };
}
