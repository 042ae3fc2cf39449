/**
 * Most of a short run goes into V8 parsing a generation's encoders. Node 20 has no compile cache, so the command keeps
 * V8's bytecode for its own chunks beside them, as Python does. Where it cannot write there, it only starts more slowly.
 */
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

/** The bytecode of a larger chunk is saved before any of its functions is compiled, since few runs need many of them. */
const SMALL_CHUNK = 0x40000;

type ChunkFunction = (exports: unknown, require: (name: string) => unknown) => void;

function readCache(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/** V8 trusts what it is given, so another process must never see a part of the file. */
function saveCache(path: string, script: Script): void {
  const temporary = `${path}.${process.pid}`;
  try {
    writeFileSync(temporary, '', { flag: 'wx' });
  } catch {
    return;
  }
  try {
    writeFileSync(temporary, script.createCachedData());
    renameSync(temporary, path);
  } catch {
    rmSync(temporary, { force: true });
  }
}

/** Small chunks, whose bytecode is saved at the end, with that of the functions that the run needed. */
const unsaved = new Map<string, Script>();

function runChunk(file: string, exports: unknown, load: (name: string) => unknown): void {
  // A chunk's name has the hash of its text, and V8 refuses the bytecode of another version.
  const cache = `${file}.cache`;
  const cachedData = readCache(cache);
  const source = readFileSync(file).toString();
  const script = new Script(`(function (exports, require) {${source}\n})`, { filename: file, cachedData });
  (script.runInThisContext() as ChunkFunction)(exports, load);
  if (cachedData && !script.cachedDataRejected) return;
  if (source.length > SMALL_CHUNK) saveCache(cache, script);
  else unsaved.set(cache, script);
}

/** Makes `require` load the files of a directory through the cache. */
export function cacheCodeIn(directory: string): void {
  const loadFile = require.extensions['.js'];
  const loaded = new Map<string, unknown>();
  const loadChunk = (file: string): unknown => {
    if (dirname(file) !== directory) return require(file);
    if (!loaded.has(file)) {
      loaded.set(file, {});
      runChunk(file, loaded.get(file), (name) =>
        name.startsWith('.') ? loadChunk(join(directory, name)) : require(name),
      );
    }
    return loaded.get(file);
  };
  process.once('exit', () => unsaved.forEach((script, cache) => saveCache(cache, script)));
  require.extensions['.js'] = (module, file): void => {
    if (dirname(file) === directory) module.exports = loadChunk(file);
    else loadFile(module, file);
  };
}
