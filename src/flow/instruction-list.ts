/* A stretch of code as flat arrays: what each instruction does, and to which registers. */

import { cached } from '../core/cached';
import { EffectFields, FormFields, InstructionFields, InstructionListFields } from '../../generated/engine/layout';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { type InstructionSet, withHalves } from '../target/instruction-set';
import { type Effect, type FieldBits, fieldValue, UNKNOWN_EFFECT } from './effect';
import { effectAt } from './effects';
import { type CodeLayout, targetAt, withEngineList } from './engine-list';
import { FlowGraph } from './flow-graph';
import { mnemonicNameAt } from '../decode/outline';
import { lastNotAbove } from '../core/search';
import { RegisterNames } from './register-names';

/** A mnemonic with one of its effects. */
export interface Operation {
  /** Its place in its catalogue. */
  readonly index: number;
  readonly mnemonic: string;
  readonly effect: Effect;
  /** Whether it changes the flow of control. */
  readonly flows: boolean;
  /** The engine's record of its effect, which has the same address in every engine. */
  readonly record: Address;
}

const RECENT_BITS = 10;
const GOLDEN = 0x9e3779b1;

/** The operations of one target, each made when code first has it. */
export class Catalogue {
  /** That of data, and of a word that is no instruction. */
  readonly unknown: Operation = { index: 0, mnemonic: '', effect: UNKNOWN_EFFECT, flows: true, record: 0 };
  readonly operations: Operation[] = [this.unknown];
  readonly names: RegisterNames;
  /** What `byOperation` has worked out. */
  readonly tables = new WeakMap<object, Int32Array>();
  /** By the address of a form, and then of an effect. */
  private readonly known = new Map<Address, Map<Address, Operation>>();
  /** By a hash of the form: those two addresses, and the operation's index. */
  private readonly recent = new Int32Array(3 << RECENT_BITS);

  constructor(readonly set: InstructionSet) {
    this.names = new RegisterNames(set);
  }

  /** The index of an operation. Nearly every form has one effect, so the last answer for it spares two lookups. */
  indexAt(engine: Engine, form: Address, record: Address): number {
    const slot = 3 * (Math.imul(form, GOLDEN) >>> (32 - RECENT_BITS));
    const { recent } = this;
    if (recent[slot] !== form || recent[slot + 1] !== record) {
      recent[slot] = form;
      recent[slot + 1] = record;
      recent[slot + 2] = form === 0 ? this.unknown.index : this.lookUp(engine, form, record).index;
    }
    return recent[slot + 2];
  }

  private lookUp(engine: Engine, form: Address, record: Address): Operation {
    const ofForm = cached(this.known, form, () => new Map());
    let operation = ofForm.get(record);
    if (operation === undefined) {
      const mnemonic = mnemonicNameAt(engine, engine.int(form + FormFields.mnemonic));
      const effect = effectAt(engine.int(record + EffectFields.line));
      operation = { index: this.operations.length, mnemonic, effect, flows: effect.flow !== undefined, record };
      this.operations.push(operation);
      ofForm.set(record, operation);
    }
    return operation;
  }
}

const catalogues = new WeakMap<InstructionSet, Catalogue>();

export function catalogueOf(chosen: InstructionSet): Catalogue {
  return cached(catalogues, chosen, () => new Catalogue(withHalves(chosen)));
}

/** The engine's record of an instruction, in 32-bit numbers. Its last field is its accesses. */
const OFFSET = InstructionFields.offset / 4;
const FORM = InstructionFields.form / 4;
const EFFECT = InstructionFields.effect / 4;
const ACCESSES = InstructionFields.accesses / 4;
const RECORD = ACCESSES + 1;
/** V8 makes better code for a function that is called again and again than for one long loop. */
export const STEP = 2048;

export class InstructionList {
  count!: number;
  /** By instruction, and one more for the end. */
  offsets!: Int32Array;
  /** By instruction: the index of its operation. */
  operations!: Int32Array;
  /** By instruction, and one more: where its accesses start. */
  starts!: Int32Array;
  accesses!: Int32Array;
  /** The instructions that change the flow of control. */
  readonly transfers: number[] = [];
  readonly flow: FlowGraph;
  private readonly targetOffsets = new Map<number, number>();

