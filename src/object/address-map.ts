import { lastAtOrBefore } from '../core/search';
import type { Section } from './model';

/** A place in a section. */
export interface Location {
  readonly section: Section;
  readonly offset: number;
}

/** Where the sections of a linked object are loaded. */
export class AddressMap {
  private readonly ascending: [Section, number][];

  constructor(private readonly addresses: ReadonlyMap<Section, number>) {
    this.ascending = [...addresses].sort((left, right) => left[1] - right[1] || left[0].size - right[0].size);
  }

  /** 0 for a section that is not loaded. */
  addressOf(section: Section): number {
    return this.addresses.get(section) ?? 0;
  }

  /** The section that holds an address, or that ends at it. */
  locate(address: number): Location | undefined {
    const entry = this.ascending[lastAtOrBefore(this.ascending, (index) => this.ascending[index][1], address)];
    return entry && address - entry[1] <= entry[0].size ? { section: entry[0], offset: address - entry[1] } : undefined;
  }
}
