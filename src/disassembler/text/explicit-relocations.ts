/** The relocations that no operand or data directive gives back, and that need a `.reloc`. */
import { isLocalSymbol } from '../../object/elf-image';
import {
  placeholderByte,
  type Relocation,
  RelocationType,
  relocationWidth,
  type Section,
  SymbolType,
} from '../../object/model';

const { none, abs32Lo, rel16, rel32, relative64 } = RelocationType;

/** Whether the assembler makes this very relocation, over these very bytes, of an expression in its place. */
function hasExpression(section: Section, { offset, type, symbol, addend }: Relocation): boolean {
  if (type === none || !symbol || symbol.place === 'absolute') return false;
  if (section.bytes.subarray(offset, offset + relocationWidth(type)).some((byte) => byte !== placeholderByte(type))) {
    return false;
  }
  if (/^SCRATCH_RSRC_DWORD[01]$/.test(symbol.name)) return type === abs32Lo;
  // It works out a distance within a section by itself.
  if ((type === rel16 || type === rel32) && symbol.place === section && isLocalSymbol(symbol)) return false;
  if (type !== rel16) return true;
  // A branch takes only a label.
  const isLabel = symbol.type === SymbolType.section || addend === 0;
  return typeof symbol.place !== 'string' && isLabel && (symbol.place !== section || isInReach(symbol.value, offset));
}

function isInReach(target: number | bigint, branch: number): boolean {
  const words = (Number(target) - branch - 4) / 4;
  return (words << 16) >> 16 === words;
}

/** @param sorted The section's relocations, by ascending offset. */
export function explicitRelocations(
  section: Section,
  sorted: readonly Relocation[],
  linked: boolean,
  padsBranches: boolean,
): Set<Relocation> {
  const explicit = new Set<Relocation>();
  let end = 0;
  for (const relocation of sorted) {
    const { offset, type } = relocation;
    // What the loader overwrites does not count.
    const isPlain = linked || type === relative64 ? type !== none : hasExpression(section, relocation);
    // There a branch to a symbol would get one more `s_nop` each time it is assembled.
    if (isPlain && offset >= end && !(padsBranches && type === rel16)) end = offset + relocationWidth(type);
    else explicit.add(relocation);
  }
  return explicit;
}

export function relocationName(type: number): string {
  const [key] = Object.entries(RelocationType).find(([, value]) => value === type)!;
  return `R_AMDGPU_${key.replace(/Lo$|Hi$/, '_$&').toUpperCase()}`;
}
