/* Formats generated files and puts them in place. A manifest of hashes spares work whose input has not changed. */

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { format, type Options } from 'prettier';

/** Contents by path. */
export type Files = Map<string, string | Uint8Array>;

interface Manifest {
  /** Of everything that the generator reads. */
  readonly input: string;
  /** By file: the hashes of its text before and after formatting. */
  readonly files: Record<string, readonly [string, string]>;
}

const MANIFEST = 'manifest.json';
/** `babel-ts` takes half the time of the `typescript` parser. Long lines and tabs save a megabyte. */
const STYLE: Options = {
  parser: 'babel-ts',
  printWidth: 200,
  useTabs: true,
  singleQuote: true,
  objectWrap: 'collapse',
};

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

/** Writes nothing until every file is formatted. Returns how many changed. */
export async function writeOutput(folder: string, files: Files, input: string): Promise<number> {
  const before = readManifest(folder);
  const after: Manifest = { input, files: {} };
  const changed: Files = new Map();
  for (const [name, text] of files) {
    const [source, result] = before.files[name] ?? [];
    const wanted = hashOf(JSON.stringify(STYLE) + hashOf(text));
    if (source !== wanted || !isIntact(path.join(folder, name), result))
      changed.set(name, typeof text === 'string' ? await format(text, STYLE) : text);
    after.files[name] = [wanted, changed.has(name) ? hashOf(changed.get(name)!) : result];
  }
  for (const [name, text] of changed) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  for (const name of Object.keys(before.files).filter((each): boolean => !files.has(each)))
    rmSync(path.join(folder, name), { force: true });
  writeFileSync(path.join(folder, MANIFEST), JSON.stringify(after, null, 1));
  return changed.size;
}
