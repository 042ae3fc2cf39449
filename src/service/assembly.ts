/* Chooses a project's target, and assembles it. No other file of the service calls the assembler. */

import type { Analysis } from '../analysis/tuning/types';
import { type Diagnostic, fileError, fileWarning } from '../assembler/diagnostic';
import { analyzeSource } from '../assembler/fixing/analyze';
import type { AssembleOptions, AssembleResult } from '../assembler/options';
import { assembleSource } from '../assembler/run';
import { findProcessorIn } from '../assembler/translate';
import { EncodeError } from '../core/errors';
import { onDemand } from '../core/on-demand';
import type { ObjectFile } from '../object/model';
import { type InstructionSet, instructionSetFor } from '../target/instruction-set';
import { loadInstructionSet } from '../target/load';
import { selectTarget } from '../target/select';
import type { Project } from './project';
import type { Splice } from './text';

export interface Run extends AssembleResult {
  /** There is one after most errors too. */
  readonly object: () => ObjectFile | undefined;
}

/** Any processor loads the engine, which searches a source for its target. */
const ANY_PROCESSOR = 'gfx900';

const NO_TARGET =
  'no processor is given, so this source is not checked: add .amdgcn_target "amdgcn-amd-amdhsa--gfx942" or the like, or name one in the settings';

export class Assembly {
  /** With the wave size and features that the source has chosen. */
  readonly set: InstructionSet;
  /** Of the project as it is, with all findings. */
  readonly checked: Run;
  /** Empty after an error. */
  readonly analysis: () => Analysis = onDemand(() =>
    this.project.withInput([], (text, usual) =>
      analyzeSource(this.chosen.set, text, { ...usual, perInstruction: true }, this.chosen.attributes),
    ),
  );

  /** Of the project as it is, with the line of each instruction. */
  readonly mapped: () => Run = onDemand(() => this.run({ lineMap: true }));

  constructor(
    readonly project: Project,
    private readonly chosen: ChosenTarget,
  ) {
    const { set, ...checked } = this.run({ check: true });
    [this.set, this.checked] = [set, checked];
  }

  /** Assembles the project with some changes made to it, or for another target. */
  run(
    options: AssembleOptions = {},
    splices: readonly Splice[] = [],
    { set, attributes }: ChosenTarget = this.chosen,
  ): Run & { set: InstructionSet } {
    const { result, object, target } = this.project.withInput(splices, (text, usual) =>
      assembleSource(set, text, { ...usual, ...options }, attributes),
    );
    return { ...result, object: onDemand(object), set: instructionSetFor(target) };
  }
}

/** Whether any `.amdgcn_target` names a processor. A source may have one for each, under `.if`. */
const declares = (project: Project, processor: string): boolean =>
  project.main.text.includes(`-${processor}`) &&
  project
    .statementsOf(project.main)
    .some(
      ({ keyword, operands }) =>
        keyword === '.amdgcn_target' && new RegExp(`-${processor}[":]`).test(operands[0]?.text),
    );

export interface ChosenTarget {
  readonly set: InstructionSet;
  /** The items of `-mattr`. */
  readonly attributes: readonly string[];
}

export const loadChosen = async (target: string, attributes: readonly string[]): Promise<ChosenTarget> => ({
  set: await loadInstructionSet(selectTarget(target, attributes)),
  attributes,
});

/** Without a target, it gives the one diagnostic that says why. */
export async function chooseTarget(project: Project): Promise<ChosenTarget | Diagnostic> {
  const { target, forcesTarget, features = [] } = project.options;
  const { file } = project.main;
  try {
    const given = target === undefined ? undefined : selectTarget(target, features);
    const loaded = { set: await loadInstructionSet(given ?? selectTarget(ANY_PROCESSOR)), attributes: features };
    if (given && forcesTarget) return loaded;
    const { processor, obstacle } = project.withInput([], findProcessorIn);
    if (given && (!processor || processor === given.processor.name || declares(project, given.processor.name)))
      return loaded;
    if (!processor) return obstacle ?? fileWarning(file, NO_TARGET);
    return await loadChosen(processor, given ? [] : features);
  } catch (error) {
    if (!(error instanceof EncodeError)) throw error;
    return fileError(file, `in the settings: ${error.message}`);
  }
}
