/* The `.cfi_*` directives. */

import type { Address } from '../../engine/exports';
import { SourceError } from '../../engine/source-error';
import { leb128 } from '../../object/dwarf/leb128';
import { DATA_UNIT, PROGRAM_COUNTER } from '../../object/dwarf/write-frames';
import { COMMA } from '../../syntax/characters';
import { isIdentifierStart } from '../../syntax/scanner';
import type { Assembler } from '../assembler';
import { forEachOperand } from '../directives/directive';
import { debugOf, type OpenFrame } from './information';

/** `DW_CFA_*`. The first two hold a register below 64 in their low bits. */
const Opcode = {
  shortOffset: 0x80,
  shortRestore: 0xc0,
  offset: 0x05,
  restore: 0x06,
  undefined: 0x07,
  sameValue: 0x08,
  register: 0x09,
  rememberState: 0x0a,
  restoreState: 0x0b,
  defineBase: 0x0c,
  defineBaseRegister: 0x0d,
  defineBaseOffset: 0x0e,
  signedOffset: 0x11,
  valueOffset: 0x14,
  signedValueOffset: 0x15,
  windowSave: 0x2d,
  defineBaseInSpace: 0x30,
} as const;
const SHORT_REGISTERS = 64;

const encoded = (opcode: number, ...operands: number[]): number[] => [
  opcode,
  ...operands.flatMap((each) => leb128(each, false)),
];

function withOffset(opcode: number, signedOpcode: number, register: number, bytes: number): number[] {
  const units = Math.trunc(bytes / DATA_UNIT);
  if (units < 0) return [...encoded(signedOpcode, register), ...leb128(units, true)];
  const isShort = opcode === Opcode.offset && register < SHORT_REGISTERS;
  return isShort ? encoded(Opcode.shortOffset | register, units) : encoded(opcode, register, units);
}

/** By name: how many operands each has, and its instruction. */
const INSTRUCTIONS: Readonly<Record<string, readonly [number, (open: OpenFrame, ...operands: number[]) => number[]]>> =
  {
    def_cfa: [2, (open, register, offset) => encoded(Opcode.defineBase, register, (open.base = offset))],
    def_cfa_offset: [1, (open, offset) => encoded(Opcode.defineBaseOffset, (open.base = offset))],
    adjust_cfa_offset: [1, (open, change) => encoded(Opcode.defineBaseOffset, (open.base += change))],
    def_cfa_register: [1, (_, register) => encoded(Opcode.defineBaseRegister, register)],
    llvm_def_aspace_cfa: [
      3,
      (open, register, offset, space) => encoded(Opcode.defineBaseInSpace, register, (open.base = offset), space),
    ],
    offset: [2, (_, register, offset) => withOffset(Opcode.offset, Opcode.signedOffset, register, offset)],
    rel_offset: [
      2,
      (open, register, offset) => withOffset(Opcode.offset, Opcode.signedOffset, register, offset - open.base),
    ],
    val_offset: [
      2,
      (_, register, offset) => withOffset(Opcode.valueOffset, Opcode.signedValueOffset, register, offset),
    ],
    restore: [
      1,
      (_, register) =>
        register < SHORT_REGISTERS ? [Opcode.shortRestore | register] : encoded(Opcode.restore, register),
    ],
    undefined: [1, (_, register) => encoded(Opcode.undefined, register)],
    same_value: [1, (_, register) => encoded(Opcode.sameValue, register)],
    register: [2, (_, register, other) => encoded(Opcode.register, register, other)],
    remember_state: [0, () => [Opcode.rememberState]],
    restore_state: [0, () => [Opcode.restoreState]],
    window_save: [0, () => [Opcode.windowSave]],
  };

function operands(assembler: Assembler, count: number): number[] {
  const values = Array.from({ length: count }, (_, index) => {
    if (index > 0) assembler.scanner.expect(COMMA, 'expected comma');
    return Number(assembler.absolute());
  });
  assembler.scanner.expectEndOfStatement();
  return values;
}

function chooseSections(assembler: Assembler): void {
  const names = new Set<string>();
  forEachOperand(assembler, (at) => {
    const name = assembler.scanner.identifier();
    if (name !== '.eh_frame' && name !== '.debug_frame')
      throw new SourceError(at, 'expected .eh_frame or .debug_frame');
    names.add(name);
  });
  debugOf(assembler).frameSections = [...names].sort().reverse();
}

function startFrame(assembler: Assembler, at: Address): void {
  const { scanner, sections } = assembler;
  const debug = debugOf(assembler);
  const wordAt = scanner.tokenStart();
  const word = scanner.identifier();
  if (word !== undefined && word !== 'simple')
    throw new SourceError(wordAt, 'unexpected token: only simple can follow');
  scanner.expectEndOfStatement();
  if (debug.openFrame) throw new SourceError(at, 'starting new .cfi frame before finishing the previous one');
  const { section, offset } = sections.current;
  const frame = {
    section,
    offset,
    end: offset,
    returnColumn: PROGRAM_COUNTER,
    isSignal: false,
    isSimple: word !== undefined,
    instructions: [],
  };
  debug.openFrame = { frame, position: assembler.keep(at), base: 0, isLeftOut: false };
}

function leaveOut(assembler: Assembler, open: OpenFrame, what: string, at: Address): void {
  assembler.scanner.skipToEndOfStatement();
  open.isLeftOut = true;
  assembler.warnOnce(at, `${what} is not supported, so each call frame that has one is left out of the object`);
}

/** Whether the next operand is a name that no symbol has, as a register's is. */
function atRegisterName({ scanner, symbols }: Assembler): boolean {
  const at = scanner.tokenStart();
  return isIdentifierStart(scanner.peek()) && !symbols.find(scanner.text(at, scanner.identifierEnd(at)))?.isVariable;
}

/** @param name Without `.cfi_`. */
export function frameDirective(assembler: Assembler, name: string, at: Address): void {
  const debug = debugOf(assembler);
  debug.budget.spend(1, at);
  if (name === 'sections') return chooseSections(assembler);
  if (name === 'startproc') return startFrame(assembler, at);
  const open = debug.openFrame;
  if (!open) throw new SourceError(at, 'this directive must appear between .cfi_startproc and .cfi_endproc directives');
  const { frame } = open;
  const { section, offset } = assembler.sections.current;
  if (name === 'endproc') debug.openFrame = undefined;
  if (section !== frame.section)
    throw new SourceError(at, `this frame has started in another section, ${frame.section.name}`);
  if (atRegisterName(assembler)) return leaveOut(assembler, open, 'a name in place of a DWARF register number', at);
  if (Object.hasOwn(INSTRUCTIONS, name)) {
    const [count, encode] = INSTRUCTIONS[name];
    frame.instructions.push({ offset, bytes: encode(open, ...operands(assembler, count)) });
  } else if (name === 'escape') {
    const bytes: number[] = [];
    forEachOperand(assembler, () => bytes.push(Number(assembler.absolute())));
    frame.instructions.push({ offset, bytes });
  } else if (name === 'return_column') [frame.returnColumn] = operands(assembler, 1);
  else if (name === 'signal_frame') frame.isSignal = true;
  else if (name !== 'endproc') leaveOut(assembler, open, `.cfi_${name}`, at);
  else if (!open.isLeftOut) debug.frames.push({ ...frame, end: offset });
  assembler.scanner.expectEndOfStatement();
}
