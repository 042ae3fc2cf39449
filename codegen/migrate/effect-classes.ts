/* In version 1 a rule of `effects.json` selected by patterns over mnemonics. Now it names classes, which instructions declare. */

import { type Folder, isObject, type Json, type JsonObject } from './merge';
import PATTERNS from './released/effect-patterns.json';

const EFFECTS_FILE = 'effects.json';

/** By the patterns of a released rule: what selects the same instructions today. */
const SELECTORS = new Map<string, JsonObject>(Object.entries(PATTERNS.selectors));

const objectsIn = (value: Json | undefined): JsonObject[] => (Array.isArray(value) ? value : [value]).filter(isObject);

const matches = (pattern: Json, mnemonic: string): boolean => new RegExp(`^(?:${String(pattern)})$`).test(mnemonic);

const hasPatterns = (rule: JsonObject): boolean => 'mnemonic' in rule || 'except' in rule;

const patternsOf = ({ mnemonic = '', except }: JsonObject): string =>
  (except === undefined ? String(mnemonic) : `${String(mnemonic)} except ${String(except)}`).trim();

/** The selector takes the place of the patterns, since the order of keys counts when rules are compared. */
function withSelector(rule: JsonObject, selector: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(rule).flatMap((entry) =>
      entry[0] === 'mnemonic' || entry[0] === 'except' ? Object.entries(selector) : [entry],
    ),
  );
}

function withClasses(line: JsonObject, classes: readonly Json[]): JsonObject {
  if (classes.length === 0) return line;
  const { class: encoding, with: flags, effects, ...rest } = line;
  const names = [...(effects === undefined ? [] : [effects]), ...classes].join(' ');
  return { class: encoding, ...(flags !== undefined && { with: flags }), effects: names, ...rest };
}

function mapLines(file: JsonObject, change: (mnemonic: string, line: JsonObject) => JsonObject): JsonObject {
  if (!isObject(file.instructions)) return file;
  const entries = Object.entries(file.instructions).map(([mnemonic, value]): [string, Json] => {
    const changed = (line: Json): Json => (isObject(line) ? change(mnemonic, line) : line);
    return [mnemonic, Array.isArray(value) ? value.map(changed) : changed(value)];
  });
  return { ...file, instructions: Object.fromEntries(entries) };
}

/**
 * Converts the released rules of a file, and gives each instruction its classes: those that it has today, or for
 * one of the author's, those whose patterns it met.
 */
export function withEffectClasses(file: JsonObject, current: Folder): JsonObject {
  if (Array.isArray(file.effects)) {
    const rules = objectsIn(file.effects).map((rule): string => {
      const selector = hasPatterns(rule) ? SELECTORS.get(patternsOf(rule)) : undefined;
      return JSON.stringify(selector ? withSelector(rule, selector) : rule);
    });
    return { ...file, effects: [...new Set(rules)].map((rule) => JSON.parse(rule) as Json) };
  }
  const sections = [...current.values()].flatMap(({ instructions }) => objectsIn(instructions));
  return mapLines(file, (mnemonic, line): JsonObject => {
    const today = sections.flatMap((section) => objectsIn(section[mnemonic])).find((each) => each.class === line.class);
    if (today) return withClasses(line, today.effects === undefined ? [] : [today.effects]);
    const met = Object.entries(PATTERNS.classes).filter(([, pattern]): boolean => matches(pattern, mnemonic));
    return withClasses(
      line,
      met.map(([name]): string => name),
    );
  });
}

/** Makes a class for each rule that still has patterns, which are the author's own. */
export function withoutOwnPatterns(folder: Folder): Folder {
  const file = folder.get(EFFECTS_FILE);
  const rules = objectsIn(file?.effects);
  const own = new Map(rules.filter(hasPatterns).map((rule, index) => [rule, `Own${index + 1}`]));
  if (!file || own.size === 0) return folder;
  const classesOf = (name: string): string[] =>
    [...own]
      .filter(([{ mnemonic = '.*', except = '' }]): boolean => matches(mnemonic, name) && !matches(except, name))
      .map(([, className]): string => className);
  const docs = [...own].map(([rule, name]) => [name, `The mnemonics that met ${patternsOf(rule)}.`]);
  return new Map([
    ...[...folder].map(
      ([name, each]) => [name, mapLines(each, (mnemonic, line) => withClasses(line, classesOf(mnemonic)))] as const,
    ),
    [
      EFFECTS_FILE,
      {
        ...file,
        classes: { ...objectsIn(file.classes)[0], ...(Object.fromEntries(docs) as JsonObject) },
        effects: rules.map((rule) => (own.has(rule) ? withSelector(rule, { for: own.get(rule)! }) : rule)),
      },
    ],
  ]);
}
