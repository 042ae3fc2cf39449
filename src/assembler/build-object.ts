/** From the end of the source to an object file: descriptors, fixups, metadata and symbols. */
import { objectHeader } from '../object/header';
import { MetadataError } from '../object/metadata/error';
import { type ObjectFile, relocationWidth, SectionFlag, SectionType } from '../object/model';
import { lineEnd, textOf } from '../syntax/scanner';
import type { Assembler, ExplicitRelocation } from './assembler';
import { remainingFixups } from './branches';
import { packDescriptors } from './descriptors';
import { fileError } from './diagnostic';
import { reportUnclosedKernel } from './directives/kernel';
import { alignSection } from './directives/padding';
import { FixupResolver, type PendingRelocation } from './fixups';
import type { Block } from './frames';
import { ObjectSymbols } from './object-symbols';
import { isDropped } from './sections';
import { endsLine } from './source-file';
import type * as Metadata from '../object/metadata';

/** A source without metadata never loads it. */
const metadata = (): typeof Metadata => require('../object/metadata');

export interface BuiltObject {
  readonly object: ObjectFile;
  readonly relocations: readonly PendingRelocation[];
}

const encoder = new TextEncoder();

function offsetInBlock(bytes: Uint8Array, { at, end }: Block, line: number, column: number): number {
  let start = at;
  for (let left = line; left > 0 && start < end; start++) if (endsLine(bytes, start)) left--;
  return start + encoder.encode(textOf(bytes, start, lineEnd(bytes, start)).slice(0, column)).length;
}

function addMetadata(assembler: Assembler, block: Block): void {
  const { engine, sections, reporter } = assembler;
  try {
    const note = metadata().assembleMetadata(engine.text(block.at, block.end).replace(/\r\n?/g, '\n'));
    const section = sections.named('.note');
    section.flags |= SectionFlag.alloc;
    sections.within(section, 0, () => {
      alignSection(assembler, 2, 0);
      sections.appendBytes(note, 0);
    });
  } catch (error) {
    if (!(error instanceof MetadataError)) throw error;
    reporter.error(
      { frame: block.frame, at: offsetInBlock(engine.bytes, block, error.line, error.column) },
      error.message,
    );
  }
}

function explicitRelocation({ evaluator, reporter }: Assembler, request: ExplicitRelocation): PendingRelocation[] {
  const { type, at } = request;
  const place = evaluator.evaluate(request.place, at).value;
  const { value } = evaluator.evaluate(request.value, at);
  const section = place?.plus ? place.plus.section : request.section;
  const offset = (place?.plus?.offset ?? 0) + Number(place?.constant);
  if (!section || place?.minus || !(offset >= 0 && offset + relocationWidth(type) <= section.bytes.length)) {
    reporter.error(request, '.reloc offset is not within a section');
  } else if (!value || value.minus || value.specifier) reporter.error(request, 'expression must be relocatable');
  else return [{ section, offset, type, symbol: value.plus, addend: value.constant, position: request }];
  return [];
}

function resolveFixups(assembler: Assembler): PendingRelocation[] {
  const { evaluator, symbols, job, reporter, listing } = assembler;
  const resolver = new FixupResolver(
    evaluator,
    symbols,
    job.options.output === 'bin',
    Boolean(job.options.longBranches),
  );
  for (const fixup of remainingFixups(assembler)) {
    const { section } = fixup;
    const fault =
      section.type === SectionType.nobits ? `section '${section.name}' cannot have fixups` : resolver.resolve(fixup);
    if (fault === undefined) continue;
    reporter.error(fixup, fault);
    if (fixup.listed >= 0) listing?.remove(fixup.listed);
  }
  return resolver.relocations.concat(
    assembler.explicitRelocations.flatMap((each) => explicitRelocation(assembler, each)),
  );
}

export function buildObject(assembler: Assembler): BuiltObject {
  const { engine, sections, reporter, job } = assembler;
  engine.exports.reportUnclosed();
  reportUnclosedKernel(assembler);
  for (const block of assembler.metadata) addMetadata(assembler, block);
  sections.close();

  const symbols = new ObjectSymbols(assembler);
  symbols.checkVariables();
  packDescriptors(assembler);
  const relocations = resolveFixups(assembler);
  for (const { section, offset, type, symbol, addend, position } of relocations) {
    if (!symbol?.section || !isDropped(symbol.section)) {
      section.relocations.push({ offset, type, symbol: symbol && symbols.of(symbol), addend });
    } else reporter.error(position, `'${symbol.name}' is in ${symbol.section.name}, and debug sections are not kept`);
  }

  const kept = [...sections.parts.keys()].filter((section) => !isDropped(section));
  for (const section of kept.filter(({ type }) => type === SectionType.nobits)) {
    if (section.bytes.some((byte) => byte !== 0)) {
      reporter.add(fileError(job.file.name, `BSS section '${section.name}' cannot have non-zero bytes`));
    }
    section.bytes = new Uint8Array(0);
  }
  const header = objectHeader(assembler.target, assembler.codeObjectVersion, assembler.system);
  return { object: { header, sections: kept, symbols: symbols.listed() }, relocations };
}
