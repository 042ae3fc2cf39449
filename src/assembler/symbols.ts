import { Binding, type Section, SymbolType, Visibility } from '../object/model';
import type { Expression, Term } from '../syntax/expression';
import type { Integer } from '../syntax/integer';
import { Name } from '../syntax/name';
import { NameTable } from '../syntax/name-table';
import type { Evaluation } from './evaluator';
import type { Position } from './frame';
import { Budget, LIMITS } from './limits';

export type SymbolExpression = Expression<SourceSymbol>;
export type SymbolTerm = Term<SourceSymbol>;

/** A `counter` is a predefined symbol such as `.amdgcn.next_free_vgpr`, which the instructions move. */
export type SymbolKind = 'undefined' | 'label' | 'variable' | 'counter' | 'common' | 'lds';

/** What directives have said of a symbol. */
export interface Attributes {
  binding: number | undefined;
  type: number;
  visibility: number;
  size: { readonly value: SymbolTerm; readonly position: Position } | undefined;
  /** Whether the source has said that it exists, so that leaving it undefined is no typo. */
  declared: boolean;
}

export class SourceSymbol {
  kind: SymbolKind = 'undefined';
  /** A variable's value where that was constant when it was set: all that an expression looks at, nearly always. */
  constant: Integer | undefined = undefined;
  /** Any other variable's value. */
  formula: Formula | undefined = undefined;
  /** Where a label is, and a variable once it is known to stand for a place. */
  section: Section | undefined = undefined;
  /** In the section. For `common` and `lds` it is the alignment, and for a `counter` the count. */
  offset: number = 0;
  attributes: Attributes | undefined = undefined;
  redefinable: boolean = false;
  /** Whether an expression holds on to it. That one keeps the old value if the name is set again. */
  referenced: boolean = false;
  /** Not for the object's symbol table: predefined, made by the assembler, or replaced by a later value. */
  unlisted: boolean = false;

  constructor(readonly name: string) {}

  /** The attributes, to be changed. */
  describe(): Attributes {
    return (this.attributes ??= {
      binding: undefined,
      type: SymbolType.none,
      visibility: Visibility.default,
      size: undefined,
      declared: false,
    });
  }

  declare(): Attributes {
    const attributes = this.describe();
    attributes.declared = true;
    return attributes;
  }

  get binding(): number {
    const defined = this.kind === 'label' || this.kind === 'variable';
    return this.attributes?.binding ?? (defined ? Binding.local : Binding.global);
  }
}

/** A variable's value that is not constant where it is set. */
export interface Formula {
  readonly expression: SymbolExpression;
  readonly position: Position;
  /** What it came to when it was last worked out. */
  evaluation: Evaluation | undefined;
  /** The label that it comes down to, through any other variables. */
  label: SourceSymbol | undefined;
  /** Set while the symbols that it names are being worked out. */
  visiting: boolean;
}

interface NumericLabel {
  last: SourceSymbol | undefined;
  next: SourceSymbol | undefined;
}

const encoder = new TextEncoder();
const nameOf = (text: string): Name => new Name().set(encoder.encode(text));

export class SymbolTable {
  readonly table: NameTable<SourceSymbol> = new NameTable();
  /** What each `1f` that is still waiting for its label was written as. */
  readonly awaited: Map<SourceSymbol, string> = new Map();
  private readonly numeric = new Map<Integer, NumericLabel>();
  private readonly budget = new Budget(LIMITS.symbols, 'too many symbols');
  private temporaries: number = 0;

  obtain(name: Name, at: number): SourceSymbol {
    let symbol = name.lookUp(this.table);
    if (!symbol) name.enter(this.table, (symbol = this.create(name.toString(), at)));
    return symbol;
  }

  find(name: string): SourceSymbol | undefined {
    return nameOf(name).lookUp(this.table);
  }

  obtainByText(name: string, at: number): SourceSymbol {
    return this.obtain(nameOf(name), at);
  }

  /** A symbol for the name's next value, where the present value is still needed. */
  supersede(old: SourceSymbol, name: Name, at: number): SourceSymbol {
    const symbol = this.create(old.name, at);
    symbol.attributes = old.attributes;
    symbol.unlisted = old.unlisted;
    old.attributes = undefined;
    old.unlisted = true;
    name.enter(this.table, symbol);
    return symbol;
  }

  /** A symbol for `.` or a numeric label. Only a listing shows its name. */
  temporary(at: number): SourceSymbol {
    const symbol = this.create(`.Ltmp.${this.temporaries++}`, at);
    symbol.unlisted = true;
    return symbol;
  }

  /** The symbol for `1:`. */
  defineNumeric(number: Integer, at: number): SourceSymbol {
    const symbol = this.numeric.get(number)?.next ?? this.temporary(at);
    this.awaited.delete(symbol);
    this.numeric.set(number, { last: symbol, next: undefined });
    return symbol;
  }

  /** The symbol for `1b`, if there is one. */
  lastNumeric(number: Integer): SourceSymbol | undefined {
    return this.numeric.get(number)?.last;
  }

  /** The symbol for `1f`. */
  nextNumeric(number: Integer, at: number): SourceSymbol {
    const label = this.numeric.get(number) ?? { last: undefined, next: undefined };
    this.numeric.set(number, label);
    if (!label.next) this.awaited.set((label.next = this.temporary(at)), `${number}f`);
    return label.next;
  }

  private create(name: string, at: number): SourceSymbol {
    this.budget.spend(1, at);
    return new SourceSymbol(name);
  }
}
