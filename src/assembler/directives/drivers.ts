/** The directives of objects for Mesa and PAL. Other sources never load this. */
import { SymbolRecordFields } from '../../../generated/engine/layout';
import { utf8Encoder } from '../../core/utf8';
import type { Address } from '../../engine/exports';
import { SourceError } from '../../engine/source-error';
import { viewOf } from '../../object/elf-image';
import { SymbolType } from '../../object/model';
import { Note, noteRecord } from '../../object/note';
import { hex } from '../../print/numbers';
import { COMMA } from '../../syntax/characters';
import { fitsBytes, lowWord } from '../../syntax/integer';
import { scanStringText } from '../../syntax/literals';
import { quoteName } from '../../syntax/name';
import type { Assembler } from '../assembler';
import { kernelCode } from './kernel-code';
import { addNote } from './sections';
import { namedSymbol } from './symbols';
import { settleTarget } from './target';
import type * as PalMetadata from '../../object/metadata/pal-metadata';
import type * as Metadata from '../kernels/metadata';

function checkNotHsa({ system, codeObjectVersion }: Assembler, at: Address, directive: string): void {
  if (system !== 'amdhsa' || codeObjectVersion === 2) return;
  const others = `Mesa and PAL have ${directive}, with -triple=amdgcn-mesa-mesa3d or amdgcn-amd-amdpal`;
  throw new SourceError(at, `code object v2 is not supported; .amdhsa_kernel replaces it. ${others}`);
}

export function kernelCodeBlock(assembler: Assembler, at: Address): void {
  const block = assembler.takeBlock('.end_amd_kernel_code_t', at);
  checkNotHsa(assembler, at, '.amd_kernel_code_t');
  kernelCode(assembler, block, at);
}

function resetKernelCounts({ engine, symbols }: Assembler): void {
  // It first has the engine count what is pending.
  engine.exports.lastStretch();
  for (const file of 'sva')
    engine.setLong(symbols.find(`.kernel.${file}gpr_count`)!.address + SymbolRecordFields.value, 0);
}

export function kernelSymbol(assembler: Assembler, at: Address): void {
  checkNotHsa(assembler, at, '.amdgpu_hsa_kernel');
  const symbol = namedSymbol(assembler);
  assembler.scanner.expectEndOfStatement();
  symbol.declare().type = SymbolType.kernel;
  resetKernelCounts(assembler);
  assembler.list(`.amdgpu_hsa_kernel ${quoteName(symbol.name)}`);
}

/** `.amd_amdgpu_isa`. It is `.amdgcn_target`, and a note with the same text. */
export function targetNote(assembler: Assembler, at: Address): void {
  const { scanner } = assembler;
  const nameAt = scanner.tokenStart();
  const written = scanStringText(scanner);
  scanner.expectEndOfStatement();
  if (assembler.job.options.system === 'amdhsa' || written.includes('-amdhsa-')) {
    throw new SourceError(
      at,
      'unknown directive for amdhsa: .amd_amdgpu_isa is for Mesa and PAL, and .amdgcn_target takes its place',
    );
  }
  if (!settleTarget(assembler, written, nameAt, 'target id must match options: ')) return;
  addNote(assembler, noteRecord(Note.targetName, utf8Encoder().encode(written)), at);
  assembler.list(`.amd_amdgpu_isa "${written}"`);
}

/** The registers of `.amd_amdgpu_pal_metadata`, or else the mark of a block. An object has one note for PAL. */
const palOf = new WeakMap<Assembler, Map<number, number> | 'block'>();

const secondNote = (at: Address): SourceError =>
  new SourceError(at, 'an object has one .amdgpu_pal_metadata block, or else .amd_amdgpu_pal_metadata lines');

export function palBlock(assembler: Assembler, at: Address): void {
  const block = assembler.takeBlock('.end_amdgpu_pal_metadata', at);
  if (palOf.has(assembler)) throw secondNote(at);
  palOf.set(assembler, 'block');
  if (!assembler.job.set) return;
  const { assemblePalMetadata, withRegisterNames } = require('#object/metadata/pal-metadata') as typeof PalMetadata;
  const note = (require('#assembler/kernels/metadata') as typeof Metadata).fromYaml(
    assembler,
    block,
    'PAL',
    assemblePalMetadata,
  );
  if (!note) return;
  assembler.beforeClosing.push(() => addNote(assembler, note, 0));
  if (!assembler.listing) return;
  const text = assembler.scanner.text(block.at, block.end).replace(/\r\n?/g, '\n');
  assembler.list(`.amdgpu_pal_metadata\n${withRegisterNames(text)}\t.end_amdgpu_pal_metadata`);
}

function registersNote(registers: ReadonlyMap<number, number>): Uint8Array {
  const body = new Uint8Array(8 * registers.size);
  const words = [...registers].sort(([one], [other]) => one - other).flat();
  words.forEach((word, index) => viewOf(body).setUint32(4 * index, word, true));
  return noteRecord(Note.palRegisters, body);
}

/** Pairs of a register and a value. The values of one register are joined bit by bit. */
export function palRegisters(assembler: Assembler, at: Address): void {
  const { scanner } = assembler;
  const name = '.amd_amdgpu_pal_metadata';
  if (assembler.system !== 'amdpal') throw new SourceError(at, `${name} directive is not available on non-amdpal OSes`);
  const registers = palOf.get(assembler) ?? new Map<number, number>();
  if (registers === 'block') throw secondNote(at);
  if (!palOf.has(assembler)) assembler.beforeClosing.push(() => addNote(assembler, registersNote(registers), 0));
  palOf.set(assembler, registers);
  const word = (): number => {
    const valueAt = scanner.tokenStart();
    const value = assembler.absolute();
    if (!fitsBytes(value, 4))
      throw new SourceError(valueAt, `invalid value in ${name}: ${value} does not fit in 32 bits`);
    return lowWord(value) >>> 0;
  };
  const listed: string[] = [];
  do {
    const register = word();
    scanner.expect(COMMA, `expected an even number of values in ${name}`);
    const value = word();
    registers.set(register, ((registers.get(register) ?? 0) | value) >>> 0);
    listed.push(hex(register), hex(value));
  } while (scanner.accept(COMMA));
  scanner.expectEndOfStatement();
  assembler.list(`${name} ${listed.join()}`);
}
