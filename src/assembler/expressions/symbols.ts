/* The engine's symbols as objects. Most labels and constants never need one, so each is made when it is asked for. */

import { NameFields, SymbolRecordFields } from '../../../generated/engine/layout';
import type { Engine } from '../../engine/engine';
import type { Address } from '../../engine/exports';
import { SymbolSort } from '../../engine/protocol';
import { Binding, type Section, SymbolType, Visibility } from '../../object/model';
import type { Expression, Term } from '../../syntax/expression';
import type { Integer } from '../../syntax/integer';
import type { Position } from '../source/frames';
import type { Sections } from '../layout/sections';

export type SymbolExpression = Expression<SourceSymbol>;
export type SymbolTerm = Term<SourceSymbol>;

/** What directives have said of a symbol. */
export interface Attributes {
  binding: number | undefined;
  type: number;
  visibility: number;
  size: { readonly value: SymbolTerm; readonly position: Position } | undefined;
  /** Whether the source has said that it exists, so that leaving it undefined is no typo. */
  declared: boolean;
}

/** A variable's value that is not constant where it is set. */
export interface Formula {
  readonly expression: SymbolExpression;
  readonly position: Position;
  /** The label that it comes down to, through any other variables. */
  label: SourceSymbol | undefined;
  /** Set while the symbols that it names are being worked out. */
  visiting: boolean;
}

export class SourceSymbol {
  private lastFormula: Formula | undefined = undefined;

  constructor(
    private readonly table: SymbolTable,
    readonly address: Address,
    readonly name: string,
  ) {}

  get sort(): SymbolSort {
    return this.field('sort');
  }

  get isVariable(): boolean {
    return this.sort === SymbolSort.constant || this.sort === SymbolSort.formula;
  }

  /** A variable's value where that was constant when it was set. */
  get constant(): Integer | undefined {
    return this.sort === SymbolSort.constant ? this.value : undefined;
  }

  /** Any other variable's value. */
  get formula(): Formula | undefined {
    return this.sort === SymbolSort.formula ? this.lastFormula : undefined;
  }

  set formula(formula: Formula) {
    this.lastFormula = formula;
  }

  /** Where a label is, and a variable once it is known to stand for a place. */
  get section(): Section | undefined {
    return this.sort === SymbolSort.counter ? undefined : this.table.sections.numbered(this.field('section'));
  }

  /** In the section. For `common` and `lds` it is the alignment, and for a `counter` the count. */
  get offset(): number {
    return this.sort === SymbolSort.constant ? 0 : Number(this.value);
  }

  /** Whether an expression holds on to it. */
  get referenced(): boolean {
    return this.field('referenced') === 1;
  }

  /** Not for the object's symbol table: predefined, made by the assembler, or replaced by a later value. */
  get unlisted(): boolean {
    return this.field('unlisted') === 1;
  }

  get attributes(): Attributes | undefined {
    return this.table.attributesOf(this.address);
  }

  get binding(): number {
    const defined = this.sort === SymbolSort.label || this.isVariable;
    return this.attributes?.binding ?? (defined ? Binding.local : Binding.global);
  }

  define(sort: SymbolSort, value: Integer, section?: Section): this {
    const { engine, sections } = this.table;
    engine.setInt(this.address + SymbolRecordFields.sort, sort);
    engine.setLong(this.address + SymbolRecordFields.value, value);
    engine.setInt(this.address + SymbolRecordFields.section, sections.numberOf(section));
    return this;
  }

  mark(flag: 'redefinable' | 'referenced' | 'unlisted' | 'described'): this {
    this.table.engine.setInt(this.address + SymbolRecordFields[flag], 1);
    return this;
  }

  /** The attributes, to be changed. */
  describe(): Attributes {
    const attributes = this.attributes ?? {
      binding: undefined,
      type: SymbolType.none,
      visibility: Visibility.default,
      size: undefined,
      declared: false,
    };
    this.table.attributes.set(this.field('name'), attributes);
    this.mark('described');
    return attributes;
  }

  declare(): Attributes {
    const attributes = this.describe();
    attributes.declared = true;
    return attributes;
  }

  private get value(): Integer {
    return this.table.engine.long(this.address + SymbolRecordFields.value);
  }

