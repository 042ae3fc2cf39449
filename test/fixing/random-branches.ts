import fc from 'fast-check';

/** Blocks whose sizes put many branches near a distance of 63 words. Each has a label, and branches to later ones. */
export const crowdedBlocks = fc.array(
  fc.record({
    ahead: fc.array(fc.integer({ min: 1, max: 2 }), { maxLength: 2 }),
    size: fc.oneof(fc.nat(2), fc.integer({ min: 58, max: 63 })),
  }),
  { minLength: 3, maxLength: 10 },
);

export const sourceOf = (blocks: { ahead: number[]; size: number }[]) =>
  blocks
    .map(
      ({ ahead, size }, at) =>
        `l${at}:\n${ahead.map((n) => `s_cbranch_scc1 l${at + n}\n`).join('')}.rept ${size}\ns_sleep 1\n.endr\n`,
    )
    .join('') + `l${blocks.length}:\nl${blocks.length + 1}:\n`;
