/* The branches among the engine's fixups. A source can have a million, so they never become objects. */

import {
  FixupFields,
  FixupSize,
  ReferenceFields,
  SubsectionFields,
  SymbolRecordFields,
} from '../../../generated/engine/layout';
import { FAULTY_DISTANCE, hasFaultyDistance } from '../../core/branch';
import type { Address } from '../../engine/exports';
import { FixupSort, SymbolSort } from '../../engine/protocol';
import { RelocationType, type Section } from '../../object/model';
import type { Assembler } from '../assembler';
import { Expression } from '../expressions/symbols';

/**
 * Visits every branch to a symbol that stands for a place, once the object is built without an error. It has a target
 * only within its own section.
 */
export function forEachBranch(
  assembler: Assembler,
  visit: (section: Section, offset: number, target: number | undefined, symbol: Address) => void,
): void {
  const { engine, sections, evaluator } = assembler;
  engine.forEachRecord(assembler.records('fixups'), FixupSize, (fixup): void => {
    if (engine.int(fixup + FixupFields.sort) !== FixupSort.branch) return;
    const number = engine.int(engine.int(fixup + FixupFields.subsection) + SubsectionFields.section);
    const section = sections.numbered(number)!;
    const offset = engine.long(fixup + FixupFields.offset) as number;
    const term = engine.int(fixup + FixupFields.term);
    const symbol = engine.int(term + ReferenceFields.symbol);
    const isLabel = engine.int(symbol + SymbolRecordFields.sort) === SymbolSort.label;
    if (isLabel && engine.int(symbol + SymbolRecordFields.section) === number) {
      return visit(section, offset, engine.long(symbol + SymbolRecordFields.value) as number, symbol);
    }
    const { plus, constant } = evaluator.evaluate(new Expression(engine, term), 0).value ?? {};
    if (plus) visit(section, offset, plus.section === section ? plus.offset + Number(constant) : undefined, symbol);
  });
}

/** Whether a branch has the distance that gfx10.1 gets wrong, or may get it from the linker. */
export function needsPadding(assembler: Assembler): boolean {
  if (!hasFaultyDistance(assembler.target.processor)) return false;
  let isNeeded = [...assembler.sections.parts.keys()].some(({ relocations }): boolean =>
    relocations.some(({ type }): boolean => type === RelocationType.rel16),
  );
  forEachBranch(assembler, (_, offset, target): void => void (isNeeded ||= target === offset + 4 + FAULTY_DISTANCE));
  return isNeeded;
}
