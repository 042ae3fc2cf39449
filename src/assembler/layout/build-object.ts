/** From the end of the source to an object file: descriptors, fixups, metadata and symbols. */
import { objectHeader } from '../../object/header';
import { type ObjectFile, SectionType } from '../../object/model';
import type { PlainSymbols } from '../../object/plain-symbols';
import type { Assembler } from '../assembler';
import { fileError } from '../diagnostic';
import type { PendingRelocation } from './fixups';
import { ObjectSymbols } from './object-symbols';
import { kernelParts } from '../load-kernel-parts';
import type * as Metadata from '../kernels/metadata';

export interface BuiltObject {
  /** Its symbols lack the plain ones. */
  readonly object: ObjectFile;
  readonly plain: PlainSymbols;
  readonly relocations: readonly PendingRelocation[];
}

/** Each step is loaded only for a source that needs it. */
export function buildObject(assembler: Assembler): BuiltObject {
  const { engine, sections, reporter, job } = assembler;
  engine.exports.reportUnclosed();
  reporter.collect();
  if (assembler.openKernel) kernelParts().reportUnclosedKernel(assembler);
  for (const block of assembler.metadata)
    (require('#assembler/kernels/metadata') as typeof Metadata).addMetadata(assembler, block);
  for (const step of assembler.beforeClosing) step();
  const fixups = new Int32Array(engine.contents(engine.exports.settleBranches()).slice().buffer);
  sections.close(job.startEditing === undefined);

  const symbols = new ObjectSymbols(assembler);
  symbols.checkVariables();
  if (assembler.descriptors.length > 0) kernelParts().packDescriptors(assembler);
  const relocations =
    fixups.length + assembler.explicitRelocations.length > 0 ? kernelParts().resolveFixups(assembler, fixups) : [];
  for (const { section, offset, type, symbol, addend } of relocations) {
    section.relocations.push({ offset, type, symbol: symbol && symbols.of(symbol), addend });
  }
  for (const step of assembler.atEnd) step();
  assembler.debug?.write();

  const kept = [...sections.parts.keys()];
  for (const section of kept.filter(({ type }) => type === SectionType.nobits)) {
    if (section.bytes.some((byte) => byte !== 0)) {
      reporter.add(fileError(job.file.name, `BSS section '${section.name}' cannot have non-zero bytes`));
    }
    section.bytes = new Uint8Array(0);
  }
  const header = objectHeader(assembler.target, assembler.codeObjectVersion, assembler.system);
  return { object: { header, sections: kept, symbols: symbols.listed() }, plain: symbols.plain(), relocations };
}
