/* `npm run generate [-- DEFINITIONS OUTPUT]` */

import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { DefinitionError } from './definitions';
import { generate } from './generate';
import { load } from './load';
import { hashOf, isUpToDate, writeOutput } from './output';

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

async function main([definitions = 'defs', output = 'generated']: string[]): Promise<void> {
  const input = hashOfInput([definitions, __dirname, path.join(ROOT, 'src/core')]);
  if (isUpToDate(output, input)) return console.log(`${output}/ is up to date`);
  const files = generate(load(definitions));
  console.log(`${output}/: ${await writeOutput(output, files, input)} of ${files.size} files written`);
}

main(process.argv.slice(2)).catch((error: unknown): void => {
  console.error(error instanceof DefinitionError ? `error: ${error.message}` : error);
  process.exitCode = 1;
});
