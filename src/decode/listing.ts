/* A stretch of code as flat arrays: what each instruction does, and to which registers. */

import { FormFields, PassFields } from '../../generated/engine/layout';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { Access, RegisterNumber, TABLES_END } from '../engine/protocol';
import { type InstructionSet, withHalves } from '../target/instruction-set';
import { BOTH_HALVES, firstOf, RegisterNames, useOf, VGPRS_PER_BANK } from './accesses';
import { type Effect, type EffectChoice, fieldValue } from './effect';
import { effectsOf, type EffectTree, possibleEffects } from './effects';
import { mnemonicNameAt, positionOfForm } from './values';
import { showCode } from './window';

/** A mnemonic with one of its effects. */
export interface Operation {
  /** Its place in its catalogue. */
  readonly index: number;
  readonly mnemonic: string;
  readonly effect: Effect;
  /** The accesses to its implicit registers. */
  readonly implicit: readonly number[];
  /** Whether its effect says more of its operands' registers than their fields do. */
  readonly adjusts: boolean;
  /** Whether it changes the flow of control. */
  readonly flows: boolean;
}

/** What a form does. It is a choice where that depends on a field. */
interface OperationTree {
  readonly operation: Operation | undefined;
  readonly choice: EffectChoice<OperationTree> | undefined;
}

/** Data, or a word that is no instruction. Nothing is known to follow it. */
const UNKNOWN: Effect = { kinds: [], uses: [], flow: 'end' };

/** The operations of one target, each made when code first has it. */
export class Catalogue {
  readonly operations: Operation[] = [];
  readonly names: RegisterNames;
  readonly unknown: Operation;
  /** By the address of a form: its place in `trees`. */
  private readonly places = new Uint16Array(TABLES_END / 4);
  private readonly trees: OperationTree[];

  constructor(readonly set: InstructionSet) {
    this.names = new RegisterNames(set);
    this.unknown = this.add('', UNKNOWN);
    this.trees = [{ operation: this.unknown, choice: undefined }];
  }

  /** That of a mnemonic's first form, with nothing unusual in its fields. */
  plain(mnemonic: string): Operation {
    const [effect] = possibleEffects(effectsOf(this.set.target.processor.generation, mnemonic)[0]);
    return (
      this.operations.find((each) => each.effect === effect && each.mnemonic === mnemonic) ?? this.add(mnemonic, effect)
    );
  }

  operationAt(engine: Engine, form: Address, code: Uint8Array, offset: number): Operation {
    let tree = this.trees[this.places[form >> 2] || (form && this.addForm(engine, form))];
    for (let choice = tree.choice; choice !== undefined; choice = tree.choice) {
      const value = fieldValue(code, offset, choice.bits);
      tree = value >= choice.least && value <= choice.most ? choice.within : choice.outside;
    }
    return tree.operation!;
  }

  private addForm(engine: Engine, form: Address): number {
    const mnemonic = mnemonicNameAt(engine, engine.int(form + FormFields.mnemonic));
    const convert = (tree: EffectTree): OperationTree =>
      'bits' in tree
        ? { operation: undefined, choice: { ...tree, within: convert(tree.within), outside: convert(tree.outside) } }
        : { operation: this.add(mnemonic, tree), choice: undefined };
    const effects = effectsOf(this.set.target.processor.generation, mnemonic);
    return (this.places[form >> 2] = this.trees.push(convert(effects[positionOfForm(engine, form)] ?? UNKNOWN)) - 1);
  }

  private add(mnemonic: string, effect: Effect): Operation {
    const implicit = effect.uses.flatMap(({ register }, use) => (register ? [this.names.implicit(register, use)] : []));
    const adjusts =
      effect.uses.some(({ half }): boolean => half !== undefined) ||
      'hardwareRegister' in effect ||
      'setsBanks' in effect;
    const operation = { index: this.operations.length, mnemonic, effect, implicit, adjusts, flows: 'flow' in effect };
    this.operations.push(operation);
    return operation;
  }
}

const catalogues = new WeakMap<InstructionSet, Catalogue>();

export function catalogueOf(chosen: InstructionSet): Catalogue {
  if (!catalogues.has(chosen)) catalogues.set(chosen, new Catalogue(withHalves(chosen)));
  return catalogues.get(chosen)!;
}

/** More than any instruction has. */
const MOST_ACCESSES = 64;

