/** `-explain`: what each bit of an instruction says. */
import type { BitRuns, OperandSlot } from '../core/form';
import { PAIR_SEPARATOR } from '../core/names';
import { decodeEach, type UndecodedWord } from '../flow/decode-code';
import { decodeInstruction, partsOf } from '../decode/decoder';
import type { Instruction } from '../decode/instruction';
import { wordsOf } from '../object/elf-image';
import { hex } from '../print/numbers';
import { type InstructionSet, withHalves } from '../target/instruction-set';
import { overlap, readBit, readBits, sliceOf } from './bits';
import { CallPrinter, formOf } from './call';
import { type FieldPlace, placeOf, placesIn, UNUSED } from './field-places';
import { columns, useLine } from './table';

export interface ExplainedField extends Omit<FieldPlace, 'bitRuns'> {
  readonly value: number;
  /** Empty for a modifier that is not set, and for a field that this instruction does not use. */
  readonly meaning: string;
}

export interface Explanation {
  readonly offset: number;
  readonly size: number;
  readonly words: readonly number[];
  /** Its assembly: `.long` or `.byte` where no instruction starts. */
  readonly text: string;
  /** Whether `text` assembles to these bits. */
  readonly exact: boolean;
  /** `VOP3`, `MUBUF`; null where no instruction starts. */
  readonly format: string | null;
  /** The typed call; null where none gives these bits. */
  readonly call: string | null;
  /** The registers that it reads and writes, implicit ones too. */
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  /** From the lowest bit up. Every bit of `words` is in exactly one. */
  readonly fields: readonly ExplainedField[];
}

/** An operand's single bits, and what each says of it when it is set. */
const OPERAND_FLAGS = [
  ['neg', 'negated'],
  ['abs', 'absolute'],
  ['sext', 'sign-extended'],
  ['high', 'high half'],
  ['acc', 'an AGPR'],
  ['scalar', 'scalar'],
] as const;

const withValue = ({ name, bits, runs }: FieldPlace, value: number, meaning: string): ExplainedField => ({
  name,
  bits,
  runs,
  value,
  meaning,
});

/** What some bits say, and of which operand. */
interface Claim {
  readonly runs: BitRuns;
  readonly subject?: string;
  readonly text: string;
}

function operandClaims(
  written: string,
  instruction: Instruction,
  words: Int32Array,
  slot: OperandSlot,
  index: number,
): Claim[] {
  const { name: subject, kind, bits, enabled = [] } = slot;
  const { operands, branchTarget } = instruction;
  const text = kind.syntax === 'branch' ? `to offset ${hex(branchTarget!)}` : written;
  const operand = operands[index];
  // Each address of a list has a byte of its own.
  const claims: Claim[] = Array.isArray(operand)
    ? operand.map((part: unknown, at) => ({ runs: sliceOf(bits, 8 * at, 8), text: String(part) }))
    : [{ runs: bits, subject, text }];
  if (readBits(words, enabled)) claims.push({ runs: enabled, text: `${subject} is used` });
  for (const [flag, says] of OPERAND_FLAGS) {
    const bit = slot[flag];
    if (bit !== undefined && readBit(words, bit)) claims.push({ runs: [bit, 1], text: `${subject} is ${says}` });
  }
  return claims;
}

function claimsOf(set: InstructionSet, instruction: Instruction, words: Int32Array, bytes: Uint8Array): Claim[] {
  const [{ operands, modifiers }] = formOf(set, instruction);
  const texts = partsOf(set, bytes);
  const numbers = Object.fromEntries(modifiers.list.map(({ name, bits }) => [name, readBits(words, bits)]));
  return [
    ...operands.flatMap((slot, index): Claim[] =>
      operandClaims(texts.operands[index], instruction, words, slot, index),
    ),
    ...modifiers.list.map((modifier, position): Claim => {
      const number = modifier.decode?.(numbers) ?? numbers[modifier.name];
      const text = texts.modifiers[position];
      return { runs: modifier.bits, text: text || (number ? `default ${modifier.name}` : '') };
    }),
  ];
}

