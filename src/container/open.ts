import { checkBytes } from '../decode/decode';
import { checkOptions } from '../core/known-options';
import { EncodeError, show } from '../core/errors';
import { objectTarget } from '../disassembler/target';
import { targetId } from '../object/header';
import { ObjectError } from '../object/object-error';
import { type BundleEntry, checkObjectCount, readBundle } from './bundle';
import { expandBundle } from './compressed';
import { CONTAINER_LIMITS } from './limits';
import { type ByteSource, invalid, Region } from './region';
import { checkReplacement, patched, patchesFor, type Place } from './replace';
import { kernelResources } from './resources';
import { type FileKind, type FoundBundle, scanFile } from './scan';
import { readTables } from './tables';
import { isGpuEntry, overlaps, targetOfEntry } from './target-id';
import type { CodeObject, Container, KernelResources, ObjectChoice } from './types';

class OpenContainer implements Container {
  readonly objects: CodeObject[] = [];
  private readonly places = new Map<CodeObject, { bundle: FoundBundle; index: number }>();
  /** Only the last is kept, since all together may not fit in memory. */
  private expanded: { bundle: FoundBundle; entries: readonly BundleEntry[] } | undefined;

  constructor(
    private readonly file: Region,
    readonly kind: FileKind,
    private readonly bundles: readonly FoundBundle[],
  ) {}

  async findObjects(): Promise<void> {
    const expandedSize = this.bundles.reduce(
      (sum, each) => sum + ('compressed' in each ? each.compressed.expandedSize : 0),
      0,
    );
    if (expandedSize > CONTAINER_LIMITS.allExpandedBytes) {
      const limit = CONTAINER_LIMITS.allExpandedBytes / 2 ** 30;
      throw invalid(`the bundles would expand to ${expandedSize} bytes in all, and the limit is ${limit} GiB`);
    }
    for (const [position, bundle] of this.bundles.entries()) {
      for (const [index, { id, contents }] of (await this.entriesOf(bundle)).entries()) {
        const isBare = this.kind === 'code object';
        if (!isBare && (contents.size === 0 || !isGpuEntry(id))) continue;
        const target = targetOfEntry(id) ?? (isBare ? targetId(objectTarget(readTables(contents))) : id);
        const where = 'compressed' in bundle ? { compression: bundle.compressed.method } : { offset: contents.start };
        const object = {
          number: this.objects.length + 1,
          target,
          size: contents.size,
          ...(isBare ? {} : { bundle: position + 1, id }),
          ...where,
        };
        checkObjectCount(this.objects.push(object));
        this.places.set(object, { bundle, index });
      }
    }
    if (this.objects.length === 0)
      throw invalid('no AMD GPU code object is in this file: its bundles are for other machines');
  }

  async select(choice: ObjectChoice): Promise<CodeObject[]> {
    checkOptions('select', choice, { target: 'string', number: 'number', kernel: 'string' });
    const { target, number, kernel } = choice;
    let { objects } = this;
    const narrow = (kept: CodeObject[], fault: () => string): void => {
      if (kept.length === 0) throw invalid(fault());
      objects = kept;
    };
    if (number !== undefined) {
      narrow(
        objects.filter((each) => each.number === number),
        () => `there is no code object ${number}: they are numbered 1 to ${objects.length}`,
      );
    }
    if (target !== undefined) {
      narrow(
        objects.filter((each) => overlaps(each.target, target)),
        () =>
          `${number === undefined ? 'no code object is' : `code object ${number} is not`} for ${target}; there is code for ${targetsOf(objects)}`,
      );
    }
    if (kernel !== undefined) {
      const kept: CodeObject[] = [];
      for (const object of objects) {
        // An object that cannot be read matters only if it is the one.
        const kernels = await this.kernels(object).catch((error: unknown) => {
          if (objects.length > 1 && error instanceof ObjectError) return [];
          throw error;
        });
        if (kernels.some(({ name }) => name === kernel)) kept.push(object);
      }
      narrow(kept, () => `there is no kernel ${JSON.stringify(kernel)}`);
    }
    return [...objects];
  }

  async extract(object: CodeObject): Promise<Uint8Array> {
    return (await this.contentsOf(object)).bytes();
  }

  async kernels(object: CodeObject): Promise<KernelResources[]> {
    return kernelResources(readTables(await this.contentsOf(object)));
  }

  async replace(object: CodeObject, bytes: Uint8Array): Promise<Iterable<Uint8Array>> {
    checkBytes('replace', bytes);
    const place = await this.placeOf(object);
    checkReplacement(place.entry.contents, object.target, bytes);
    if (this.kind === 'code object') return [bytes];
    const patches = await patchesFor(place, bytes, this.kind === 'bundle' && this.bundles.length === 1);
    return { [Symbol.iterator]: () => patched(this.file, patches) };
  }

  private async entriesOf(bundle: FoundBundle): Promise<readonly BundleEntry[]> {
    if ('entries' in bundle) return bundle.entries;
    if (this.expanded?.bundle === bundle) return this.expanded.entries;
    const { entries } = readBundle(Region.of(await expandBundle(bundle.compressed), 'the expanded bundle'));
    this.expanded = { bundle, entries };
    return entries;
  }

  private async placeOf(object: CodeObject): Promise<Place> {
    const found = this.places.get(object);
    if (!found) throw new EncodeError('invalid-argument', `${show(object)} is none of this container's objects`);
    const entries = await this.entriesOf(found.bundle);
    return { bundle: found.bundle, entries, entry: entries[found.index] };
  }

  private async contentsOf(object: CodeObject): Promise<Region> {
    return (await this.placeOf(object)).entry.contents;
  }
}

export const targetsOf = (objects: readonly CodeObject[]): string =>
  [...new Set(objects.map(({ target }) => target))].join(', ');

export async function openContainer(input: Uint8Array | ByteSource): Promise<Container> {
  const isSource =
    typeof (input as ByteSource | undefined)?.read === 'function' && Number.isSafeInteger((input as ByteSource).size);
  if (!isSource) checkBytes('openContainer', input as Uint8Array);
  const file = isSource ? new Region(input as ByteSource, 'the file') : Region.of(input as Uint8Array, 'the file');
  const { kind, bundles } = scanFile(file);
  const container = new OpenContainer(file, kind, bundles);
  await container.findObjects();
  return container;
}
