import { ObjectError } from '../object-error';

/** A fault in the text of an `.amdgpu_metadata` block. */
export class MetadataError extends ObjectError {
  /** Both count from 0. */
  readonly line: number;
  readonly column: number;

  constructor(text: string, at: number, cause: string) {
    super('invalid-metadata', `invalid HSA metadata: ${cause}`);
    const lines = text.slice(0, at).split('\n');
    this.line = lines.length - 1;
    this.column = lines[this.line].length;
  }
}
