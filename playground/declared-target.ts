/** What a source's `.amdgcn_target` says. */
import { listProcessors, type ProcessorInfo } from '../src/inspect';
import { targetDirectives } from '../src/service/syntax/scan';
import type { WaveSize } from './protocol';

export interface DeclaredTarget {
  readonly processor: ProcessorInfo;
  /** These come from the directive's comment, which the assembler obeys. */
  readonly waveSize: WaveSize | undefined;
  readonly attributes: readonly string[];
}

export const PROCESSORS: readonly ProcessorInfo[] = listProcessors();

export const processorNamed = (name: string): ProcessorInfo | undefined =>
  PROCESSORS.find((each) => each.name === name || each.aliases.includes(name));

/** The wanted size if the processor has it, and else its default. */
export const waveSizeOn = ({ waveSizes }: ProcessorInfo, wanted: number | undefined): WaveSize =>
  waveSizes.find((size) => size === wanted) ?? waveSizes[0];

/** Of several directives, as under `.if`, the one for `chosen` counts, or else the first. */
export function declaredTarget(source: string, chosen: string): DeclaredTarget | undefined {
  const all = targetDirectives(source).flatMap(({ processor: name, attributes }): DeclaredTarget[] => {
    const processor = processorNamed(name);
    const waveSize = processor?.waveSizes.find((size) => attributes.includes(`+wavefrontsize${size}`));
    return processor ? [{ processor, waveSize, attributes }] : [];
  });
  return all.find(({ processor }) => processor.name === chosen) ?? all[0];
}
