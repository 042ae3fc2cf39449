/* The engine's record of where each instruction and label was written. */

import { PlaceFields, PlaceSize } from '../../../generated/engine/layout';
import type { Section } from '../../object/model';
import type { Assembler } from '../assembler';
import type { SourceSymbol } from '../expressions/symbols';
import type { Position } from './frames';

export interface WrittenPlace extends Position {
  readonly section: Section;
  readonly offset: number;
  readonly size: number;
  /** An instruction has none. */
  readonly label: SourceSymbol | undefined;
  /** Whether the fixer has written it, and not the source. */
  readonly isInserted: boolean;
}

/** @param first How many to pass over. */
export function placesOf(assembler: Assembler, first: number = 0): WrittenPlace[] {
  const { engine, sections, symbols } = assembler;
  const places: WrittenPlace[] = [];
  const read = (place: number): unknown =>
    places.push({
      frame: engine.int(place + PlaceFields.frame),
      at: engine.int(place + PlaceFields.at),
      section: sections.numbered(engine.int(place + PlaceFields.section))!,
      offset: Number(engine.long(place + PlaceFields.offset)),
      size: engine.int(place + PlaceFields.size),
      label: symbols.inField(place + PlaceFields.label),
      isInserted: engine.flag(place + PlaceFields.isInserted),
    });
  engine.forEachRecord(assembler.records('places'), PlaceSize, read, first);
  return places;
}
