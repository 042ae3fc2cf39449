import { Binding, createSymbol, type ObjectSymbol, SectionFlag, SymbolType, Visibility } from '../object/model';
import type { Integer } from '../syntax/integer';
import type { Assembler } from './assembler';
import { isDropped } from './sections';
import type { SourceSymbol } from './symbols';

/** Turns the source's symbols into the object's, once all have their values. */
export class ObjectSymbols {
  private readonly made = new Map<SourceSymbol, ObjectSymbol>();

  constructor(private readonly assembler: Assembler) {}

  /** Works out every variable. One that needs an undefined symbol is no fault until code or data uses it. */
  checkVariables(): void {
    const { symbols, evaluator, reporter } = this.assembler;
    const reported = new Set<string>();
    for (const symbol of symbols.table.values) {
      if (!symbol.formula) continue;
      const { fault, missing, cyclic } = evaluator.ofVariable(symbol, 0);
      if (fault === undefined || (missing && !cyclic) || (cyclic && reported.has(fault))) continue;
      reported.add(fault);
      reporter.error(symbol.formula.position, cyclic ? fault : `expression could not be evaluated: ${fault}`);
    }
  }

  /** Those for the symbol table. */
  listed(): ObjectSymbol[] {
    const listed: ObjectSymbol[] = [];
    for (const symbol of this.assembler.symbols.table.values) {
      if (this.isListed(symbol)) listed.push(this.made.get(symbol) ?? this.convert(symbol));
    }
    return listed;
  }

  /** The one that a relocation names. It must be asked for before `listed`. */
  of(symbol: SourceSymbol): ObjectSymbol {
    if (!this.made.has(symbol)) this.made.set(symbol, this.convert(symbol));
    return this.made.get(symbol)!;
  }

  private isListed(symbol: SourceSymbol): boolean {
    const { kind, attributes, section, formula } = symbol;
    if (symbol.unlisted || (section && isDropped(section))) return false;
    if (symbol.name.startsWith('.L') && (attributes?.binding ?? Binding.local) === Binding.local) return false;
    if (formula) return section !== undefined || formula.evaluation?.constant !== undefined;
    if (symbol.referenced || attributes?.binding !== undefined) return true;
    if (kind !== 'undefined') return kind !== 'lds';
    return (
      attributes !== undefined && (attributes.type !== SymbolType.none || attributes.visibility !== Visibility.default)
    );
  }

  private convert(symbol: SourceSymbol): ObjectSymbol {
    const { name, kind, section, offset, attributes, formula } = symbol;
    const evaluation = formula?.evaluation;
    const place =
      section ?? (kind === 'common' || kind === 'lds' ? kind : kind === 'variable' ? 'absolute' : 'undefined');
    const value = place === 'absolute' ? (symbol.constant ?? evaluation?.constant ?? 0) : offset;
    const made = createSymbol(name, place, value);
    // Another name for a label has its type and size, unless it has its own.
    const original = formula?.label;
    made.binding = symbol.binding;
    made.type = Math.max(attributes?.type ?? 0, original?.attributes?.type ?? 0);
    if (section && section.flags & SectionFlag.tls) made.type = SymbolType.tls;
    made.visibility = attributes?.visibility ?? Visibility.default;
    made.size = this.sizeOf(symbol) ?? (original && this.sizeOf(original)) ?? 0;
    return made;
  }

  private sizeOf({ attributes }: SourceSymbol): Integer | undefined {
    if (!attributes?.size) return undefined;
    const { value, position } = attributes.size;
    const evaluation = this.assembler.evaluator.evaluate(value, position.at);
    if (evaluation.constant === undefined) {
      this.assembler.reporter.error(position, `Size expression must be absolute: ${evaluation.cause}`);
      attributes.size = undefined;
    }
    return evaluation.constant;
  }
}
