/** docs/limits.md lists them. */
export const CONTAINER_LIMITS = {
  /** What one compressed bundle expands to. */
  expandedBytes: 2 ** 30,
  /** What all of a file's do. */
  allExpandedBytes: 2 ** 34,
  objectBytes: 2 ** 30,
  objects: 100_000,
  /** The name of a bundle's entry. */
  idBytes: 4096,
} as const;
