/** Directives that give symbols attributes, or room. */
import { SymbolSort } from '../../engine/protocol';
import { SourceError } from '../../engine/source-error';
import { Binding, RelocationType, SymbolType, Visibility } from '../../object/model';
import { AT, COMMA, HASH, PERCENT } from '../../syntax/characters';
import { quoteName } from '../../syntax/name';
import type { Assembler } from '../assembler';
import type { Position } from '../source/frames';
import type { Attributes, SourceSymbol } from '../expressions/symbols';
import { type Directive, type DirectiveTable, forEachOperand } from './directive';
import { alignmentPower, alignSection } from './padding';

const SYMBOL_TYPES: ReadonlyMap<string, number> = new Map([
  ['function', SymbolType.function],
  ['STT_FUNC', SymbolType.function],
  ['object', SymbolType.object],
  ['STT_OBJECT', SymbolType.object],
  ['common', SymbolType.object],
  ['STT_COMMON', SymbolType.object],
  ['tls_object', SymbolType.tls],
  ['STT_TLS', SymbolType.tls],
  ['notype', SymbolType.none],
  ['STT_NOTYPE', SymbolType.none],
]);

/** The GNU assembler's names, which every target has. */
const GENERIC_RELOCATIONS: ReadonlyMap<string, string> = new Map([
  ['BFD_RELOC_NONE', 'R_AMDGPU_NONE'],
  ['BFD_RELOC_32', 'R_AMDGPU_ABS32'],
  ['BFD_RELOC_64', 'R_AMDGPU_ABS64'],
]);

export function namedSymbol({ scanner, symbols }: Assembler): SourceSymbol {
  const at = scanner.tokenStart();
  return symbols.obtain(scanner.name(), at);
}

const attribute =
  (listedAs: string, change: Partial<Attributes>): Directive =>
  (assembler) =>
    forEachOperand(assembler, () => {
      const symbol = namedSymbol(assembler);
      Object.assign(symbol.declare(), change);
      if (assembler.listing) assembler.list(`${listedAs}\t${quoteName(symbol.name)}`);
    });

/** One of another visibility is left to the linker, which refuses it if it stays undefined. */
function warnIfImported({ reporter, job }: Assembler, symbol: SourceSymbol, position: Position): void {
  // Our own linker drops the type.
  if (job.options.output === 'hsaco') return;
  if (symbol.sort !== SymbolSort.undefined || symbol.attributes?.visibility !== Visibility.default) return;
  const effect = "ROCm's loader takes it for a definition, and crashes; an import must have no .type";
  reporter.report('warning', position, `'${symbol.name}' has a type and is not defined: ${effect}`);
}

function type(assembler: Assembler): void {
  const { scanner } = assembler;
  const symbol = namedSymbol(assembler);
  scanner.accept(COMMA);
  if (!scanner.accept(AT) && !scanner.accept(PERCENT)) scanner.accept(HASH);
  const at = scanner.tokenStart();
  const written = scanner.nameText('expected symbol type');
  const value = SYMBOL_TYPES.get(written);
  if (value === undefined)
    throw new SourceError(at, `unsupported attribute '${written}': a kernel is @function, and data @object`);
  scanner.expectEndOfStatement('expected end of directive');
  const attributes = symbol.declare();
  if (value !== SymbolType.none && attributes.type === SymbolType.none && symbol.sort === SymbolSort.undefined) {
    const position = assembler.keep(at);
    assembler.atEnd.push(() => warnIfImported(assembler, symbol, position));
  }
  // The more telling type wins, whichever came first.
  attributes.type = Math.max(attributes.type, value);
  if (assembler.listing) assembler.list(`.type\t${quoteName(symbol.name)},@${written}`);
}

