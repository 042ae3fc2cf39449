/* `npm run generate [-- DEFINITIONS OUTPUT]` */

import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { DefinitionError } from './definitions';
import { generate } from './generate';
import { load } from './load';
import { type Files, hashOf, isUpToDate, Output } from './output';
import { resultOf } from './workers';

// V8's optimisers would take a third of all the CPU time, for code that runs only once, and hold up the other threads.
setFlagsFromString('--no-turbo-inlining --no-wasm-tier-up --no-wasm-dynamic-tiering');

const ROOT = path.join(__dirname, '..');

function hashOfInput(folders: readonly string[]): string {
  const texts = folders.flatMap((folder): string[] => {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name): boolean =>
      /\.(json|ts|hbs)$/.test(name),
    );
    return names.sort().map((name): string => name + readFileSync(path.join(folder, name), 'utf8'));
  });
  return hashOf([process.env.ENGINE_DEBUG, ...texts].join('\0'));
}

/** Starts to make a folder's files, unless it is up to date. The result writes them. */
function prepare(
  folder: string,
  inputs: readonly string[],
  fill: (files: Files) => Promise<unknown>,
): () => Promise<void> {
  const input = hashOfInput([...inputs, __dirname, ...['core', 'engine'].map((name) => path.join(ROOT, 'src', name))]);
  if (isUpToDate(folder, input)) return async (): Promise<void> => console.log(`${folder}/ is up to date`);
  const output = new Output(folder);
  const filling = fill(output);
  // A fault is reported when this folder's turn comes.
  filling.catch((): void => {});
  return async (): Promise<void> => {
    await filling;
    console.log(`${folder}/: ${await output.write(input)} of ${output.size} files written`);
  };
}

async function addEngine(files: Files): Promise<void> {
  for (const [name, content] of await resultOf<Files>(path.join(__dirname, 'engine/worker.ts')))
    files.set(name, content);
}

async function main([definitions = 'defs', folder = 'generated']: string[]): Promise<void> {
  const sources = ['engine', 'src/syntax', 'src/assembler', 'src/object'].map((name) => path.join(ROOT, name));
  // The engine compiles on another core while this one works through the definitions.
  const writeEngine = prepare(path.join(folder, 'engine'), sources, addEngine);
  const inputs = [definitions, path.join(ROOT, 'engine/base')];
  await prepare(folder, inputs, async (files) => generate(load(definitions), undefined, files))();
  await writeEngine();
}

main(process.argv.slice(2)).catch((error: unknown): void => {
  console.error(error instanceof DefinitionError ? `error: ${error.message}` : error);
  // It does not wait for the other threads.
  process.exit(1);
});
