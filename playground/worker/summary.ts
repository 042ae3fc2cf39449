/** What the page shows of the whole source. */
import type { KernelReport } from '../../src/analysis/tuning/types';
import { counted } from '../../src/core/wording';
import type { Fragment } from '../../src/service';
import { firstBytes, hexBytes } from '../format';
import type { LiveRegisters, Summary } from '../protocol';
import type { Opened } from './opened';
import { problemOf } from './problems';

/** How much of a line fits beside it. */
const MOST_DATA_BYTES = 8;
const MOST_HEX_TEXTS = 16;

export const BYTE_ORDERS = { 'little-endian': 'little-endian numbers', 'as written': 'bytes in their order' } as const;

const sizeOf = (fragments: readonly Fragment[]): number => fragments.reduce((sum, { bytes }) => sum + bytes.length, 0);
const isHex = ({ pasted }: Fragment): boolean => pasted?.text !== undefined;

function noteOf(fragments: readonly Fragment[]): string {
  const [first] = fragments;
  if (isHex(first)) {
    const texts = fragments.slice(0, MOST_HEX_TEXTS).map(({ pasted }) => pasted!.text);
    return texts.join('\n') + (fragments.length > texts.length ? `\nand ${fragments.length - texts.length} more` : '');
  }
  if (first.kind === 'instruction')
    return hexBytes(first.bytes) + (fragments.length > 1 ? `  and  ${fragments.length - 1}  more` : '');
  const size = sizeOf(fragments);
  if (size <= 2 * MOST_DATA_BYTES) return hexBytes(firstBytes(fragments, size));
  return `${hexBytes(firstBytes(fragments, MOST_DATA_BYTES))}  …  ${counted(size, ' byte')}`;
}

function liveByLine(reports: readonly KernelReport[]): Map<number, LiveRegisters> {
  const byLine = new Map<number, LiveRegisters>();
  for (const { line, sgprs, vgprs, agprs } of reports.flatMap(({ perInstruction }) => perInstruction!)) {
    const most = byLine.get(line!) ?? { sgprs, vgprs, agprs };
    byLine.set(line!, {
      sgprs: Math.max(most.sgprs, sgprs),
      vgprs: Math.max(most.vgprs, vgprs),
      agprs: Math.max(most.agprs, agprs),
    });
  }
  return byLine;
}

export function summarise({ job, source, problems, fragments }: Opened): Summary {
  const notes: string[] = [];
  const hexLines = new Set<number>();
  for (const [line, own] of fragments()) {
    notes[line - 1] = noteOf(own);
    if (isHex(own[0])) hexLines.add(line);
  }
  const all = source.fragments();
  const instructions = all.filter(({ kind }) => kind === 'instruction');
  const hasError = problems.some(({ severity }) => severity === 'error');
  const { kernels = [], functions = [] } = hasError ? {} : source.analysis();
  const reports = [...kernels, ...functions];
  return {
    notes,
    hexLines,
    problems: problems.map((problem, index) => problemOf(job, problem, index)),
    instructionCount: instructions.length,
    codeSize: sizeOf(instructions),
    dataSize: sizeOf(all) - sizeOf(instructions),
    resources: source.resources(),
    tunings: reports.map(({ name, live, loops, needlessWaits }) => ({ name, live, loops, needlessWaits })),
    live: liveByLine(reports),
    byteOrders: [...new Set(all.flatMap(({ pasted }) => (pasted?.order ? BYTE_ORDERS[pasted.order] : [])))],
  };
}
