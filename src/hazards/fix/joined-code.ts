/* Sections that branch to each other are one flow graph, so they are checked as one stretch of code. */

import { lastAtOrBefore } from '../../core/search';
import { alignUp } from '../../object/model';
import type { CodeLayout } from '../check';
import { type Code, type SectionOffset, WORD } from './code';

export class JoinedCode {
  readonly bytes: Uint8Array;
  readonly layout: CodeLayout;
  private readonly sections: readonly number[];
  /** By section: where it starts. */
  private readonly bases = new Map<number, number>();

  /** @param codes By the number of their section. */
  constructor(private readonly codes: ReadonlyMap<number, Code>) {
    this.sections = [...codes.keys()];
    let size = 0;
    for (const [section, { bytes }] of codes) {
      this.bases.set(section, size);
      size = alignUp(size + bytes.length, WORD);
    }
    this.bytes = new Uint8Array(size);
    for (const [section, { bytes }] of codes) this.bytes.set(bytes, this.bases.get(section));
    const offsets = (of: (code: Code) => Iterable<number> | undefined): number[] =>
      this.gather(of, (offset, base): number => base + offset);
    this.layout = {
      sectionStarts: [...this.bases.values()],
      entries: offsets((code) => code.entries),
      kernels: offsets((code) => code.kernels),
      silenced: new Set(offsets((code) => code.silenced)),
      afterSilencer: offsets((code) => code.afterSilencer),
      vgprs: new Map(
        this.gather(
          (code) => code.vgprs,
          ([entry, count], base) => [base + entry, count],
        ),
      ),
      data: this.gather(
        (code) => code.data,
        ([start, end], base) => [base + start, base + end],
      ),
      targets: new Map([
        ...this.gather(
          (code) => code.targets,
          ([branch, target], base): [number, number | undefined] => [
            base + branch,
            target === undefined ? undefined : base + target,
          ],
        ),
        ...this.gather(
          (code) => code.branchesOut,
          ([branch, target], base): [number, number | undefined] => [base + branch, this.offsetOf(target)],
        ),
      ]),
    };
  }

  /** The section that has an offset of the whole, and the offset there. */
  locate(offset: number): SectionOffset {
    const { sections, bases } = this;
    const section = sections[lastAtOrBefore(sections, (index): number => bases.get(sections[index])!, offset)];
    return { section, offset: offset - bases.get(section)! };
  }

  /** The reverse of `locate`, for a place in one of its sections. */
  offsetOf({ section, offset }: SectionOffset): number | undefined {
    const isInside = offset >= 0 && offset < (this.codes.get(section)?.bytes.length ?? 0);
    return isInside ? this.bases.get(section)! + offset : undefined;
  }

  private gather<Item, Moved>(
    of: (code: Code) => Iterable<Item> | undefined,
    move: (item: Item, base: number) => Moved,
  ): Moved[] {
    return [...this.codes].flatMap(([section, code]) =>
      Array.from(of(code) ?? [], (item): Moved => move(item, this.bases.get(section)!)),
    );
  }
}

/** Those that a branch leaves for another section, or enters from one. Most sources have none. */
export const joinedAmong = (codes: ReadonlyMap<number, Code>): Map<number, Code> =>
  new Map([...codes].filter(([, code]): boolean => Boolean(code.branchesOut?.size || code.branchedInto?.length)));
