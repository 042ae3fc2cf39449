/* `npm run migrate [-- DEFINITIONS]` */

import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { DefinitionError, FORMAT_VERSION, type Place } from '../definitions';
import { definitionFiles, parseJson } from '../load';
import { folderOf, isOutdated, migrate } from './folder';
import { isObject, isSame, type Json, type JsonObject } from './merge';

const DEFS = path.join(__dirname, '../../defs');
const SCHEMAS = 'schema/';

const git = (...words: string[]): string => execFileSync('git', words, { cwd: DEFS, encoding: 'utf8', stdio: 'pipe' });

/** The text of today's files, with the schemas. Where the user's have taken their place, the last commit has them. */
function currentTexts(folder: string): Map<string, string> {
  if (realpathSync(folder) === realpathSync(DEFS)) {
    const names = git('ls-tree', '-r', '--name-only', 'HEAD').split('\n');
    return new Map(names.filter((name) => name.endsWith('.json')).map((name) => [name, git('show', `HEAD:./${name}`)]));
  }
  const names = [...definitionFiles(DEFS), ...definitionFiles(path.join(DEFS, SCHEMAS)).map((name) => SCHEMAS + name)];
  return new Map(names.map((name) => [name, readFileSync(path.join(DEFS, name), 'utf8')]));
}

function readOwn(file: string): JsonObject {
  const content = parseJson(file) as Json;
  if (isObject(content) && (content.version === 1 || content.version === FORMAT_VERSION)) return content;
  throw new DefinitionError({ file, path: '/version' }, `must be 1 or ${FORMAT_VERSION}`);
}

async function formatted(name: string, content: JsonObject): Promise<string> {
  const filepath = path.join(DEFS, name);
  return format(JSON.stringify(content), { ...(await resolveConfig(filepath)), filepath });
}

async function main([folder = DEFS, ...rest]: string[]): Promise<void> {
  if (rest.length > 0 || !existsSync(folder)) throw new Error('name one folder of definitions, or none for defs/');
  const own = new Map(definitionFiles(folder).map((name) => [name, readOwn(path.join(folder, name))]));
  if (![...own.values()].some(isOutdated)) return console.log(`${folder} has no file of an earlier version`);
  const backup = `${path.resolve(folder)}.version-1`;
  if (existsSync(backup)) throw new Error(`the old files are to be kept in ${backup}, but that exists`);

  const texts = currentTexts(folder);
  const current = folderOf([...texts].filter(([name]): boolean => !name.startsWith(SCHEMAS)));
  if ([...current.values()].some(isOutdated))
    throw new Error(
      "today's definitions are missing: move yours to another folder, restore defs/, and name that folder",
    );
  const warn = ({ file, path: at }: Place, outcome: string): void =>
    console.warn(`warning: ${path.join(folder, file)}: ${at || '/'}: ${outcome}`);
  const migrated = migrate(own, current, warn);
  const changed = new Map([...texts].filter(([name]): boolean => name.startsWith(SCHEMAS)));
  for (const [name, content] of migrated) {
    if (isSame(content, own.get(name))) continue;
    changed.set(name, isSame(content, current.get(name)) ? texts.get(name)! : await formatted(name, content));
  }

  cpSync(folder, backup, { recursive: true, dereference: true });
  for (const name of own.keys()) if (!migrated.has(name)) rmSync(path.join(folder, name));
  for (const [name, text] of changed) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  console.log(`${folder} now has version ${FORMAT_VERSION}. The old files are in ${backup}`);
}

main(process.argv.slice(2)).catch((error: unknown): void => {
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
});