function formatFields(
  set: InstructionSet,
  instruction: Instruction,
  words: Int32Array,
  bytes: Uint8Array,
): ExplainedField[] {
  const { format, fixedMask } = formOf(set, instruction)[0].encoding;
  const claims = claimsOf(set, instruction, words, bytes).filter(({ text }): boolean => text !== '');
  const mnemonics = instruction.mnemonic.split(PAIR_SEPARATOR);
  const [identity, fixed] = [new Int32Array(words.length), new Int32Array(fixedMask)];
  identity[0] = format.identity;
  if (format.opcode2) identity[format.opcode2.word] |= format.opcode2.mask;

  const meaningOf = (name: string, runs: BitRuns): string => {
    const said = claims.filter((claim): boolean => overlap(claim.runs, runs));
    if (said.length > 0) {
      return said
        .map(({ subject = name, text }): string => (subject === name ? text : `${subject}: ${text}`))
        .join(', ');
    }
    if (readBits(identity, runs) && /^op/.test(name)) return mnemonics[/y$/i.test(name) ? mnemonics.length - 1 : 0];
    if (name === 'encoding') return format.name;
    const isFixed = readBits(identity, runs) || readBits(words, runs) & readBits(fixed, runs);
    return isFixed ? 'fixed in this form' : '';
  };
  return placesIn(format).map((place): ExplainedField => {
    const { name, bitRuns } = place;
    return withValue(place, readBits(words, bitRuns) >>> 0, name === UNUSED ? '' : meaningOf(name, bitRuns));
  });
}

function literalFields(formatSize: number, words: Int32Array): ExplainedField[] {
  const first = formatSize / 4;
  const parts = words.length - first === 2 ? ['low word', 'high word'] : ['constant'];
  return Array.from(words.subarray(first), (word, index) =>
    withValue(placeOf('literal', [32 * (first + index), 32]), word >>> 0, parts[index]),
  );
}

function explainData({ offset, size }: UndecodedWord, bytes: Uint8Array, words: number[]): Explanation {
  const text = size === 4 ? `.long ${hex(words[0])}` : `.byte ${Array.from(bytes, (byte) => hex(byte)).join(', ')}`;
  const fields = words.map((word): ExplainedField => withValue(placeOf(UNUSED, [0, 32]), word, ''));
  return { offset, size, words, text, exact: true, format: null, call: null, reads: [], writes: [], fields };
}

/** One at a time, since they take a thousand times the room of their code. */
export function* explainCode(set: InstructionSet, code: Uint8Array): Generator<Explanation> {
  const typedSet = withHalves(set);
  const printer = new CallPrinter(typedSet);
  for (const item of decodeEach(set, code)) {
    const { offset, size } = item;
    const bytes = code.subarray(offset, offset + size);
    const words = wordsOf(bytes);
    if (item.mnemonic === undefined) {
      yield explainData(item, bytes, words);
      continue;
    }
    const signed = new Int32Array(words);
    const { format } = formOf(set, item)[0].encoding;
    const fields = formatFields(set, item, signed, bytes);
    const typed = typedSet === set ? item : decodeInstruction(typedSet, code, offset, offset + size);
    yield {
      offset,
      size,
      words,
      text: item.text,
      exact: item.exact,
      format: format.name,
      call: typed?.exact ? printer.call(typed) : null,
      reads: item.reads,
      writes: item.writes,
      fields: size > format.size ? fields.concat(literalFields(format.size, signed)) : fields,
    };
  }
}

export function formatExplanation(explanation: Explanation): string {
  const { offset, words, text, exact, format, call, reads, writes, fields } = explanation;
  const where = `  at ${hex(offset)}: ${words.map((word): string => word.toString(16).padStart(8, '0')).join(' ')}`;
  if (format === null) return `${text}\n${where.trimEnd()} (no instruction)\n`;
  const rows = fields.map(({ bits, name, value, meaning }): string[] => [
    bits,
    name,
    value > 9 ? hex(value) : `${value}`,
    meaning,
  ]);
  const caveat = exact ? '' : ', but its text assembles to other bits';
  const table = columns([['bits', 'field', 'value', 'meaning'], ...rows], '  ');
  return `${text}\n${where} (${format}${caveat})\n${call === null ? '' : `  ${call}\n`}${useLine(reads, writes)}${table}`;
}
