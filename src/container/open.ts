import { describeKernels, type KernelResources } from '../capabilities/resources';
import { checkBytes } from '../flow/decode-code';
import { checkOptions } from '../core/known-options';
import { EncodeError, show } from '../core/errors';
import { objectTarget } from '../disassembler/target';
import { targetId } from '../object/header';
import { invalidObject, ObjectError } from '../object/object-error';
import { type BundleEntry, checkObjectCount, readBundle } from './bundle';
import { expandBundle } from './compressed';
import { CONTAINER_LIMITS } from './limits';
import { type ByteSource, Region } from './region';
import { checkReplacement, type Patch, patched, patchesFor } from './replace';
import { type FoundBundle, scanFile } from './scan';
import { readTables } from './tables';
import { isGpuEntry, overlaps, targetOfEntry } from './target-id';
import type { CodeObject, Container, ObjectChoice, ReplacedFile } from './types';

/** Which entry of which bundle a code object is. */
interface Place {
  readonly bundle: FoundBundle;
  readonly index: number;
}

type Replacements = Parameters<Container['replaceAll']>[0];

class OpenContainer implements Container {
  readonly objects: CodeObject[] = [];
  private readonly places = new Map<CodeObject, Place>();
  /** Only the last is kept, since all together may not fit in memory. */
  private expanded: { bundle: FoundBundle; entries: readonly BundleEntry[] } | undefined;

  constructor(
    private readonly file: Region,
    readonly kind: Container['kind'],
    private readonly bundles: readonly FoundBundle[],
  ) {}

  async findObjects(): Promise<void> {
    const expandedSize = this.bundles.reduce(
      (sum, each) => sum + ('compressed' in each ? each.compressed.expandedSize : 0),
      0,
    );
    if (expandedSize > CONTAINER_LIMITS.allExpandedBytes) {
      const limit = CONTAINER_LIMITS.allExpandedBytes / 2 ** 30;
      throw invalidObject(`the bundles would expand to ${expandedSize} bytes in all, and the limit is ${limit} GiB`);
    }
    for (const [position, bundle] of this.bundles.entries()) {
      for (const [index, { id, contents }] of (await this.entriesOf(bundle)).entries()) {
        const isBare = this.kind === 'code object';
        if (!isBare && (contents.size === 0 || !isGpuEntry(id))) continue;
        const target = targetOfEntry(id) ?? (isBare ? targetId(objectTarget(readTables(contents))) : id);
        const where = 'compressed' in bundle ? { compression: bundle.compressed.method } : { offset: contents.start };
        const object = Object.freeze({
          number: this.objects.length + 1,
          target,
          size: contents.size,
          ...(isBare ? {} : { bundle: position + 1, id }),
          ...where,
        });
        checkObjectCount(this.objects.push(object));
        this.places.set(object, { bundle, index });
      }
    }
    if (this.objects.length === 0)
      throw invalidObject('no AMD GPU code object is in this file: its bundles are for other machines');
  }

  async select(choice: ObjectChoice): Promise<CodeObject[]> {
    checkOptions('select', choice, { target: 'string', number: 'number', kernel: 'string' });
    const { target, number, kernel } = choice;
    let { objects } = this;
    const narrow = (fits: (object: CodeObject) => boolean, fault: string): void => {
      objects = objects.filter(fits);
      if (objects.length === 0) throw invalidObject(fault);
    };
    if (number !== undefined) {
      narrow(
        (each) => each.number === number,
        `there is no code object ${number}: they are numbered 1 to ${objects.length}`,
      );
    }
    if (target !== undefined) {
      const subject = number === undefined ? 'no code object is' : `code object ${number} is not`;
      narrow(
        (each) => overlaps(each.target, target),
        `${subject} for ${target}; there is code for ${targetsOf(objects)}`,
      );
    }
    if (kernel !== undefined) {
      const kept = new Set<CodeObject>();
      for (const object of objects) {
        // An object that cannot be read matters only if it is the one.
        const kernels = await this.kernels(object).catch((error: unknown) => {
          if (objects.length > 1 && error instanceof ObjectError) return [];
          throw error;
        });
        if (kernels.some(({ name }) => name === kernel)) kept.add(object);
      }
      narrow((each) => kept.has(each), `there is no kernel ${JSON.stringify(kernel)}`);
    }
    return [...objects];
  }

