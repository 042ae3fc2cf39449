/*
 * Which module of `instructions/` has what. A fresh process pays for every function that it loads, so those that a
 * program seldom calls together lie apart: first by the mnemonic's sort, and then by the encoding.
 */

import type { ResolvedSignature } from '../resolve/classes';
import type { TypedFunction } from './typed-forms';

/** The first that fits a mnemonic. */
const SORTS: Readonly<Record<string, RegExp>> = {
  atomic: /_atomic_/,
  '16bit': /^v_.*_[a-z]+16(_|$)/,
  '64bit': /^v_.*_[a-z]+64(_|$)/,
};

/** `vop2-16bit` for `v_add_f16`. */
export function subfamilyOf({ family, mnemonic, suffix }: TypedFunction): string {
  const stem = mnemonic.slice(0, mnemonic.length - suffix.length);
  const sort = Object.keys(SORTS).find((each): boolean => SORTS[each].test(stem));
  return sort === undefined ? family : `${family}-${sort}`;
}

/** The first has the functions without a suffix, and the encoders that are neither DPP nor SDWA. */
export type Part = '' | 'e32-e64' | 'dpp' | 'sdwa';

export const partOfEncoder = ({ suffix }: ResolvedSignature): Part =>
  suffix.endsWith('dpp') ? 'dpp' : suffix.endsWith('sdwa') ? 'sdwa' : '';

export function partOfFunction({ forms, suffix }: TypedFunction): Part {
  const [part, ...others] = new Set(forms.map(({ signature }): Part => partOfEncoder(signature)));
  return part !== '' && others.length === 0 ? part : suffix === '' ? '' : 'e32-e64';
}

export const moduleName = (family: string, part: Part): string => (part === '' ? family : `${family}-${part}`);
