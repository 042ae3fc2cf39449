import type { Scalar } from './scalar';

/** `at` is an offset into the block's text. */
export type MetadataNode =
  | { kind: 'scalar'; at: number; value: Scalar; text: string }
  | { kind: 'list'; at: number; items: MetadataNode[] }
  | { kind: 'map'; at: number; entries: Map<Scalar, MetadataNode> };

export const MAX_METADATA_DEPTH = 64;
