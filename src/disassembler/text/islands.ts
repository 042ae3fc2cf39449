/** The parts of a section that are not written in its usual way, and what their writers share. */
import type { InstructionSet } from '../../target/instruction-set';
import type { Names } from './names';
import type { SourceOptions } from '../options';
import type { References } from './references';
import type { TextStore } from './section-text';

/** What all sections of an object share. */
export interface Context {
  readonly set: InstructionSet;
  readonly names: Names;
  readonly references: References;
  readonly options: SourceOptions;
  readonly store: TextStore;
  /** What the top of the source tells the reader. */
  readonly findings: { hasOddBits: boolean };
  /** Whether the `.amdhsa_kernel` and `.amdgpu_metadata` directives exist, in place of `.amd_kernel_code_t`. */
  readonly isHsa?: boolean;
  readonly isPal?: boolean;
}

export interface Island {
  readonly start: number;
  readonly end: number;
  /** The statement for all of it. Without one, it is data. */
  readonly block?: string;
  readonly comment?: string;
}

/** Text from a file as part of a comment, whatever it holds. */
export const inComment = (text: string): string => text.replace(/(?!\t)[\p{Cc}\p{Zl}\p{Zp}]/gu, '_');

export const asComment = (heading: string, lines: readonly string[]): string =>
  [heading, ...lines.map(inComment)].join('\n\t;   ');

export const oddBitsHint = ({ findings, options }: Context): string =>
  findings.hasOddBits && !options.editable
    ? '\n\t; Some of this is written as numbers, for bits that no text sets. -editable writes it as text.'
    : '';
