/* The mistakes in a routine that its registers and its helpers show. Offsets are those of the code as the author wrote it. */

import { findFaults } from '../analysis/check';
import type { Releases } from '../analysis/check/written';
import type { Launched } from '../analysis/code';
import { RegisterNumber } from '../engine/protocol';
import { isRead, isWritten, usesWhere } from '../flow/use-masks';
import { firstOf, registersOf, widthOf } from '../flow/accesses';
import type { Effect, Use } from '../flow/effect';
import type { CodeLayout } from '../flow/engine-list';
import type { InstructionList } from '../flow/instruction-list';
import { ValueFlow } from '../flow/value-flow';
import type { KernelFinding } from '../kernel/findings';
import type { Holding } from './holding';
import { type Change, type History, Holders } from './history';

export type Fault = Required<Pick<KernelFinding, 'code' | 'message' | 'offset'>>;

export interface Written {
  readonly instructions: InstructionList;
  readonly layout: CodeLayout;
  readonly history: History;
}

function freedFault(instructions: InstructionList, instruction: number, subject: string, remark: string = ''): Fault {
  const { mnemonic } = instructions.operationOf(instruction);
  const message = `${mnemonic} uses ${subject} after it was freed or its scope ended${remark}`;
  return { code: 'freed-register', offset: instructions.offsets[instruction], message };
}

/** Those that the registers' own objects have shown. */
function lateUses({ instructions, history }: Written): Fault[] {
  return [...history.lateUses].flatMap(([{ name }, { mark, register, successor }]): Fault[] => {
    const instruction = instructions.find(mark.position!);
    const remark = successor && `; the register is now ${successor.name}`;
    return instruction < 0 ? [] : [freedFault(instructions, instruction, `${name} (${register.name})`, remark)];
  });
}

const needsSearch = ({ isGiven, newest }: Holding): boolean => isGiven && newest === undefined;

/** The uses of any other register while nobody holds it. Each is reported once, until it is handed out again. */
function freedRegisters({ instructions, history }: Written): Fault[] {
  const { accesses, starts, offsets, catalogue, count } = instructions;
  const firstRelease = history.changes.find(({ isHeld, holding }): boolean => !isHeld && needsSearch(holding));
  if (!firstRelease) return [];
  const holders = new Holders(history.changes);
  const reported = new Set<Holding>();
  const faults: Fault[] = [];
  for (let instruction = instructions.firstFrom(firstRelease.position!); instruction < count; instruction++) {
    holders.moveTo(offsets[instruction]);
    for (let at = starts[instruction]; at < starts[instruction + 1]; at++) {
      for (let register = firstOf(accesses[at]), end = register + widthOf(accesses[at]); register < end; register++) {
        if (holders.isHeld[register]) continue;
        const holding = holders.last[register];
        if (!holding || !needsSearch(holding) || reported.has(holding)) continue;
        reported.add(holding);
        const name = `${holding.name} (${catalogue.names.nameOf(registersOf(accesses[at]))})`;
        faults.push(freedFault(instructions, instruction, name));
      }
    }
  }
  return faults;
}

/** By instruction: the registers that lose their value after it. One that is taken again by its number keeps it. */
function releasesIn({ instructions: { offsets, count }, history: { changes } }: Written): Releases {
  const releases = new Array<number[] | undefined>(count).fill(undefined);
  const isReserved = new Uint8Array(RegisterNumber.end);
  for (let index = changes.length - 1, last = count - 1; index >= 0; index--) {
    const { position, holding, isHeld } = changes[index];
    while (last >= 0 && offsets[last] >= position!) last--;
    for (let register = holding.number, end = register + holding.width; register < end; register++) {
      if (isHeld) isReserved[register] = Number(holding.isReserved);
      else if (last >= 0 && !isReserved[register]) (releases[last] ??= []).push(register);
    }
  }
  return releases;
}

/** The name of a register at an offset, and that of its holder before. */
function namedIn(changes: readonly Change[], offset: number, register: number): [own?: string, earlier?: string] {
  const holdings = changes
    .filter(
      ({ position, holding, isHeld }) =>
        isHeld && position! <= offset && (register - holding.number) >>> 0 < holding.width,
    )
    .map(({ holding }) => holding);
  const earlier = holdings.at(-2);
  return [holdings.at(-1)?.name, earlier?.isGiven ? earlier.name : undefined];
}

/** Those that `-check` finds in any code, with the names of the registers. */
function commonFaults(written: Written, kernel: Launched | undefined): Fault[] {
  const { instructions, layout, history } = written;
  const code = {
    bytes: instructions.code,
    layout,
    entries: [{ name: '', offset: 0, kernel }],
    isInstruction: (): boolean => true,
  };
  return findFaults(instructions, code, releasesIn(written))
    .filter((fault): boolean => fault.code !== 'runs-off-end')
    .map(({ code: own, offset, message, registers }): Fault => {
      const [name, earlier] = registers === undefined ? [] : namedIn(history.changes, offset, firstOf(registers));
      if (name === undefined) return { code: own, offset, message };
      const subject = `${instructions.operationOf(instructions.find(offset)).mnemonic} reads ${name}`;
      const remark = earlier === undefined ? '' : `; the register was ${earlier} until that was freed`;
      const cause = `(${instructions.catalogue.names.nameOf(registers!)}), which nothing has written yet${remark}`;
      return { code: own, offset, message: `${subject} ${cause}` };
    });
}

