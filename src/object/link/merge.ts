/* Joins relocatable objects into one, by `ld.lld`'s rules. */

import { FEATURE_SETTINGS, MACHINE_MASK, OS_ABI, SRAMECC_SHIFT, XNACK_SHIFT } from '../header';
import { isLoaded } from './layout';
import { stricter, treatment } from './relocations';
import { defineLinkerSymbols } from './symbols';
import {
  Binding,
  type ObjectFile,
  type ObjectHeader,
  type ObjectSymbol,
  type Relocation,
  type Section,
} from '../model';
import { ObjectError } from '../object-error';

const ANY = FEATURE_SETTINGS.indexOf('any');

export interface LinkInput {
  readonly name: string;
  readonly object: ObjectFile;
  /** For messages: its target, system and version. */
  readonly description: string;
}

export interface LinkProblem {
  readonly severity: 'error' | 'warning';
  readonly file: string;
  readonly message: string;
}

/** Both run only where they agree, but for a feature that one of them takes either way. */
function mergeHeaders(one: ObjectHeader, other: ObjectHeader): ObjectHeader | undefined {
  if (one.osAbi !== other.osAbi || one.abiVersion !== other.abiVersion) return undefined;
  if (one.osAbi !== OS_ABI.amdhsa || one.abiVersion < 2) return one.flags === other.flags ? one : undefined;
  if ((one.flags ^ other.flags) & MACHINE_MASK) return undefined;
  let { flags } = one;
  for (const shift of [XNACK_SHIFT, SRAMECC_SHIFT]) {
    const [own, theirs] = [(flags >> shift) & 3, (other.flags >> shift) & 3];
    if (own === ANY) flags = (flags & ~(3 << shift)) | (theirs << shift);
    else if (theirs !== ANY && theirs !== own) return undefined;
  }
  return { ...one, flags: flags >>> 0 };
}

enum Strength {
  undefined,
  weak,
  common,
  strong,
}

function strengthOf({ place, binding }: ObjectSymbol): Strength {
  if (place === 'undefined') return Strength.undefined;
  return place === 'common' || place === 'lds'
    ? Strength.common
    : binding === Binding.weak
      ? Strength.weak
      : Strength.strong;
}

class Merger {
  readonly problems: LinkProblem[] = [];
  readonly sections: Section[] = [];
  readonly symbols: ObjectSymbol[] = [];
  /** By name, with the file that defines each. */
  private readonly globals = new Map<string, { symbol: ObjectSymbol; file: string }>();
  private readonly groupOwners = new Map<string, LinkInput>();
  private readonly discarded = new Set<ObjectSymbol['place']>();

  add(input: LinkInput): void {
    const { sections, symbols } = input.object;
    for (const section of sections) {
      const signature = section.group?.comdat ? section.group.signature : undefined;
      if (signature !== undefined && !this.groupOwners.has(signature)) this.groupOwners.set(signature, input);
      if (signature === undefined || this.groupOwners.get(signature) === input) this.sections.push(section);
      else this.discarded.add(section);
    }
    for (const symbol of symbols) {
      const isDiscarded = this.discarded.has(symbol.place);
      if (symbol.binding !== Binding.local)
        this.resolve({ ...symbol, ...(isDiscarded && { place: 'undefined', value: 0, size: 0 }) }, input.name);
      else if (!isDiscarded) this.symbols.push(symbol);
    }
  }

