import { RELOCATION_SPECIFIERS } from '../object/model';
import { Reference } from '../syntax/expression';
import type { ExpressionFunction, Scope } from '../syntax/expression-parser';
import type { Integer } from '../syntax/integer';
import type { Name } from '../syntax/name';
import type { NameTable } from '../syntax/name-table';
import { SourceError } from '../syntax/source-error';
import type { Assembler } from './assembler';
import { expressionFunction } from './functions';
import { Budget, LIMITS } from './limits';
import type { SourceSymbol, SymbolTerm } from './symbols';

/** Gives the names in expressions the meaning that they have at the present statement. */
export class SourceScope implements Scope<SourceSymbol> {
  readonly specifiers: ReadonlyMap<string, unknown> = RELOCATION_SPECIFIERS;
  private readonly table: NameTable<SourceSymbol>;
  private readonly nodes = new Budget(LIMITS.deferredTerms, 'too many terms in expressions that are not constant');

  constructor(private readonly assembler: Assembler) {
    this.table = assembler.symbols.table;
  }

  valueOf(name: Name): SymbolTerm {
    return this.table.getHashed(name.hash, name.bytes, name.start, name.end)?.constant ?? this.valueOfOther(name);
  }

  private valueOfOther(name: Name): SymbolTerm {
    const { symbols, registerUse, evaluator, input } = this.assembler;
    const symbol = symbols.obtain(name, input.statementStart);
    if (symbol.kind === 'counter') {
      registerUse.collect();
      return symbol.offset;
    }
    if (symbol.formula) {
      const { constant, usesLabels, missing } = evaluator.ofVariable(symbol, input.statementStart);
      if (constant !== undefined && !usesLabels && !missing) return constant;
    }
    return this.referTo(symbol, undefined);
  }

  reference(name: Name, specifier: string): Reference<SourceSymbol> {
    const { symbols, input } = this.assembler;
    return this.referTo(symbols.obtain(name, input.statementStart), specifier);
  }

  here(): Reference<SourceSymbol> {
    const { assembler } = this;
    const at = assembler.input.statementStart;
    const symbol = assembler.symbols.temporary(at);
    assembler.placeLabel(symbol, at);
    return this.referTo(symbol, undefined);
  }

  numericLabel(label: Integer, forward: boolean, at: number): Reference<SourceSymbol> {
    const { symbols } = this.assembler;
    const symbol = forward ? symbols.nextNumeric(label, at) : symbols.lastNumeric(label);
    if (!symbol) throw new SourceError(at, `directional label undefined: there is no '${label}:' before this line`);
    return this.referTo(symbol, undefined);
  }

  functionNamed(name: string): ExpressionFunction | undefined {
    return expressionFunction(this.assembler.target, name);
  }

  countNode(at: number): void {
    this.nodes.spend(1, at);
  }

  referTo(symbol: SourceSymbol, specifier: string | undefined): Reference<SourceSymbol> {
    this.countNode(this.assembler.input.statementStart);
    symbol.referenced = true;
    return new Reference(symbol, specifier);
  }
}
