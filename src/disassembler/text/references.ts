import type { Part, PcRelativeLiteral } from '../../flow/pc-relative';
import { hasFaultyDistance } from '../../core/branch';
import { type AddressMap, type Location } from '../../object/address-map';
import { startingWithin } from '../../core/search';
import {
  type ObjectSymbol,
  type Relocation,
  RELOCATION_SPECIFIERS,
  RelocationType,
  relocationWidth,
  type Section,
  SectionFlag,
  SymbolType,
  usesGot,
} from '../../object/model';
import { invalidObject } from '../../object/object-error';
import { hex } from '../../print/numbers';
import { addInt64, type Integer } from '../../syntax/integer';
import type { TargetChoice } from '../../target/select';
import { explicitRelocations, relocationName } from './explicit-relocations';
import type { Names } from './names';
import { type Insertion, Order, signed } from './section-text';

/** Bytes of a section that stand for an address or a distance. */
export interface Reference {
  readonly width: number;
  /** The expression for an instruction that starts `lead` bytes before it, or for a data directive. */
  readonly text: (lead: number | 'data') => string;
}

/** What a distance is counted from: `after` bytes past a label. */
export interface Origin {
  readonly label: string;
  readonly after: number;
}

type Target = ObjectSymbol | Location | undefined;

const { rel32, rel32Lo, rel32Hi, rel64, abs64, gotPcRel, gotPcRel32Lo, gotPcRel32Hi, relative64 } = RelocationType;
const SPECIFIERS = new Map([...RELOCATION_SPECIFIERS].map(([specifier, type]) => [type, `@${specifier}`]));
const KNOWN_TYPES: ReadonlySet<number> = new Set(Object.values(RelocationType));
const DIRECT = { low: rel32Lo, high: rel32Hi, whole: rel64 };
const THROUGH_GOT = { low: gotPcRel32Lo, high: gotPcRel32Hi, whole: gotPcRel };
const PC_RELATIVE: ReadonlySet<number> = new Set([...Object.values(DIRECT), ...Object.values(THROUGH_GOT)]);

export const isGot = (section: Section): boolean => section.name === '.got';

/** The references of all sections: their relocations, and the literals that tracing has shown to be distances. */
export class References {
  private readonly relocations = new Map<Section, Map<number, Relocation>>();
  /** Those that a `.reloc` gives, by ascending offset. They are not among the others. */
  private readonly explicit = new Map<Section, Relocation[]>();
  private readonly references = new Map<Section, Map<number, Reference>>();

  constructor(
    sections: readonly Section[],
    private readonly names: Names,
    private readonly addresses: AddressMap | undefined,
    { processor }: TargetChoice,
  ) {
    for (const section of sections) {
      const all = section.relocations.toSorted((one, other) => one.offset - other.offset);
      for (const relocation of all) checkRelocation(section, relocation);
      const explicit = explicitRelocations(section, all, addresses !== undefined, hasFaultyDistance(processor));
      const relocations = all.filter((relocation) => !explicit.has(relocation));
      this.explicit.set(section, [...explicit]);
      this.relocations.set(section, new Map(relocations.map((relocation) => [relocation.offset, relocation])));
      this.references.set(
        section,
        new Map(relocations.map((relocation) => [relocation.offset, this.plain(relocation)])),
      );
    }
  }

  /** By offset. */
  of(section: Section): Map<number, Reference> {
    return this.references.get(section) ?? new Map();
  }

  relocationAt(section: Section, offset: number): Relocation | undefined {
    return this.relocations.get(section)?.get(offset);
  }

  /** Whether a `.reloc` changes the bytes from `offset` on. */
  isExplicit(section: Section, offset: number): boolean {
    return startingWithin(this.explicit.get(section) ?? [], offset, offset + 1).length > 0;
  }

  /** The `.reloc` lines, of all the section or of a range. */
  insertions(section: Section, start: number = 0, end: number = Infinity): Insertion[] {
    return startingWithin(this.explicit.get(section) ?? [], start, end).map((relocation) => {
      const { offset, type } = relocation;
      const value = this.relocated(abs64, ...this.resolve(relocation)).text('data');
      return {
        offset,
        order: Order.relocation,
        text: (here) => `\n\t.reloc ${here}, ${relocationName(type)}, ${value}`,
      };
    });
  }

  /** The place that is `distance` bytes from `origin`, as far as it can be known before linking. */
  locate(origin: Location, distance: number): Location | undefined {
    const { section } = origin;
    const offset = origin.offset + distance;
    if (offset >= 0 && offset < section.size) return { section, offset };
    if (this.addresses) return this.addresses.locate(this.addresses.addressOf(section) + offset);
    return offset === section.size ? { section, offset } : undefined;
  }

  /** Makes a literal follow its target. Returns whether the target was found. */
  trace(section: Section, literal: PcRelativeLiteral, origin: Origin): boolean {
    if (this.isExplicit(section, literal.offset)) return false;
    const reference = this.traced(section, literal, origin);
    if (reference) this.of(section).set(literal.offset, reference);
    return reference !== undefined;
  }

