/* Assembles a source, and analyses the code that comes of it. */

import { analyzeCode } from '../../analysis/tuning';
import type { Analysis, KernelReport } from '../../analysis/tuning/types';
import { show } from '../../core/errors';
import { withEngine } from '../../engine/pool';
import { type InstructionSet, instructionSetFor } from '../../target/instruction-set';
import { type Diagnostic, fileError } from '../diagnostic';
import type { AssembleOptions, Source } from '../options';
import type { StoredSource } from '../source/source-file';
import { createJob } from '../translate';
import { assembleAndFix } from '.';
import { entryFinder } from './entries';
import type { Round } from './rounds';
import type { Stretch } from './stretches';

export interface AnalysisChoice {
  /** The only kernel to analyse. */
  readonly kernel?: string;
  /** Whether to give the live registers of every instruction. */
  readonly perInstruction?: boolean;
  /** @internal Whether the lines of the source are left out, since the user has never seen it. */
  readonly hidesLines?: boolean;
}

export interface AnalyzeResult extends Analysis {
  /** Whether there was no error. After one, nothing is analysed. */
  readonly ok: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

function analyzeRound(round: Round, stretches: readonly Stretch[], choice: AnalysisChoice): Analysis {
  const { target, job } = round.assembler;
  const withEntries = entryFinder(round);
  const codes = stretches.map((stretch) => ({ stretch, code: withEntries(stretch) }));
  const hasKernels = codes.some(({ code }): boolean => code.entries.some(({ kernel }) => kernel));
  const [kernels, functions]: KernelReport[][] = [[], []];
  for (const { stretch, code } of codes) {
    const reports = analyzeCode(instructionSetFor(target), code, {
      lineAt: choice.hidesLines ? undefined : (offset) => job.frames.outermostLine(stretch.positionAt(offset)),
      perInstruction: choice.perInstruction,
      isWanted: ({ name }) => choice.kernel === undefined || name === choice.kernel,
    });
    for (const [{ kernel }, report] of reports) (kernel || !hasKernels ? kernels : functions).push(report);
  }
  if (choice.kernel !== undefined && kernels.length + functions.length === 0)
    round.assembler.reporter.add(fileError(job.file.name, `there is no kernel or function ${show(choice.kernel)}`));
  return { kernels, functions };
}

/** @param attributes The items of `-mattr`. */
export const analyzeSource = (
  set: InstructionSet,
  source: Source | StoredSource,
  options: AssembleOptions & AnalysisChoice,
  attributes: readonly string[],
): AnalyzeResult & { readonly printed: string } =>
  withEngine((engine) => {
    let analysis: Analysis = { kernels: [], functions: [] };
    const job = createJob(engine, set, source, { ...options, output: 'null' }, attributes);
    const { assembler } = assembleAndFix(
      job,
      (round, stretches) => (analysis = analyzeRound(round, stretches(), options)),
    );
    const { failed, diagnostics } = assembler.reporter;
    return { ok: !failed, diagnostics, printed: assembler.printed, ...analysis };
  });
