import { show, tagOf } from '../../core/errors';
import { SourceError } from '../../engine/source-error';
import type { IncludeResolver } from '../options';
import { bytesOf, SourceFile } from './source-file';

export const NOT_FOUND = 'Could not find';

/** A file that the caller's resolver found. */
export class IncludedFile {
  private file: SourceFile | undefined = undefined;

  constructor(
    private readonly name: string,
    readonly bytes: Uint8Array,
  ) {}

  get source(): SourceFile {
    return (this.file ??= new SourceFile(this.name, this.bytes));
  }
}

function contentOf(content: unknown): Uint8Array | undefined {
  if (typeof content === 'string') return bytesOf(content);
  if (ArrayBuffer.isView(content)) return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  return tagOf(Object(content)).endsWith('ArrayBuffer') ? new Uint8Array(content as ArrayBuffer) : undefined;
}

/** The resolver is the caller's code, so its answer can be anything. */
function fileOf(answer: unknown, asked: string, at: number): IncludedFile {
  const isNamed = typeof answer === 'object' && answer !== null && 'content' in answer;
  const { name = asked, content } = (isNamed ? answer : { content: answer }) as { name?: unknown; content: unknown };
  const bytes = contentOf(content);
  if (bytes !== undefined && typeof name === 'string') return new IncludedFile(name, bytes);
  const wanted =
    tagOf(Object(content)) === 'Promise'
      ? 'assemble does not wait, so read the file beforehand'
      : 'it must give a string, bytes, { name, content } or undefined';
  throw new SourceError(at, `the include resolver gave ${show(answer)} for '${asked}': ${wanted}`);
}

/** Asks the resolver for each file once, so that a loop or another pass reads nothing again. */
export class Includes {
  private readonly found = new Map<string, IncludedFile>();

  constructor(private readonly resolver: IncludeResolver | undefined) {}

  find(name: string, from: string, at: number, directive: 'include' | 'incbin'): IncludedFile {
    const key = `${from}\0${name}`;
    let file = this.found.get(key);
    if (!file) {
      const answer: unknown = this.resolver?.(name, from);
      if (answer === undefined || answer === null) {
        const cause = this.resolver ? '' : ': no include resolver was given';
        throw new SourceError(at, `${NOT_FOUND} ${directive} file '${name}'${cause}`);
      }
      this.found.set(key, (file = fileOf(answer, name, at)));
    }
    return file;
  }
}
