/* Lays named areas out in LDS, in the order in which they are asked for. */

import { show } from '../core/errors';
import { isIntegerIn, isSymbolName, NAME_FAULT } from '../kernel/spec';
import { alignUp } from '../object/model';
import { invalidProgram } from './errors';
import type { LdsArea } from './types';

/** Enough for the widest load. */
export const DEFAULT_ALIGNMENT = 16;
const LARGEST_ALIGNMENT = 4096;

export function checkAlignment(subject: string, alignment: number): void {
  if (isIntegerIn(alignment, 1, LARGEST_ALIGNMENT) && (alignment & (alignment - 1)) === 0) return;
  throw invalidProgram(
    subject,
    `the alignment is ${show(alignment)}; allowed are powers of two up to ${LARGEST_ALIGNMENT}`,
  );
}

export class LdsLayout {
  /** In bytes, up to where dynamic LDS starts. */
  size: number;
  isDynamic = false;
  private readonly areas: LdsArea[];

  /** @param outer Has the areas that come first. */
  constructor(
    private readonly subject: string,
    private readonly limit: number,
    outer?: LdsLayout,
  ) {
    this.areas = [...(outer?.areas ?? [])];
    this.size = outer?.size ?? 0;
  }

  add(name: string, size: number, alignment: number = DEFAULT_ALIGNMENT): LdsArea {
    const subject = `${this.subject}, LDS area ${show(name)}`;
    if (!isSymbolName(name)) throw invalidProgram(subject, NAME_FAULT);
    if (this.areas.some((area): boolean => area.name === name)) throw invalidProgram(subject, 'the name is taken');
    if (this.isDynamic) throw invalidProgram(subject, 'it must come before dynamicLds');
    if (!isIntegerIn(size, 1, Infinity))
      throw invalidProgram(subject, `the size is ${show(size)}; allowed are integers from 1`);
    const area = Object.freeze({ name, offset: this.place(subject, size, alignment), size });
    this.areas.push(area);
    return area;
  }

  dynamic(alignment: number = DEFAULT_ALIGNMENT): number {
    const subject = `${this.subject}, dynamic LDS`;
    if (this.isDynamic && this.size % alignment !== 0)
      throw invalidProgram(subject, `it starts at ${this.size} already, which is no multiple of ${show(alignment)}`);
    const offset = this.place(subject, 0, alignment);
    this.isDynamic = true;
    return offset;
  }

  private place(subject: string, size: number, alignment: number): number {
    checkAlignment(subject, alignment);
    const offset = alignUp(this.size, alignment);
    if (offset + size > this.limit) {
      const others = this.areas
        .map((area): string => `\n  ${area.name}: ${area.size} bytes at ${area.offset}`)
        .join('');
      throw invalidProgram(
        subject,
        `it would end at byte ${offset + size}, and a work-group has ${this.limit}${others}`,
      );
    }
    this.size = offset + size;
    return offset;
  }
}
