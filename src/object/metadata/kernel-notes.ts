import { decode } from '@msgpack/msgpack';
import type { Section } from '../model';
import { notesIn } from '../note';

export type KernelMetadata = Readonly<Record<string, unknown>>;

/** Each kernel's metadata, by the symbol of its descriptor. A note that cannot be read is passed over. */
export function kernelMetadata(sections: readonly Section[]): Map<unknown, KernelMetadata> {
  return new Map(
    notesIn(sections).flatMap(({ metadata }) => {
      try {
        const kernels = metadata ? (decode(metadata) as Record<string, KernelMetadata[]>)['amdhsa.kernels'] : [];
        return kernels.map((kernel) => [kernel['.symbol'], kernel] as const);
      } catch {
        return [];
      }
    }),
  );
}
