/** What a source's `.amdgcn_target` says. */
import { listProcessors, type ProcessorInfo } from '../src/inspect';
import type { WaveSize } from './protocol';

export interface DeclaredTarget {
  readonly processor: ProcessorInfo;
  /** These come from the directive's comment, which the assembler obeys. */
  readonly waveSize: WaveSize | undefined;
  readonly features: readonly string[];
}

const COMMENT_OR_DIRECTIVE =
  /^[ \t]*\.amdgcn_target\s*"amdgcn-\w*-\w*-\w*-([\w-]+)[^"\n]*"(?:[ \t]*; -mattr=(\S+)[ \t]*$)?|"[^"\n]*"|(?:;|\/\/).*|\/\*[^]*?(?:\*\/|(?![^]))/gim;

export const PROCESSORS: readonly ProcessorInfo[] = listProcessors();

export const processorNamed = (name: string): ProcessorInfo | undefined =>
  PROCESSORS.find((each) => each.name === name || each.aliases.includes(name));

/** The wanted size if the processor has it, and else its default. */
export const waveSizeOn = ({ waveSizes }: ProcessorInfo, wanted: number | undefined): WaveSize =>
  waveSizes.find((size) => size === wanted) ?? waveSizes[0];

/** Of several directives, as under `.if`, the one for `chosen` counts, or else the first. */
export function declaredTarget(source: string, chosen: string): DeclaredTarget | undefined {
  if (!/\.amdgcn_target/i.test(source)) return undefined;
  const all: DeclaredTarget[] = [];
  for (const [, name, comment] of source.matchAll(COMMENT_OR_DIRECTIVE)) {
    const processor = name === undefined ? undefined : processorNamed(name);
    if (!processor) continue;
    const attributes = comment?.split(',') ?? [];
    all.push({
      processor,
      waveSize: processor.waveSizes.find((size) => attributes.includes(`+wavefrontsize${size}`)),
      // The others do not change how an instruction is read.
      features: attributes.filter((attribute) => /^[+-]real-true16$/.test(attribute)),
    });
  }
  return all.find(({ processor }) => processor.name === chosen) ?? all[0];
}
