#!/usr/bin/env node
/*
 * Starts the command, and loads its scripts with the V8 code caches that the build has taken after a run. Without them,
 * a third of a short run goes to compiling. This file is bundled alone, so it imports only types from the others.
 */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as Main from './main';

const OWN_SCRIPT = /^\.\/[\w-]+\.js$/;
/** As `imports` of dist/package.json has it. Node takes ten times as long to work that out. */
const fileOfPart = (name: string): string =>
  `./${name.slice(name.startsWith('#generated/') ? '#generated/'.length : 1).replaceAll('/', '-')}.js`;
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

/** Stands in for `require`. */
export function load(specifier: string): unknown {
  const name = specifier.startsWith('#') ? fileOfPart(specifier) : specifier;
  if (!OWN_SCRIPT.test(name)) return module.require(name);
  if (loaded.has(name)) return loaded.get(name)!.exports;
  const filename = join(__dirname, name);
  const source = readFileSync(filename);
  const wrapped = `(function (exports, require, __filename, __dirname) {${source.toString()}\n})`;
  const script = new Script(wrapped, { filename, cachedData: cachedDataFor(name, source) });
  const exports = {};
  loaded.set(name, { exports, source, script });
  script.runInThisContext()(exports, load, filename, __dirname);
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
