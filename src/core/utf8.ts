/* Made on first use: every entry point loads this, and typed calls also run where there are no such classes. */

import { onDemand } from './on-demand';

export const utf8Encoder: () => InstanceType<typeof TextEncoder> = onDemand(() => new TextEncoder());

/** A byte-order mark within a source stays a character. */
export const utf8Decoder: () => InstanceType<typeof TextDecoder> = onDemand(
  () => new TextDecoder('utf-8', { ignoreBOM: true }),
);

const strictUtf8Decoder: () => InstanceType<typeof TextDecoder> = onDemand(
  () => new TextDecoder('utf-8', { ignoreBOM: true, fatal: true }),
);

export function isUtf8(bytes: Uint8Array): boolean {
  try {
    strictUtf8Decoder().decode(bytes);
    return true;
  } catch {
    return false;
  }
}
