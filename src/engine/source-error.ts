/**
 * A fault in source text. It is no `Error`, because a file can have thousands and a stack trace for each is slow:
 * the assembler catches it and reports a diagnostic.
 */
export class SourceError {
  constructor(
    /** Where it is in the engine's memory. */
    readonly at: number,
    readonly message: string,
  ) {}
}

/** A fault after which there is no point in reading on. */
export class FatalError extends SourceError {}

const MIB = 2 ** 20;

export function limitError(at: number, what: string, limit: number): FatalError {
  const figure = limit % MIB === 0 ? `${limit / MIB} MiB` : String(limit);
  return new FatalError(at, `${what}: the limit is ${figure}`);
}
