import { EncodeError, show } from '../core/errors';
import { checkOptions, type OptionRules } from '../core/known-options';
import { withEngine } from '../engine/pool';
import { OS_ABI } from '../object/header';
import type { InstructionSet } from '../target/instruction-set';
import type { Job } from './assembler';
import { needsPadding } from './branches';
import type { AssembleOptions, AssembleResult, DebugOptions, Source } from './options';
import { type Assembled, build, type Built, finish } from './output';
import { createJob, translate } from './translate';
import type * as Mending from './mending';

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

const mending = (): typeof Mending => require('./mending');

function run(job: Job): Built {
  if (job.options.hazards || job.options.longBranches) return mending().assembleAndMend(job);
  const built = build(translate(job));
  const isSound = built.contents !== undefined && !built.assembler.reporter.failed;
  return isSound && needsPadding(built.assembler) ? mending().assembleAndMend(job) : built;
}

/** @param attributes The items of `-mattr`. */
export const assembleSource = (
  set: InstructionSet,
  source: Source,
  options: AssembleOptions,
  attributes: readonly string[],
): Assembled => withEngine((engine) => finish(run(createJob(engine, set, source, options, attributes))));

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