  /** Has the 64 bits at `offset` hold the distance from `origin` to `target`, as a kernel descriptor's do. */
  pointAt(origin: Location, offset: number, target: Location): void {
    if (this.relocationAt(origin.section, offset)) return;
    const reference = this.addresses
      ? this.relocated(rel64, target, offset - origin.offset)
      : this.difference({ label: this.names.label(origin.section, origin.offset), after: 0 }, target, 'whole', 0);
    this.of(origin.section).set(offset, reference);
  }

  /** Makes the labels that a section's `.reloc` lines need and, unless it is code, its other references. */
  nameTargets(section: Section, isCode: boolean): void {
    this.insertions(section);
    if (!isCode) for (const { text } of this.of(section).values()) text('data');
  }

  private traced(
    section: Section,
    { offset, part, base, distance, bias }: PcRelativeLiteral,
    origin: Origin,
  ): Reference | undefined {
    const relocation = this.relocationAt(section, offset);
    if (relocation) {
      const { symbol, type } = relocation;
      const isMerged = symbol?.type === SymbolType.section && (symbol.place as Section).flags & SectionFlag.merge;
      if (part === 'negated' || !PC_RELATIVE.has(type) || isMerged) return this.plain(relocation);
      const addend = addInt64(relocation.addend, base - offset - bias);
      const [target, rest] = usesGot(type) ? [this.targetOf(symbol, 0)[0], addend] : this.targetOf(symbol, addend);
      return this.relocated(type, target, addInt64(rest, bias), origin);
    }

    const target = this.locate({ section, offset: base }, distance);
    if (!target) return undefined;
    if (!this.addresses || part === 'negated') {
      return target.section === section ? this.difference(origin, target, part, bias) : undefined;
    }
    if (!isGot(target.section)) return this.relocated(DIRECT[part], target, bias, origin);
    const slot = this.relocationAt(target.section, target.offset);
    // No GOT relocation has 64 bits, so the upper half of a whole literal stays 0.
    if (!slot || (part === 'whole' && distance < 0)) return undefined;
    return this.relocated(THROUGH_GOT[part], this.resolve(slot)[0], bias, origin);
  }

  private plain(relocation: Relocation): Reference {
    return this.relocated(relocation.type === relative64 ? abs64 : relocation.type, ...this.resolve(relocation));
  }

  private resolve({ type, symbol, addend }: Relocation): [Target, Integer] {
    if (type !== relative64)
      return usesGot(type) ? [this.targetOf(symbol, 0)[0], addend] : this.targetOf(symbol, addend);
    const location = this.addresses?.locate(Number(addend));
    if (location) return [location, 0];
    throw invalidObject(`damaged ELF file: a pointer to ${addend} leads outside every section`);
  }

  private targetOf(symbol: ObjectSymbol | undefined, addend: Integer): [Target, Integer] {
    if (symbol?.type !== SymbolType.section || typeof symbol.place === 'string') return [symbol, addend];
    return typeof addend === 'number'
      ? [{ section: symbol.place, offset: addend }, 0]
      : [{ section: symbol.place, offset: 0 }, addend];
  }

  /** With an `origin`, the distance to it is written out, so that instructions can also be put inside the sequence. */
  private relocated(type: number, target: Target, addend: Integer, origin?: Origin): Reference {
    const text = (lead: number | 'data'): string => {
      const { name, distance } =
        target && 'section' in target
          ? this.names.near(target, usesGot(type))
          : { name: target ? this.names.of(target) : '0', distance: 0 };
      const isData = lead === 'data';
      const specifier = (isData && type === abs64) || !target ? '' : (SPECIFIERS.get(type) ?? '');
      const since = origin ? `+(.-${origin.label})` : '';
      const rest = addInt64(addend, distance + (origin ? (isData ? 0 : lead) - origin.after : 0));
      // A bare symbol is a distance in an instruction, and an address in data.
      return `${name}${specifier}${since}${signed(rest)}${isData && type === rel32 ? '-.' : ''}`;
    };
    return { width: relocationWidth(type), text };
  }

  /** Within a section of a relocatable object the assembler knows the distance, and no relocation is wanted. */
  private difference(origin: Origin, target: Location, part: Part, bias: number): Reference {
    const text = (): string => {
      const label = this.names.label(target.section, target.offset);
      if (part === 'negated') return `${origin.label}-${label}${signed(bias + origin.after)}`;
      const distance = `${label}-${origin.label}${signed(bias - origin.after)}`;
      return part === 'whole' ? distance : `(${distance})${part === 'low' ? '&0xffffffff' : '>>32'}`;
    };
    return { width: part === 'whole' ? 8 : 4, text };
  }
}

function checkRelocation(section: Section, { type, offset }: Relocation): void {
  if (KNOWN_TYPES.has(type)) return;
  const place = `${hex(offset, 1)} of section ${JSON.stringify(section.name)}`;
  throw invalidObject(`unknown relocation type ${type} at ${place}`);
}
