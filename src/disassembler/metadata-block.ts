import { printMetadata } from '../object/metadata/print';

/** A metadata note as YAML. It is `exact` if an `.amdgpu_metadata` block of it gives the very same record. */
export function readMetadata(record: Uint8Array, body: Uint8Array): { yaml: string; exact: boolean } | undefined {
  const printed = printMetadata(body);
  if (!printed) return undefined;
  const { yaml, note } = printed;
  return { yaml, exact: note?.length === record.length && note.every((byte, at) => byte === record[at]) };
}
