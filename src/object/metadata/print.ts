import { decode } from '@msgpack/msgpack';
import { COLLECTION_STYLE, FAILSAFE_SCHEMA, type Node, present, SCALAR_STYLE } from 'js-yaml';
import { MAX_METADATA_DEPTH } from './parse';
import { readScalar } from './scalar';

/** Text that means the same to YAML and to the assembler's lexer, which sees it first. All else is quoted. */
const HARMLESS = /^(?!\.end_)[\w.+-](?:[\w .*+-]*[\w.*+-])?$/;

function scalarNode(value: string, tag: string = ''): Node {
  const style = HARMLESS.test(value) ? SCALAR_STYLE.PLAIN : SCALAR_STYLE.DOUBLE_QUOTED;
  return { kind: 'scalar', value, style, tag: tag || 'tag:yaml.org,2002:str', tagged: tag !== '' };
}

function toNode(value: unknown, depth: number): Node {
  if (depth > MAX_METADATA_DEPTH) throw new RangeError('the metadata is nested too deeply');
  if (Array.isArray(value)) {
    const style = value.every((item) => typeof item === 'number') ? COLLECTION_STYLE.FLOW : COLLECTION_STYLE.BLOCK;
    return { kind: 'sequence', tag: '', tagged: false, style, items: value.map((item) => toNode(item, depth + 1)) };
  }
  if (value === null) return scalarNode('nil', '!nil');
  if (typeof value === 'object') {
    const items = Object.entries(value).map(([key, item]) => ({
      key: scalarNode(key),
      value: toNode(item, depth + 1),
    }));
    return { kind: 'mapping', tag: '', tagged: false, style: COLLECTION_STYLE.BLOCK, items };
  }
  return scalarNode(String(value), typeof value === 'string' && readScalar(value) !== value ? '!str' : '');
}

/** MessagePack as the text of an `.amdgpu_metadata` block, or `undefined` if it is malformed. */
export function printMetadata(body: Uint8Array): string | undefined {
  let contents: Node;
  try {
    contents = toNode(decode(body, { useBigInt64: true }), 0);
  } catch {
    return undefined;
  }
  const document = { contents, explicitStart: true, explicitEnd: true, directives: [] };
  return present([document], { schema: FAILSAFE_SCHEMA, lineWidth: -1 });
}
