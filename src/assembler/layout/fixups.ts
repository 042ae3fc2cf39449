import { farBranchCause, isWithinReach } from '../../core/branch';
import { Operator, SymbolSort } from '../../engine/protocol';
import { Binding, RELOCATION_SPECIFIERS, RelocationType, type Section } from '../../object/model';
import { Binary, forEachReference, Reference, Unary } from '../../syntax/expression';
import { add, fitsBytes, highWord, type Integer, lowWord, subtract } from '../../syntax/integer';
import type { Evaluator, Value } from '../expressions/evaluator';
import type { Position } from '../source/frames';
import { Budget, LIMITS } from '../limits';
import { literalFault, type NarrowedLiteral } from './literal-ranges';
import type { SourceSymbol, SymbolTable, SymbolTerm } from '../expressions/symbols';

export const FAR_BRANCH_ADVICE = '; -long-branches, or the option longBranches, reaches any distance';

/** Some bytes whose value is not known where they stand. */
export interface Fixup extends Position {
  readonly section: Section;
  readonly offset: number;
  readonly size: number;
  readonly kind: 'branch' | 'literal32' | 'literal64' | NarrowedLiteral | 'data';
  readonly value: SymbolTerm;
  /** Its statement in the listing, or -1. */
  listed: number;
}

/** What is left to the linker or the loader. */
export interface PendingRelocation {
  readonly section: Section;
  readonly offset: number;
  readonly type: number;
  readonly symbol: SourceSymbol | undefined;
  readonly addend: Integer;
  readonly position: Position;
}

/** llvm-mc takes an address in a literal as relative to the literal, unless it is subtracted from or `@abs`. */
function asksPcRelative(term: SymbolTerm): boolean {
  if (term instanceof Reference) return !term.specifier?.startsWith('abs');
  if (term instanceof Unary) return asksPcRelative(term.operand);
  if (!(term instanceof Binary) || term.operator === Operator.subtract) return false;
  return asksPcRelative(term.left) || asksPcRelative(term.right);
}

const isPcRelative = ({ kind, value }: Fixup): boolean =>
  kind === 'branch' || (kind !== 'data' && asksPcRelative(value));

/** LLVM's name for a kind of fixup, which a listing shows. */
export const llvmKindOf = (fixup: Fixup): string =>
  fixup.kind === 'branch' ? 'fixup_si_sopp_br' : `FK_${isPcRelative(fixup) ? 'PCRel' : 'Data'}_${fixup.size}`;

/** The relocations that hold a distance, or half of one. */
export const DISTANCES: readonly number[] = [
  RelocationType.rel16,
  RelocationType.rel32,
  RelocationType.rel32Lo,
  RelocationType.rel32Hi,
  RelocationType.rel64,
];

function partOf(value: Integer, type: number): Integer {
  if (type === RelocationType.abs32Lo || type === RelocationType.rel32Lo) return lowWord(value);
  return type === RelocationType.abs32Hi || type === RelocationType.rel32Hi ? highWord(value) : value;
}

/** Each method returns a message if the fixup cannot be resolved. */
export class FixupResolver {
  readonly relocations: PendingRelocation[] = [];
  private readonly budget = new Budget(LIMITS.relocations, 'too many relocations');

  /**
   * @param raw Whether no linker follows, so that every distance within a section is filled in now.
   * @param longBranches Whether a branch that is too far is left to the fixer.
   */
  constructor(
    private readonly evaluator: Evaluator,
    private readonly symbols: SymbolTable,
    private readonly raw: boolean,
    private readonly longBranches: boolean,
  ) {}

  resolve(fixup: Fixup): string | undefined {
    const { value: term, kind } = fixup;
    // Many are branches to a label.
    if (kind === 'branch' && term instanceof Reference && term.symbol.sort === SymbolSort.label && !term.specifier) {
      return this.resolveAddress(fixup, term.symbol, { constant: 0 });
    }
    const evaluation = this.evaluator.evaluate(term, fixup.at);
    const { value, missing, constant, cyclic } = evaluation;
    const typo = missing && !cyclic ? this.undefinedFault(fixup, missing, value) : undefined;
    if (typo) return typo;
    // A symbol that turns out to be a number is that number, as it would be had it been set earlier.
    if (constant !== undefined) return literalFault(kind, constant) ?? store(fixup, constant);
    if (!value?.plus) return `expected relocatable expression: ${evaluation.cause}`;
    return this.resolveAddress(fixup, value.plus, value);
  }

