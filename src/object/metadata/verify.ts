import { MetadataError } from './error';
import { readScalar } from './scalar';
import { type MapRule, METADATA_SCHEMA, type Rule } from './schema';
import type { MetadataNode } from './tree';

const WANTED = { integer: 'an integer', boolean: 'true or false', string: 'a string', list: 'a list', map: 'a map' };

/** Where a node stands. It is put into words only for a fault. */
interface Place {
  readonly key: string;
  /** In a list. */
  readonly index: number | undefined;
  /** The item of a list that has the key. */
  readonly owner: Item | undefined;
}

interface Item {
  readonly noun: string;
  readonly node: MetadataNode & { kind: 'map' };
  readonly place: Place;
}

const ofOwner = ({ owner }: Place): string => (owner ? ` of ${describe(owner)}` : '');

/** `kernel 'add'`, or `argument 2` where it has no name. */
function describe({ noun, node, place }: Item): string {
  if (place.index === undefined) return noun;
  const name = node.entries.get('.name');
  return `${noun} ${name?.kind === 'scalar' ? `'${name.text}'` : place.index + 1}${ofOwner(place)}`;
}

function mismatch(node: MetadataNode, place: Place, wanted: string): never {
  const subject = `${place.index === undefined ? '' : 'each item of '}${place.key}${ofOwner(place)}`;
  const given = node.kind === 'scalar' ? `'${node.text}'` : WANTED[node.kind];
  const isEmpty = node.kind === 'list' && node.items.length === 0;
  throw new MetadataError(node.at, `${subject} must be ${wanted}, but is ${isEmpty ? 'empty' : given}`);
}

function verifyMap(node: MetadataNode, { noun, required, keys }: MapRule, place: Place): void {
  if (node.kind !== 'map') mismatch(node, place, WANTED.map);
  const item = { noun, node, place };
  const missing = required.find((key) => !node.entries.has(key));
  if (missing) throw new MetadataError(node.at, `${describe(item)} lacks ${missing}`);
  const owner = place.index === undefined ? undefined : item;
  node.entries.forEach((value, key) => {
    const rule = keys.get(key);
    if (rule) verify(value, rule, { key: key as string, index: undefined, owner });
  });
}

function verifyList(node: MetadataNode, rule: Rule & { kind: 'list' }, place: Place): void {
  if (node.kind !== 'list') mismatch(node, place, WANTED.list);
  const { key, owner } = place;
  if (rule.length !== undefined && node.items.length !== rule.length) {
    const counts = `must have ${rule.length} items, but has ${node.items.length}`;
    throw new MetadataError(node.at, `${key}${ofOwner(place)} ${counts}`);
  }
  node.items.forEach((item, index) => verify(item, rule.item, { key, index, owner }));
}

function verify(node: MetadataNode, rule: Rule, place: Place): void {
  if (rule.kind === 'map') return verifyMap(node, rule, place);
  if (rule.kind === 'list') return verifyList(node, rule, place);
  if (node.kind !== 'scalar') mismatch(node, place, WANTED[rule.kind]);
  if (rule.kind === 'string') {
    if (rule.choices && !rule.choices.includes(node.text)) mismatch(node, place, `one of ${rule.choices.join(', ')}`);
    node.value = node.text;
    return;
  }
  const value = typeof node.value === 'string' ? readScalar(node.value) : node.value;
  if (value === undefined || typeof value !== (rule.kind === 'integer' ? 'bigint' : 'boolean')) {
    mismatch(node, place, WANTED[rule.kind]);
  }
  node.value = value;
}

/** Checks the keys that the runtime reads, and gives each the type that it expects: `.name: 12` is a string. */
export function verifyMetadata(root: MetadataNode): void {
  verify(root, METADATA_SCHEMA, { key: 'the block', index: undefined, owner: undefined });
}
