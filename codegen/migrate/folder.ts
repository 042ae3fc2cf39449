/* Brings the definition files of an earlier release up to date. They get all that has changed since, and keep what their author changed. */

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { FORMAT_VERSION } from '../definitions';
import { withEffectClasses, withoutOwnPatterns } from './effect-classes';
import { type ConflictListener, type Folder, isObject, type Json, type JsonObject, merge } from './merge';

/** The commits whose definitions users may have, the newest first. Both have version 1. */
export const RELEASES = ['1903253', '8f67300'];

/** Version 1 could leave these files out, and then got the project's own. */
const HARDWARE_FILES = ['hardware.json', 'descriptor.json'];

/** `defs/` as it was released, without the schemas. The archive is a JSON object from path to text, and never changes. */
export function releasedFiles(release: string): Record<string, string> {
  const archive = readFileSync(path.join(__dirname, 'released', `${release}.json.br`));
  return JSON.parse(brotliDecompressSync(archive).toString()) as Record<string, string>;
}

export const folderOf = (texts: Iterable<readonly [string, string]>): Folder =>
  new Map(Array.from(texts, ([name, text]) => [name, JSON.parse(text) as JsonObject]));

export const isOutdated = (file: JsonObject): boolean => file.version !== FORMAT_VERSION;

/** The keys that version 2 has renamed, each below the key that holds it. */
const RENAMED: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  '': { idle: 'nop' },
  roles: { idle: 'nop' },
  effects: { idles: 'waitStates' },
};

function withNewKeys(value: Json, holder: string): Json {
  if (Array.isArray(value)) return value.map((item): Json => withNewKeys(item, holder));
  if (!isObject(value) || !Object.hasOwn(RENAMED, holder)) return value;
  const renamed = new Map(Object.entries(RENAMED[holder]));
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [
      renamed.get(key) ?? key,
      holder === '' ? withNewKeys(each, key) : each,
    ]),
  );
}

const upgraded = (file: JsonObject | undefined, current: Folder): Json | undefined =>
  file && withNewKeys(withEffectClasses(file, current), '');

/** Each entry of each section, as text. */
const entriesOf = (files: Iterable<JsonObject>): string[] =>
  [...files]
    .flatMap((file): Json[] => Object.values(file))
    .flatMap((section): string[] =>
      typeof section === 'object' && section !== null
        ? Object.entries(section).map((entry): string => JSON.stringify(entry))
        : [],
    );

/** The release with which the folder has most in common: one version number stands for both. */
function originOf(own: Folder): Folder {
  const entries = new Set(entriesOf([...own.values()].filter(isOutdated)));
  const candidates = RELEASES.map((release) => {
    const folder = folderOf(Object.entries(releasedFiles(release)));
    return { folder, shared: entriesOf(folder.values()).filter((entry): boolean => entries.has(entry)).length };
  });
  return candidates.reduce((best, each) => (each.shared > best.shared ? each : best)).folder;
}

function namesIn(folder: Folder, ...sections: string[]): Set<string> {
  const found = [...folder.values()].flatMap((file) => sections.map((section): Json | undefined => file[section]));
  return new Set(found.filter(isObject).flatMap((section): string[] => Object.keys(section)));
}

/** What is new must not name a processor that the user has removed: not as a `member`, and not in a fact's `values`. */
function withoutRemovedProcessors(folder: Folder, current: Folder): Folder {
  const [kept, known] = [folder, current].map((each) => namesIn(each, 'generations', 'processors'));
  const stays = (name: string): boolean => kept.has(name) || !known.has(name);
  const prune = (key: string, value: Json): Json => {
    if (key === 'members' && Array.isArray(value)) return value.filter(stays);
    if (key !== 'values' || !isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).filter(([name]): boolean => stays(name)));
  };
  return new Map([...folder].map(([name, file]) => [name, JSON.parse(JSON.stringify(file), prune) as JsonObject]));
}

export function migrate(own: Folder, current: Folder, onConflict: ConflictListener): Folder {
  const released = originOf(own);
  const lacksHardware = namesIn(own, 'hardware', 'descriptorFields').size === 0;
  const merged = new Map<string, JsonObject>();
  for (const name of new Set([...current.keys(), ...own.keys()])) {
    const file = own.get(name);
    const isNew = lacksHardware && HARDWARE_FILES.includes(name) && file === undefined;
    const versions = {
      released: isNew ? undefined : upgraded(released.get(name), current),
      own: upgraded(file, current),
      current: current.get(name),
    };
    const result = file && !isOutdated(file) ? file : merge(versions, { file: name, path: '' }, onConflict);
    if (isObject(result)) merged.set(name, { ...result, version: FORMAT_VERSION });
  }
  return withoutRemovedProcessors(withoutOwnPatterns(merged), current);
}
