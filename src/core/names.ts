/** `v_mfma_f32_16x16x4_f32` is `vMfmaF32_16x16x4F32`: an underscore between digits stays. */
export function camelCase(name: string): string {
  return name.replace(
    /(?<!\d)_(\d)|_(\D)/g,
    (_match, digit?: string, letter?: string): string => digit ?? letter!.toUpperCase(),
  );
}

declare const isFunctionName: unique symbol;

/** The name of a function that is known only at run time. `emit[name]` takes it, and checks its operands when it runs. */
export type FunctionName = string & { readonly [isFunctionName]: true };

export const PAIR_SEPARATOR = ' :: ';

/**
 * The function for a mnemonic. A dual-issue pair names its second half without what the two share:
 * `v_dual_mul_f32 :: v_dual_add_f32` is `vDualMulF32AddF32`.
 */
export function functionName(mnemonic: string): string {
  return camelCase(mnemonic.replace(/ :: [a-z]+_[a-z]+/, ''));
}

export function splitSuffix(name: string): [stem: string, suffix: string] {
  const suffix = /_(e64_dpp|e32|e64|dpp|sdwa)$/.exec(name)?.[0] ?? '';
  return [name.slice(0, name.length - suffix.length), suffix];
}

/** Enough of a mnemonic's start to tell which families can have it: `v_dua`, `s_loa`. */
export const prefixOf = (mnemonic: string): string => mnemonic.slice(0, 5);
