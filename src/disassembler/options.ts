/** How the source for an object or for raw code is written. */
export interface SourceOptions {
  /** Adds each instruction's address and words. For bytes as text it adds their bytes, as llvm-mc does. */
  readonly showEncoding?: boolean;
  /** Writes instructions and descriptors as text even where they have bits that no text sets. */
  readonly editable?: boolean;
  /** Keeps only this kernel, with the functions and data that it refers to. */
  readonly kernel?: string;
  /** Adds the file and line that the code came from, where the object has a line table. */
  readonly lineNumbers?: boolean;
  /** The same, with each line's text. It is asked for each file that the table names and does not hold. */
  readonly source?: (path: string) => string | undefined;
}

/** Why these options need a code object, if they do. */
export function needsObject({ kernel, lineNumbers, source }: SourceOptions): string | undefined {
  if (kernel !== undefined) return 'only a code object names its kernels';
  return lineNumbers || source ? 'only a code object has a table of lines' : undefined;
}
