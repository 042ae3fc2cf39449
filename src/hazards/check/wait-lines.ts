/* Spells waits. */

import type { WaitInstruction } from './texts';

/** @param countOf By the place of a field: its count, unless it is left out. */
export function spellWait(
  { mnemonic, before, fields }: WaitInstruction,
  countOf: (place: number) => number | undefined,
): string {
  let [spelled, number] = ['', 0];
  fields.forEach(({ spelling, shift }, place): void => {
    const count = countOf(place);
    if (count === undefined) return;
    if (spelling === undefined) number |= count << shift;
    else spelled += `${spelled && ' '}${spelling}(${count})`;
  });
  return `${mnemonic} ${before}${spelled || `0x${number.toString(16)}`}`;
}

/** The fewest waits for some counts, by counter. */
export function waitLines(instructions: readonly WaitInstruction[], counts: ReadonlyMap<string, number>): string[] {
  const left = new Map(counts);
  return instructions.flatMap((instruction): string[] => {
    const { fields } = instruction;
    const isLeft = ({ counter }: (typeof fields)[number]): boolean => left.has(counter);
    // A number has no way to leave a counter out.
    if (!(fields[0].spelling === undefined ? fields.every(isLeft) : fields.some(isLeft))) return [];
    const line = spellWait(instruction, (place) => left.get(fields[place].counter));
    for (const { counter } of fields) left.delete(counter);
    return [line];
  });
}
