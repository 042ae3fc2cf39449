/** What each kernel takes of the GPU. */
import { ObjectError, openContainer } from '../../src';
import { registerUse } from '../../src/flow/register-use';
import type { Resources } from '../protocol';
import type { Analysis } from './analysis';

/** A source can write what only looks like a descriptor or a note. */
async function ofKernels(object: Uint8Array): Promise<Resources[]> {
  try {
    const container = await openContainer(object);
    return await container.kernels(container.objects[0]);
  } catch (error) {
    if (error instanceof ObjectError) return [];
    throw error;
  }
}

/** Without a descriptor only the registers that the code names are known. */
function ofCode({ target, fragments }: Analysis): Resources[] {
  const instructions = [...fragments.values()].flat().filter(({ kind }) => kind === 'instruction');
  if (instructions.length === 0) return [];
  const code = new target.CodeBuffer();
  for (const { bytes } of instructions) code.raw(bytes);
  const { s, v, a } = registerUse(target.set, code.view());
  const counts = { sgprs: s + 1, vgprs: v + 1, agprs: a + 1 };
  return [{ ...counts, occupancy: target.occupancy(counts) }];
}

/** There are none for a source with an error. */
export async function resourcesOf(analysis: Analysis): Promise<Resources[]> {
  if (analysis.problems.some(({ severity }) => severity === 'error')) return [];
  const kernels = await ofKernels(analysis.object);
  return kernels.length > 0 ? kernels : ofCode(analysis);
}
