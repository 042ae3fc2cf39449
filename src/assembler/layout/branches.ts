/* The branches to a bare symbol, which the engine keeps. A source can have a million, so most never become an object. */

import { BranchFields, SymbolRecordFields } from '../../../generated/engine/layout';
import { FAULTY_DISTANCE, hasFaultyDistance } from '../../core/branch';
import type { Address } from '../../engine/exports';
import { SymbolSort } from '../../engine/protocol';
import { RelocationType, type Section, SectionType } from '../../object/model';
import { Reference } from '../../syntax/expression';
import type { Assembler } from '../assembler';
import type { Fixup } from './fixups';

function fixupOf({ engine, symbols, sections }: Assembler, branch: Address): Fixup {
  const field = (name: keyof typeof BranchFields): number => engine.int(branch + BranchFields[name]);
  return {
    frame: field('frame'),
    at: field('at'),
    section: sections.numbered(field('section'))!,
    offset: Number(engine.long(branch + BranchFields.offset)),
    size: 2,
    kind: 'branch',
    value: new Reference(symbols.at(field('symbol')), undefined),
    listed: -1,
  };
}

/** Fills in the branches that need no more, and returns all other fixups in the order of the source. */
export function remainingFixups(assembler: Assembler): Fixup[] {
  const { engine, fixups, sections } = assembler;
  const list = engine.exports.listBranches();
  const items = new Int32Array(engine.bytes.buffer, list + 4, engine.int(list));
  const others: Address[] = [];
  for (let index = 0; index < items.length; index += 3) {
    const near = items[index + 2];
    const section = sections.numbered(near >>> 16);
    if (section === undefined || section.type === SectionType.nobits) others.push(items[index]);
    else {
      section.bytes[items[index + 1]] = near;
      section.bytes[items[index + 1] + 1] = near >> 8;
    }
  }
  const remaining: Fixup[] = [];
  let taken = 0;
  for (const branch of others) {
    for (const order = engine.int(branch + BranchFields.order); taken < order;) remaining.push(fixups[taken++]);
    remaining.push(fixupOf(assembler, branch));
  }
  return remaining.concat(fixups.slice(taken));
}

/**
 * Visits every branch to a symbol that stands for a place, once the object is built. It has a target only within its
 * own section.
 */
export function forEachBranch(
  { engine, sections, symbols, evaluator, fixups }: Assembler,
  visit: (section: Section, offset: number, target: number | undefined, symbol: Address) => void,
): void {
  const visitSymbol = (section: Section, offset: number, address: Address): void => {
    const isLabel = engine.int(address + SymbolRecordFields.sort) === SymbolSort.label;
    if (isLabel && sections.numbered(engine.int(address + SymbolRecordFields.section)) === section) {
      return visit(section, offset, engine.long(address + SymbolRecordFields.value) as number, address);
    }
    const { plus, constant } = evaluator.evaluate(new Reference(symbols.at(address), undefined), 0).value ?? {};
    if (plus) visit(section, offset, plus.section === section ? plus.offset + Number(constant) : undefined, address);
  };
  for (let branch = engine.exports.firstBranch(); branch !== 0; branch = engine.int(branch + BranchFields.next)) {
    const section = sections.numbered(engine.int(branch + BranchFields.section))!;
    visitSymbol(section, engine.long(branch + BranchFields.offset) as number, engine.int(branch + BranchFields.symbol));
  }
  for (const { kind, section, offset, value } of fixups) {
    if (kind === 'branch' && value instanceof Reference) visitSymbol(section, offset, value.symbol.address);
  }
}

/** Whether a branch has the distance that gfx10.1 gets wrong, or may get it from the linker. */
export function needsPadding(assembler: Assembler): boolean {
  if (!hasFaultyDistance(assembler.target.features)) return false;
  let isNeeded = [...assembler.sections.parts.keys()].some(({ relocations }): boolean =>
    relocations.some(({ type }): boolean => type === RelocationType.rel16),
  );
  forEachBranch(assembler, (_, offset, target): void => void (isNeeded ||= target === offset + 4 + FAULTY_DISTANCE));
  return isNeeded;
}
