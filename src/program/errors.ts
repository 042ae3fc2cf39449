import { ObjectError } from '../object/object-error';

/** A wrong use of the program builder. */
export const invalidProgram = (subject: string, cause: string): ObjectError =>
  new ObjectError('invalid-program', `${subject}: ${cause}`);
