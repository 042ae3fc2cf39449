/** A part that is loaded when it is first used. `require` would look its path up at each of a million lines. */
export function onDemand<Part>(load: () => Part): () => Part {
  let part: Part | undefined;
  return (): Part => (part ??= load());
}
