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
  check: 'boolean',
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

/** Why an option would have no effect, if one would have none. */
function idleOption(options: AssembleOptions): string | undefined {
  const { output = 'obj', debug, check, hazards, warnings, system, codeObjectVersion } = options;
  const asksForDebug = debug && (debug.lines || debug.version || debug.directory || debug.mainFile || debug.prefixMap);
  if (asksForDebug && (output === 'asm' || output === 'bin'))
    return `debug goes with output: 'obj' or 'hsaco', and '${output}' has no debug information`;
  if ((check || hazards === 'check') && warnings === 'ignore')
    return `${check ? 'check' : "hazards: 'check'"} gives warnings, and warnings: 'ignore' would drop them`;
  if (codeObjectVersion && system && system !== 'amdhsa')
    return `codeObjectVersion goes with system: 'amdhsa', and this is '${system}'`;
  return undefined;
}

/** @param call What the messages call the function. */
export function checkArguments(call: string, source: Source, options: AssembleOptions): void {
  if (typeof source !== 'string' && !(ArrayBuffer.isView(source) && source.BYTES_PER_ELEMENT === 1)) {
    throw new EncodeError(
      'invalid-argument',
      `${call}: the source is ${show(source)}, and must be a string or a Uint8Array`,
    );
  }
  checkOptions(call, options, OPTIONS);
  checkOptions(`${call}: debug`, options.debug ?? {}, DEBUG_OPTIONS);
  const idle = idleOption(options);
  if (idle) throw new EncodeError('invalid-argument', `${call}: ${idle}`);
}

/** Assembles a source. A fault in it is a diagnostic in the result, and only a wrong argument throws. */
export function assemble(set: InstructionSet, source: Source, options: AssembleOptions = {}): AssembleResult {
  checkArguments('assemble', source, options);
  const { result } = assembleSource(set, source, options, []);
  if (!options.showEncoding || options.output === 'asm') return result;
  const { listing } = assembleSource(set, source, { ...options, output: 'asm', debug: undefined }, []).result;
  return { ...result, listing };
}