  private undefinedFault(
    { kind, value: term, section }: Fixup,
    missing: SourceSymbol,
    value: Value | undefined,
  ): string | undefined {
    let symbol = value?.plus?.sort === SymbolSort.undefined ? value.plus : missing;
    forEachReference(term, (reference) => {
      if (this.symbols.awaited.has(reference.symbol)) symbol = reference.symbol;
    });
    const { name } = symbol;
    const numeric = this.symbols.awaited.get(symbol);
    if (numeric) return `directional label undefined: no '${numeric.slice(0, -1)}:' follows this ${numeric}`;
    if (kind === 'branch') return `undefined label '${name}'`;
    if (name.startsWith('.L')) return `Undefined temporary symbol ${name}`;
    // A compiler's debug information names LDS variables that it has not defined.
    if (section.name.startsWith('.debug_')) return undefined;
    if (value?.specifier || symbol.attributes?.declared || name.startsWith('SCRATCH_RSRC_DWORD')) return undefined;
    return `undefined symbol '${name}': define it, or declare it with .globl if another object has it`;
  }

  private resolveAddress(fixup: Fixup, symbol: SourceSymbol, value: Value): string | undefined {
    const { section, offset, kind } = fixup;
    const { minus, specifier } = value;
    let addend = value.constant;
    if (minus) {
      if (minus.section !== section || isPcRelative(fixup)) {
        return `Cannot represent a difference across sections: '${minus.name}' is not in ${section.name}`;
      }
      addend = add(addend, offset - minus.offset);
    }
    if (kind === 'branch' && specifier) return `a branch target cannot have @${specifier}`;
    if (fixup.size < 4 && kind !== 'branch') return `an address does not fit in ${fixup.size * 8} bits`;
    const type = relocationType(fixup, symbol, specifier, minus !== undefined);
    if (type === undefined) return `@${specifier} needs 8 bytes, and there are ${fixup.size}`;

    const local = symbol.binding === Binding.local;
    if (symbol.isVariable && !symbol.section && (local || this.raw)) {
      const constant = this.evaluator.constantOf(symbol)!;
      if (specifier?.startsWith('abs')) return store(fixup, partOf(add(constant, addend), type));
      return `'${symbol.name}' is a number, and @${specifier} needs an address`;
    }
    const within = symbol.section === section && DISTANCES.includes(type);
    if (within && (this.raw || (local && !specifier))) {
      const distance = subtract(add(addend, symbol.offset), offset);
      return kind === 'branch' ? this.storeBranch(fixup, symbol, distance) : store(fixup, partOf(distance, type));
    }
    this.budget.spend(1, fixup.at);
    this.relocations.push({ section, offset, type, symbol, addend, position: fixup });
    if (kind !== 'branch') return undefined;
    // The linker could not fill it in either. Where it can, llvm-mc leaves -1 for it.
    const fault = within ? this.storeBranch(fixup, symbol, subtract(add(addend, symbol.offset), offset)) : undefined;
    return fault ?? store(fixup, -1);
  }

  private storeBranch(fixup: Fixup, { name }: SourceSymbol, fromBranch: Integer): string | undefined {
    const distance = Number(fromBranch) - 4;
    if (distance % 4 !== 0) {
      return `branch target is not aligned: '${name}' is ${distance} bytes away, which is no whole number of words`;
    }
    if (isWithinReach(distance)) return store(fixup, distance / 4);
    const target = fixup.offset + 4 + distance;
    if (this.longBranches && target >= 0 && target <= fixup.section.size) return undefined;
    return `branch size exceeds simm16: ${farBranchCause(`'${name}'`, distance)}${this.longBranches ? '' : FAR_BRANCH_ADVICE}`;
  }
}

function relocationType(
  fixup: Fixup,
  symbol: SourceSymbol,
  specifier: string | undefined,
  subtracts: boolean,
): number | undefined {
  if (fixup.kind === 'branch') return RelocationType.rel16;
  // The two halves of the scratch buffer's address, which a Mesa driver fills in.
  if (/^SCRATCH_RSRC_DWORD[01]$/.test(symbol.name)) return RelocationType.abs32Lo;
  if (specifier) return specifier.endsWith('64') && fixup.size < 8 ? undefined : RELOCATION_SPECIFIERS.get(specifier);
  if (subtracts || isPcRelative(fixup)) return fixup.size === 8 ? RelocationType.rel64 : RelocationType.rel32;
  return fixup.size === 8 ? RelocationType.abs64 : RelocationType.abs32;
}

function store({ section, offset, size }: Fixup, value: Integer): string | undefined {
  if (!fitsBytes(value, size)) return `value evaluated as ${value} is out of range: it must fit in ${size * 8} bits`;
  const low = lowWord(value);
  for (let byte = 0; byte < size; byte++) {
    section.bytes[offset + byte] = (byte < 4 ? low : highWord(value)) >>> (8 * (byte & 3));
  }
  return undefined;
}
