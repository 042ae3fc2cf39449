import { versionSymbols } from '../instruction/symbolic';
import type { Assembler } from './assembler';
import type { RegisterFile } from './register-use';
import type { SourceSymbol } from './symbols';

const HSA_VERSION = ['number', 'minor', 'stepping'].map((part) => `.amdgcn.gfx_generation_${part}`);
const OTHER_VERSION = ['major', 'minor', 'stepping'].map((part) => `.option.machine_version_${part}`);
const COUNTERS: readonly (readonly [string, RegisterFile])[] = [
  ['.amdgcn.next_free_vgpr', 'v'],
  ['.amdgcn.next_free_sgpr', 's'],
  ['.kernel.vgpr_count', 'v'],
  ['.kernel.sgpr_count', 's'],
  ['.kernel.agpr_count', 'a'],
];

/**
 * llvm-mc defines `.amdgcn.*` for amdhsa, and `.option.*` and `.kernel.*` for the other systems. Here they all have
 * their values, but `.ifdef` answers as llvm-mc does, since sources use it to tell the two apart.
 */
export function isForeignPredefined({ name, unlisted }: SourceSymbol, hsa: boolean): boolean {
  return unlisted && (hsa ? /^\.(option|kernel)\./ : /^\.amdgcn\./).test(name);
}

export function predefineSymbols({ symbols, registerUse, target, job: { set } }: Assembler): void {
  const define = (name: string, value: number | undefined): SourceSymbol => {
    const symbol = symbols.obtainByText(name, 0);
    symbol.kind = value === undefined ? 'counter' : 'variable';
    symbol.constant = value;
    symbol.redefinable = symbol.unlisted = true;
    return symbol;
  };
  target.processor.version.forEach((value, index) => {
    define(HSA_VERSION[index], value);
    define(OTHER_VERSION[index], value);
  });
  for (const [name, file] of COUNTERS) registerUse.counters.push([file, define(name, undefined)]);
  if (set) for (const [name, value] of versionSymbols(set.isa.symbols)) define(name, value);
}

/** A section's name stands for its start, unless the source has given it another meaning. */
export function defineSectionSymbols({ symbols, sections }: Assembler): void {
  for (const section of sections.parts.keys()) {
    const symbol = symbols.find(section.name);
    if (symbol?.kind === 'undefined' && !symbol.attributes)
      Object.assign(symbol, { kind: 'label', section, unlisted: true });
  }
}
