/** Fills in what was left open, and lists what only the linker or the loader can. */
import { relocationWidth, SectionType } from '../../object/model';
import type { Assembler, ExplicitRelocation } from '../assembler';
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

export function resolveFixups(assembler: Assembler, fixups: readonly Fixup[]): PendingRelocation[] {
  const { evaluator, symbols, job, reporter, listing } = assembler;
  const resolver = new FixupResolver(
    evaluator,
    symbols,
    job.options.output === 'bin',
    Boolean(job.options.longBranches),
  );
  for (const fixup of fixups) {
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
