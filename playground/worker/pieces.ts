/** What a line gives: an instruction, or a stretch of data. */
export interface Fragment {
  /** `undecoded` is hex that is no instruction. */
  readonly kind: 'instruction' | 'data' | 'undecoded';
  /** None where `offset` is the address that a dump gives. */
  readonly section: string | undefined;
  readonly offset: number;
  readonly bytes: Uint8Array;
  /** What hex reads as. */
  readonly text?: string;
}

/** By line number, from 1. */
export type FragmentsByLine = Map<number, Fragment[]>;

export function addFragment(fragments: FragmentsByLine, line: number, fragment: Fragment): void {
  if (!fragments.get(line)?.push(fragment)) fragments.set(line, [fragment]);
}

export const sizeOf = (fragments: readonly Fragment[]): number =>
  fragments.reduce((sum, { bytes }) => sum + bytes.length, 0);

/** A line can give megabytes. */
export function firstBytes(fragments: readonly Pick<Fragment, 'bytes'>[], most: number): Uint8Array {
  const all = fragments.slice(0, most).flatMap(({ bytes }) => [...bytes.subarray(0, most)]);
  return Uint8Array.from(all.slice(0, most));
}
