/**
 * Finds the literals that code adds to the program counter. Compilers write
 *
 *     read the PC into a pair;  add a literal to its low half;  add a literal and the carry to its high half
 *
 * or one 64-bit addition. Generators first build the distance in another register, choose between several, or keep
 * the address for long. So it follows each value from the instruction that writes it to all that read it.
 */
import { cached } from '../core/cached';
import { Constant } from '../core/constant';
import { firstOf, useOf } from './accesses';
import { decodeInstruction } from '../decode/decoder';
import { READS, WRITES } from './effect';
import type { Instruction } from '../decode/instruction';
import type { InstructionList } from './instruction-list';
import { viewOf } from '../object/elf-image';
import { instructionsWith, ROLES } from './roles';
import { ValueFlow } from './value-flow';

/** Which part of a 64-bit distance a literal holds. Code that subtracts it has the distance negated. */
export type Part = 'low' | 'high' | 'whole' | 'negated';

/** A literal that is added to the program counter as it was read at `base`. */
export interface PcRelativeLiteral {
  readonly offset: number;
  readonly part: Part;
  readonly base: number;
  /** From `base` to the target. */
  readonly distance: number;
  /** What the literal holds beyond that, and the code takes away again. */
  readonly bias: number;
  /** The instruction that adds it. */
  readonly adder: number;
}

/** What becomes of the program counter that one instruction reads. */
export interface AddressUse {
  readonly literals: PcRelativeLiteral[];
  /** The distances that are in no literal that a symbol could stand for. */
  readonly fixedDistances: number[];
  /** Whether anything else is done with it than to add these, to jump to it and to prefetch from it. */
  isLost: boolean;
}

/** A 32-bit value that comes from one constant. */
interface Term {
  /** Of its literal, if it has one. */
  readonly offset: number | undefined;
  readonly value: number;
  readonly bias: number;
  /** Code that may go backwards subtracts the magnitude. */
  readonly isMagnitude?: boolean;
}

/** A register, or one lane of it, as an instruction leaves it. */
type Value = readonly [writer: number, register: number, lane?: number];

/** An operand that is read, by its place. */
interface Source {
  readonly position: number;
  readonly register: number | undefined;
}

/** How many copies a distance may pass through. */
const MOST_COPIES = 16;

export class AddressTracer {
  private readonly flow: ValueFlow;
  private readonly view: DataView;
  private readonly decoded = new Map<number, Instruction>();
  /** By the instruction that reads the program counter. */
  readonly uses: ReadonlyMap<number, AddressUse>;

  /** @param targets By a branch's offset: its target, where its bits do not say it. */
  constructor(readonly instructions: InstructionList) {
    this.flow = new ValueFlow(instructions);
    this.view = viewOf(instructions.code);
    const readers = instructionsWith(instructions, ['readPc', 'addToPc']);
    const traceAll = (): Map<number, AddressUse> => new Map(readers.map((reader) => [reader, this.trace(reader)]));
    const first = traceAll();
    // A literal of 0 is one that the linker fills in.
    const places = [...first.values()].flatMap(({ literals }) =>
      literals.filter(({ distance, bias }) => distance + bias !== 0),
    );
    const added = places.filter(({ base, distance }): boolean =>
      this.flow.addLanding(instructions.find(base + distance)),
    );
    this.uses = added.length > 0 ? traceAll() : first;
    this.dropShared();
  }

  /** Whether code computes with the address that an instruction leaves in its first operand, before any jump. */
  isComputedWith(writer: number): boolean {
    const start = this.registerAt(writer, 0);
    const readers = start === undefined ? [] : this.finalReaders([writer, start], true);
    return readers?.some(([reader]): boolean => ['add', 'add64', 'subtract'].includes(this.roleOf(reader)!)) ?? true;
  }

  private trace(reader: number): AddressUse {
    const use: AddressUse = { literals: [], fixedDistances: [], isLost: false };
    const base = this.instructions.offsets[reader + 1];
    const register = this.registerAt(reader, 0);
    if (this.roleOf(reader) === 'addToPc') {
      this.addWhole(use, reader, base, 0);
      return use;
    }
    const readers = register === undefined ? [] : this.finalReaders([reader, register], false);
    use.isLost = readers === undefined;
    for (const [instruction, low] of readers ?? []) {
      const role = this.roleOf(instruction);
      if (role === 'prefetch' || this.instructions.operationOf(instruction).flows) continue;
      const sources = this.sourcesOf(instruction);
      const others = sources.filter((source): boolean => source.register !== low);
      const isSum = role === 'add' || role === 'add64' || (role === 'subtract' && sources[0].register === low);
      if (!isSum || others.length !== 1) use.isLost = true;
      else this.addSum(use, reader, instruction, low, others[0]);
    }
    return use;
  }

