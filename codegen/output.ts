/* Formats generated files and puts them in place. A manifest of hashes spares work whose input has not changed. */

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Formatter, STYLE } from './format';

/** Contents by path. */
export type Files = Map<string, string | Uint8Array>;

interface Manifest {
  /** Of everything that the generator reads. */
  readonly input: string;
  /** By file: the hashes of its text before and after formatting. */
  readonly files: Record<string, readonly [string, string]>;
}

const MANIFEST = 'manifest.json';

export const hashOf = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 24);

function readManifest(folder: string): Manifest {
  const file = path.join(folder, MANIFEST);
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Manifest) : { input: '', files: {} };
}

const isIntact = (file: string, hash: string): boolean => existsSync(file) && hashOf(readFileSync(file)) === hash;

export function isUpToDate(folder: string, input: string): boolean {
  const manifest = readManifest(folder);
  return (
    manifest.input === input &&
    Object.entries(manifest.files).every(([name, [, hash]]): boolean => isIntact(path.join(folder, name), hash))
  );
}

/** The files of one folder. One that has changed goes to the formatter as soon as it is set. */
export class Output extends Map<string, string | Uint8Array> {
  private readonly before: Manifest;
  private readonly hashes: Manifest['files'] = {};
  private readonly changed = new Set<string>();
  private readonly formatter = new Formatter();

  constructor(private readonly folder: string) {
    super();
    this.before = readManifest(folder);
  }

  override set(name: string, content: string | Uint8Array): this {
    const [source, result] = this.before.files[name] ?? [];
    const wanted = hashOf(JSON.stringify(STYLE) + hashOf(content));
    this.hashes[name] = [wanted, result];
    if (source !== wanted || !isIntact(path.join(this.folder, name), result)) {
      this.changed.add(name);
      if (typeof content === 'string') this.formatter.add(content);
    }
    return super.set(name, content);
  }

  /** Writes nothing until every file is formatted. Returns how many changed. */
  async write(input: string): Promise<number> {
    const { folder, hashes, formatter } = this;
    await formatter.finish();
    for (const name of this.changed) {
      const content = this.get(name)!;
      const result = typeof content === 'string' ? formatter.resultFor(content) : content;
      hashes[name] = [hashes[name][0], hashOf(result)];
      mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      writeFileSync(path.join(folder, name), result);
    }
    for (const name of Object.keys(this.before.files).filter((each): boolean => !this.has(each)))
      rmSync(path.join(folder, name), { force: true });
    writeFileSync(path.join(folder, MANIFEST), JSON.stringify({ input, files: hashes } satisfies Manifest, null, 1));
    return this.changed.size;
  }
}
