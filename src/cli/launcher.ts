#!/usr/bin/env node
/*
 * Starts the command, and loads its scripts with the V8 code caches that the build has taken after a run. Without them,
 * a third of a short run goes to compiling. This file is bundled alone, so it imports only types from the others.
 */

import { readFileSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';
import { Script } from 'node:vm';
import type * as Main from './main';

const cacheFileOf = (script: string): string => join(__dirname, 'cache', `${script}.v8`);

const loaded = new Map<string, { exports: object; source: Buffer; script: Script }>();

/**
 * A cache file has the script that it was made of, and then V8's data twice. V8 itself refuses the data of another version,
 * but looks only at the script's length, and would run damaged data. Comparing is quicker than loading a checksum's module.
 */
function cachedDataFor(name: string, source: Buffer): Buffer | undefined {
  try {
    const file = readFileSync(cacheFileOf(name));
    const middle = (source.length + file.length) >> 1;
    const data = file.subarray(source.length, middle);
    const isSound = source.equals(file.subarray(0, source.length)) && data.equals(file.subarray(middle));
    return isSound && data.length > 0 ? data : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Stands in for `require`. A name with `#` leads where `imports` of package.json says.
 *
 * @param folder That of the script that asks, within dist/.
 */
export function load(specifier: string, folder: string = '.'): unknown {
  const isPart = specifier.startsWith('#');
  if (!isPart && !specifier.startsWith('.')) return module.require(specifier);
  const name = isPart ? normalize(`${specifier.slice(1)}.js`) : join(folder, specifier);
  if (!name.endsWith('.js')) return module.require(join(__dirname, name));
  if (loaded.has(name)) return loaded.get(name)!.exports;
  const filename = join(__dirname, name);
  const source = readFileSync(filename);
  const wrapped = `(function (exports, require, __dirname) {${source.toString()}\n})`;
  const script = new Script(wrapped, { filename, cachedData: cachedDataFor(name, source) });
  const exports = {};
  loaded.set(name, { exports, source, script });
  script.runInThisContext()(exports, (other: string) => load(other, dirname(name)), dirname(filename));
  return exports;
}

/** For the build: the cache file of each script that has been loaded, with the functions that have run so far. */
export const cacheFiles = (): [path: string, content: Buffer][] =>
  Array.from(loaded, ([name, { source, script }]) => {
    const data = script.createCachedData();
    return [cacheFileOf(name), Buffer.concat([source, data, data])];
  });

if (require.main === module) {
  // All output has been written by then, and Node would take another millisecond to take its heap apart.
  process.once('beforeExit', () => process.exit());
  void (load('./main.js') as typeof Main).main(process.argv.slice(2));
}
