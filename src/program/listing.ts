/* A routine's final code as text, with the author's names and lines beside it. */

import { tupleName } from '../core/register';
import { printable } from '../core/wording';
import { decodeInstruction } from '../decode/decoder';
import type { Instruction } from '../decode/instruction';
import { firstOf, useOf, widthOf } from '../flow/accesses';
import { catalogueOf, InstructionList } from '../flow/instruction-list';
import type { ListedCode } from '../hazards/typed';
import { viewOf } from '../object/elf-image';
import { withSymbol } from '../print/host';
import { quoteName } from '../syntax/name';
import type { Holding } from './holding';
import { Holders } from './history';
import type { LineFinder } from './replay';
import type { Writer } from './writer';

const COMMENT_COLUMN = 64;
const WORD = 4;

function namesOf(instructions: InstructionList, instruction: number, holders: Holders): string {
  const { accesses, starts } = instructions;
  const { uses } = instructions.operationOf(instruction).effect;
  const holdings = new Set<Holding>();
  for (const access of accesses.subarray(starts[instruction], starts[instruction + 1])) {
    for (let part = 0; part < widthOf(access) && !uses[useOf(access)].register; part++) {
      if (holders.isHeld[firstOf(access) + part]) holdings.add(holders.last[firstOf(access) + part]!);
    }
  }
  return Array.from(
    holdings,
    ({ name, file, first, width }): string => `${tupleName(file, first, width)}=${name}`,
  ).join(', ');
}

function dataLines(bytes: Uint8Array): string[] {
  const lines: string[] = [];
  for (let at = 0; at < bytes.length; at += WORD) {
    const isWord = at + WORD <= bytes.length;
    lines.push(
      isWord ? `.long 0x${viewOf(bytes).getUint32(at, true).toString(16)}` : `.byte ${bytes.subarray(at).join(', ')}`,
    );
  }
  return lines;
}

export interface Listed {
  readonly name: string;
  readonly writer: Writer;
  readonly fixed: ListedCode;
  /** What goes before the code: the entry for firmware that preloads no arguments. */
  readonly preamble: Uint8Array;
  readonly lines: () => LineFinder;
}

/** @param number Its place in the program, which keeps its labels apart from those of others. */
export function listRoutine({ name, writer, fixed, preamble, ...listed }: Listed, number: number): string {
  const lineAt = listed.lines();
  const { context, history, addresses } = writer;
  const { bytes, layout, placement } = fixed;
  const instructions = new InstructionList(catalogueOf(context.set), bytes, { data: layout.data });
  const { offsets, flow, count } = instructions;
  const labelOf = (instruction: number): string => `.L${number}_${offsets[instruction].toString(16)}`;
  const textOf = ({ text, template }: Instruction, target: number): string =>
    target < 0 ? text : withSymbol(template, labelOf(target));
  const linked = new Set(addresses.flatMap(({ low, high }) => [low, high]));
  const holders = new Holders(history.changes);
  const lines = [`${quoteName(name)}:`];
  const add = (text: string, remarks: readonly (string | false | undefined)[]): void => {
    const comment = printable(remarks.filter(Boolean).join(' | '));
    lines.push(comment ? `\t${text.padEnd(COMMENT_COLUMN)} ; ${comment}` : `\t${text}`);
  };

  for (let at = 0, each; (each = decodeInstruction(context.set, preamble, at)); at += each.size)
    add(each.text, ['inserted']);
  for (let instruction = 0; instruction < count; instruction++) {
    const [offset, end] = [offsets[instruction], offsets[instruction + 1]];
    const origin = placement.originOf(offset);
    const isInserted = placement.startOf(origin) !== offset || origin === fixed.original.bytes.length;
    holders.moveTo(origin);
    const helper = history.helpers.at(origin);
    const remarks = isInserted
      ? ['inserted']
      : [
          namesOf(instructions, instruction, holders),
          linked.has(origin + end - offset) && 'the linker fills in the literal',
          helper && `by ${helper}`,
          lineAt(origin)?.replace(/^.*[\\/]/, ''),
        ];
    if (flow.isBranchTarget(instruction)) lines.push(`${labelOf(instruction)}:`);
    const decoded =
      instructions.operationOf(instruction).mnemonic === '' ? undefined : decodeInstruction(context.set, bytes, offset);
    if (decoded?.exact) add(textOf(decoded, flow.targetOf(instruction)), remarks);
    else for (const line of dataLines(bytes.subarray(offset, end))) add(line, remarks);
  }
  return `${lines.join('\n')}\n`;
}
