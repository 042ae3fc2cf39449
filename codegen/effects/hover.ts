import { namesUsed, READS, WRITES } from '../../src/flow/effect';
import type { ResolvedSignature } from '../resolve/classes';
import type { TypedFunction } from '../views/typed-forms';
import type { Effects } from './files';

/** What one form can read and write, as sentences to follow its assembly. */
export function usesText(
  { trees }: Effects,
  { mnemonic, suffix }: TypedFunction,
  signature: ResolvedSignature,
): string {
  const stem = mnemonic.slice(0, mnemonic.length - suffix.length);
  const tree = trees.get(signature)!.get(stem)!;
  return Object.entries({ Reads: READS, Writes: WRITES })
    .map(([verb, mode]): string => {
      const names = namesUsed(tree, signature.operands, mode);
      return names.length > 0 ? ` ${verb} ${names.join(', ')}.` : '';
    })
    .join('');
}
