/* `s_clause` and `s_delay_alu` count the instructions that follow them, so what is inserted there must be fitted in. */

import { decodeFields, encodeFields, type FieldValues } from '../../core/symbolic/fields';
import { fieldValue as counterValue, setField } from '../../flow/effect';
import { InstructionList } from '../../flow/instruction-list';
import { equalBytes } from '../../object/elf-image';
import type { Added } from './code';
import { type Draft, immediateAt, withImmediate } from './draft';

/** A clause has one instruction more than these bits say. */
const CLAUSE_LENGTH = 0x3f;
const SHORTEST_CLAUSE = 2;
const VALU_DEPENDENCY = /^(VALU_DEP_)(\d)$/;

/** What an `s_delay_alu` says. Its second dependency is that of the instruction `skip` after the next. */
interface Delay {
  readonly first: FieldValues[string] | undefined;
  readonly skip: number;
  readonly second: FieldValues[string] | undefined;
}

function delayAt({ catalogue, code, offsets }: InstructionList, instruction: number): Delay | undefined {
  const layout = catalogue.set.symbols.delayAlu;
  const values = decodeFields(layout, immediateAt(code, offsets[instruction]));
  if (typeof values !== 'object') return undefined;
  const skip = layout.fields[1].names!.numbers.get(values.instskip as string) ?? Number(values.instskip ?? 0);
  return { first: values.instid0, skip, second: values.instid1 };
}

/** The last instruction that a clause or a delay counts. */
export function lastInSpan(instructions: InstructionList, instruction: number): number {
  const { clauseLength } = instructions.operationOf(instruction).effect;
  const further = clauseLength
    ? instructions.read(instruction, clauseLength)
    : (delayAt(instructions, instruction)?.skip ?? 0);
  return Math.min(instruction + 1 + further, instructions.count - 1);
}

/** Puts remedies into a draft. Where there are spans, it works all edits out anew each time, from the original code. */
export class Remedies {
  /** By the instruction that needs them. */
  private readonly wanted = new Map<number, readonly Added[]>();
  /** By instruction: how often it has been found wanting. */
  private readonly tries = new Map<number, number>();
  /** By instruction: what stands before it. */
  private placed = new Map<number, readonly Added[]>();
  private readonly heads: readonly number[];

  /** @param isLabelled Whether anything but the instruction before leads to an instruction. */
  constructor(
    private readonly draft: Draft,
    private readonly isLabelled: (instruction: number) => boolean,
  ) {
    this.heads = draft.withRoles('clause', 'delay');
  }

  get hasSpans(): boolean {
    return this.heads.length > 0;
  }

  add(instruction: number, remedy: readonly Added[]): void {
    if (!this.hasSpans) {
      const edit = this.draft.edits.of(instruction);
      edit.before = edit.before.length === 0 ? remedy : edit.before.concat(remedy);
      return;
    }
    const tries = (this.tries.get(instruction) ?? 0) + 1;
    this.tries.set(instruction, tries);
    const isRetry = this.isSecondOfClause(instruction) && tries <= 3;
    if (isRetry && tries === 2) return;
    // What did not help before the clause goes into it.
    if (isRetry && tries === 3 && this.wanted.has(instruction)) return;
    this.wanted.set(instruction, this.wanted.get(instruction)?.concat(remedy) ?? remedy);
  }

  apply(): void {
    const { draft } = this;
    if (!this.hasSpans) return;
    for (const instruction of this.placed.keys()) draft.edits.of(instruction).before = [];
    this.placed = new Map();
    for (const instruction of Int32Array.from(this.wanted.keys()).sort())
      this.place(instruction, this.wanted.get(instruction)!);
    for (const head of this.heads) {
      const bytes = draft.roleOf(head) === 'clause' ? this.fitClause(head) : this.fitDelay(head);
      if (!equalBytes(bytes, draft.bytesOf(head))) draft.change(head).replacement = { bytes };
      else if (draft.edits.at(draft.instructions.offsets[head])) draft.edits.of(head).replacement = undefined;
    }
    for (const [instruction, added] of this.placed) draft.edits.of(instruction).before = added;
  }

  private isSecondOfClause(instruction: number): boolean {
    const head = instruction - 2;
    const isStraight = !this.isLabelled(instruction) && !this.isLabelled(instruction - 1);
    return (
      this.draft.roleOf(head) === 'clause' && lastInSpan(this.draft.instructions, head) >= instruction && isStraight
    );
  }

