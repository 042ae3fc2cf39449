/* The branches to a bare symbol, which the engine keeps. A source can have a million, so most never become an object. */

import { BranchFields, SymbolRecordFields } from '../../generated/engine/layout';
import type { Address } from '../engine/exports';
import { SymbolSort } from '../engine/protocol';
import { Binding, SectionType } from '../object/model';
import { Reference } from '../syntax/expression';
import type { Assembler } from './assembler';
import { BRANCH_REACH, type Fixup } from './fixups';
import { isDropped } from './sections';

/** Fills in a branch to a local label within reach, and returns whether it is one. */
function storeNear({ engine, symbols, sections }: Assembler, branch: Address): boolean {
  const label = engine.int(branch + BranchFields.symbol);
  const number = engine.int(branch + BranchFields.section);
  const isLabel = engine.int(label + SymbolRecordFields.sort) === SymbolSort.label;
  if (!isLabel || engine.int(label + SymbolRecordFields.section) !== number) return false;
  if ((symbols.attributesOf(label)?.binding ?? Binding.local) !== Binding.local) return false;
  const { bytes, type } = sections.numbered(number)!;
  const offset = engine.long(branch + BranchFields.offset) as number;
  const distance = (engine.long(label + SymbolRecordFields.value) as number) - offset - 4;
  if (type === SectionType.nobits || distance % 4 !== 0 || distance < -BRANCH_REACH || distance >= BRANCH_REACH)
    return false;
  bytes[offset] = distance >> 2;
  bytes[offset + 1] = distance >> 10;
  return true;
}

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
  const { engine, fixups } = assembler;
  const remaining: Fixup[] = [];
  let taken = 0;
  for (let branch = engine.exports.firstBranch(); branch !== 0; branch = engine.int(branch + BranchFields.next)) {
    if (storeNear(assembler, branch)) continue;
    for (const order = engine.int(branch + BranchFields.order); taken < order;) remaining.push(fixups[taken++]);
    const fixup = fixupOf(assembler, branch);
    if (!isDropped(fixup.section)) remaining.push(fixup);
  }
  return remaining.concat(fixups.slice(taken));
}
