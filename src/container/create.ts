/* Makes the bundle that `hipModuleLoad` and a HIP program's fat binary take. */

import { EncodeError, show } from '../core/errors';
import { checkOptions } from '../core/known-options';
import { checkBytes } from '../decode/decode';
import { objectTarget } from '../disassembler/target';
import { OS_ABI, targetId } from '../object/header';
import { ObjectError } from '../object/object-error';
import { readObject } from '../object/read';
import { writeBundle } from './bundle';
import type { Compression } from './codecs';
import { writeCompressed } from './compressed';
import { invalid } from './region';
import { overlaps } from './target-id';

/** clang's bundles start with an empty entry for the host, and HIP passes over it. */
const HOST_ENTRY = { id: 'host-x86_64-unknown-linux-gnu-', bytes: new Uint8Array(0) };
/** Version 3 only adds room for sizes past our limits, and fewer runtimes read it. */
const COMPRESSED_VERSION = 2;

export interface BundleOptions {
  readonly compression?: Compression;
  /** What messages call each object. */
  readonly names?: readonly string[];
}

function entryFor(bytes: Uint8Array): { id: string; target: string; bytes: Uint8Array } {
  const object = readObject(bytes);
  const { osAbi, abiVersion } = object.header;
  if (!object.addresses) throw invalid('it is relocatable, which no runtime loads; link it first');
  if (osAbi !== OS_ABI.amdhsa) throw invalid('it is not for amdhsa, and HIP loads no other');
  const target = targetId(objectTarget(object));
  return { id: `${abiVersion >= 2 ? 'hipv4' : 'hip'}-amdgcn-amd-amdhsa--${target}`, target, bytes };
}

export async function createBundle(objects: readonly Uint8Array[], options: BundleOptions = {}): Promise<Uint8Array> {
  checkOptions('createBundle', options, { compression: ['zlib', 'zstd'], names: 'strings' });
  const { compression, names } = options;
  if (!Array.isArray(objects) || objects.length === 0) {
    throw new EncodeError('invalid-argument', `createBundle takes a list of code objects, and got ${show(objects)}`);
  }
  const nameOf = (index: number): string => names?.[index] ?? `object ${index + 1}`;
  const entries: ReturnType<typeof entryFor>[] = [];
  for (const [index, bytes] of objects.entries()) {
    checkBytes('createBundle', bytes);
    try {
      entries.push(entryFor(bytes));
    } catch (error) {
      throw error instanceof ObjectError ? invalid(`${nameOf(index)}: ${error.message}`) : error;
    }
    const { target } = entries[index];
    const rival = entries.findIndex((each) => overlaps(each.target, target));
    if (rival === index) continue;
    const both = `${nameOf(rival)} is for ${entries[rival].target} and ${nameOf(index)} for ${target}`;
    throw invalid(`${both}, so a runtime would load only one of them; link them into one code object`);
  }
  const bundle = writeBundle([HOST_ENTRY, ...entries]);
  return compression ? writeCompressed(bundle, { method: compression, version: COMPRESSED_VERSION }) : bundle;
}