  private field(name: keyof typeof SymbolRecordFields): number {
    return this.table.engine.int(this.address + SymbolRecordFields[name]);
  }
}

interface NumericLabel {
  last: SourceSymbol | undefined;
  next: SourceSymbol | undefined;
}

export class SymbolTable {
  /** By the engine's record of a name: they pass to the symbol that has its next value. */
  readonly attributes: Map<Address, Attributes> = new Map();
  /** What each `1f` that is still waiting for its label was written as. */
  readonly awaited: Map<SourceSymbol, string> = new Map();
  /** The symbols that have been asked for. */
  readonly known: Map<Address, SourceSymbol> = new Map();
  private readonly numeric = new Map<bigint, NumericLabel>();
  private temporaries: number = 0;

  constructor(
    readonly engine: Engine,
    readonly sections: Sections,
  ) {}

  at(address: Address): SourceSymbol {
    const { engine } = this;
    return this.known.get(address) ?? this.adopt(address, engine.nameAt(engine.int(address + SymbolRecordFields.name)));
  }

  attributesOf(address: Address): Attributes | undefined {
    const name = this.engine.int(address + SymbolRecordFields.name);
    const attributes = this.attributes.get(name);
    return attributes && this.engine.int(name + NameFields.symbol) === address ? attributes : undefined;
  }

  /** The present symbol of each name, in the order in which the names were first met. */
  addresses(): Address[] {
    const { engine } = this;
    const found: Address[] = [];
    for (let name = engine.exports.firstSymbolName(); name !== 0; name = engine.int(name + NameFields.nextSymbol)) {
      found.push(engine.int(name + NameFields.symbol));
    }
    return found;
  }

  /** Those of them that are more than a local label or a constant, each with the number of plain rows before it. */
  others(): Map<SourceSymbol, number> {
    const { engine } = this;
    const found = new Map<SourceSymbol, number>();
    for (let name = engine.exports.nextOtherName(0); name !== 0; name = engine.exports.nextOtherName(name)) {
      found.set(this.at(engine.int(name + NameFields.symbol)), engine.exports.plainRowsBefore());
    }
    return found;
  }

  /** The names of all of them, in that order. */
  names(): string[] {
    return this.engine.textAt(this.engine.exports.joinSymbolNames()).split('\0');
  }

  /** @param name The engine's record of it. */
  obtain(name: Address, at: Address): SourceSymbol {
    return this.at(this.engine.exports.obtainSymbol(name, at));
  }

  obtainByText(name: string, at: Address): SourceSymbol {
    const { engine } = this;
    const address = engine.exports.obtainSymbol(engine.exports.obtainName(...engine.put(name)), at);
    return this.known.get(address) ?? this.adopt(address, name);
  }

  find(text: string): SourceSymbol | undefined {
    const name = this.engine.exports.findName(...this.engine.put(text));
    const address = name && this.engine.int(name + NameFields.symbol);
    return address === 0 ? undefined : this.at(address);
  }

  /** A symbol for `.` or a numeric label. Only a listing shows its name. */
  temporary(at: Address): SourceSymbol {
    return this.adopt(this.engine.exports.createSymbol(0, at), `.Ltmp.${this.temporaries++}`).mark('unlisted');
  }

  /** The symbol for `1:`. */
  defineNumeric(number: bigint, at: Address): SourceSymbol {
    const symbol = this.numeric.get(number)?.next ?? this.temporary(at);
    this.awaited.delete(symbol);
    this.numeric.set(number, { last: symbol, next: undefined });
    return symbol;
  }

  /** The symbol for `1b`, if there is one. */
  lastNumeric(number: bigint): SourceSymbol | undefined {
    return this.numeric.get(number)?.last;
  }

  /** The symbol for `1f`. */
  nextNumeric(number: bigint, at: Address): SourceSymbol {
    const label = this.numeric.get(number) ?? { last: undefined, next: undefined };
    this.numeric.set(number, label);
    if (!label.next) this.awaited.set((label.next = this.temporary(at)), `${number}f`);
    return label.next;
  }

  private adopt(address: Address, name: string): SourceSymbol {
    const symbol = new SourceSymbol(this, address, name);
    this.known.set(address, symbol);
    return symbol;
  }
}
