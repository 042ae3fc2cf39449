import { Encoder } from '@msgpack/msgpack';
import { joinBytes } from '../model';
import { metadataNote } from '../note';
import type { Scalar } from './scalar';
import type { MetadataNode } from './tree';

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

export function compareKeys(left: Scalar, right: Scalar): number {
  if (typeof left !== typeof right) return KEY_TYPES.indexOf(typeof left) - KEY_TYPES.indexOf(typeof right);
  return (left ?? 0) < (right ?? 0) ? -1 : 1;
}

class Packer {
  readonly parts: Uint8Array[] = [];
  /** Keys and values repeat from one argument to the next. */
  private readonly scalars = new Map<Scalar, Uint8Array>();

  node(node: MetadataNode): void {
    if (node.kind === 'scalar') this.scalar(node.value);
    else if (node.kind === 'list') {
      this.length(node.items.length, 0x90, 0xdc);
      node.items.forEach(this.node, this);
    } else {
      this.length(node.entries.size, 0x80, 0xde);
      const keys = [...node.entries.keys()].sort(compareKeys);
      for (let index = 0; index < keys.length; index++) {
        this.scalar(keys[index]);
        this.node(node.entries.get(keys[index])!);
      }
    }
  }

  private scalar(value: Scalar): void {
    // A map takes -0 for 0.
    let bytes = value === 0 ? undefined : this.scalars.get(value);
    if (!bytes) this.scalars.set(value, (bytes = packScalar(value).slice()));
    this.parts.push(bytes);
  }

  /** The library writes a map only from an object, which cannot hold the types or the order of these keys. */
  private length(length: number, short: number, long: number): void {
    if (length < 16) this.parts.push(Uint8Array.of(short | length));
    else if (length <= 0xffff) this.parts.push(Uint8Array.of(long, length >>> 8, length));
    else this.parts.push(Uint8Array.of(long + 1, length >>> 24, length >>> 16, length >>> 8, length));
  }
}

/** The note record, with its MessagePack byte for byte as LLVM writes it. */
export function packMetadata(root: MetadataNode): Uint8Array {
  const packer = new Packer();
  packer.node(root);
  return metadataNote(joinBytes(packer.parts));
}
