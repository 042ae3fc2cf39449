/** The page's state as the fragment of its address. It never reaches a server. */
import { sha256 } from '@noble/hashes/sha2';
import { hexByte } from './format';

export interface PageState {
  processor: string;
  waveSize: number;
  source: string;
}

/** A short link must not unpack into something that freezes the page. */
export const MAX_SOURCE_BYTES = 16 << 20;

const KEYS = ['processor', 'wave', 'code'];
const CHECK_BYTES = 6;

/** Deflate has no checksum, and most changes to it unpack into some other text. */
const checkOf = (values: readonly string[]): string =>
  Array.from(sha256(new TextEncoder().encode(values.join('&'))).subarray(0, CHECK_BYTES), hexByte).join('');

export async function toFragment({ processor, waveSize, source }: PageState): Promise<string> {
  const packed = new Blob([source]).stream().pipeThrough(new CompressionStream('deflate-raw'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const wave = String(waveSize);
  // The check comes first, so that a link that is cut short still has it.
  return `#${new URLSearchParams({ check: checkOf([processor, wave, code]), processor, wave, code })}`;
}

async function unpack(code: string): Promise<string> {
  const bytes = Uint8Array.from(atob(code), (character) => character.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      if ((size += chunk.length) > MAX_SOURCE_BYTES) throw new RangeError('the source is too large');
      controller.enqueue(chunk);
    },
  });
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw')).pipeThrough(limit);
  return new TextDecoder('utf-8', { fatal: true }).decode(await new Response(unpacked).arrayBuffer());
}

/** Rejects a damaged link. One of version 0.1.0 has no check, and starts with the processor. */
export async function fromFragment(fragment: string): Promise<PageState> {
  const parameters = new URLSearchParams(fragment.slice(1));
  // A program that passes a link on may turn %2B into +, which reads as a blank.
  const values = KEYS.map((key) => parameters.get(key)?.replaceAll(' ', '+') ?? '');
  const [processor, wave, code] = values;
  const hasCheck = parameters.has('check') || !fragment.startsWith('#processor=');
  if ((hasCheck && parameters.get('check') !== checkOf(values)) || !['32', '64'].includes(wave))
    throw new Error('the link is damaged');
  return { processor, waveSize: Number(wave), source: await unpack(code) };
}
