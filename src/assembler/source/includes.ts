import { show, tagOf } from '../../core/errors';
import { SourceError } from '../../engine/source-error';
import type { IncludeResolver, Source } from '../options';
import { bytesOf, SourceFile } from './source-file';

export const NOT_FOUND = 'Could not find';

type Found = NonNullable<ReturnType<IncludeResolver>>;

/** A resolver's answer, with the name that it has given the file or else the one that it was asked for. */
export function withName(answer: Found, asked: string): { name: string; content: Source } {
  if (typeof answer !== 'object' || !('content' in answer)) return { name: asked, content: answer };
  const { name = asked, content } = answer;
  return { name, content };
}

function contentOf(content: unknown): Uint8Array | undefined {
  if (typeof content === 'string') return bytesOf(content);
  if (ArrayBuffer.isView(content)) return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  return tagOf(Object(content)).endsWith('ArrayBuffer') ? new Uint8Array(content as ArrayBuffer) : undefined;
}

/** The resolver is the caller's code, so its answer can be anything. */
function fileOf(answer: Found, asked: string, at: number): SourceFile {
  const { name, content } = withName(answer, asked);
  const bytes = contentOf(content);
  if (bytes !== undefined && typeof name === 'string') return new SourceFile(name, bytes);
  const wanted =
    tagOf(Object(content)) === 'Promise'
      ? 'assemble does not wait, so read the file beforehand'
      : 'it must give a string, bytes, { name, content } or undefined';
  throw new SourceError(at, `the include resolver gave ${show(answer)} for '${asked}': ${wanted}`);
}

/** Asks the resolver for each file once, so that a loop or another pass reads nothing again. */
export class Includes {
  private readonly found = new Map<string, SourceFile>();

  constructor(private readonly resolver: IncludeResolver | undefined) {}

  find(name: string, from: string, at: number, directive: 'include' | 'incbin'): SourceFile {
    const key = `${from}\0${name}`;
    let file = this.found.get(key);
    if (!file) {
      const answer = this.resolver?.(name, from);
      if (answer === undefined || answer === null) {
        const cause = this.resolver ? '' : ': no include resolver was given';
        throw new SourceError(at, `${NOT_FOUND} ${directive} file '${name}'${cause}`);
      }
      this.found.set(key, (file = fileOf(answer, name, at)));
    }
    return file;
  }
}
