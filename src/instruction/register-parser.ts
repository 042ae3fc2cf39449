/* Registers in assembly: `v5`, `s[8:11]`, `v[base + 1]`, `v5.h`, `vcc` and `[s4, s5]`. */

import { unsupported } from '../../generated/catalogue';
import { specialNames } from '../../generated/registers';
import type { Isa } from '../core/isa';
import { TRAITS } from '../core/operand-bits';
import { unavailable } from '../core/operand-fault';
import { type NumberedFile, OFF_REGISTER, type Register, tuple, tupleFault, tuplesOf } from '../core/register';
import { hashStep, NameTable } from '../syntax/name-table';
import { isDigit, isIdentifierPart, type Scanner } from '../syntax/scanner';
import { SourceError } from '../syntax/source-error';
import { CLOSE_BRACKET, COLON, COMMA, DOT, OPEN_BRACKET, ZERO } from '../syntax/characters';
import type { InstructionHost } from './host';
import { parseAbsolute } from './number-parser';

const named = new NameTable<Register>();
named.set('off', OFF_REGISTER);
for (const [register, names] of specialNames) for (const name of names) named.set(name, register);

const MAX_LIST_DEPTH = 8;
const [A, C, H, L, M, P, S, T, V] = Array.from('achlmpstv', (letter): number => letter.charCodeAt(0));

export class RegisterParser {
  /** The highest register of each file that has been named. */
  readonly highest: Record<'s' | 'v' | 'a', number> = { s: -1, v: -1, a: -1 };
  /** By width and first register. */
  private readonly metVectors = new Array<Register | undefined>(32 << 8).fill(undefined);
  private readonly metScalars = new Array<Register | undefined>(32 << 8).fill(undefined);

  constructor(
    private readonly isa: Isa,
    private readonly host: InstructionHost,
  ) {}

  /**
   * Takes a plain `v5`, `v5.l`, `s5`, `v[4:5]` or `s[4:5]` at `start`, if it has been checked before.
   * Else it takes nothing: `parse` has the rules and the errors.
   */
  met(scanner: Scanner, start: number): Register | undefined {
    const bytes = scanner.bytes;
    const letter = bytes[start];
    if (letter !== V && letter !== S) return undefined;
    const isRange = bytes[start + 1] === OPEN_BRACKET;
    let at = isRange ? start + 2 : start + 1;
    let first = bytes[at++] - ZERO;
    if (first < 0 || first > 9) return undefined;
    // In brackets, a leading zero means octal.
    while (first !== 0 && first < 100 && isDigit(bytes[at])) first = first * 10 + (bytes[at++] - ZERO);
    let last = first;
    if (isRange) {
      last = bytes[at + 1] - ZERO;
      if (bytes[at] !== COLON || last < 1 || last > 9) return undefined;
      for (at += 2; last < 100 && isDigit(bytes[at]);) last = last * 10 + (bytes[at++] - ZERO);
      if (bytes[at++] !== CLOSE_BRACKET) return undefined;
    }
    if (first > 255 || last < first || last - first > 31) return undefined;
    let register = (letter === V ? this.metVectors : this.metScalars)[((last - first) << 8) | first];
    if (register === undefined) return undefined;
    if (isIdentifierPart(bytes[at])) {
      const half = bytes[at + 1];
      if (bytes[at] !== DOT || letter !== V || isRange || (half !== L && half !== H) || isIdentifierPart(bytes[at + 2]))
        return undefined;
      register = half === L ? register.l : register.h;
      at += 2;
    }
    const { highest } = this;
    if (letter === V) highest.v = Math.max(highest.v, last);
    else highest.s = Math.max(highest.s, last);
    scanner.at = at;
    return register;
  }

  /** Takes a register or `off`, if one is next. The scanner is past any blanks. */
  parse(scanner: Scanner): Register | undefined {
    const { bytes, at: start } = scanner;
    if (bytes[start] === OPEN_BRACKET) return this.list(scanner, 1);
    const met = this.met(scanner, start);
    if (met !== undefined) return met;
    let end = start;
    let hash = 0;
    while (isIdentifierPart(bytes[end])) hash = hashStep(hash, bytes[end++]);
    return this.word(scanner, hash, end);
  }

  /** Takes the register that starts with the name up to `end`, if it is one. */
  word(scanner: Scanner, hash: number, end: number): Register | undefined {
    const { bytes, at: start } = scanner;
    const special = named.getHashed(hash, bytes, start, end);
    if (special !== undefined) {
      scanner.at = end;
      return this.present(special, start);
    }
    const first = bytes[start];
    if (first === V || first === S) return this.numbered(scanner, first === V ? 'v' : 's', start + 1);
    if (first === A)
      return this.numbered(scanner, 'a', start + (bytes[start + 1] === C && bytes[start + 2] === C ? 3 : 1));
    const isTtmp = first === T && bytes[start + 1] === T && bytes[start + 2] === M && bytes[start + 3] === P;
    return isTtmp ? this.numbered(scanner, 'ttmp', start + 4) : undefined;
  }

