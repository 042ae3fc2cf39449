/**
 * A fault in source text. It is no `Error`, because a file can have thousands and a stack trace for each is slow:
 * the assembler catches it and reports a diagnostic.
 */
export class SourceError {
  constructor(
    /** Byte offset in the text being scanned. */
    readonly at: number,
    readonly message: string,
  ) {}
}