export class Listing {
  count = 0;
  /** By instruction, and one more for the end. */
  readonly offsets: Int32Array;
  /** By instruction: the index of its operation. */
  readonly operations: Uint16Array;
  /** By instruction, and one more: where its accesses start. */
  readonly starts: Int32Array;
  accesses: Int32Array;
  /** The instructions that change the flow of control. */
  readonly transfers: number[] = [];
  /** The operations that occur. */
  readonly present = new Set<Operation>();
  private readonly isPresent: boolean[] = [];
  /** Banks of VGPRs are followed in the order of the code, as compilers reset them before a branch. */
  private banks = 0;

  /** @param data Ranges that are no code. Each becomes one instruction of which nothing is known. */
  constructor(
    readonly catalogue: Catalogue,
    readonly code: Uint8Array,
    data: readonly (readonly [number, number])[] = [],
  ) {
    const most = (code.length >> 2) + data.length + 1;
    this.offsets = new Int32Array(most);
    this.operations = new Uint16Array(most);
    this.starts = new Int32Array(most);
    this.accesses = new Int32Array(3 * most + MOST_ACCESSES);
    let offset = 0;
    for (const [start, end] of [...data].sort(([one], [other]): number => one - other)) {
      if (end <= Math.max(start, offset)) continue;
      this.read(offset, Math.min(start, code.length));
      this.append(catalogue.unknown, Math.max(start, offset), this.starts[this.count]);
      offset = end;
    }
    this.read(offset, code.length);
    this.offsets[this.count] = code.length;
  }

  operationOf(instruction: number): Operation {
    return this.catalogue.operations[this.operations[instruction]];
  }

  /** The instruction that starts at an offset, or -1. */
  find(offset: number): number {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.offsets[middle] < offset) low = middle + 1;
      else high = middle;
    }
    return low < this.count && this.offsets[low] === offset ? low : -1;
  }

  private read(start: number, end: number): void {
    for (let offset = start; offset + 4 <= end;) {
      const { engine, size } = showCode(this.catalogue.set, this.code.subarray(offset, end));
      const pass = engine.exports.listRegisters(size);
      const length = engine.int(pass + PassFields.textSize) / 4;
      offset = this.take(engine, new Int32Array(engine.bytes.buffer, engine.textStart, length), offset);
    }
  }

  /** Takes the records of `listRegisters`, and returns where their code ends. */
  private take(engine: Engine, records: Int32Array, start: number): number {
    let offset = start;
    let end = this.starts[this.count];
    for (let at = 0; at < records.length;) {
      const operation = this.catalogue.operationAt(engine, records[at++], this.code, offset);
      const sizes = records[at++];
      if (end + MOST_ACCESSES > this.accesses.length) this.grow();
      const { accesses } = this;
      const { implicit } = operation;
      const first = end;
      for (let left = sizes >> 8; left > 0; left--) accesses[end++] = records[at++];
      for (let index = 0; index < implicit.length; index++) accesses[end++] = implicit[index];
      if (operation.adjusts || this.banks !== 0) this.adjust(operation.effect, offset, first, end);
      this.append(operation, offset, end);
      offset += sizes & 0xff;
    }
    return offset;
  }

  private append(operation: Operation, offset: number, accessesEnd: number): void {
    if (this.isPresent[operation.index] !== true) {
      this.isPresent[operation.index] = true;
      this.present.add(operation);
    }
    if (operation.flows) this.transfers.push(this.count);
    this.offsets[this.count] = offset;
    this.operations[this.count++] = operation.index;
    this.starts[this.count] = accessesEnd;
  }

  private grow(): void {
    const larger = new Int32Array(2 * this.accesses.length);
    larger.set(this.accesses);
    this.accesses = larger;
  }

  private adjust({ uses, hardwareRegister, setsBanks }: Effect, offset: number, start: number, end: number): void {
    for (let at = start; at < end; at++) {
      const { half, bank, register } = uses[useOf(this.accesses[at])] ?? {};
      const first = firstOf(this.accesses[at]);
      if (half !== undefined)
        this.accesses[at] = (this.accesses[at] & ~(BOTH_HALVES << Access.halvesShift)) | (half << Access.halvesShift);
      if (bank !== undefined && first >= RegisterNumber.v)
        this.accesses[at] += ((this.banks >> (2 * bank)) & 3) * VGPRS_PER_BANK;
      if (register === 'hwreg' && hardwareRegister)
        this.accesses[at] += fieldValue(this.code, offset, hardwareRegister);
    }
    if (setsBanks) this.banks = fieldValue(this.code, offset, setsBanks);
  }
}
