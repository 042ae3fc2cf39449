/** The page's state as the fragment of its address. It never reaches a server. */

export interface PageState {
  processor: string;
  waveSize: number;
  source: string;
}

/** A short link must not unpack into something that freezes the page. */
export const MAX_SOURCE_BYTES = 16 << 20;

export async function toFragment({ processor, waveSize, source }: PageState): Promise<string> {
  const packed = new Blob([source]).stream().pipeThrough(new CompressionStream('deflate-raw'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `#${new URLSearchParams({ processor, wave: String(waveSize), code })}`;
}

/** Rejects a damaged link. */
export async function fromFragment(fragment: string): Promise<PageState> {
  const parameters = new URLSearchParams(fragment.slice(1));
  const bytes = Uint8Array.from(atob(parameters.get('code') ?? ''), (character) => character.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      if ((size += chunk.length) > MAX_SOURCE_BYTES) throw new RangeError('the source is too large');
      controller.enqueue(chunk);
    },
  });
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw')).pipeThrough(limit);
  return {
    processor: parameters.get('processor') ?? '',
    waveSize: Number(parameters.get('wave')),
    source: await new Response(unpacked).text(),
  };
}
