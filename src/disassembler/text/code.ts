import { onDemand } from '../../core/on-demand';
import { PassFields } from '../../../generated/engine/layout';
import { ROLES } from '../../flow/roles';
import { FAULTY_DISTANCE, hasFaultyDistance } from '../../core/branch';
import { MOST_BYTES, type Outline, readOutline } from '../../decode/outline';
import { showCode } from '../../decode/window';
import { idleEngine } from '../../engine/pool';
import { PLACEHOLDER, SHORTEST_REPEAT } from '../../engine/protocol';
import { lastAtOrBefore } from '../../core/search';
import { RelocationType } from '../../object/model';
import { withSymbol } from '../../print/host';
import { asOperand } from '../../print/operand-name';
import type { DataWriter } from './data';
import type { Context } from './islands';
import type { Run } from './section-text';
import type * as Search from './addresses';
import type * as Editable from './editable';
import type * as Encodings from './encodings';

const editable = onDemand((): typeof Editable => require('#disassembler/text/editable'));

const KEEP = 'keep the distance to it when you edit';
const REMARK_OR_END = new RegExp(` ; its target is [^;]*${KEEP}$|$`);
const FAULTY = ' ; this processor may get this distance wrong: a label would add an s_nop';

/** A symbol takes no source modifier. */
const BARE_PLACEHOLDER = new RegExp(` ${String.fromCharCode(PLACEHOLDER)}`);

const withOperand = ({ template }: Outline, expression: string): string =>
  withSymbol(template, asOperand(idleEngine(), expression));

function usesPc(mnemonic: string): boolean {
  const role = ROLES.get(mnemonic);
  return role === 'readPc' || role === 'addToPc';
}

/** Writes ranges of one section as instructions, and as data where no instruction has exactly those bits. */
export class CodeWriter {
  /** The offsets of the literals ahead that tracing has given a reference. */
  private traces: number[] = [];
  /** Most code never reads the program counter, and never loads the search. */
  private addresses: Search.Addresses | undefined = undefined;

  constructor(
    private readonly data: DataWriter,
    private readonly context: Context,
  ) {}

  /** Gives each line that has been written its address and words. */
  addEncodings(address: number): void {
    const { withEncodings } = require('#disassembler/text/encodings') as typeof Encodings;
    this.data.text.rewrite((lines) => withEncodings(lines, this.data.section.bytes, address));
  }

  /** Returns where it ended, which is past `end` if a relocation is. */
  write(start: number, end: number): number {
    const { data } = this;
    let offset = start;
    let stop = start;
    while (offset < end) {
      // Up to `stop`, no relocation starts.
      if (stop <= offset) stop = data.references.has(offset) ? offset : data.nextStop(offset);
      const limit = Math.min(stop, end);
      this.traces = this.traces.filter((literal): boolean => literal >= offset);
      const size = this.writeRun(offset, end, Math.min(limit, ...this.traces));
      offset = size > 0 ? offset + size : this.writeOne(offset, end, stop);
    }
    return offset;
  }

  /** Has the engine write all that it can by itself, and returns how many bytes that was. */
  private writeRun(offset: number, end: number, stop: number): number {
    const { section, text } = this.data;
    const { set, names, options, store, findings } = this.context;
    const { engine, size } = showCode(set, section.bytes.subarray(offset, Math.min(end, stop + MOST_BYTES)));
    const pass = engine.exports.writeCode(size, Math.min(size, stop - offset), -offset, section.size - offset);
    const made = (name: keyof typeof PassFields): number => engine.int(pass + PassFields[name]);
    if (made('size') === 0) return 0;
    const branches = engine.ints(made('branches'), 2 * made('branchCount'));
    const lines = engine.ints(made('lines'), 2 * made('lineCount'));
    const labelOf = (at: number, target: number): string => {
      const line = (): number => lastAtOrBefore({ length: lines.length / 2 }, (index) => lines[2 * index + 1], at - 1);
      if (hasFaultyDistance(set.target.processor) && target === lines[2 * line()] + 4 + FAULTY_DISTANCE) {
        return `${FAULTY_DISTANCE / 4}${FAULTY}`;
      }
      return asOperand(engine, names.label(section, offset + target));
    };
    const run: Run = {
      offset,
      text: store(engine.bytes.subarray(engine.textStart, engine.textStart + made('textSize'))),
      lines,
      labels: Array.from({ length: branches.length / 2 }, (_, index) => [
        branches[2 * index],
        labelOf(branches[2 * index], branches[2 * index + 1]),
      ]),
    };
    const hasOddBits = made('inexact') > 0;
    findings.hasOddBits ||= hasOddBits;
    if (!hasOddBits || !options.editable) text.addPart(run);
    else for (const line of editable().editableLines(set, section.bytes, run)) text.addPart(line);
    return made('size');
  }

