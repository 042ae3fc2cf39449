import { Encoder } from '@msgpack/msgpack';
import type { MetadataNode } from './parse';
import type { Scalar } from './scalar';

const plain = new Encoder();
const integer64 = new Encoder({ useBigInt64: true });
const float32 = new Encoder({ forceIntegerToFloat: true, forceFloat32: true });
const float64 = new Encoder({ forceIntegerToFloat: true });

const MIN_FLOAT32 = 2 ** -126;
const MAX_FLOAT32 = (2 - 2 ** -23) * 2 ** 127;

function packScalar(value: Scalar): Uint8Array {
  if (typeof value === 'bigint') {
    return Number.isSafeInteger(Number(value))
      ? plain.encodeSharedRef(Number(value))
      : integer64.encodeSharedRef(value);
  }
  if (typeof value !== 'number') return plain.encodeSharedRef(value);
  // LLVM rounds whatever is in the range of a 32-bit float.
  return (Math.abs(value) >= MIN_FLOAT32 && Math.abs(value) <= MAX_FLOAT32 ? float32 : float64).encodeSharedRef(value);
}

/** LLVM sorts keys by type, in this order, and then by value. */
const KEY_TYPES = ['bigint', 'object', 'boolean', 'number', 'string'];

function compareKeys([left]: [Scalar, unknown], [right]: [Scalar, unknown]): number {
  return KEY_TYPES.indexOf(typeof left) - KEY_TYPES.indexOf(typeof right) || ((left ?? 0) < (right ?? 0) ? -1 : 1);
}

/** The library writes a map only from an object, which cannot hold the types or the order of these keys. */
function packLength(out: number[], length: number, short: number, long: number): void {
  if (length < 16) out.push(short | length);
  else if (length <= 0xffff) out.push(long, length >>> 8, length);
  else out.push(long + 1, length >>> 24, length >>> 16, length >>> 8, length);
}

function packNode(out: number[], node: MetadataNode): void {
  if (node.kind === 'scalar') for (const byte of packScalar(node.value)) out.push(byte);
  else if (node.kind === 'list') {
    packLength(out, node.items.length, 0x90, 0xdc);
    for (const item of node.items) packNode(out, item);
  } else {
    packLength(out, node.entries.size, 0x80, 0xde);
    for (const [key, value] of [...node.entries].sort(compareKeys)) {
      for (const byte of packScalar(key)) out.push(byte);
      packNode(out, value);
    }
  }
}

/** MessagePack, byte for byte as LLVM writes it. */
export function packMetadata(root: MetadataNode): Uint8Array {
  const out: number[] = [];
  packNode(out, root);
  return new Uint8Array(out);
}