const readsScc = (use: Use): boolean => use.register === 'scc' && isRead(use);
const writesScc = (use: Use): boolean => use.register === 'scc' && isWritten(use);

function clobberedScc({ instructions, history: { helpers } }: Written): Fault[] {
  const { operations, offsets, count, catalogue } = instructions;
  const [reads, writes] = [usesWhere(instructions, readsScc), usesWhere(instructions, writesScc)];
  const scc = firstOf(catalogue.names.implicit('scc', 0));
  const faults: Fault[] = [];
  let values: ValueFlow | undefined;
  let lastWrite = -1;
  for (let instruction = 0; instruction < count; instruction++) {
    const operation = operations[instruction];
    if (!(reads[operation] | writes[operation]) || helpers.at(offsets[instruction]) !== undefined) continue;
    const followsWrite = lastWrite === instruction - 1 && !instructions.flow.isBranchTarget(instruction);
    if (reads[operation] && lastWrite >= 0 && !followsWrite) {
      const writers = (values ??= new ValueFlow(instructions)).writersOf(instruction, scc) ?? [];
      const helper = writers.map((writer) => helpers.at(offsets[writer])).find((name): boolean => name !== undefined);
      const cause = `which ${helper} has overwritten since the code set it; set it again after that`;
      const message = `${instructions.operationOf(instruction).mnemonic} reads SCC, ${cause}`;
      if (helper) faults.push({ code: 'clobbered-scc', offset: offsets[instruction], message });
    }
    if (writes[operation]) lastWrite = instruction;
  }
  return faults;
}

/** @param barrierCalls The offsets of the calls that lead to a barrier. */
function divergentFlow({ instructions, history: { conditions } }: Written, barrierCalls: ReadonlySet<number>): Fault[] {
  const faults: Fault[] = [];
  conditions.marks.forEach(({ position }, index): void => {
    if (!conditions.values[index]) return;
    const end = instructions.firstFrom(conditions.marks[index + 1].position!);
    for (let instruction = instructions.firstFrom(position!); instruction < end; instruction++) {
      const { mnemonic, effect } = instructions.operationOf(instruction);
      const offset = instructions.offsets[instruction];
      const isCall = effect.flow === 'call' && barrierCalls.has(offset);
      if (isCall || effect.kinds.includes('barrier')) {
        const cause = 'which a wave skips if it has no such lane, while the others wait for it; put it after the when';
        faults.push({
          code: 'divergent-barrier',
          offset,
          message: `${isCall ? 'a call with a barrier' : mnemonic} is within when, ${cause}`,
        });
      } else if (effect.kinds.includes('endpgm')) {
        const cause = 'and ends the lanes outside the condition too; put the rest of the code within a when instead';
        faults.push({ code: 'divergent-end', offset, message: `${mnemonic} is within when, ${cause}` });
      }
    }
  });
  return faults;
}

const hasLdsOffsets = ({ offsets, uses }: Effect): boolean =>
  offsets !== undefined && uses.some((use): boolean => use.register === 'lds');

function ldsOutOfRange({ instructions }: Written, size: number): Fault[] {
  const hasOffsets = instructions.byOperation(hasLdsOffsets);
  const faults: Fault[] = [];
  for (let instruction = 0; instruction < instructions.count; instruction++) {
    if (!hasOffsets[instructions.operations[instruction]]) continue;
    const { mnemonic, effect } = instructions.operationOf(instruction);
    let largest = 0;
    for (const field of effect.offsets!)
      largest = Math.max(largest, instructions.read(instruction, field) * (effect.offsetUnit ?? 1));
    if (largest < size) continue;
    const message = `${mnemonic} has an offset of ${largest} bytes, and the kernel has ${size} bytes of LDS`;
    faults.push({ code: 'lds-out-of-range', offset: instructions.offsets[instruction], message });
  }
  return faults;
}

export interface Surroundings {
  /** Absent for a function. */
  readonly kernel?: Launched;
  /** Absent where that is not known, and where the kernel has none. */
  readonly ldsSize?: number;
}

export function faultsIn(
  written: Written,
  { kernel, ldsSize }: Surroundings,
  barrierCalls: ReadonlySet<number>,
): Fault[] {
  const freed = [...lateUses(written), ...freedRegisters(written)];
  const places = new Set(freed.map(({ offset }): number => offset));
  return [
    ...freed,
    ...commonFaults(written, kernel).filter(({ code, offset }) => code !== 'unwritten-register' || !places.has(offset)),
    ...clobberedScc(written),
    ...divergentFlow(written, barrierCalls),
    ...(ldsSize ? ldsOutOfRange(written, ldsSize) : []),
  ].sort((one, other): number => one.offset - other.offset);
}
