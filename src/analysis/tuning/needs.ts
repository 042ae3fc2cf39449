/* How much of each wait and nop is needed. All start from nothing, and only grow, up to what the author has written. */

import { cached } from '../../core/cached';
import { decodeInstruction } from '../../decode/decoder';
import { type FieldBits, setField } from '../../flow/effect';
import type { InstructionList } from '../../flow/instruction-list';

/** No wait has more counters. */
const MOST_COUNTERS = 3;
const noWait = ({ length }: FieldBits): number => (1 << length) - 1;

export class Needs {
  /** By instruction: 1 for a wait or a nop that is being judged. */
  readonly isJudged: Uint8Array;
  /** By instruction: how many of its wait states are needed. A wait has one. */
  readonly states: Uint8Array;
  /** By instruction and counter: the count that is needed, and the one that is written. */
  private readonly counts: Uint8Array;
  private readonly writtenCounts: Uint8Array;
  /** By operation. */
  private readonly fields: readonly (readonly FieldBits[])[];
  /** By an instruction's word. */
  private readonly texts = new Map<number, string>();

  constructor(readonly instructions: InstructionList) {
    const { count, catalogue } = instructions;
    [this.isJudged, this.states] = [new Uint8Array(count), new Uint8Array(count)];
    [this.counts, this.writtenCounts] = [new Uint8Array(count * MOST_COUNTERS), new Uint8Array(count * MOST_COUNTERS)];
    this.fields = catalogue.operations.map(({ effect }) => Object.values(effect.waits ?? {}));
  }

  judge(instruction: number): void {
    this.isJudged[instruction] = 1;
    const fields = this.fieldsOf(instruction);
    for (let place = 0; place < fields.length; place++) {
      this.counts[instruction * MOST_COUNTERS + place] = noWait(fields[place]);
      this.writtenCounts[instruction * MOST_COUNTERS + place] = this.instructions.read(instruction, fields[place]);
    }
  }

  writtenStates(instruction: number): number {
    const { waitStates } = this.instructions.operationOf(instruction).effect;
    return 1 + (waitStates ? this.instructions.read(instruction, waitStates) : 0);
  }

  /** Either is `Infinity` where the counter is not waited for. */
  countOf(wait: number, place: number, which: 'needed' | 'written'): number {
    const count = (which === 'needed' ? this.counts : this.writtenCounts)[wait * MOST_COUNTERS + place];
    return count === noWait(this.fieldsOf(wait)[place]) ? Infinity : count;
  }

  /** Asks for a count, or for the written one where that is larger. */
  needCount(wait: number, place: number, count: number = 0): void {
    if (!this.isJudged[wait] || this.countOf(wait, place, 'written') === Infinity) return;
    const at = wait * MOST_COUNTERS + place;
    this.counts[at] = Math.max(
      this.writtenCounts[at],
      Math.min(count, this.counts[at], noWait(this.fieldsOf(wait)[place]) - 1),
    );
    this.states[wait] = 1;
  }

  keep(instruction: number): void {
    this.fieldsOf(instruction).forEach((_, place): void => this.needCount(instruction, place));
    this.states[instruction] = this.writtenStates(instruction);
  }

  isKept(instruction: number): boolean {
    const start = instruction * MOST_COUNTERS;
    for (let at = start; at < start + MOST_COUNTERS; at++) if (this.counts[at] !== this.writtenCounts[at]) return false;
    return this.states[instruction] === this.writtenStates(instruction);
  }

  /** As it is written. */
  textOf(instruction: number): string {
    return this.spell(instruction, () => {});
  }

  /** What would do in its place. It is empty where nothing is needed, and absent where all is. */
  enoughFor(instruction: number): string | undefined {
    if (this.states[instruction] === 0) return '';
    const fields = this.fieldsOf(instruction);
    const isSpacer =
      fields.length > 0 && fields.every((_, place) => this.countOf(instruction, place, 'needed') === Infinity);
    if (isSpacer || this.isKept(instruction)) return undefined;
    const { waitStates } = this.instructions.operationOf(instruction).effect;
    return this.spell(instruction, (bytes): void => {
      if (waitStates) setField(bytes, 0, waitStates, this.states[instruction] - 1);
      fields.forEach((field, place) => setField(bytes, 0, field, this.counts[instruction * MOST_COUNTERS + place]));
    });
  }

  private fieldsOf(instruction: number): readonly FieldBits[] {
    return this.fields[this.instructions.operations[instruction]];
  }

  private spell(instruction: number, change: (bytes: Uint8Array) => void): string {
    const { code, offsets, catalogue } = this.instructions;
    const bytes = code.slice(offsets[instruction], offsets[instruction + 1]);
    change(bytes);
    const word = bytes[0] | (bytes[1] << 8) | (bytes[2] << 16) | (bytes[3] << 24);
    return cached(this.texts, word, () => decodeInstruction(catalogue.set, bytes, 0)!.text);
  }
}