  /** Points an input's relocations at the symbols that have won, and reports each that cannot be linked, once. */
  bind({ name: file, object }: LinkInput, allowsUndefined: boolean): void {
    const reported = new Set<ObjectSymbol | undefined>();
    for (const section of object.sections.filter((each) => !this.discarded.has(each))) {
      for (const relocation of section.relocations) {
        const { symbol } = relocation;
        if (symbol && symbol.binding !== Binding.local)
          relocation.symbol = this.globals.get(symbol.name)?.symbol ?? symbol;
      }
      // Debug information and call frames also describe the copies that are not kept.
      const describesCode = !isLoaded(section) || section.name === '.eh_frame';
      section.relocations = section.relocations.filter(
        ({ symbol }) => !(describesCode && symbol && this.discarded.has(symbol.place)),
      );
      for (const relocation of isLoaded(section) ? section.relocations : []) {
        const problem = reported.has(relocation.symbol)
          ? undefined
          : this.problemOf(section, relocation, allowsUndefined);
        if (!problem) continue;
        reported.add(relocation.symbol);
        this.problems.push({ file, ...problem });
      }
    }
  }

  private problemOf(
    section: Section,
    relocation: Relocation,
    allowsUndefined: boolean,
  ): Omit<LinkProblem, 'file'> | undefined {
    const { symbol, offset } = relocation;
    const place = (): string => `${section.name}+0x${offset.toString(16)}`;
    if (symbol && this.discarded.has(symbol.place)) {
      return {
        severity: 'error',
        message: `${place()} refers to a local symbol of a group that an earlier input also has`,
      };
    }
    const isMissing = symbol?.place === 'undefined' && symbol.binding !== Binding.weak;
    const missing = (): string => `undefined symbol: ${symbol!.name}: ${place()} refers to it, and no input defines it`;
    try {
      treatment(section, relocation);
    } catch (error) {
      if (!(error instanceof ObjectError)) throw error;
      return { severity: 'error', message: isMissing ? missing() : error.message };
    }
    if (!isMissing) return undefined;
    return allowsUndefined
      ? { severity: 'warning', message: `${missing()}, so the loader must supply it` }
      : { severity: 'error', message: missing() };
  }

  private resolve(symbol: ObjectSymbol, file: string): void {
    const known = this.globals.get(symbol.name);
    if (!known) {
      this.globals.set(symbol.name, { symbol, file });
      return void this.symbols.push(symbol);
    }
    const winner = known.symbol;
    const visibility = stricter(winner.visibility, symbol.visibility);
    const [held, offered] = [strengthOf(winner), strengthOf(symbol)];
    if (offered > held) {
      Object.assign(winner, symbol);
      known.file = file;
    } else if (held === Strength.undefined && symbol.binding !== Binding.weak) winner.binding = symbol.binding;
    else if (held === Strength.common && offered === held) {
      if (symbol.size > winner.size) winner.size = symbol.size;
      if (symbol.value > winner.value) winner.value = symbol.value;
    } else if (
      offered === Strength.strong &&
      !(symbol.place === 'absolute' && winner.place === 'absolute' && symbol.value === winner.value)
    ) {
      this.problems.push({
        severity: 'error',
        file,
        message: `duplicate symbol: ${symbol.name}: ${known.file} defines it too`,
      });
    }
    winner.visibility = visibility;
  }
}

/** It changes the inputs' relocations. The object means nothing if there is an error. */
export function mergeObjects(
  inputs: readonly LinkInput[],
  allowsUndefined: boolean,
): { object: ObjectFile; problems: LinkProblem[] } {
  const merger = new Merger();
  const { problems, sections, symbols } = merger;
  let { header } = inputs[0].object;
  for (const input of inputs) {
    const merged = mergeHeaders(header, input.object.header);
    if (merged) header = merged;
    else {
      const rival = inputs.find(({ object }) => !mergeHeaders(object.header, input.object.header)) ?? inputs[0];
      const message = `incompatible target: this is for ${input.description}, and ${rival.name} is for ${rival.description}`;
      problems.push({ severity: 'error', file: input.name, message });
    }
  }
  if (problems.length === 0) {
    for (const input of inputs) merger.add(input);
    defineLinkerSymbols(merger);
    for (const input of inputs) merger.bind(input, allowsUndefined);
  }
  return { object: { header, sections, symbols }, problems };
}
