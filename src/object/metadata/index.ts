/** Kernel metadata from YAML to its note. It brings in the YAML library, so load it when needed. */
import { packMetadata } from './pack';
import { parseMetadata } from './parse';
import type { MetadataNode } from './tree';
import { verifyMetadata } from './verify';

/** The note record for the lines between `.amdgpu_metadata` and its end. Throws a `MetadataError`. */
export function assembleMetadata(text: string, inspect?: (root: MetadataNode) => void): Uint8Array {
  const root = parseMetadata(text);
  verifyMetadata(root);
  inspect?.(root);
  return packMetadata(root);
}
