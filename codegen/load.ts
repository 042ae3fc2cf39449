/* Reads `defs/`, validates each file against its schema, and merges the files' sections. */

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv, { type ErrorObject, type ValidateFunction } from 'ajv';
import { type ParseError, printParseErrorCode, visit } from 'jsonc-parser';
import { below, DefinitionError, type Definitions, type Place, type Placed, type Sections } from './definitions';
import type { Behaviour } from './effects/definitions';
import { checkSymbols, type SymbolDefinitions } from './symbols';

export interface Loaded {
  readonly definitions: Definitions;
  readonly symbols: SymbolDefinitions;
  readonly behaviour: Behaviour;
}

const SCHEMAS = path.join(__dirname, '../defs/schema');
const SYMBOLS_FILE = 'symbols.json';
/** Each is a file that may be absent, with a schema of its name. */
const BEHAVIOUR_PARTS: readonly (keyof Behaviour)[] = ['effects', 'hazards'];
const REQUIRED_SECTIONS: readonly (keyof Sections)[] = ['hardware', 'descriptorFields'];
const OWN_SCHEMA = [SYMBOLS_FILE, ...BEHAVIOUR_PARTS.map((part): string => `${part}.json`)];

export function definitionFiles(folder: string): string[] {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file): string =>
    file.replaceAll(path.sep, '/'),
  );
  return files.filter((file): boolean => file.endsWith('.json') && !file.startsWith('schema/')).sort();
}

/** `JSON.parse` gives no line for an error, and keeps the last of two equal keys in silence. */
export function parseJson(file: string): unknown {
  const text = new TextDecoder().decode(readFileSync(file));
  const open: Set<string>[] = [];
  visit(
    text,
    {
      onObjectBegin: (): void => void open.push(new Set()),
      onObjectEnd: (): void => void open.pop(),
      onObjectProperty: (key, _offset, _length, line, column, pathTo): void => {
        const keys = open.at(-1)!;
        if (keys.has(key))
          throw new DefinitionError(
            below({ file: `${file}:${line + 1}:${column + 1}`, path: '' }, ...pathTo(), key),
            'is defined twice',
          );
        keys.add(key);
      },
      onError: (error: ParseError['error'], _offset, _length, line, column): never => {
        throw new DefinitionError(
          { file: `${file}:${line + 1}:${column + 1}`, path: '' },
          `is no valid JSON: ${printParseErrorCode(error)}`,
        );
      },
    },
    { disallowComments: true },
  );
  return JSON.parse(text);
}

function explain({ keyword, message, params, propertyName }: ErrorObject): string {
  if (propertyName !== undefined) return `the name ${JSON.stringify(propertyName)} ${message}`;
  if (keyword === 'additionalProperties') return `has the unknown property "${params.additionalProperty}"`;
  if (keyword === 'enum') return `must be one of ${params.allowedValues.join(', ')}`;
  return keyword === 'const' ? `must be ${params.allowedValue}` : message!;
}

function read(file: string, validate: ValidateFunction): unknown {
  const content = parseJson(file);
  if ((content as { version?: unknown } | null)?.version === 1)
    throw new DefinitionError(
      { file, path: '/version' },
      'is that of an earlier release: `npm run migrate -- FOLDER` converts it',
    );
  if (validate(content)) return content;
  const [error] = validate.errors!;
  throw new DefinitionError({ file, path: error.instancePath }, explain(error));
}

export function load(folder: string): Loaded {
  const ajv = new Ajv({ allowUnionTypes: true, strictTypes: false });
  const compile = (name: string): ValidateFunction =>
    ajv.compile(parseJson(path.join(SCHEMAS, `${name}.schema.json`)) as object);
  const validate = compile('definitions');
  const schema = validate.schema as { properties: object };
  const sections = new Map(Object.keys(schema.properties).map((name) => [name, new Map<string, Placed<unknown>>()]));

  for (const name of definitionFiles(folder).filter((each): boolean => !OWN_SCHEMA.includes(each))) {
    const file = path.join(folder, name);
    for (const [section, entries] of Object.entries(read(file, validate) as Partial<Sections>)) {
      if (typeof entries !== 'object') continue;
      for (const [key, value] of Object.entries(entries)) {
        const place: Place = below({ file, path: '' }, section, key);
        // Several files may have aliases under one condition.
        const id = section === 'aliases' || section === 'internalNames' ? `${name}\n${key}` : key;
        const earlier = sections.get(section)!.get(id);
        if (earlier !== undefined) throw new DefinitionError(place, `is already defined in ${earlier.place.file}`);
        sections.get(section)!.set(id, { value, place });
      }
    }
  }

  const missing = REQUIRED_SECTIONS.find((name): boolean => sections.get(name)!.size === 0);
  if (missing !== undefined)
    throw new DefinitionError({ file: folder, path: '' }, `no file has the section "${missing}"`);

  const file = path.join(folder, SYMBOLS_FILE);
  const symbols = read(file, compile('symbols')) as SymbolDefinitions;
  for (const fault of checkSymbols(symbols)) throw new DefinitionError({ file, path: fault.path }, fault.cause);
  const parts = BEHAVIOUR_PARTS.flatMap((part) => {
    const place: Place = { file: path.join(folder, `${part}.json`), path: '' };
    return existsSync(place.file) ? [[part, { value: read(place.file, compile(part)), place }]] : [];
  });
  const behaviour = Object.fromEntries(parts) as Behaviour;
  return { definitions: Object.fromEntries(sections) as unknown as Definitions, symbols, behaviour };
}
