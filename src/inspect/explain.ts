/** `-explain`: what each bit of an instruction says. */
import type { BitRuns, OperandSlot } from '../core/form';
import { PAIR_SEPARATOR } from '../core/names';
import { decodeAll } from '../decode/decode';
import { decodeInstruction, partsOf } from '../decode/decoder';
import type { Instruction } from '../decode/instruction';
import { viewOf } from '../object/elf-image';
import { hex } from '../print/numbers';
import { type InstructionSet, withHalves } from '../target/instruction-set';
import { readBit, readBits } from './bits';
import { CallPrinter, formOf } from './call';
import { columns, useLine } from './table';

export interface ExplainedField {
  /** As the instruction set's manual has it. Bits outside all fields are `unused`. */
  readonly name: string;
  /** As manuals write them, the value's highest bits first: `24:17`, `53,18:16`. */
  readonly bits: string;
  /** The same bits as numbers, counted from bit 0 of the first word. */
  readonly runs: readonly { readonly high: number; readonly low: number }[];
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
const OPERAND_FLAGS = {
  neg: 'negated',
  abs: 'absolute',
  sext: 'sign-extended',
  high: 'high half',
  acc: 'an AGPR',
  scalar: 'scalar',
} as const;

const positionsOf = (runs: BitRuns): number[] =>
  runs.flatMap((low, index): number[] =>
    index % 2 ? [] : Array.from({ length: runs[index + 1] }, (_, bit) => low + bit),
  );

function field(name: string, runs: BitRuns, value: number, meaning: string): ExplainedField {
  const ranges = runs.flatMap((low, index) => (index % 2 ? [] : { high: low + runs[index + 1] - 1, low })).reverse();
  const bits = ranges.map(({ high, low }): string => (high === low ? `${low}` : `${high}:${low}`)).join();
  return { name, bits, runs: ranges, value, meaning };
}

/** What some bits say, and of which operand. */
interface Claim {
  readonly positions: readonly number[];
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
  const positions = positionsOf(bits);
  const operand = operands[index];
  // Each address of a list has a byte of its own.
  const claims: Claim[] = Array.isArray(operand)
    ? operand.map((part: unknown, at) => ({ positions: positions.slice(8 * at, 8 * at + 8), text: String(part) }))
    : [{ positions, subject, text }];
  if (readBits(words, enabled)) claims.push({ positions: positionsOf(enabled), text: `${subject} is used` });
  for (const [flag, says] of Object.entries(OPERAND_FLAGS)) {
    const bit = slot[flag as keyof typeof OPERAND_FLAGS];
    if (bit !== undefined && readBit(words, bit)) claims.push({ positions: [bit], text: `${subject} is ${says}` });
  }
  return claims;
}

function claimsOf(set: InstructionSet, instruction: Instruction, words: Int32Array): Claim[] {
  const [{ operands, modifiers }] = formOf(set, instruction);
  const texts = partsOf(set, new Uint8Array(words.buffer));
  const numbers = Object.fromEntries(modifiers.list.map(({ name, bits }) => [name, readBits(words, bits)]));
  return [
    ...operands.flatMap((slot, index): Claim[] =>
      operandClaims(texts.operands[index], instruction, words, slot, index),
    ),
    ...modifiers.list.map((modifier, position): Claim => {
      const number = modifier.decode?.(numbers) ?? numbers[modifier.name];
      const text = texts.modifiers[position];
      return { positions: positionsOf(modifier.bits), text: text || (number ? `default ${modifier.name}` : '') };
    }),
  ];
}

function formatFields(set: InstructionSet, instruction: Instruction, words: Int32Array): ExplainedField[] {
  const { format, fixedMask } = formOf(set, instruction)[0].encoding;
  const claims = claimsOf(set, instruction, words).filter(({ text }): boolean => text !== '');
  const mnemonics = instruction.mnemonic.split(PAIR_SEPARATOR);
  const identity = new Int32Array(words.length);
  identity[0] = format.identity;
  if (format.opcode2) identity[format.opcode2.word] |= format.opcode2.mask;

  const meaningOf = (name: string, runs: BitRuns): string => {
    const positions = positionsOf(runs);
    const said = claims.filter((claim): boolean => claim.positions.some((bit): boolean => positions.includes(bit)));
    if (said.length > 0) {
      return said
        .map(({ subject = name, text }): string => (subject === name ? text : `${subject}: ${text}`))
        .join(', ');
    }
    if (readBits(identity, runs) && /^op/.test(name)) return mnemonics[/y$/i.test(name) ? mnemonics.length - 1 : 0];
    if (name === 'encoding') return format.name;
    const isFixed = readBits(identity, runs) || readBits(words, runs) & readBits(Int32Array.from(fixedMask), runs);
    return isFixed ? 'fixed in this form' : '';
  };
  return Object.entries(format.fields).map(([name, runs]) =>
    field(name, runs, readBits(words, runs), meaningOf(name, runs)),
  );
}

/** A literal's words, and the runs of bits that no field has. */
function otherFields(known: readonly ExplainedField[], formatSize: number, words: Int32Array): ExplainedField[] {
  const isFree = (bit: number): boolean =>
    !known.some(({ runs }) => runs.some(({ high, low }) => low <= bit && bit <= high));
  const fields: ExplainedField[] = [];
  for (let low = 0; low < formatSize * 8; low++) {
    if (!isFree(low)) continue;
    let count = 1;
    while ((low + count) % 32 !== 0 && isFree(low + count)) count++;
    fields.push(field('unused', [low, count], (words[low >> 5] >>> low) % 2 ** count, ''));
    low += count - 1;
  }
  const parts = words.length - formatSize / 4 === 2 ? ['low word', 'high word'] : ['constant'];
  for (let index = formatSize / 4; index < words.length; index++) {
    fields.push(field('literal', [32 * index, 32], words[index] >>> 0, parts.shift()!));
  }
  return fields;
}

export function explainCode(set: InstructionSet, code: Uint8Array): Explanation[] {
  const view = viewOf(code);
  const typedSet = withHalves(set);
  const printer = new CallPrinter(typedSet);
  return decodeAll(set, code).map((item): Explanation => {
    const { offset, size } = item;
    const bytes = code.subarray(offset, offset + size);
    const signed = Int32Array.from({ length: size >> 2 }, (_, index): number =>
      view.getInt32(offset + 4 * index, true),
    );
    const words = Array.from(signed, (word): number => word >>> 0);
    if (item.mnemonic === undefined) {
      const text = size === 4 ? `.long ${hex(words[0])}` : `.byte ${Array.from(bytes, (byte) => hex(byte)).join(', ')}`;
      return {
        offset,
        size,
        words,
        text,
        exact: true,
        format: null,
        call: null,
        reads: [],
        writes: [],
        fields: otherFields([], 4 * words.length, signed),
      };
    }
    const { format } = formOf(set, item)[0].encoding;
    const known = formatFields(set, item, signed);
    const lowest = ({ runs }: ExplainedField): number => Math.min(...runs.map(({ low }): number => low));
    const typed = decodeInstruction(typedSet, code, offset, offset + size);
    return {
      offset,
      size,
      words,
      text: item.text,
      exact: item.exact,
      format: format.name,
      call: typed?.exact ? printer.call(typed) : null,
      reads: item.reads,
      writes: item.writes,
      fields: [...known, ...otherFields(known, format.size, signed)].sort(
        (first, second) => lowest(first) - lowest(second),
      ),
    };
  });
}

function formatExplanation({ offset, words, text, exact, format, call, reads, writes, fields }: Explanation): string {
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

export const formatExplanations = (list: readonly Explanation[]): string => list.map(formatExplanation).join('\n');
