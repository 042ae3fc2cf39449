/** A source with its settings. */
import type { CodeObject } from '../src';
import type { Job } from './protocol';

/** A bundle or a library with several code objects. */
export interface Bundle {
  readonly file: File;
  readonly objects: readonly CodeObject[];
  readonly shown: CodeObject;
}

export interface Origin {
  /** Of the file that it was opened from. */
  readonly fileName?: string;
  /** Which of that file's code objects it is, as in `2-gfx1100`. */
  readonly objectName?: string;
  /** It lasts as long as the page does. */
  readonly bundle?: Bundle;
  /** Whether it is an opened file, a link or the example, unchanged, and so needs no copy. */
  readonly isPristine?: boolean;
}

export interface Work extends Job, Origin {}

export type Settings = Omit<Work, 'source'>;

export const originOf = ({ fileName, objectName, bundle, isPristine }: Origin): Origin => ({
  fileName,
  objectName,
  bundle,
  isPristine,
});

export const jobOf = ({ processor, waveSize, source }: Work): Job => ({ processor, waveSize, source });
