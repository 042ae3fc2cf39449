import { MetadataError } from './error';
import { readScalar } from './scalar';
import { METADATA_SCHEMA, type Rule } from './schema';
import type { MetadataNode } from './tree';

const WANTED = { integer: 'an integer', boolean: 'true or false', string: 'a string', list: 'a list', map: 'a map' };

/** `kernel 'add'`, or `argument 2` where it has no name. */
function describeMap(noun: string, node: MetadataNode & { kind: 'map' }, index: number | undefined): string {
  if (index === undefined) return noun;
  const name = node.entries.get('.name');
  return name?.kind === 'scalar' ? `${noun} '${name.text}'` : `${noun} ${index + 1}`;
}

/** `key` and `owner` say where the node stands, and `index` its place in a list. */
function verify(node: MetadataNode, rule: Rule, key: string, owner: string, index?: number): void {
  const mismatch = (wanted: string): MetadataError => {
    const subject = `${index === undefined ? '' : 'each item of '}${key}${owner && ` of ${owner}`}`;
    const given = node.kind === 'scalar' ? `'${node.text}'` : WANTED[node.kind];
    const isEmpty = node.kind === 'list' && node.items.length === 0;
    return new MetadataError(node.at, `${subject} must be ${wanted}, but is ${isEmpty ? 'empty' : given}`);
  };

  if (rule.kind === 'map') {
    if (node.kind !== 'map') throw mismatch(WANTED.map);
    const name = describeMap(rule.noun, node, index) + (owner && ` of ${owner}`);
    for (const required in rule.required) {
      if (!node.entries.has(required)) throw new MetadataError(node.at, `${name} lacks ${required}`);
    }
    for (const keys of [rule.required, rule.optional]) {
      for (const entry in keys) {
        const value = node.entries.get(entry);
        if (value) verify(value, keys[entry], entry, index === undefined ? '' : name);
      }
    }
  } else if (rule.kind === 'list') {
    if (node.kind !== 'list') throw mismatch(WANTED.list);
    if (rule.length !== undefined && node.items.length !== rule.length) {
      const subject = key + (owner && ` of ${owner}`);
      throw new MetadataError(node.at, `${subject} must have ${rule.length} items, but has ${node.items.length}`);
    }
    node.items.forEach((item, place) => verify(item, rule.item, key, owner, place));
  } else if (node.kind !== 'scalar') {
    throw mismatch(WANTED[rule.kind]);
  } else if (rule.kind === 'string') {
    if (rule.choices && !rule.choices.includes(node.text)) throw mismatch(`one of ${rule.choices.join(', ')}`);
    node.value = node.text;
  } else {
    const value = typeof node.value === 'string' ? readScalar(node.value) : node.value;
    if (value === undefined || typeof value !== (rule.kind === 'integer' ? 'bigint' : 'boolean')) {
      throw mismatch(WANTED[rule.kind]);
    }
    node.value = value;
  }
}

/** Checks the keys that the runtime reads, and gives each the type that it expects: `.name: 12` is a string. */
export function verifyMetadata(root: MetadataNode): void {
  verify(root, METADATA_SCHEMA, 'the block', '');
}
