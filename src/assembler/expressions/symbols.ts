/* The engine's symbols as objects. Most labels and constants never need one, so each is made when it is asked for. */

import { FormulaFields, NameFields, SymbolRecordFields } from '../../../generated/engine/layout';
import { utf8Decoder } from '../../core/utf8';
import type { Engine } from '../../engine/engine';
import type { Address } from '../../engine/exports';
import { SymbolSort } from '../../engine/protocol';
import { Binding, type Section, SymbolType, Visibility } from '../../object/model';
import type { Integer } from '../../syntax/integer';
import type { Position } from '../source/frames';
import type { Sections } from '../layout/sections';

/** An expression that is not constant where it stands. The engine has its tree. */
export class Expression {
  constructor(
    private readonly engine: Engine,
    readonly address: Address,
  ) {}

  toString(): string {
    return utf8Decoder().decode(this.engine.contents(this.engine.exports.termText(this.address)));
  }
}

export type SymbolTerm = Integer | Expression;

/** A value that is worked out at the end, and where it is written. */
export type DeferredValue = { readonly value: SymbolTerm; readonly position: Position };

/** What directives have said of a symbol. */
export interface Attributes {
  binding: number | undefined;
  type: number;
  visibility: number;
  size: DeferredValue | undefined;
  /** Whether the source has said that it exists, so that leaving it undefined is no typo. */
  declared: boolean;
}

/** A variable's value that is not constant where it is set. */
export interface Formula {
  readonly address: Address;
  readonly position: Position;
  /** The label that it comes down to, through any other variables. */
  readonly label: SourceSymbol | undefined;
  readonly isEvaluated: boolean;
}

export class SourceSymbol {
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
    if (this.sort !== SymbolSort.formula) return undefined;
    const { engine } = this.table;
    const address = this.field('formula');
    return {
      address,
      position: { frame: engine.int(address + FormulaFields.frame), at: engine.int(address + FormulaFields.at) },
      label: this.table.inField(address + FormulaFields.label),
      isEvaluated: engine.flag(address + FormulaFields.isEvaluated),
    };
  }

  /** Where a label is, and a variable once it is known to stand for a place. */
  get section(): Section | undefined {
    return this.sort === SymbolSort.counter ? undefined : this.table.sections.numbered(this.field('section'));
  }

  /** In the section. For `common` and `lds` it is the alignment, and for a `counter` the count. */
  get offset(): number {
    return this.sort === SymbolSort.constant ? 0 : Number(this.value);
  }

  /** For a `1f` that no label has followed: the engine's `NumericLabel`. */
  get awaited(): Address {
    return this.field('awaited');
  }

  /** Whether an expression holds on to it. */
  get referenced(): boolean {
    return this.table.engine.flag(this.address + SymbolRecordFields.referenced);
  }

  /** Not for the object's symbol table: predefined, made by the assembler, or replaced by a later value. */
  get unlisted(): boolean {
    return this.table.engine.flag(this.address + SymbolRecordFields.unlisted);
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

  mark(flag: 'redefinable' | 'unlisted' | 'described'): this {
    this.table.engine.setFlag(this.address + SymbolRecordFields[flag], true);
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

export class SymbolTable {
  /** By the engine's record of a name: they pass to the symbol that has its next value. */
  readonly attributes: Map<Address, Attributes> = new Map();
  /** The symbols that have been asked for. */
  private readonly known = new Map<Address, SourceSymbol>();

  constructor(
    readonly engine: Engine,
    readonly sections: Sections,
  ) {}

  at(address: Address): SourceSymbol {
    const { engine } = this;
    return this.known.get(address) ?? this.adopt(address, engine.nameAt(engine.int(address + SymbolRecordFields.name)));
  }

  /** The symbol that a record's field points to, if any. */
  inField(field: Address): SourceSymbol | undefined {
    const address = this.engine.int(field);
    return address === 0 ? undefined : this.at(address);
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
    return name === 0 ? undefined : this.inField(name + NameFields.symbol);
  }

  private adopt(address: Address, name: string): SourceSymbol {
    const symbol = new SourceSymbol(this, address, name);
    this.known.set(address, symbol);
    return symbol;
  }
}
