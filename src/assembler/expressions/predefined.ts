import { RegisterFile, SymbolSort } from '../../engine/protocol';
import { hardwareOf } from '../../target/hardware';
import type { Assembler } from '../assembler';
import type { SourceSymbol } from './symbols';

const HSA_VERSION = ['number', 'minor', 'stepping'].map((part) => `.amdgcn.gfx_generation_${part}`);
const OTHER_VERSION = ['major', 'minor', 'stepping'].map((part) => `.option.machine_version_${part}`);
const COUNTERS: readonly (readonly [string, RegisterFile])[] = [
  ['.amdgcn.next_free_vgpr', RegisterFile.v],
  ['.amdgcn.next_free_sgpr', RegisterFile.s],
  ['.kernel.sgpr_count', RegisterFile.s],
  ['.kernel.agpr_count', RegisterFile.a],
];

export function predefineSymbols({ symbols, engine, target }: Assembler): void {
  const define = (name: string): SourceSymbol => symbols.obtainByText(name, 0).mark('redefinable').mark('unlisted');
  target.processor.version.forEach((value, index) => {
    for (const names of [HSA_VERSION, OTHER_VERSION]) define(names[index]).define(SymbolSort.constant, value);
  });
  for (const [name, file] of COUNTERS) engine.exports.makeCounter(define(name).address, file);
  const [total, agprs] = ['.kernel.vgpr_count', '.kernel.agpr_count'].map((name) => define(name).address);
  engine.exports.makeTotalCounter(total, agprs, hardwareOf(target).agprOffsetUnit);
  engine.exports.predefineNames();
}

/** A section's name stands for its start, unless the source has given it another meaning. */
export function defineSectionSymbols({ symbols, sections }: Assembler): void {
  for (const section of sections.parts.keys()) {
    const symbol = symbols.find(section.name);
    if (symbol?.sort !== SymbolSort.undefined || symbol.attributes) continue;
    symbol.define(SymbolSort.label, 0, section).mark('unlisted');
  }
}
