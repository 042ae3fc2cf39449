/** Fills in what was left open, and lists what only the linker or the loader can. */
import { FixupFields, SubsectionFields } from '../../../generated/engine/layout';
import type { Address } from '../../engine/exports';
import { relocationWidth, SectionType } from '../../object/model';
import type { Assembler, ExplicitRelocation } from '../assembler';
import { Expression } from '../expressions/symbols';
import { type Fixup, FixupResolver, type PendingRelocation } from './fixups';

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

function fixupAt({ engine, sections }: Assembler, record: Address): Fixup {
  return {
    frame: engine.int(record + FixupFields.frame),
    at: engine.int(record + FixupFields.at),
    section: sections.numbered(engine.int(engine.int(record + FixupFields.subsection) + SubsectionFields.section))!,
    offset: Number(engine.long(record + FixupFields.offset)),
    size: engine.bytes[record + FixupFields.size],
    sort: engine.int(record + FixupFields.sort),
    term: new Expression(engine, engine.int(record + FixupFields.term)),
    isPcRelative: engine.flag(record + FixupFields.isPcRelative),
  };
}

/** @param records Those of the fixups that the engine has left. */
export function resolveFixups(assembler: Assembler, records: Int32Array): PendingRelocation[] {
  const { engine, reporter, listing } = assembler;
  const resolver = new FixupResolver(assembler);
  for (const record of records) {
    const fixup = fixupAt(assembler, record);
    const { section } = fixup;
    const fault =
      section.type === SectionType.nobits ? `section '${section.name}' cannot have fixups` : resolver.resolve(fixup);
    if (fault === undefined) continue;
    reporter.error(fixup, fault);
    const listed = engine.int(record + FixupFields.listed);
    if (listed >= 0) listing!.remove(listed);
  }
  return resolver.relocations.concat(
    assembler.explicitRelocations.flatMap((each) => explicitRelocation(assembler, each)),
  );
}
