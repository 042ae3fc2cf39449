export type ObjectErrorCode =
  'invalid-object' | 'link-failed' | 'invalid-metadata' | 'invalid-kernel' | 'invalid-program' | 'out-of-registers';

/** A code object that cannot be read, linked or built. */
export class ObjectError extends Error {
  override readonly name: string = 'ObjectError';

  constructor(
    readonly code: ObjectErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export const invalidObject = (cause: string): ObjectError => new ObjectError('invalid-object', cause);
