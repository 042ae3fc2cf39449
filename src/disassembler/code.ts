import { TRAITS } from '../core/operand-bits';
import { decoderOf, type Instruction } from '../instruction/decoder';
import { printInstruction } from '../instruction/printer';
import { RelocationType } from '../object/model';
import type { InstructionSet } from '../target/load';
import type { DataWriter } from './data';
import { type KnownPieces, knownPiecesOf } from './known-pieces';
import type { Names } from './names';
import { pcRelativeLiterals } from './pc-relative';
import type { References } from './references';
import { ROLES } from '../kernel/roles';

/** Padding is this many equal words or more, and is written once. */
const SHORTEST_REPEAT = 16;
const UNTRACED = ' ; its target is unknown: keep the distance to it when you edit';

/** A symbol in such an operand always gets a 64-bit literal. */
const takesWideLiteral = ({ form }: Instruction): boolean =>
  form[0].operands.some(({ kind }) => kind.type?.size === 64 && ((kind.accepts ?? 0) & TRAITS.wideLiteral) !== 0);

function usesPc(mnemonic: string): boolean {
  const role = ROLES.get(mnemonic);
  return role === 'readPc' || role === 'addToPc';
}

/** Whether its text may depend on where it is. */
const needsLabel = ({ mnemonic, branchTarget }: Instruction): boolean => branchTarget !== undefined || usesPc(mnemonic);

/** Writes ranges of one section as instructions, and as data where no instruction has exactly those bits. */
export class CodeWriter {
  constructor(
    private readonly set: InstructionSet,
    private readonly data: DataWriter,
    private readonly names: Names,
    private readonly references: References,
  ) {}

  /** Returns where it ended, which is past `end` if a relocation is. */
  write(start: number, end: number): number {
    const { set, data } = this;
    const { view, text } = data;
    const decoder = decoderOf(set);
    const known = knownPiecesOf(set);
    let offset = start;
    let stop = start;
    while (offset < end) {
      // Up to `stop`, no relocation starts.
      if (stop < offset || (stop === offset && !data.references.has(offset))) stop = data.nextStop(offset);
      const limit = Math.min(stop, end);
      const from = offset;
      offset = this.writeKnown(known, from, limit);
      if (offset === limit && offset > from) continue;
      const instruction = decoder.read(view, offset, end, true) ? decoder.instruction(offset) : undefined;
      if (instruction?.exact && !needsLabel(instruction)) known.learn();
      const size = instruction?.size ?? Math.min(4, end - offset);
      const count = size === 4 && instruction?.branchTarget === undefined ? this.equalWords(offset, limit) : 1;
      let line: string | undefined;
      if (instruction?.exact) line = offset + size > stop ? this.relocated(instruction, stop) : this.line(instruction);
      if (line === undefined) {
        offset = data.write(offset, offset + count * size, instruction && printInstruction(set, instruction));
      } else {
        text.add(offset, count > 1 ? `.rept ${count}\n\t${line}\n\t.endr` : line);
        offset += count * size;
      }
    }
    return offset;
  }

  /** The short way, for exact instructions that refer to nothing. Returns where the first other thing starts. */
  private writeKnown(known: KnownPieces, start: number, stop: number): number {
    const { view, text, references } = this.data;
    let offset = start;
    while (offset < stop && known.find(view, offset, stop)) {
      const { size } = known;
      if (known.hasLiteral ? references.has(offset + size - 4) : size === 4 && this.equalWords(offset, stop) > 1) break;
      known.write(text.begin(offset));
      offset += size;
    }
    return offset;
  }

  private equalWords(start: number, end: number): number {
    const { view } = this.data;
    const word = view.getInt32(start, true);
    let offset = start + 4;
    while (offset + 4 <= end && view.getInt32(offset, true) === word) offset += 4;
    return offset - start >= 4 * SHORTEST_REPEAT ? (offset - start) / 4 : 1;
  }

  /** There is no line for an instruction whose operand cannot stand for its reference. */
  private line(instruction: Instruction): string | undefined {
    const { set, data } = this;
    const { branchTarget } = instruction;
    if (branchTarget !== undefined && branchTarget >= 0 && branchTarget <= data.section.size) {
      return printInstruction(set, instruction, this.names.label(data.section, branchTarget));
    }
    return usesPc(instruction.mnemonic) ? this.traced(instruction) : this.withLiteral(instruction);
  }

  private withLiteral(instruction: Instruction): string | undefined {
    const { literalOffset, offset, size } = instruction;
    const reference = literalOffset === undefined ? undefined : this.data.references.get(literalOffset);
    if (literalOffset === undefined || !reference) return printInstruction(this.set, instruction);
    const isWide = offset + size - literalOffset === 8;
    const fits = isWide
      ? reference.width === 8 || this.data.view.getInt32(literalOffset + 4, true) === 0
      : reference.width === 4 && !takesWideLiteral(instruction);
    return fits ? printInstruction(this.set, instruction, reference.text(literalOffset - offset)) : undefined;
  }

  private relocated(instruction: Instruction, at: number): string | undefined {
    const { section } = this.data;
    const type = this.references.relocationAt(section, at)?.type;
    // In an instruction a bare symbol is a distance as wide as the literal. Only data can ask for anything else.
    const isWide = instruction.offset + instruction.size - at === 8;
    const needsData = type === RelocationType.abs32 || (type === RelocationType.rel32 && isWide);
    if (at === instruction.literalOffset) return needsData ? undefined : this.withLiteral(instruction);
    const isBranch = instruction.branchTarget !== undefined && at === instruction.offset;
    const reference = isBranch && type === RelocationType.rel16 ? this.data.references.get(at) : undefined;
    return reference && printInstruction(this.set, instruction, reference.text(0));
  }

  /** Its label shares its line, so that nothing is inserted between them. */
  private traced(instruction: Instruction): string {
    const { set, data } = this;
    const origin = { label: this.names.unique(`.Lpc${instruction.offset.toString(16)}`), after: instruction.size };
    const found = pcRelativeLiterals(set, data.view, instruction).filter((literal) =>
      this.references.trace(data.section, literal, origin),
    );
    const line = this.withLiteral(instruction) ?? printInstruction(set, instruction);
    return found.length > 0 ? `${origin.label}: ${line}` : line + UNTRACED;
  }
}
