import { ObjectError } from '../object/object-error';

/** A fault of the command line or of a file, which is no place in the source. */
export class CommandError extends Error {}

export function refuse(message: string): never {
  throw new CommandError(message);
}

/** Throws an error again, with the file's name if it is about an object. */
export function rethrowIn(name: string, error: unknown): never {
  throw error instanceof ObjectError ? new CommandError(`${name}: ${error.message}`) : error;
}
