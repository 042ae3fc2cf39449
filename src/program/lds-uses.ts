/* Notes which areas of LDS the author says that some code uses, so that waits for loads to LDS can be partial. */

import { show } from '../core/errors';
import type { LdsUse } from '../flow/engine-list';
import { isIntegerIn } from '../kernel/spec';
import type { Writer } from './writer';

type Areas = LdsUse['areas'];

function checked(writer: Writer, helper: string, given: readonly unknown[]): Areas {
  if (given.length === 0) throw writer.misuse(`${helper} takes at least one LDS area`);
  return given.map((area): Areas[number] => {
    const { offset, size } = Object(area) as Areas[number];
    if (isIntegerIn(offset, 0, Infinity) && isIntegerIn(size, 1, Infinity)) return { offset, size };
    throw writer.misuse(`${helper} takes LDS areas, which have an offset and a size, and not ${show(area)}`);
  });
}

function switchTo(writer: Writer, areas: Areas | undefined): void {
  const { code, openLds, ldsUses } = writer;
  if (openLds && openLds.start < code.offset) ldsUses.push({ ...openLds, end: code.offset });
  writer.openLds = areas && { start: code.offset, areas };
}

/** @param areas Without them, the code may use any LDS, whatever is said around it. */
export function usingLds(
  writer: Writer,
  helper: string,
  areas: readonly unknown[] | undefined,
  work: () => void,
): void {
  const outer = writer.openLds?.areas;
  switchTo(writer, areas && checked(writer, helper, areas));
  try {
    work();
  } finally {
    switchTo(writer, outer);
  }
}
