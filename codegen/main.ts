/* `npm run generate [-- DEFINITIONS OUTPUT]` */

import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { DefinitionError } from './definitions';
import { engineFiles } from './engine/compile';
import { generate } from './generate';
import { load } from './load';
import { type Files, hashOf, isUpToDate, writeOutput } from './output';

const ROOT = path.join(__dirname, '..');

function hashOfInput(folders: readonly string[]): string {
  const texts = folders.flatMap((folder): string[] => {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name): boolean =>
      /\.(json|ts|hbs)$/.test(name),
    );
    return names.sort().map((name): string => name + readFileSync(path.join(folder, name), 'utf8'));
  });
  return hashOf(texts.join('\0'));
}

async function update(output: string, inputs: readonly string[], make: () => Promise<Files>): Promise<void> {
  const input = hashOfInput([...inputs, __dirname, ...['core', 'engine'].map((name) => path.join(ROOT, 'src', name))]);
  if (isUpToDate(output, input)) return console.log(`${output}/ is up to date`);
  const files = await make();
  console.log(`${output}/: ${await writeOutput(output, files, input)} of ${files.size} files written`);
}

async function main([definitions = 'defs', output = 'generated']: string[]): Promise<void> {
  await update(output, [definitions, path.join(ROOT, 'engine/base')], async () => generate(load(definitions)));
  const sources = ['engine', 'src/syntax', 'src/assembler'].map((name) => path.join(ROOT, name));
  await update(path.join(output, 'engine'), sources, engineFiles);
}

main(process.argv.slice(2)).catch((error: unknown): void => {
  console.error(error instanceof DefinitionError ? `error: ${error.message}` : error);
  process.exitCode = 1;
});