  /**
   * A remedy goes before the `s_clause` and `s_delay_alu` of its instruction. One instruction is no clause, so that
   * of a clause's second goes there too: first as it is, then allowing for the first being a load. Only if the checker
   * takes neither does it go between the two.
   */
  private place(instruction: number, remedy: readonly Added[]): void {
    const tries = this.tries.get(instruction)!;
    const isHoisted = this.isSecondOfClause(instruction) && tries <= 2;
    let before = isHoisted ? instruction - 1 : instruction;
    while (!this.isLabelled(before) && ['clause', 'delay'].includes(this.draft.roleOf(before - 1)!)) before--;
    this.append(before, isHoisted && tries === 2 ? remedy.map((each): Added => this.stricter(each)) : remedy);
  }

  private append(instruction: number, added: readonly Added[]): void {
    this.placed.set(instruction, this.placed.get(instruction)?.concat(added) ?? added);
  }

  private effectOf({ bytes }: Added): ReturnType<InstructionList['operationOf']>['effect'] {
    return new InstructionList(this.draft.instructions.catalogue, bytes).operationOf(0).effect;
  }

  /** A wait that lets one operation fewer be outstanding, on each counter that it names. */
  private stricter(wait: Added): Added {
    const bytes = new Uint8Array(wait.bytes);
    for (const bits of Object.values(this.effectOf(wait).waits ?? {})) {
      const count = counterValue(bytes, 0, bits);
      if (count === 0 || count === 2 ** bits.length - 1) continue;
      setField(bytes, 0, bits, count - 1);
    }
    return { bytes };
  }

  /**
   * A clause ends before the first insertion. If too little is left of it, a nop takes its place, unless
   * the insertion is one itself: a clause may hold that.
   */
  private fitClause(head: number): Uint8Array {
    const original = this.draft.bytesOf(head);
    for (let member = head + 1, last = lastInSpan(this.draft.instructions, head); member <= last; member++) {
      const [inserted] = this.placed.get(member) ?? [];
      if (inserted === undefined) continue;
      const members = member - head - 1;
      const length = members === 1 && this.isNop(inserted) ? SHORTEST_CLAUSE : members;
      if (length < SHORTEST_CLAUSE) return this.draft.plain('nop').bytes;
      return withImmediate(original, (immediateAt(original, 0) & ~CLAUSE_LENGTH) | (length - 1));
    }
    return original;
  }

  private isNop({ bytes }: Added): boolean {
    return equalBytes(bytes, this.draft.plain('nop').bytes);
  }

  private isInClause(instruction: number): boolean {
    for (let head = instruction - 1; head >= 0 && head >= instruction - 1 - CLAUSE_LENGTH; head--) {
      if (this.draft.roleOf(head) === 'clause') return lastInSpan(this.draft.instructions, head) >= instruction;
    }
    return false;
  }

  /**
   * A second dependency that is now out of reach gets an `s_delay_alu` of its own. It is only a hint, so it is dropped
   * where it would end a clause.
   */
  private fitDelay(head: number): Uint8Array {
    const { draft } = this;
    const original = draft.bytesOf(head);
    const delay = delayAt(draft.instructions, head);
    if (delay === undefined) return original;
    const layout = draft.set.symbols.delayAlu;
    const encode = (values: Partial<FieldValues>): Uint8Array =>
      withImmediate(original, encodeFields(layout, values, 0));
    const last = lastInSpan(draft.instructions, head);
    const [instid0, instid1] = [this.dependency(delay.first, head + 1), this.dependency(delay.second, last)];
    let instskip = delay.skip;
    for (let member = head + 2; member <= last && instid1 !== undefined; member++) {
      instskip += this.placed.get(member)?.length ?? 0;
    }
    if (instskip === delay.skip || instskip < layout.fields[1].names!.list.length) {
      return encode({ instid0, instskip, instid1 });
    }
    if (!this.isInClause(last)) this.append(last, [{ bytes: encode({ instid0: instid1 }) }]);
    return encode({ instid0 });
  }

  /** `VALU_DEP_n` counts back over vector instructions, and some remedies are such. Beyond the last there is no delay. */
  private dependency(name: Delay['first'], consumer: number): Delay['first'] {
    const [, stem, count] = VALU_DEPENDENCY.exec(String(name)) ?? [];
    if (stem === undefined) return name;
    const { instructions, set } = this.draft;
    let distance = Number(count);
    for (let at = consumer, left = distance; at > 0 && left > 0; at--) {
      distance +=
        this.placed.get(at)?.filter((each): boolean => this.effectOf(each).kinds.includes('valu')).length ?? 0;
      const { kinds } = instructions.operationOf(at - 1).effect;
      if (this.isLabelled(at) || at < consumer - CLAUSE_LENGTH) break;
      if (kinds.includes('valu') && !kinds.includes('trans')) left--;
    }
    return set.symbols.delayAlu.fields[0].names!.numbers.has(stem + distance) ? stem + distance : undefined;
  }
}
