/* What a pass over a source knows of each section's code, for the checker and the fixer. */

import { cached } from '../../core/cached';
import { SymbolSort } from '../../engine/protocol';
import type { Code, SectionOffset } from '../../hazards/fix/code';
import { layoutsIn, type SymbolLayout } from '../../hazards/fix/object-layout';
import { unreachedData } from '../../flow/unreached-data';
import {
  Binding,
  codeSections,
  type ObjectFile,
  type Relocation,
  RelocationType,
  type Section,
  usesGot,
} from '../../object/model';
import { quoteName } from '../../syntax/name';
import type { Assembler } from '../assembler';
import { forEachBranch } from '../layout/branches';
import { DISTANCES } from '../layout/fixups';
import type { Position } from '../source/frames';
import type { SectionFragments } from './fragments';

/** A comment with this word silences the findings of its line, and of all that the line's macro call brings. */
const SILENCER = /(?:;|\/\/|\/\*).*\bhazard-ok\b/;
const LONE_SILENCER = /^\s*(?:;|\/\/|\/\*).*\bhazard-ok\b/m;

interface SectionBranches {
  readonly targets: Map<number, number | undefined>;
  /** The engine's record of the symbol that each names. */
  readonly symbols: Map<number, number>;
  readonly out: Map<number, SectionOffset>;
  readonly into: number[];
}

export class SectionCode {
  private readonly branches = new Map<Section, SectionBranches>();
  private readonly layouts: ReadonlyMap<Section, SymbolLayout>;
  private readonly hasSilencers: boolean;

  constructor(
    private readonly assembler: Assembler,
    object: ObjectFile,
  ) {
    this.layouts = layoutsIn(assembler.target, object);
    this.hasSilencers = assembler.job.frames.anyFileHas('hazard-ok');
    forEachBranch(assembler, (section, offset, target, symbol): void => {
      const { targets, symbols } = this.branchesOf(section);
      targets.set(offset, target);
      if (assembler.listing || section.relocations.length > 0) symbols.set(offset, symbol);
    });
    for (const section of codeSections(object)) {
      for (const { offset, type, symbol, addend } of section.relocations) {
        if (type !== RelocationType.rel16 || typeof symbol?.place !== 'object') continue;
        const target = Number(symbol.value) + Number(addend);
        this.branchesOf(section).out.set(offset, {
          section: assembler.sections.numberOf(symbol.place),
          offset: target,
        });
        this.branchesOf(symbol.place).into.push(target);
      }
    }
  }

  of(section: Section, fragments: SectionFragments): Code {
    const { bytes, relocations } = section;
    const { entries, vgprs, data } = this.layouts.get(section)!;
    const { targets, symbols, out, into } = this.branchesOf(section);
    // A `.reloc` can stand on a branch that is filled in here.
    const isLeft = ({ offset, type }: Relocation): boolean =>
      type === RelocationType.rel16 &&
      targets.has(offset) &&
      (targets.get(offset) === undefined || this.assembler.symbols.at(symbols.get(offset)!).binding !== Binding.local);
    const runs = fragments.dataRuns(bytes.length);
    return {
      bytes,
      entries,
      kernels: [...vgprs.keys()],
      vgprs,
      targets,
      data: [...data, ...unreachedData(this.assembler.set!, bytes, runs, [...entries, ...into, ...targets.values()])],
      ...(this.hasSilencers && this.silencersIn(fragments)),
      relocations: new Map(
        relocations.map(({ offset, type, addend }) => [
          offset,
          DISTANCES.includes(type) || usesGot(type) ? Number(addend) : undefined,
        ]),
      ),
      symbolsOfDistances: new Map(relocations.flatMap((each) => this.symbolOfDistance(each))),
      branchesOut: out,
      branchedInto: into,
      relocatedBranches: new Set(relocations.filter(isLeft).map(({ offset }): number => offset)),
      isInstruction: (offset) => fragments.isInstruction(fragments.indexAt(offset)),
      targetName: (branch) => {
        const symbol = symbols.has(branch) ? this.assembler.symbols.at(symbols.get(branch)!) : undefined;
        return symbol?.sort === SymbolSort.label ? quoteName(symbol.name) : undefined;
      },
    };
  }

  private symbolOfDistance({ offset, type, symbol }: Relocation): [number, SectionOffset][] {
    if (!DISTANCES.includes(type) || typeof symbol?.place !== 'object') return [];
    return [[offset, { section: this.assembler.sections.numberOf(symbol.place), offset: Number(symbol.value) }]];
  }

  private branchesOf(section: Section): SectionBranches {
    return cached(this.branches, section, () => ({ targets: new Map(), symbols: new Map(), out: new Map(), into: [] }));
  }

  private silencersIn(fragments: SectionFragments): Pick<Code, 'silenced' | 'afterSilencer'> {
    const { frames } = this.assembler.job;
    const isSilenced = frames.lineMatcher(SILENCER);
    const [silenced, afterSilencer] = [new Set<number>(), new Array<number>()];
    let previous: Position | undefined;
    for (let index = 0; index < fragments.numbers.length; index++) {
      const [offset, position] = [fragments.offsetOf(index), fragments.positionOf(index)];
      const isEmpty = index + 1 < fragments.numbers.length && fragments.offsetOf(index + 1) === offset;
      if (!isEmpty && isSilenced(position)) silenced.add(offset);
      if (previous && LONE_SILENCER.test(frames.textBetween(previous, position))) afterSilencer.push(offset);
      previous = position;
    }
    return { silenced, afterSilencer };
  }
}
