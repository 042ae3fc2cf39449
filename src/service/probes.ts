/*
 * Asks the assembler for values in the middle of a source. A probe is a few lines that write a value into a section of
 * their own, each time they are reached. So it works in macros, loops and included files, and moves no code.
 */

import type { AssembleOptions } from '../assembler/options';
import { viewOf } from '../object/elf-image';
import type { Section } from '../object/model';
import type { Assembly } from './assembly';
import type { SourceText, Splice } from './text';

export interface Probe {
  readonly source: SourceText;
  /** Where a statement could start or end. */
  readonly offset: number;
  /** Without one, it reads the address at which it stands. */
  readonly expression?: string;
}

export interface Reading {
  /** The probe's place in the list. */
  readonly probe: number;
  /** For an address, the offset in its section. */
  readonly value: bigint;
  readonly section: Section | undefined;
}

const SECTION = '.amdgpu_mc_probes';
/** Numeric, so that it can be defined again and again. */
const LABEL = 1_987_654_321;
/** The probe's number, then its value. */
const [NUMBER_SIZE, RECORD_SIZE] = [4, 12];

function spliceOf({ source, offset, expression }: Probe, number: number): Splice {
  const label = expression === undefined ? `${LABEL}:` : '';
  const text = `\n${label}.pushsection ${SECTION}\n.long ${number}\n.quad ${expression ?? `${LABEL}b`}\n.popsection\n`;
  return { source, start: offset, end: offset, text };
}

/** In the order in which the assembler reaches the probes. A value that only a linker knows is left out. */
export function readProbes(assembly: Assembly, probes: readonly Probe[], options: AssembleOptions = {}): Reading[] {
  if (probes.length === 0) return [];
  const object = assembly.run(options, probes.map(spliceOf)).object();
  const records = object?.sections.find(({ name }): boolean => name === SECTION);
  if (!records) return [];
  const view = viewOf(records.bytes);
  const addresses = new Map(records.relocations.map((relocation) => [relocation.offset, relocation]));
  const readings: Reading[] = [];
  for (let at = 0; at + RECORD_SIZE <= records.bytes.length; at += RECORD_SIZE) {
    const probe = view.getUint32(at, true);
    const { symbol, addend } = addresses.get(at + NUMBER_SIZE) ?? {};
    if (addend === undefined)
      readings.push({ probe, value: view.getBigInt64(at + NUMBER_SIZE, true), section: undefined });
    else if (typeof symbol?.place === 'object')
      readings.push({ probe, value: BigInt(symbol.value) + BigInt(addend), section: symbol.place });
  }
  return readings;
}