  private numbered(scanner: Scanner, file: NumberedFile, digits: number): Register | undefined {
    const bytes = scanner.bytes;
    const start = scanner.at;
    let at = digits;
    let index = 0;
    while (isDigit(bytes[at])) index = index * 10 + (bytes[at++] - ZERO);
    if (at === digits) return isIdentifierPart(bytes[at]) ? undefined : this.range(scanner, file, digits);
    const half = bytes[at] === DOT && file === 'v' && (bytes[at + 1] === L || bytes[at + 1] === H) ? bytes[at + 1] : 0;
    if (half !== 0) at += 2;
    if (isIdentifierPart(bytes[at])) return undefined;
    scanner.at = at;
    const register = this.checked(file, index, 1, start);
    return half === 0 ? register : half === L ? register.l : register.h;
  }

  private range(scanner: Scanner, file: NumberedFile, bracket: number): Register | undefined {
    const start = scanner.at;
    scanner.at = bracket;
    if (!scanner.accept(OPEN_BRACKET)) {
      scanner.at = start;
      return undefined;
    }
    const firstAt = scanner.at;
    const first = parseAbsolute(scanner, this.host);
    const hasLast = scanner.accept(COLON);
    const lastAt = scanner.at;
    const last = hasLast ? parseAbsolute(scanner, this.host) : first;
    scanner.expect(CLOSE_BRACKET, 'expected a closing square bracket');
    if (first < 0 || last < 0)
      throw new SourceError(first < 0 ? firstAt : lastAt, `invalid register index: ${Math.min(first, last)}`);
    if (first > last)
      throw new SourceError(
        firstAt,
        `first register index should not exceed second index: they are ${first} and ${last}`,
      );
    const register = this.checked(file, first, last - first + 1, start);
    const { bytes, at } = scanner;
    if (
      bytes[at] !== DOT ||
      file !== 'v' ||
      first !== last ||
      (bytes[at + 1] !== L && bytes[at + 1] !== H) ||
      isIdentifierPart(bytes[at + 2])
    )
      return register;
    scanner.at += 2;
    return bytes[at + 1] === L ? register.l : register.h;
  }

  private checked(file: NumberedFile, first: number, width: number, start: number): Register {
    let register = width <= 32 && first < 256 ? tuplesOf(file, width)[first] : undefined;
    if (register === undefined) {
      const fault = tupleFault(file, first, width);
      if (fault !== undefined) throw new SourceError(start, fault);
      register = tuple(file, first, width);
    }
    const last = first + width - 1;
    const { highest } = this;
    if (file === 'v') highest.v = Math.max(highest.v, last);
    else if (file === 's') highest.s = Math.max(highest.s, last);
    else if (file === 'a') highest.a = Math.max(highest.a, last);
    if (register.traits & TRAITS.overhang && !this.isa.features.has('1024-addressable-vgprs')) {
      throw new SourceError(start, `register index is out of range: ${register.name}; the last is v255`);
    }
    this.present(register, start);
    if (file === 'v' || file === 's')
      (file === 'v' ? this.metVectors : this.metScalars)[((width - 1) << 8) | first] = register;
    return register;
  }

  private present(register: Register, start: number): Register {
    if (this.isa.codes[register.slot] >= 0) return register;
    const { name, registers } = this.isa.processor;
    const cause =
      register.file === 's' || register.file === 'ttmp'
        ? `${name} ends at ${register.file}${registers[register.file] - 1}`
        : `${name} does not have it`;
    throw new SourceError(start, `${unsupported[register.name] ?? unavailable(register)}: ${cause}`);
  }

  /** `[s4, s5]` is `s[4:5]`, and `[exec_lo, exec_hi]` is `exec`. */
  private list(scanner: Scanner, depth: number): Register {
    const start = scanner.at++;
    const first = this.listed(scanner, depth);
    let last = first;
    let width = 1;
    for (; scanner.accept(COMMA); width++) {
      scanner.peek();
      const at = scanner.at;
      const next = this.listed(scanner, depth);
      if (next.file !== first.file) throw new SourceError(at, 'registers in a list must be of the same kind');
      if (first.file === 'special') {
        if (width > 1 || next.name !== first.name.replace(/_lo$/, '_hi') || next === first)
          throw new SourceError(at, 'register does not fit in the list');
      } else if (next.index !== last.index + 1) {
        throw new SourceError(
          at,
          `registers in a list must have consecutive indices: ${next.name} follows ${last.name}`,
        );
      }
      last = next;
    }
    scanner.expect(CLOSE_BRACKET, 'expected a comma or a closing square bracket');
    if (width === 1) return first;
    if (first.file !== 'special') return this.checked(first.file, first.index, width, start);
    const whole = specialNames.find(([{ name }]): boolean => `${name}_lo` === first.name);
    if (whole === undefined) throw new SourceError(start, 'register does not fit in the list');
    return whole[0];
  }

  private listed(scanner: Scanner, depth: number): Register {
    scanner.peek();
    const at = scanner.at;
    if (depth > MAX_LIST_DEPTH) throw new SourceError(at, `register lists are nested more than ${MAX_LIST_DEPTH} deep`);
    const register = scanner.bytes[at] === OPEN_BRACKET ? this.list(scanner, depth + 1) : this.parse(scanner);
    if (register === undefined || register === OFF_REGISTER)
      throw new SourceError(at, 'expected a register or a list of registers');
    if (register.width !== 1)
      throw new SourceError(at, `expected a single 32-bit register: ${register.name} is a tuple`);
    return register;
  }
}
