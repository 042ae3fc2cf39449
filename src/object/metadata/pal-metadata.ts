/* PAL's metadata from YAML to its note. It brings in the YAML library, so load it when needed. */

import { palRegisterNames } from '../../../generated/pal-registers';
import { MetadataError } from './error';
import { packMetadata } from './pack';
import { parseMetadata } from './parse';
import { readScalar } from './scalar';
import type { MetadataNode } from './tree';

type MapNode = MetadataNode & { kind: 'map' };

/** The registers of the first pipeline. As in llvm-mc, whatever is missing on the way to them is added. */
function registersOf(root: MetadataNode): MapNode {
  const emptyMap = (): MapNode => ({ kind: 'map', at: 0, entries: new Map() });
  const asMap = (node: MetadataNode, what: string): MapNode => {
    if (node.kind !== 'map') throw new MetadataError(node.at, `${what} must be a map`);
    return node;
  };
  const { entries } = asMap(root, 'the metadata');
  const pipelines = entries.get('amdpal.pipelines') ?? { kind: 'list', at: 0, items: [] };
  if (pipelines.kind !== 'list') throw new MetadataError(pipelines.at, 'amdpal.pipelines must be a list');
  entries.set('amdpal.pipelines', pipelines);
  const pipeline = asMap((pipelines.items[0] ??= emptyMap()), 'a pipeline');
  const given = pipeline.entries.get('.registers');
  const registers =
    !given || (given.kind === 'list' && given.items.length === 0) ? emptyMap() : asMap(given, '.registers');
  pipeline.entries.set('.registers', registers);
  return registers;
}

/** The tree of a block's text, with each register under its number. */
function parsePalMetadata(text: string): MetadataNode {
  const root = parseMetadata(text);
  const registers = registersOf(root);
  const numbered: MapNode['entries'] = new Map();
  for (const [key, value] of registers.entries) {
    // A compiler writes `0x2c0a (SPI_SHADER_PGM_RSRC1_PS)`.
    const number = typeof key === 'string' ? readScalar(/^\w*/.exec(key)![0]) : key;
    if (typeof number !== 'bigint')
      throw new MetadataError(value.at, `Unrecognized PAL metadata register key '${key}'`);
    numbered.set(number, value);
  }
  registers.entries = numbered;
  return root;
}

/** The note record for the lines between `.amdgpu_pal_metadata` and its end. Throws a `MetadataError`. */
export const assemblePalMetadata = (text: string): Uint8Array => packMetadata(parsePalMetadata(text));

/** A block's text, with the name of each register after its number. */
export function withRegisterNames(text: string): string {
  let named = '';
  let copied = 0;
  for (const [number, { at }] of registersOf(parsePalMetadata(text)).entries) {
    const name = palRegisterNames[Number(number)];
    const key = name && at > copied && /(?<=[\n {,])(?:0x[\da-f]+|\d+)(?= *: *$)/i.exec(text.slice(copied, at));
    if (!key) continue;
    named += `${text.slice(copied, copied + key.index)}0x${number!.toString(16)} (${name})`;
    copied += key.index + key[0].length;
  }
  return named + text.slice(copied);
}