function size(assembler: Assembler): void {
  const { scanner } = assembler;
  const symbol = namedSymbol(assembler);
  scanner.expect(COMMA, 'expected comma');
  const at = scanner.tokenStart();
  const value = assembler.expression();
  scanner.expectEndOfStatement('unexpected token');
  symbol.describe().size = { value, position: assembler.keep(at) };
  if (assembler.listing) assembler.list(`.size\t${quoteName(symbol.name)}, ${value}`);
}

/** Reads `name, size` of a symbol that only asks for room, and makes it an object of that size. */
export function reservedObject(assembler: Assembler, most: number): { symbol: SourceSymbol; size: number } {
  const { scanner } = assembler;
  const nameAt = scanner.tokenStart();
  const symbol = namedSymbol(assembler);
  if (symbol.sort !== SymbolSort.undefined)
    throw new SourceError(nameAt, `invalid symbol redefinition: '${symbol.name}'`);
  scanner.expect(COMMA, 'expected comma');
  const at = scanner.tokenStart();
  const value = Number(assembler.absolute());
  if (value < 0) throw new SourceError(at, 'size must be non-negative');
  if (value > most) throw new SourceError(at, `size is too large: it is ${value}, and the limit is ${most}`);
  Object.assign(symbol.declare(), { type: SymbolType.object, size: { value, position: assembler.keep(at) } });
  return { symbol, size: value };
}

const common =
  (local: boolean): Directive =>
  (assembler, at) => {
    const { scanner, sections } = assembler;
    const { symbol, size: bytes } = reservedObject(assembler, Number.MAX_SAFE_INTEGER);
    const power = scanner.accept(COMMA) ? alignmentPower(assembler, false) : 0;
    scanner.expectEndOfStatement();
    assembler.listAsWritten(at);
    if (!local && symbol.binding !== Binding.local) {
      symbol.define(SymbolSort.common, 2 ** power);
      return;
    }
    symbol.describe().binding = Binding.local;
    sections.within(sections.named('.bss'), at, () => {
      alignSection(assembler, power, at);
      symbol.define(SymbolSort.label, sections.current.offset, sections.current.section);
      sections.fill(bytes, 0, 1, at);
    });
  };

function relocation(assembler: Assembler, at: number): void {
  const { scanner, sections } = assembler;
  const place = assembler.expression();
  scanner.expect(COMMA, 'expected comma');
  const nameAt = scanner.tokenStart();
  const written = scanner.identifier() ?? '';
  const name = GENERIC_RELOCATIONS.get(written) ?? written;
  const spelling = (key: string): string => `RAMDGPU${key.toUpperCase()}`;
  const found = Object.entries(RelocationType).find(([key]) => spelling(key) === name.replaceAll('_', ''));
  if (!found) throw new SourceError(nameAt, 'unknown relocation name: it is one of R_AMDGPU_*');
  const value = scanner.accept(COMMA) ? assembler.expression() : 0;
  scanner.expectEndOfStatement();
  assembler.explicitRelocations.push({
    ...assembler.keep(at),
    section: sections.current.section,
    place,
    type: found[1],
    value,
  });
  if (assembler.listing) assembler.list(`.reloc ${place}, ${written}, ${value}`);
}

export const SYMBOL_DIRECTIVES: DirectiveTable = {
  '.globl .global': attribute('.globl', { binding: Binding.global }),
  '.weak': attribute('.weak', { binding: Binding.weak }),
  '.local': attribute('.local', { binding: Binding.local }),
  '.extern': attribute('.extern', {}),
  '.hidden': attribute('.hidden', { visibility: Visibility.hidden }),
  '.protected': attribute('.protected', { visibility: Visibility.protected }),
  '.internal': attribute('.internal', { visibility: Visibility.internal }),
  // llvm-mc's listings have it after each `.set`, and it means nothing in ELF.
  '.no_dead_strip': (assembler) => forEachOperand(assembler, () => namedSymbol(assembler)),
  '.type': type,
  '.size': size,
  '.comm .common': common(false),
  '.lcomm': common(true),
  '.reloc': relocation,
};
