/* Makes the bundle that `hipModuleLoad` and a HIP program's fat binary take. */

import { EncodeError, show } from '../core/errors';
import { checkOptions } from '../core/known-options';
import { checkBytes } from '../flow/decode-code';
import { objectTarget } from '../disassembler/target';
import { equalBytes } from '../object/elf-image';
import { OS_ABI, targetId } from '../object/header';
import { isContainer, isElf } from '../object/magic';
import { invalidObject, ObjectError } from '../object/object-error';
import { readObject } from '../object/read';
import { writeBundle } from './bundle';
import type { Compression } from './codecs';
import { writeCompressed } from './compressed';
import { entriesIn } from './open';
import { isGpuEntry, isHostEntry, overlaps } from './target-id';

/** clang's bundles start with an empty entry for the host, and HIP passes over it. */
const HOST_ENTRY = { id: 'host-x86_64-unknown-linux-gnu-', name: 'the host', bytes: new Uint8Array(0) };
/** Version 3 only adds room for sizes past our limits, and fewer runtimes read it. */
const COMPRESSED_VERSION = 2;

export interface BundleOptions {
  readonly compression?: Compression;
  /** What messages call each object. */
  readonly names?: readonly string[];
}

interface Entry {
  readonly id: string;
  readonly bytes: Uint8Array;
  /** What messages call it. */
  readonly name: string;
  /** Only a code object has one. */
  readonly target?: string;
}

function entryFor(name: string, bytes: Uint8Array): Entry {
  const object = readObject(bytes);
  const { osAbi, abiVersion } = object.header;
  if (!object.addresses) throw invalidObject('it is relocatable, which no runtime loads; link it first');
  if (osAbi !== OS_ABI.amdhsa) throw invalidObject('it is not for amdhsa, and HIP loads no other');
  const target = targetId(objectTarget(object));
  return { id: `${abiVersion >= 2 ? 'hipv4' : 'hip'}-amdgcn-amd-amdhsa--${target}`, name, target, bytes };
}

async function underName<Result>(name: string, step: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    throw error instanceof ObjectError ? invalidObject(`${name}: ${error.message}`) : error;
  }
}

/** A bundle gives all its entries, each under the ID that it has. */
async function entriesFor(file: string, input: Uint8Array): Promise<Entry[]> {
  if (!isContainer(input)) return [await underName(file, () => entryFor(file, input))];
  const entries: Entry[] = [];
  let objects = 0;
  for (const { id, contents } of await underName(file, () => entriesIn(input))) {
    const bytes = contents.bytes();
    const isObject = isGpuEntry(id) && bytes.length > 0;
    const name = isObject ? `${file}(object ${++objects})` : file;
    const target = isObject && isElf(bytes) ? (await underName(name, () => entryFor(name, bytes))).target : undefined;
    entries.push({ id, bytes, name, target });
  }
  return entries;
}

/** A bundle has one entry for the host. An empty one only holds that place. */
function withOneHost(entries: readonly Entry[]): Entry[] {
  const hosts = entries.filter(({ id }) => isHostEntry(id));
  if (hosts.length === 0) return [HOST_ENTRY, ...entries];
  const host = hosts.find(({ bytes }) => bytes.length > 0) ?? hosts[0];
  const isSame = ({ id, bytes }: Entry): boolean => id === host.id && equalBytes(bytes, host.bytes);
  const rival = hosts.find((each) => each.bytes.length > 0 && !isSame(each));
  if (rival)
    throw invalidObject(`${host.name} and ${rival.name} both have code for the host, and a bundle holds only one`);
  return entries.filter((entry) => entry === host || !isHostEntry(entry.id));
}

function checkDistinct(entries: readonly Entry[]): void {
  const byId = new Map<string, Entry>();
  const objects: Entry[] = [];
  for (const entry of entries) {
    const { id, name, target } = entry;
    const rival = target && objects.find((each) => overlaps(each.target!, target));
    if (rival) {
      const both = `${rival.name} is for ${rival.target} and ${name} for ${target}`;
      throw invalidObject(`${both}, so a runtime would load only one of them; link them into one code object`);
    }
    if (byId.has(id))
      throw invalidObject(`${byId.get(id)!.name} and ${name} both have the entry ${JSON.stringify(id)}`);
    byId.set(id, entry);
    if (target) objects.push(entry);
  }
}

export async function createBundle(objects: readonly Uint8Array[], options: BundleOptions = {}): Promise<Uint8Array> {
  checkOptions('createBundle', options, { compression: ['zlib', 'zstd'], names: 'strings' });
  const { compression, names } = options;
  if (!Array.isArray(objects) || objects.length === 0) {
    throw new EncodeError('invalid-argument', `createBundle takes a list of code objects, and got ${show(objects)}`);
  }
  const given: Entry[][] = [];
  for (const [index, bytes] of objects.entries()) {
    checkBytes('createBundle', bytes);
    given.push(await entriesFor(names?.[index] ?? `object ${index + 1}`, bytes));
  }
  const entries = withOneHost(given.flat());
  checkDistinct(entries);
  const bundle = writeBundle(entries);
  return compression ? writeCompressed(bundle, { method: compression, version: COMPRESSED_VERSION }) : bundle;
}
