import { SourceError } from '../engine/source-error';
import type { IncludeResolver } from './options';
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

/** Asks the resolver for each file once, so that a loop or another pass reads nothing again. */
export class Includes {
  private readonly found = new Map<string, IncludedFile>();

  constructor(private readonly resolver: IncludeResolver | undefined) {}

  find(name: string, from: string, at: number, directive: 'include' | 'incbin'): IncludedFile {
    const key = `${from}\0${name}`;
    let file = this.found.get(key);
    if (!file) {
      const answer = this.resolver?.(name, from);
      if (answer === undefined) {
        const cause = this.resolver ? '' : ': no include resolver was given';
        throw new SourceError(at, `${NOT_FOUND} ${directive} file '${name}'${cause}`);
      }
      const named = typeof answer === 'object' && 'content' in answer ? answer : { name, content: answer };
      this.found.set(key, (file = new IncludedFile(named.name, bytesOf(named.content))));
    }
    return file;
  }
}
