/* Tells a file that holds code objects by its first bytes. */

export const ELF_MAGIC = '\x7fELF';
export const BUNDLE_MAGIC = '__CLANG_OFFLOAD_BUNDLE__';
export const COMPRESSED_MAGIC = 'CCOB';
/** How many bytes `isContainer` looks at. */
export const HEAD_SIZE = BUNDLE_MAGIC.length;

export const EM_AMDGPU = 224;

export function startsWith(bytes: Uint8Array, magic: string): boolean {
  for (let at = 0; at < magic.length; at++) if (bytes[at] !== magic.charCodeAt(at)) return false;
  return true;
}

export const isElf = (head: Uint8Array): boolean => startsWith(head, ELF_MAGIC);

export const isBundle = (head: Uint8Array): boolean =>
  startsWith(head, BUNDLE_MAGIC) || startsWith(head, COMPRESSED_MAGIC);

/** An ELF file for another machine than the GPU. */
export const isHostFile = (head: Uint8Array): boolean =>
  isElf(head) && head.length >= HEAD_SIZE && head[18] + 256 * head[19] !== EM_AMDGPU;

export const isContainer = (head: Uint8Array): boolean => isBundle(head) || isHostFile(head);