  private addSum(use: AddressUse, reader: number, adder: number, low: number, distance: Source): void {
    const base = this.instructions.offsets[reader + 1];
    const own: AddressUse = { literals: [], fixedDistances: [], isLost: false };
    if (this.roleOf(adder) === 'add64') this.addWhole(own, adder, base, distance.position);
    else this.addTerms(own, adder, base, distance);
    // Where other addresses come to the same sum, one label cannot serve them all.
    const isOwn = this.comesOnlyFrom(reader, adder, low, 0);
    const fixed = [...own.fixedDistances, ...(isOwn ? [] : own.literals.map((literal): number => literal.distance))];
    use.isLost ||= own.isLost || (fixed.length > 0 && this.isComputedWith(adder));
    use.fixedDistances.push(...new Set(fixed.filter((each): boolean => !use.fixedDistances.includes(each))));
    for (const literal of isOwn ? own.literals : []) {
      if (!use.literals.some(({ offset }): boolean => offset === literal.offset)) use.literals.push(literal);
    }
  }

  private addWhole(use: AddressUse, adder: number, base: number, position: number): void {
    const { offset: start, size, literalOffset: offset } = this.decode(adder);
    if (this.registerAt(adder, position) !== undefined) use.isLost = true;
    // A symbol in a 64-bit operand always gets a 64-bit literal, so it cannot stand for a shorter one.
    else if (offset === undefined || start + size - offset !== 8)
      use.fixedDistances.push(this.constantAt(adder, position).value);
    else
      use.literals.push({
        offset,
        part: 'whole',
        base,
        distance: Number(this.view.getBigInt64(offset, true)),
        bias: 0,
        adder,
      });
  }

  private addTerms(use: AddressUse, adder: number, base: number, source: Source): void {
    const subtracts = this.roleOf(adder) === 'subtract';
    const terms = this.termsOf(adder, source, 0);
    use.isLost ||= terms === undefined;
    for (const { offset, value, bias, isMagnitude } of terms ?? []) {
      const isNegated = subtracts && !isMagnitude;
      const high = subtracts ? undefined : this.highHalfOf(adder);
      const distance = isNegated ? -value : (high?.value ?? value >> 31) * 2 ** 32 + (value >>> 0);
      if (isMagnitude && !subtracts) use.isLost = true;
      else if (offset === undefined) use.fixedDistances.push(distance);
      else {
        use.literals.push({ offset, part: isNegated ? 'negated' : 'low', base, distance, bias, adder });
        if (high?.offset === undefined || terms!.length > 1) continue;
        use.literals.push({ offset: high.offset, part: 'high', base, distance, bias, adder });
      }
    }
  }

  /** The constant that is added with the carry of an addition. */
  private highHalfOf(adder: number): Term | undefined {
    const scc = firstOf(this.instructions.catalogue.names.implicit('scc', 0));
    const [next] = this.flow.readersOf(adder, scc, true) ?? [];
    if (next === undefined || this.roleOf(next) !== 'addCarry') return undefined;
    const constant = this.sourcesOf(next).find(({ register }): boolean => register === undefined);
    return constant && this.constantAt(next, constant.position);
  }

  /** All that an operand can hold. Nothing unless each is a constant that serves as a distance and for no more. */
  private termsOf(reader: number, { position, register }: Source, copies: number): Term[] | undefined {
    if (register === undefined) return [this.constantAt(reader, position)];
    const terms: Term[] = [];
    const writers = copies < MOST_COPIES ? this.flow.writersOf(reader, register) : undefined;
    for (const writer of writers ?? []) {
      const written = this.isOnlyDistance(writer, register)
        ? this.termsWritten(writer, register, copies + 1)
        : undefined;
      if (written === undefined) return undefined;
      terms.push(...written);
    }
    return writers && terms;
  }

  private termsWritten(writer: number, register: number, copies: number): Term[] | undefined {
    const role = this.roleOf(writer);
    const sources = this.sourcesOf(writer);
    if (this.registerAt(writer, 0) !== register) return undefined;
    if (role === 'add' && sources.every((source): boolean => source.register === undefined)) {
      const [first, second] = sources.map(({ position }): Term => this.constantAt(writer, position));
      const [term, other] = first.offset === undefined ? [second, first] : [first, second];
      return [{ offset: term.offset, value: term.value + other.value, bias: -other.value }];
    }
    if (role !== 'move' && role !== 'absolute') return undefined;
    const terms: Term[] = [];
    for (const source of sources) {
      const more = this.termsOf(writer, source, copies);
      if (more === undefined) return undefined;
      terms.push(...more);
    }
    return role === 'move' ? terms : terms.map((term): Term => ({ ...term, isMagnitude: true }));
  }

  /** Whether a value is only added, or has its sign tested. Any other use would change with the distance. */
  private isOnlyDistance(writer: number, register: number): boolean {
    const isHarmless = ([reader, held]: Value): boolean => {
      const role = this.roleOf(reader);
      if (role === 'add' || role === 'subtract') return this.addsAddress(reader, held);
      if (role === 'absolute') return true;
      const { uses, kinds } = this.instructions.operationOf(reader).effect;
      const isComparison = kinds.includes('salu') && !uses.some((use) => use.mode & WRITES && use.register !== 'scc');
      return isComparison && this.decode(reader).operands[1] === 0;
    };
    return this.finalReaders([writer, register], true)?.every(isHarmless) ?? false;
  }

