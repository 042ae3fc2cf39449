import { alignUp } from './model';

const HEADER_SIZE = 12;
const NT_AMDGPU_METADATA = 32;
const OWNER = new TextEncoder().encode('AMDGPU\0');
const BODY_OFFSET = HEADER_SIZE + alignUp(OWNER.length, 4);

/** The note record that holds a code object's MessagePack metadata. */
export function metadataNote(body: Uint8Array): Uint8Array {
  const record = new Uint8Array(BODY_OFFSET + alignUp(body.length, 4));
  const view = new DataView(record.buffer);
  view.setUint32(0, OWNER.length, true);
  view.setUint32(4, body.length, true);
  view.setUint32(8, NT_AMDGPU_METADATA, true);
  record.set(OWNER, HEADER_SIZE);
  record.set(body, BODY_OFFSET);
  return record;
}

export interface NoteRecord {
  readonly start: number;
  readonly end: number;
  /** The MessagePack bytes, if this is a metadata note. */
  readonly metadata: Uint8Array | undefined;
}

/** The whole records at the start of a note section. */
export function* noteRecords(section: Uint8Array): Generator<NoteRecord> {
  const view = new DataView(section.buffer, section.byteOffset, section.length);
  for (let start = 0; start + HEADER_SIZE <= section.length;) {
    const ownerSize = view.getUint32(start, true);
    const size = view.getUint32(start + 4, true);
    const body = start + HEADER_SIZE + alignUp(ownerSize, 4);
    const end = body + alignUp(size, 4);
    if (end > section.length) return;
    const isMetadata =
      view.getUint32(start + 8, true) === NT_AMDGPU_METADATA &&
      ownerSize === OWNER.length &&
      OWNER.every((byte, index) => section[start + HEADER_SIZE + index] === byte);
    yield { start, end, metadata: isMetadata ? section.subarray(body, body + size) : undefined };
    start = end;
  }
}