  async extract(object: CodeObject): Promise<Uint8Array> {
    return new Uint8Array((await this.contentsOf(object)).bytes());
  }

  async kernels(object: CodeObject): Promise<KernelResources[]> {
    const tables = readTables(await this.contentsOf(object));
    return describeKernels(objectTarget(tables), tables).map(({ resources }) => resources);
  }

  async replace(object: CodeObject, bytes: Uint8Array): Promise<ReplacedFile> {
    return this.replaceAll([[object, bytes]]);
  }

  async replaceAll(replacements: Replacements): Promise<ReplacedFile> {
    const patches: Patch[] = [];
    const warnings: string[] = [];
    for (const [bundle, changed] of this.byBundle(replacements)) {
      const entries = await this.entriesOf(bundle);
      const replaced = new Map<BundleEntry, Uint8Array>();
      for (const [object, bytes] of changed) {
        const entry = entries[this.placeOf(object).index];
        warnings.push(...checkReplacement(entry.contents, object, bytes));
        replaced.set(entry, bytes);
        if (this.kind === 'code object') patches.push({ start: 0, size: this.file.size, bytes });
      }
      if (this.kind === 'code object') continue;
      const canGrow = this.kind === 'bundle' && this.bundles.length === 1;
      for (const patch of await patchesFor({ bundle, entries, replaced }, canGrow)) patches.push(patch);
    }
    return { warnings, [Symbol.iterator]: () => patched(this.file, patches) };
  }

  /** With the host's, and those for other machines. */
  async allEntries(): Promise<BundleEntry[]> {
    const all: (readonly BundleEntry[])[] = [];
    for (const bundle of this.bundles) all.push(await this.entriesOf(bundle));
    return all.flat();
  }

  /** It copies the bytes, which the caller may change before the new file is read. */
  private byBundle(replacements: Replacements): Map<FoundBundle, Map<CodeObject, Uint8Array>> {
    if (!Array.isArray(replacements) || !replacements.every((pair) => Array.isArray(pair))) {
      const cause = `replaceAll takes a list of [object, bytes], and got ${show(replacements)}`;
      throw new EncodeError('invalid-argument', cause);
    }
    const bundles = new Map<FoundBundle, Map<CodeObject, Uint8Array>>();
    for (const [object, bytes] of replacements) {
      checkBytes('replace', bytes);
      const { bundle } = this.placeOf(object);
      const changed = bundles.get(bundle) ?? new Map<CodeObject, Uint8Array>();
      if (changed.has(object)) throw invalidObject(`code object ${object.number} would be replaced twice`);
      bundles.set(bundle, changed.set(object, new Uint8Array(bytes)));
    }
    return bundles;
  }

  private async entriesOf(bundle: FoundBundle): Promise<readonly BundleEntry[]> {
    if ('entries' in bundle) return bundle.entries;
    if (this.expanded?.bundle === bundle) return this.expanded.entries;
    const { entries } = readBundle(Region.of(await expandBundle(bundle.compressed), 'the expanded bundle'));
    this.expanded = { bundle, entries };
    return entries;
  }

  private placeOf(object: CodeObject): Place {
    const found = this.places.get(object);
    if (!found) throw new EncodeError('invalid-argument', `${show(object)} is none of this container's objects`);
    return found;
  }

  private async contentsOf(object: CodeObject): Promise<Region> {
    const { bundle, index } = this.placeOf(object);
    return (await this.entriesOf(bundle))[index].contents;
  }
}

export const targetsOf = (objects: readonly CodeObject[]): string =>
  [...new Set(objects.map(({ target }) => target))].join(', ');

async function open(input: Uint8Array | ByteSource): Promise<OpenContainer> {
  const isSource =
    typeof (input as ByteSource | undefined)?.read === 'function' && Number.isSafeInteger((input as ByteSource).size);
  if (!isSource) checkBytes('openContainer', input as Uint8Array);
  const file = isSource ? new Region(input as ByteSource, 'the file') : Region.of(input as Uint8Array, 'the file');
  const { kind, bundles } = scanFile(file);
  const container = new OpenContainer(file, kind, bundles);
  await container.findObjects();
  return container;
}

export const openContainer: (input: Uint8Array | ByteSource) => Promise<Container> = open;

/** Every entry of every bundle in a file. */
export const entriesIn = async (bytes: Uint8Array): Promise<BundleEntry[]> => (await open(bytes)).allEntries();
