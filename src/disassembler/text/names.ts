import { type Location } from '../../object/address-map';
import { lastAtOrBefore } from '../../core/search';
import { isLocalSymbol } from '../../object/elf-image';
import { isPreemptible } from '../../object/link/relocations';
import { type ObjectSymbol, type Section, SectionFlag } from '../../object/model';
import { quoteName } from '../../syntax/name';
import { type Insertion, labelLine, Order } from './section-text';

/** No quoting lets a name hold these. */
const CONTROL_CHARACTERS = /[\p{Cc}\p{Zl}\p{Zp}]/gu;

/** A name from a file as one token, whatever it holds. */
export const token = (name: string): string => quoteName(name.replace(CONTROL_CHARACTERS, '_') || '_');

/** The assembler defines these itself. */
export const PREDEFINED =
  /^(?:\.amdgcn\.(?:gfx_generation_(?:number|minor|stepping)|next_free_[sv]gpr)|\.option\.machine_version_(?:major|minor|stepping)|\.kernel\.[sva]gpr_count|UC_VERSION_(?:GFX\d+|\w+_BIT))$/;

/** How the source refers to each symbol, and to each place that has none. */
export class Names {
  /** Is told of each place that the source refers to. */
  onUse: ((used: ObjectSymbol | Location) => void) | undefined;
  private readonly taken = new Set(['', '.']);
  /** The suffix to try next for each name that has clashed. */
  private readonly suffixes = new Map<string, number>();
  private readonly ofSymbol = new Map<ObjectSymbol, string>();
  /** By ascending offset, the symbols that a reference can name without changing how it is linked. */
  private readonly anchors = new Map<Section, ObjectSymbol[]>();
  private readonly labels = new Map<Section, Map<number, string>>();

  constructor(sections: readonly Section[], symbols: readonly ObjectSymbol[], linked: boolean) {
    // Local symbols of linked objects can share a name. The global one keeps it.
    for (const symbol of symbols) if (!isLocalSymbol(symbol)) this.of(symbol);
    for (const section of sections) this.anchors.set(section, []);
    for (const symbol of symbols) {
      this.of(symbol);
      const isAnchor = linked ? !isPreemptible(symbol) : isLocalSymbol(symbol);
      if (isAnchor && typeof symbol.place !== 'string') this.anchors.get(symbol.place)?.push(symbol);
    }
    // A label that is made up keeps clear of the sections too, since llvm-mc has a symbol for each.
    for (const { name } of sections) this.taken.add(name);
    for (const anchors of this.anchors.values()) {
      anchors.sort((one, other) => Number(one.value) - Number(other.value) || Number(one.size) - Number(other.size));
    }
  }

  of(symbol: ObjectSymbol): string {
    this.onUse?.(symbol);
    let name = this.ofSymbol.get(symbol);
    if (name === undefined) {
      if (PREDEFINED.test(symbol.name)) this.taken.add(symbol.name);
      this.ofSymbol.set(symbol, (name = token(this.unique(symbol.name.replace(CONTROL_CHARACTERS, '_')))));
    }
    return name;
  }

  /** A local name for an offset. A branch needs one, because a branch to a global symbol is left to the linker. */
  label(section: Section, offset: number): string {
    this.onUse?.({ section, offset });
    const anchor = this.anchorBefore(section, offset);
    if (anchor?.value === offset && isLocalSymbol(anchor)) return this.of(anchor);
    let labels = this.labels.get(section);
    if (!labels) this.labels.set(section, (labels = new Map()));
    let name = labels.get(offset);
    if (name === undefined) labels.set(offset, (name = this.unique(`.L${offset.toString(16)}`)));
    return name;
  }

  /** A name for a place, and the distance from it. In code that is 0, since instructions may be put in between. */
  near({ section, offset }: Location, exactly: boolean): { name: string; distance: number } {
    const anchor = this.anchorBefore(section, offset);
    const distance = anchor ? offset - Number(anchor.value) : -1;
    const hasInside = !exactly && !(section.flags & (SectionFlag.execute | SectionFlag.merge));
    if (anchor && (distance === 0 || (hasInside && distance < anchor.size))) return { name: this.of(anchor), distance };
    const inside = Math.min(Math.max(offset, 0), section.size);
    return { name: this.label(section, inside), distance: offset - inside };
  }

  /** The definitions of the labels that were made up so far. */
  insertions(section: Section): Insertion[] {
    return [...(this.labels.get(section) ?? [])].map(([offset, name]) => ({
      offset,
      order: Order.label,
      text: (here) => labelLine(name, here),
    }));
  }

  private anchorBefore(section: Section, offset: number): ObjectSymbol | undefined {
    const anchors = this.anchors.get(section) ?? [];
    return anchors[lastAtOrBefore(anchors, (index) => Number(anchors[index].value), offset)];
  }

  /** A name that nothing else has. */
  unique(name: string): string {
    let candidate = name;
    while (this.taken.has(candidate)) {
      const suffix = this.suffixes.get(name) ?? 1;
      this.suffixes.set(name, suffix + 1);
      candidate = `${name}_${suffix}`;
    }
    this.taken.add(candidate);
    return candidate;
  }
}
