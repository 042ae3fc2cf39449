import type { Diagnostic } from '../assembler/diagnostic';
import type { Content } from './io/files';
import type { Flags } from './flags';

/** What a run has to say. It has failed if a diagnostic is an error. */
export interface Outcome {
  /** After an error: the part of a listing that is good, or nothing. */
  readonly output?: Content;
  /** For standard output, wherever `output` goes. */
  readonly printed?: string;
  readonly diagnostics?: readonly Diagnostic[];
}

export const inputName = (flags: Flags): string => flags.input ?? '<stdin>';

export const toJson = (data: unknown): string =>
  `${JSON.stringify(data, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value), 2)}\n`;