  /** Whether the other operand of a sum comes from a read of the program counter. */
  private addsAddress(sum: number, distance: number): boolean {
    const other = this.sourcesOf(sum).find(({ register }): boolean => register !== distance)?.register;
    return other !== undefined && this.comesOnlyFrom(undefined, sum, other, 0);
  }

  /** Whether a register holds the low half of what `origin` has read, or any such instruction if there is none. */
  private comesOnlyFrom(origin: number | undefined, reader: number, register: number, copies: number): boolean {
    const writers = copies < MOST_COPIES ? this.flow.writersOf(reader, register) : undefined;
    return (
      writers?.every((writer): boolean => {
        const role = this.roleOf(writer);
        if (this.registerAt(writer, 0) !== register) return false;
        if (role !== 'move') return role === 'readPc' && writer === (origin ?? writer);
        const [source, ...others] = this.sourcesOf(writer);
        return (
          others.length === 0 &&
          source.register !== undefined &&
          this.comesOnlyFrom(origin, writer, source.register, copies + 1)
        );
      }) ?? false
    );
  }

  /** What reads a value or a copy of it, other than to copy it, each with the register that it finds it in. */
  private finalReaders(start: Value, isLocal: boolean): Value[] | undefined {
    const found: Value[] = [];
    const values = new Map([[start.join(), start]]);
    for (const [writer, register, lane] of values.values()) {
      const isOtherLane = (each: number): boolean => (this.laneOf(each) ?? lane) !== lane;
      const readers = this.flow.readersOf(writer, register, isLocal, lane === undefined ? undefined : isOtherLane);
      if (readers === undefined) return undefined;
      for (const reader of readers) {
        // It only keeps the other lanes.
        if (lane !== undefined && this.roleOf(reader) === 'toLane' && this.laneOf(reader) === lane) continue;
        const copy = this.copyBy(reader, register, lane);
        if (copy) values.set(copy.join(), copy);
        else found.push([reader, register]);
      }
    }
    return found;
  }

  private copyBy(reader: number, register: number, lane: number | undefined): Value | undefined {
    const role = this.roleOf(reader);
    const destination = this.registerAt(reader, 0);
    if (destination === undefined) return undefined;
    if (lane !== undefined)
      return role === 'fromLane' && this.laneOf(reader) === lane ? [reader, destination] : undefined;
    if (!this.sourcesOf(reader).some((source): boolean => source.register === register)) return undefined;
    if (role === 'move') return [reader, destination];
    return role === 'toLane' && this.laneOf(reader) !== undefined
      ? [reader, destination, this.laneOf(reader)]
      : undefined;
  }

  /** The one lane that an instruction copies from or to, if a constant says which. */
  private laneOf(instruction: number): number | undefined {
    const role = this.roleOf(instruction);
    const lane = role === 'toLane' || role === 'fromLane' ? this.decode(instruction).operands[2] : undefined;
    return typeof lane === 'number' ? lane : undefined;
  }

  /** A literal that is added to two addresses follows neither. */
  private dropShared(): void {
    const counts = new Map<number, number>();
    for (const { literals } of this.uses.values()) {
      for (const { offset } of literals) counts.set(offset, (counts.get(offset) ?? 0) + 1);
    }
    for (const use of this.uses.values()) {
      const own = use.literals.filter(({ offset }): boolean => counts.get(offset) === 1);
      use.isLost ||= own.length < use.literals.length;
      use.literals.splice(0, Infinity, ...own);
    }
  }

  private roleOf(instruction: number): string | undefined {
    return ROLES.get(this.instructions.operationOf(instruction).mnemonic);
  }

  private decode(instruction: number): Instruction {
    const { catalogue, code, offsets } = this.instructions;
    return cached(this.decoded, instruction, () => decodeInstruction(catalogue.set, code, offsets[instruction])!);
  }

  private registerAt(instruction: number, position: number): number | undefined {
    const { accesses, starts } = this.instructions;
    const access = accesses
      .subarray(starts[instruction], starts[instruction + 1])
      .find((each) => useOf(each) === position);
    return access === undefined ? undefined : firstOf(access);
  }

  private sourcesOf(instruction: number): Source[] {
    const { uses } = this.instructions.operationOf(instruction).effect;
    return uses.flatMap(({ mode, register }, position): Source[] =>
      mode & READS && register === undefined ? [{ position, register: this.registerAt(instruction, position) }] : [],
    );
  }

  private constantAt(instruction: number, position: number): Term {
    const { operands, literalOffset } = this.decode(instruction);
    const operand = operands[position];
    const value = operand instanceof Constant ? operand.low | 0 : Number(operand) | 0;
    const isLiteral = literalOffset !== undefined && this.view.getInt32(literalOffset, true) === value;
    return { offset: isLiteral ? literalOffset : undefined, value, bias: 0 };
  }
}
