import { ObjectError } from '../object-error';

/** A fault in an `.amdgpu_metadata` block. */
export class MetadataError extends ObjectError {
  /** @param at An offset into the block's text. */
  constructor(
    readonly at: number,
    cause: string,
  ) {
    super('invalid-metadata', `invalid HSA metadata: ${cause}`);
  }
}
