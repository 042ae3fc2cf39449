/** A fault of the command line or of a file, which is no place in the source. */
export class CommandError extends Error {}
