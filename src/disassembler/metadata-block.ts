import { assembleMetadata, printMetadata } from '../object/metadata';
import { MetadataError } from '../object/metadata/error';

/** A metadata note as YAML. It is `exact` if an `.amdgpu_metadata` block of it gives the very same record. */
export function readMetadata(record: Uint8Array, body: Uint8Array): { yaml: string; exact: boolean } | undefined {
  const yaml = printMetadata(body);
  if (yaml === undefined) return undefined;
  try {
    const again = assembleMetadata(yaml);
    return { yaml, exact: again.length === record.length && again.every((byte, at) => byte === record[at]) };
  } catch (error) {
    if (error instanceof MetadataError) return { yaml, exact: false };
    throw error;
  }
}
