/** Kernel metadata between YAML and its note. This folder alone brings in the YAML library, so load it when needed. */
import { metadataNote } from '../note';
import { packMetadata } from './pack';
import { parseMetadata } from './parse';
import { verifyMetadata } from './verify';

export { printMetadata } from './print';

/** The note record for the lines between `.amdgpu_metadata` and its end. Throws a `MetadataError`. */
export function assembleMetadata(text: string): Uint8Array {
  const root = parseMetadata(text);
  verifyMetadata(text, root);
  return metadataNote(packMetadata(root));
}
