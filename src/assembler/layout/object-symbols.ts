import { cached } from '../../core/cached';
import { PlainListFields } from '../../../generated/engine/layout';
import { SymbolSort } from '../../engine/protocol';
import { Binding, createSymbol, type ObjectSymbol, SectionFlag, SymbolType, Visibility } from '../../object/model';
import type { PlainSymbols } from '../../object/plain-symbols';
import type { Integer } from '../../syntax/integer';
import type { Assembler } from '../assembler';
import type { SourceSymbol } from '../expressions/symbols';

/** Of the symbols that are in no section. */
const PLACES: Partial<Record<SymbolSort, ObjectSymbol['place']>> = {
  [SymbolSort.constant]: 'absolute',
  [SymbolSort.formula]: 'absolute',
  [SymbolSort.common]: 'common',
  [SymbolSort.lds]: 'lds',
};

/** Turns the source's symbols into the object's, once all have their values. */
export class ObjectSymbols {
  private readonly made = new Map<SourceSymbol, ObjectSymbol>();
  private readonly rowsBefore = new Map<ObjectSymbol, number>();

  constructor(private readonly assembler: Assembler) {}

  /** Works out every variable. One that needs an undefined symbol is no fault until code or data uses it. */
  checkVariables(): void {
    const { symbols, evaluator, reporter } = this.assembler;
    const reported = new Set<string>();
    for (const symbol of symbols.others().keys()) {
      if (!symbol.formula) continue;
      const { fault, missing, cyclic } = evaluator.ofVariable(symbol, 0);
      if (fault === undefined || (missing && !cyclic) || (cyclic && reported.has(fault))) continue;
      reported.add(fault);
      reporter.error(symbol.formula.position, cyclic ? fault : `expression could not be evaluated: ${fault}`);
    }
  }

  /** Those for the symbol table, but for the plain ones. */
  listed(): ObjectSymbol[] {
    const { symbols, fileSymbols } = this.assembler;
    symbols.others().forEach((rows, symbol) => {
      if (this.isListed(symbol)) this.rowsBefore.set(this.made.get(symbol) ?? this.convert(symbol), rows);
    });
    return [...fileSymbols, ...this.rowsBefore.keys()];
  }

  /** The rest. It must be asked for after `listed`. */
  plain(): PlainSymbols {
    const { engine, sections } = this.assembler;
    const list = engine.exports.listPlainSymbols();
    const copy = (part: 'rows' | 'names'): Uint8Array => {
      const start = engine.int(list + PlainListFields[part]);
      return engine.bytes.slice(start, start + engine.int(list + PlainListFields[`${part}Size`]));
    };
    return {
      rows: copy('rows'),
      names: copy('names'),
      rowsBefore: this.rowsBefore,
      sectionOf: (number) => sections.numbered(number),
    };
  }

  /** The one that a relocation names. It must be asked for before `listed`. */
  of(symbol: SourceSymbol): ObjectSymbol {
    return cached(this.made, symbol, () => this.convert(symbol.mark('described')));
  }

  private isListed(symbol: SourceSymbol): boolean {
    const { sort, attributes, section, formula } = symbol;
    if (symbol.unlisted) return false;
    if (symbol.name.startsWith('.L') && (attributes?.binding ?? Binding.local) === Binding.local) return false;
    if (formula) return section !== undefined || this.assembler.evaluator.constantOf(symbol) !== undefined;
    if (symbol.referenced || attributes?.binding !== undefined) return true;
    if (sort !== SymbolSort.undefined) return sort !== SymbolSort.lds;
    return (
      attributes !== undefined && (attributes.type !== SymbolType.none || attributes.visibility !== Visibility.default)
    );
  }

  private convert(symbol: SourceSymbol): ObjectSymbol {
    const { name, sort, section, offset, attributes, formula } = symbol;
    const place = section ?? PLACES[sort] ?? 'undefined';
    const value = place === 'absolute' ? (this.assembler.evaluator.constantOf(symbol) ?? 0) : offset;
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
