/* What each kernel takes of the GPU. */

import { occupancy } from '../capabilities/occupancy';
import { describeKernels, type KernelResources } from '../capabilities/resources';
import { registerUse } from '../flow/register-use';
import type { Assembly } from './assembly';
import type { Fragment } from './fragments';
import { bytesIn } from './trace';

/** Of a kernel, or without a name of code that has no descriptor. */
export type Resources = Pick<KernelResources, 'vgprs' | 'agprs' | 'sgprs' | 'occupancy'> & Partial<KernelResources>;

export function resourcesOf({ set, checked }: Assembly, fragments: () => readonly Fragment[]): Resources[] {
  if (!checked.ok) return [];
  const kernels = describeKernels(set.target, checked.object()!);
  if (kernels.length > 0) return kernels.map(({ resources }) => resources);
  const code = bytesIn(fragments().filter(({ kind }): boolean => kind === 'instruction'));
  if (code.length === 0) return [];
  const { s, v, a } = registerUse(set, code);
  const counts = { sgprs: s + 1, vgprs: v + 1, agprs: a + 1 };
  return [{ ...counts, occupancy: occupancy(set.target, counts) }];
}
