/** The input of `llvm-mc -disassemble`: bytes written as numbers. */
import type { Diagnostic } from '../assembler/diagnostic';
import { withEncoding } from '../assembler/listing';
import type { SourceFile } from '../assembler/source-file';
import { decodeInstruction } from '../decode/decoder';
import type { InstructionSet } from '../target/instruction-set';

interface HexProblem {
  readonly severity: 'error' | 'warning';
  /** A byte offset in the source. */
  readonly at: number;
  readonly message: string;
}

/** A comment, a bracket, or a run of anything else up to a separator. */
const TOKEN = /[#;][^\n]*|\/\/[^\n]*|[[\]]|[^\t-\r ,#;/[\]]+|\//g;
const NUMBER = /^(?:0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i;
/** One character for each byte, so that offsets are the source's. */
const singleByte = new TextDecoder('latin1');

class HexDisassembler {
  readonly lines: string[] = [];
  readonly problems: HexProblem[] = [];
  readonly bytes: number[] = [];
  /** Where each byte since the last bracket or fault is written. */
  private places: number[] = [];
  private blockStart: number | undefined;

  constructor(
    private readonly set: InstructionSet,
    private readonly showEncoding: boolean,
  ) {}

  run(text: string): void {
    const tokens = new RegExp(TOKEN);
    for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
      const { 0: token, index: at } = match;
      const value = NUMBER.test(token) ? Number(token.replace(/^0(?=\d)/, '0o')) : NaN;
      if (value <= 0xff) {
        this.bytes.push(value);
        this.places.push(at);
      } else if (token === '[' || token === ']') this.bracket(token === '[', at);
      else if (!/^(?:[#;]|\/\/)/.test(token)) {
        this.decode(true);
        this.error(at, 'invalid input token: expected a byte, 0 to 255 or 0x00 to 0xff');
        // Without that byte, the rest of its line would decode to something else.
        tokens.lastIndex = text.indexOf('\n', at) + 1 || text.length;
        if (text.slice(at, tokens.lastIndex).includes(']')) this.blockStart = undefined;
      }
    }
    this.decode(false);
    if (this.blockStart !== undefined) this.error(this.blockStart, 'unclosed atomic block');
  }

  private bracket(opens: boolean, at: number): void {
    this.decode(false);
    if (opens && this.blockStart !== undefined) this.error(at, 'nested atomic blocks make no sense');
    if (!opens && this.blockStart === undefined) this.error(at, 'attempt to close atomic block without opening');
    this.blockStart = opens ? at : undefined;
  }

  /** A bracketed block must decode as a whole. Elsewhere a word that does not is skipped. */
  private decode(isCutShort: boolean): void {
    if (this.places.length === 0) return;
    const bytes = Uint8Array.from(this.bytes.slice(this.bytes.length - this.places.length));
    const { places, set } = this;
    this.places = [];
    for (let offset = 0; offset < bytes.length;) {
      const instruction = decodeInstruction(set, bytes, offset);
      if (instruction) {
        const text = `\t${instruction.text}`;
        const end = offset + instruction.size;
        this.lines.push(this.showEncoding ? withEncoding(text, bytes.subarray(offset, end)) : text);
        if (!instruction.exact)
          this.warn(places[offset], 'the text of this instruction does not assemble to the same bytes');
        offset = end;
        continue;
      }
      if (isCutShort) return;
      const message = `invalid instruction encoding: ${set.target.processor.name} has no instruction with these bytes`;
      if (this.blockStart !== undefined) return this.error(places[offset], message);
      this.warn(places[offset], message);
      offset += 4;
    }
  }

  private error(at: number, message: string): void {
    this.problems.push({ severity: 'error', at, message });
  }

  private warn(at: number, message: string): void {
    this.problems.push({ severity: 'warning', at, message });
  }
}

export function disassembleHex(
  set: InstructionSet,
  file: SourceFile,
  options: { showEncoding?: boolean },
): { text: string; bytes: Uint8Array; diagnostics: Diagnostic[] } {
  const disassembler = new HexDisassembler(set, options.showEncoding ?? false);
  disassembler.run(singleByte.decode(file.bytes));
  const { lines, bytes, problems } = disassembler;
  const diagnostics = problems.map(({ severity, at, message }) => ({ severity, ...file.note(at, message), notes: [] }));
  return { text: [...lines, ''].join('\n'), bytes: Uint8Array.from(bytes), diagnostics };
}
