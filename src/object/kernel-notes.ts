import { decode } from '@msgpack/msgpack';
import { type Section, SectionType } from './model';
import { noteRecords } from './note';

export type KernelMetadata = Readonly<Record<string, unknown>>;

/** Each kernel's metadata, by the symbol of its descriptor. A note that cannot be read is passed over. */
export function kernelMetadata(sections: readonly Section[]): Map<unknown, KernelMetadata> {
  const notes = sections.flatMap(({ type, bytes }) => (type === SectionType.note ? [...noteRecords(bytes)] : []));
  return new Map(
    notes.flatMap(({ metadata }) => {
      try {
        const kernels = metadata ? (decode(metadata) as Record<string, KernelMetadata[]>)['amdhsa.kernels'] : [];
        return kernels.map((kernel) => [kernel['.symbol'], kernel] as const);
      } catch {
        return [];
      }
    }),
  );
}
