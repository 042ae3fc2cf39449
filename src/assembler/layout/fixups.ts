import { NumericLabelFields } from '../../../generated/engine/layout';
import { farBranchCause, isWithinReach } from '../../core/branch';
import { FixupSort, SymbolSort } from '../../engine/protocol';
import { Binding, RELOCATION_SPECIFIERS, RelocationType, type Section } from '../../object/model';
import { addInt64, fitsBytes, highWord, type Integer, lowWord, writeInteger } from '../../syntax/integer';
import type { Assembler } from '../assembler';
import type { Value } from '../expressions/evaluator';
import type { Position } from '../source/frames';
import { Budget, LIMITS } from '../limits';
import { literalFault } from './literal-ranges';
import type { Expression, SourceSymbol } from '../expressions/symbols';

export const FAR_BRANCH_ADVICE = '; -long-branches, or the option longBranches, reaches any distance';

/** Some bytes whose value is not known where they stand. */
export interface Fixup extends Position {
  readonly section: Section;
  readonly offset: number;
  readonly size: number;
  readonly sort: FixupSort;
  readonly term: Expression;
  readonly isPcRelative: boolean;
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

  constructor(private readonly assembler: Assembler) {}

  resolve(fixup: Fixup): string | undefined {
    const evaluation = this.assembler.evaluator.evaluate(fixup.term, fixup.at);
    const { value, missing, constant, cyclic } = evaluation;
    const typo = missing && !cyclic ? this.undefinedFault(fixup, missing, value) : undefined;
    if (typo) return typo;
    // A symbol that turns out to be a number is that number, as it would be had it been set earlier.
    if (constant !== undefined) return literalFault(fixup.sort, constant) ?? store(fixup, constant);
    if (!value?.plus) return `expected relocatable expression: ${evaluation.cause}`;
    return this.resolveAddress(fixup, value.plus, value);
  }

  private undefinedFault(
    { sort, term, section }: Fixup,
    missing: SourceSymbol,
    value: Value | undefined,
  ): string | undefined {
    const { engine } = this.assembler;
    const symbol = value?.plus?.sort === SymbolSort.undefined ? value.plus : missing;
    const numeric = engine.exports.awaitedIn(term.address) || symbol.awaited;
    if (numeric) {
      const number = engine.long(numeric + NumericLabelFields.number);
      return `directional label undefined: no '${number}:' follows this ${number}f`;
    }
    const { name } = symbol;
    if (sort === FixupSort.branch) return `undefined label '${name}'`;
    if (name.startsWith('.L')) return `Undefined temporary symbol ${name}`;
    // A compiler's debug information names LDS variables that it has not defined.
    if (section.name.startsWith('.debug_')) return undefined;
    if (value?.specifier || symbol.attributes?.declared || name.startsWith('SCRATCH_RSRC_DWORD')) return undefined;
    return `undefined symbol '${name}': define it, or declare it with .globl if another object has it`;
  }

  private resolveAddress(fixup: Fixup, symbol: SourceSymbol, value: Value): string | undefined {
    const { section, offset, sort } = fixup;
    const { minus, specifier } = value;
    let addend = value.constant;
    if (minus) {
      if (minus.section !== section || fixup.isPcRelative) {
        return `Cannot represent a difference across sections: '${minus.name}' is not in ${section.name}`;
      }
      addend = addInt64(addend, offset - minus.offset);
    }
    if (sort === FixupSort.branch && specifier) return `a branch target cannot have @${specifier}`;
    if (fixup.size < 4 && sort !== FixupSort.branch) return `an address does not fit in ${fixup.size * 8} bits`;
    const type = relocationType(fixup, symbol, specifier, minus !== undefined);
    if (type === undefined) return `@${specifier} needs 8 bytes, and there are ${fixup.size}`;

    const local = symbol.binding === Binding.local;
    // No linker follows raw code, so every distance within a section is filled in now.
    const raw = this.assembler.job.options.output === 'bin';
    if (symbol.isVariable && !symbol.section && (local || raw)) {
      const constant = this.assembler.evaluator.constantOf(symbol)!;
      if (specifier?.startsWith('abs')) return store(fixup, partOf(addInt64(constant, addend), type));
      return `'${symbol.name}' is a number, and @${specifier} needs an address`;
    }
    const within = symbol.section === section && DISTANCES.includes(type);
    if (within && (raw || (local && !specifier))) {
      const distance = addInt64(addend, symbol.offset - offset);
      return sort === FixupSort.branch
        ? this.storeBranch(fixup, symbol, distance)
        : store(fixup, partOf(distance, type));
    }
    this.budget.spend(1, fixup.at);
    this.relocations.push({ section, offset, type, symbol, addend, position: fixup });
    if (sort !== FixupSort.branch) return undefined;
    // The linker could not fill it in either. Where it can, llvm-mc leaves -1 for it.
    const fault = within ? this.storeBranch(fixup, symbol, addInt64(addend, symbol.offset - offset)) : undefined;
    return fault ?? store(fixup, -1);
  }

  private storeBranch(fixup: Fixup, { name }: SourceSymbol, fromBranch: Integer): string | undefined {
    const distance = Number(fromBranch) - 4;
    if (distance % 4 !== 0) {
      return `branch target is not aligned: '${name}' is ${distance} bytes away, which is no whole number of words`;
    }
    if (isWithinReach(distance)) return store(fixup, distance / 4);
    const target = fixup.offset + 4 + distance;
    // With this, a branch that is too far is left to the fixer.
    const { longBranches } = this.assembler.job.options;
    if (longBranches && target >= 0 && target <= fixup.section.size) return undefined;
    return `branch size exceeds simm16: ${farBranchCause(`'${name}'`, distance)}${longBranches ? '' : FAR_BRANCH_ADVICE}`;
  }
}

function relocationType(
  fixup: Fixup,
  symbol: SourceSymbol,
  specifier: string | undefined,
  subtracts: boolean,
): number | undefined {
  if (fixup.sort === FixupSort.branch) return RelocationType.rel16;
  // The two halves of the scratch buffer's address, which a Mesa driver fills in.
  if (/^SCRATCH_RSRC_DWORD[01]$/.test(symbol.name)) return RelocationType.abs32Lo;
  if (specifier) return specifier.endsWith('64') && fixup.size < 8 ? undefined : RELOCATION_SPECIFIERS.get(specifier);
  if (subtracts || fixup.isPcRelative) return fixup.size === 8 ? RelocationType.rel64 : RelocationType.rel32;
  return fixup.size === 8 ? RelocationType.abs64 : RelocationType.abs32;
}

function store({ section, offset, size }: Fixup, value: Integer): string | undefined {
  if (!fitsBytes(value, size)) return `value evaluated as ${value} is out of range: it must fit in ${size * 8} bits`;
  writeInteger(section.bytes, offset, size, value);
  return undefined;
}
