import { EncodeError, show } from '../core/errors';
import { checkOptions, type OptionRules } from '../core/known-options';
import { OS_ABI } from '../object/header';
import type { InstructionSet } from '../target/instruction-set';
import type { AssembleOptions, AssembleResult, DebugOptions, Source } from './options';
import { assembleSource } from './run';

const OPTIONS: OptionRules<AssembleOptions> = {
  output: ['obj', 'hsaco', 'bin', 'asm', 'null'],
  fileName: 'string',
  showEncoding: 'boolean',
  include: 'function',
  symbols: 'record',
  system: Object.keys(OS_ABI),
  lineMap: 'boolean',
  hazards: ['check', 'fix'],
  longBranches: 'boolean',
  codeObjectVersion: [4, 5, 6],
  warnings: ['error', 'ignore'],
  debug: 'any',
};
const DEBUG_OPTIONS: OptionRules<DebugOptions> = {
  lines: 'boolean',
  version: [2, 3, 4, 5],
  directory: 'string',
  mainFile: 'string',
  prefixMap: 'record',
};

/** Assembles a source. A fault in it is a diagnostic in the result, and only a wrong argument throws. */
export function assemble(set: InstructionSet, source: Source, options: AssembleOptions = {}): AssembleResult {
  if (typeof source !== 'string' && !(ArrayBuffer.isView(source) && source.BYTES_PER_ELEMENT === 1)) {
    throw new EncodeError(
      'invalid-argument',
      `assemble: the source is ${show(source)}, and must be a string or a Uint8Array`,
    );
  }
  checkOptions('assemble', options, OPTIONS);
  checkOptions('assemble: debug', options.debug ?? {}, DEBUG_OPTIONS);
  return assembleSource(set, source, options, []).result;
}