  /**
   * @param layout Each range of its data becomes one instruction of which nothing is known.
   * @param listed The engine's own list of this code, while it lasts.
   */
  constructor(
    readonly catalogue: Catalogue,
    readonly code: Uint8Array,
    layout: CodeLayout = {},
    listed?: readonly [engine: Engine, instructions: Address],
  ) {
    if (listed) this.take(...listed);
    else withEngineList(catalogue.set, code, layout, (engine, instructions) => this.take(engine, instructions));
    this.flow = new FlowGraph(this, this.targetOffsets, new Set(layout.sectionStarts));
  }

  operationOf(instruction: number): Operation {
    return this.catalogue.operations[this.operations[instruction]];
  }

  /** The value of a field of an instruction. */
  read(instruction: number, field: FieldBits): number {
    return fieldValue(this.code, this.offsets[instruction], field);
  }

  /** A number for each effect, by the index of its operation. The table is kept for as long as `key` lives. */
  byOperation(numberOf: (effect: Effect) => number | boolean, key: object = numberOf): Int32Array {
    const { operations, tables } = this.catalogue;
    let table = tables.get(key);
    if (table?.length !== operations.length) {
      table = new Int32Array(operations.length);
      for (const { index, effect } of operations) table[index] = Number(numberOf(effect));
      tables.set(key, table);
    }
    return table;
  }

  /** By instruction: a small number that depends only on its effect, worked out once for each operation. */
  classify(classOf: (effect: Effect) => number | boolean): Uint8Array {
    const classes = this.byOperation(classOf);
    const { operations, count } = this;
    const result = new Uint8Array(count);
    for (let instruction = 0; instruction < count; instruction++)
      result[instruction] = classes[operations[instruction]];
    return result;
  }

  /** The instruction that starts at an offset, or -1. */
  find(offset: number): number {
    const first = this.firstFrom(offset);
    return first < this.count && this.offsets[first] === offset ? first : -1;
  }

  /** The first instruction that starts at an offset or after it, or `count`. */
  firstFrom(offset: number): number {
    return Math.min(lastNotAbove(this.offsets, offset - 1) + 1, this.count);
  }

  private take(engine: Engine, instructions: Address): void {
    const first = engine.int(instructions + InstructionListFields.first);
    const count = (this.count = (engine.int(instructions + InstructionListFields.end) - first) / (4 * RECORD));
    const records = new Int32Array(engine.bytes.buffer, first, (count + 1) * RECORD);
    const accessCount = (records[count * RECORD + ACCESSES] - records[ACCESSES]) >> 2;
    // One allocation serves all four arrays.
    const all = new Int32Array(3 * count + 2 + accessCount);
    const offsets = (this.offsets = all.subarray(0, count + 1));
    const starts = (this.starts = all.subarray(count + 1, 2 * count + 2));
    this.operations = all.subarray(2 * count + 2, 3 * count + 2);
    this.accesses = all.subarray(3 * count + 2);
    this.accesses.set(new Int32Array(engine.bytes.buffer, records[ACCESSES], accessCount));
    for (let first = 0; first < count; first += STEP)
      this.takeSome(engine, records, first, Math.min(first + STEP, count));
    offsets[count] = records[count * RECORD + OFFSET];
    starts[count] = accessCount;
    for (const each of this.transfers) {
      if (this.operationOf(each).effect.hasTarget)
        this.targetOffsets.set(each, targetAt(engine, instructions, offsets[each]));
    }
  }

  private takeSome(engine: Engine, records: Int32Array, first: number, end: number): void {
    const { catalogue, offsets, starts, operations } = this;
    const firstAccess = records[ACCESSES];
    for (let instruction = first, at = first * RECORD; instruction < end; instruction++, at += RECORD) {
      offsets[instruction] = records[at + OFFSET];
      starts[instruction] = (records[at + ACCESSES] - firstAccess) >> 2;
      const operation = (operations[instruction] = catalogue.indexAt(engine, records[at + FORM], records[at + EFFECT]));
      if (catalogue.operations[operation].flows) this.transfers.push(instruction);
    }
  }
}