  /** Writes padding, or an instruction that has a reference or reads the program counter. Returns where it ended. */
  private writeOne(offset: number, end: number, stop: number): number {
    const { data } = this;
    const instruction = readOutline(this.context.set, data.section.bytes, offset, end);
    const size = instruction?.size ?? Math.min(4, end - offset);
    const count =
      size === 4 && instruction?.branchTarget === undefined ? this.equalWords(offset, Math.min(stop, end)) : 1;
    let line: string | undefined;
    const { instruction: written, flips } = (instruction && this.asText(instruction)) ?? {};
    if (written) line = offset + size > stop ? this.relocated(written, stop) : this.line(written);
    if (line === undefined) return data.write(offset, offset + count * size, instruction?.text);
    // The comment with the bits must be the first.
    if (flips) line = line.replace(REMARK_OR_END, (remark): string => flips + remark);
    data.text.add(offset, count > 1 ? `.rept ${count}\n\t${line}\n\t.endr` : line);
    return offset + count * size;
  }

  /** The instruction as it is written, and the comment that must follow, if any text can give its bits. */
  private asText(instruction: Outline): { instruction: Outline; flips: string } | undefined {
    if (instruction.exact) return { instruction, flips: '' };
    const { data, context } = this;
    // Zeros between functions are padding.
    context.findings.hasOddBits ||= data.view.getInt32(instruction.offset) !== 0;
    return context.options.editable ? editable().withFlips(context.set, data.section.bytes, instruction) : undefined;
  }

  private equalWords(start: number, end: number): number {
    const { view } = this.data;
    const word = view.getInt32(start, true);
    let offset = start + 4;
    while (offset + 4 <= end && view.getInt32(offset, true) === word) offset += 4;
    return offset - start >= 4 * SHORTEST_REPEAT ? (offset - start) / 4 : 1;
  }

  /** There is no line for an instruction whose operand cannot stand for its reference. */
  private line(instruction: Outline): string | undefined {
    const { data } = this;
    const { branchTarget, offset } = instruction;
    if (branchTarget === offset + 4 + FAULTY_DISTANCE && hasFaultyDistance(this.context.set.target.processor))
      return instruction.text;
    if (branchTarget !== undefined && branchTarget >= 0 && branchTarget <= data.section.size) {
      return withOperand(instruction, this.context.names.label(data.section, branchTarget));
    }
    return usesPc(instruction.mnemonic) ? this.traced(instruction) : this.withLiteral(instruction);
  }

  private withLiteral(instruction: Outline): string | undefined {
    const { literalOffset, offset, size } = instruction;
    const reference = literalOffset === undefined ? undefined : this.data.references.get(literalOffset);
    if (literalOffset === undefined || !reference) return instruction.text;
    const isWide = offset + size - literalOffset === 8;
    const fits = isWide
      ? reference.width === 8 || (reference.width === 4 && this.data.view.getInt32(literalOffset + 4, true) === 0)
      : reference.width === 4 && !instruction.takesWideLiteral;
    const isAlone = this.data.nextStop(literalOffset) >= offset + size;
    if (!fits || !isAlone || !BARE_PLACEHOLDER.test(instruction.template)) return undefined;
    return withOperand(instruction, reference.text(literalOffset - offset));
  }

  private relocated(instruction: Outline, at: number): string | undefined {
    const { section } = this.data;
    const type = this.context.references.relocationAt(section, at)?.type;
    // In an instruction a bare symbol is a distance as wide as the literal. Only data can ask for anything else.
    const isWide = instruction.offset + instruction.size - at === 8;
    const needsData = type === RelocationType.abs32 || (type === RelocationType.rel32 && isWide);
    if (at === instruction.literalOffset) return needsData ? undefined : this.withLiteral(instruction);
    const isBranch = instruction.branchTarget !== undefined && at === instruction.offset;
    const reference = isBranch && type === RelocationType.rel16 ? this.data.references.get(at) : undefined;
    return reference && withOperand(instruction, reference.text(0));
  }

  /** Its label shares its line, so that nothing is inserted between them. */
  private traced(instruction: Outline): string {
    const { data } = this;
    const { set, names, references } = this.context;
    const origin = { label: names.unique(`.Lpc${instruction.offset.toString(16)}`), after: instruction.size };
    this.addresses ??= new (require('#disassembler/text/addresses') as typeof Search).Addresses(
      set,
      data.section.bytes,
    );
    const { literals = [], fixedDistances = [], isLost = true } = this.addresses.useAt(instruction.offset) ?? {};
    const found = literals.filter(
      (literal) => literal.offset > instruction.offset && references.trace(data.section, literal, origin),
    );
    this.traces.push(...found.map(({ offset }): number => offset));
    const line = this.withLiteral(instruction) ?? instruction.text;
    const fixed =
      fixedDistances.length > 0 ? ` ; its target is ${fixedDistances.join(' or ')} bytes from its end: ${KEEP}` : '';
    const comment = isLost || found.length < literals.length ? ` ; its target is unknown: ${KEEP}` : fixed;
    return (found.length > 0 ? `${origin.label}: ${line}` : line) + comment;
  }
}
