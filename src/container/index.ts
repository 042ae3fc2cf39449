/* Files of several code objects, as the library offers them. Each part is loaded by its first call. */

import type * as Create from './create';
import type * as Link from './link';
import type * as Open from './open';
import type { ByteSource } from './region';
import type { Container } from './types';

export type { KernelResources } from '../capabilities/resources';
export type { BundleOptions } from './create';
export type { LinkOptions, LinkResult } from './link';
export type { ByteSource } from './region';
export type { CodeObject, Container, ObjectChoice, ReplacedFile } from './types';

/** Finds the code objects in an offload bundle, in a host's object, program or library, or in a file that is one. */
export const openContainer = (file: Uint8Array | ByteSource): Promise<Container> =>
  (require('#container/open') as typeof Open).openContainer(file);

/** An offload bundle of code objects for different targets, and of the entries of other bundles. */
export const createBundle = (objects: readonly Uint8Array[], options?: Create.BundleOptions): Promise<Uint8Array> =>
  (require('#container/create') as typeof Create).createBundle(objects, options);

/** Links relocatable objects into one code object, as `ld.lld -shared` does. */
export const link = (objects: readonly Uint8Array[], options?: Link.LinkOptions): Link.LinkResult =>
  (require('#container/link') as typeof Link).link(objects, options);
