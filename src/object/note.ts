import { utf8Encoder } from '../core/utf8';
import { alignUp, type Section, SectionType } from './model';

const HEADER_SIZE = 12;

/** Who defines a note, and its number there. */
export interface NoteKind {
  readonly owner: string;
  readonly type: number;
}

export const Note = {
  /** MessagePack, for amdhsa and for PAL. */
  metadata: { owner: 'AMDGPU', type: 32 },
  /** Code object v2 has these three: its own version, its processor's, and YAML. */
  objectVersion: { owner: 'AMD', type: 1 },
  processorVersion: { owner: 'AMD', type: 3 },
  yamlMetadata: { owner: 'AMD', type: 10 },
  /** `.amd_amdgpu_isa`. */
  targetName: { owner: 'AMD', type: 11 },
  /** Pairs of a register's number and its value. */
  palRegisters: { owner: 'AMD', type: 12 },
} as const;

export function noteRecord({ owner, type }: NoteKind, body: Uint8Array): Uint8Array {
  const bodyStart = HEADER_SIZE + alignUp(owner.length + 1, 4);
  const record = new Uint8Array(bodyStart + alignUp(body.length, 4));
  const view = new DataView(record.buffer);
  view.setUint32(0, owner.length + 1, true);
  view.setUint32(4, body.length, true);
  view.setUint32(8, type, true);
  record.set(utf8Encoder().encode(owner), HEADER_SIZE);
  record.set(body, bodyStart);
  return record;
}

/** The note record that holds a code object's MessagePack metadata. */
export const metadataNote = (body: Uint8Array): Uint8Array => noteRecord(Note.metadata, body);

export interface NoteRecord {
  readonly start: number;
  readonly end: number;
  /** One of `Note`, if it is any. */
  readonly kind: NoteKind | undefined;
  readonly body: Uint8Array;
  /** The MessagePack bytes, if this is a metadata note. */
  readonly metadata: Uint8Array | undefined;
}

/** The whole records at the start of a note section. */
export function* noteRecords(section: Uint8Array): Generator<NoteRecord> {
  const view = new DataView(section.buffer, section.byteOffset, section.length);
  for (let start = 0; start + HEADER_SIZE <= section.length;) {
    const ownerSize = view.getUint32(start, true);
    const size = view.getUint32(start + 4, true);
    const bodyStart = start + HEADER_SIZE + alignUp(ownerSize, 4);
    const end = bodyStart + alignUp(size, 4);
    if (end > section.length) return;
    const kind = Object.values(Note).find(
      ({ owner, type }) =>
        type === view.getUint32(start + 8, true) &&
        ownerSize === owner.length + 1 &&
        String.fromCharCode(...section.subarray(start + HEADER_SIZE, start + HEADER_SIZE + ownerSize)) === `${owner}\0`,
    );
    const body = section.subarray(bodyStart, bodyStart + size);
    yield { start, end, kind, body, metadata: kind === Note.metadata ? body : undefined };
    start = end;
  }
}

export const notesIn = (sections: readonly Section[]): NoteRecord[] =>
  sections.flatMap(({ type, bytes }) => (type === SectionType.note ? [...noteRecords(bytes)] : []));
