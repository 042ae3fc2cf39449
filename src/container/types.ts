import type { Compression } from './codecs';
import type { KernelResources } from '../capabilities/resources';

export interface CodeObject {
  /** From 1, in the order of the file. */
  readonly number: number;
  /** Such as `gfx90a:xnack-`. */
  readonly target: string;
  readonly size: number;
  /** Its bundle, from 1, and its entry's ID. A file that is one code object has neither. */
  readonly bundle?: number;
  readonly id?: string;
  /** Its place in the file, or else how its bundle is compressed. */
  readonly offset?: number;
  readonly compression?: Compression;
}

export interface ObjectChoice {
  /** A processor, or a target ID. */
  readonly target?: string;
  readonly number?: number;
  /** The name of a kernel that the object must have. */
  readonly kernel?: string;
}

/** A new file, in parts, which are read from the old one one at a time. */
export interface ReplacedFile extends Iterable<Uint8Array> {
  /** Each names debug sections or variables that an old object had, and its replacement lacks. */
  readonly warnings: readonly string[];
}

/** A file with code objects. Where one cannot be read or replaced, a method rejects with an `ObjectError`. */
export interface Container {
  readonly kind: 'code object' | 'bundle' | 'host file';
  readonly objects: readonly CodeObject[];
  /** The objects that fit all that is given. It is an error if none does. */
  select(choice: ObjectChoice): Promise<CodeObject[]>;
  /** A copy of an object's bytes. */
  extract(object: CodeObject): Promise<Uint8Array>;
  /** It reads none of the code. */
  kernels(object: CodeObject): Promise<KernelResources[]>;
  /** A copy of the file with other bytes for this object. They must have all of its kernels. */
  replace(object: CodeObject, bytes: Uint8Array): Promise<ReplacedFile>;
  /** The same for several objects at once. */
  replaceAll(replacements: readonly (readonly [object: CodeObject, bytes: Uint8Array])[]): Promise<ReplacedFile>;
}
