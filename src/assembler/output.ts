import { type ObjectFile, type Section, SectionFlag } from '../object/model';
import { ObjectError } from '../object/object-error';
import type { Assembler } from './assembler';
import { buildObject, type BuiltObject, type MetadataAssembler } from './build-object';
import { fileError } from './diagnostic';
import type { AssembleResult, MappedLabel, MappedLine } from './options';
import { type Translation, withinLimits } from './translate';

/** The larger parts that only some sources and outputs need, so that the command can load just those. */
export interface Backends {
  /** Needed where the source has metadata. */
  readonly assembleMetadata?: MetadataAssembler;
  /** Needed for `obj` and `hsaco`. */
  readonly writeObject?: (object: ObjectFile) => Uint8Array;
}

export const codeSections = ({ sections }: ObjectFile): Section[] =>
  sections.filter(({ flags, bytes }) => flags & SectionFlag.execute && bytes.length > 0);

/** Raw code is one section that needs no linker. */
function rawCode({ reporter, job }: Assembler, { object, relocations }: BuiltObject): Uint8Array | undefined {
  const sections = codeSections(object);
  if (sections.length > 1) {
    const names = sections.map(({ name }) => name).join(', ');
    reporter.add(fileError(job.file.name, `raw code is one section, and there is code in ${names}`));
  }
  for (const { section, symbol, position } of relocations) {
    if (section !== sections[0]) continue;
    reporter.error(position, `raw code cannot hold the address of '${symbol?.name ?? 0}': that needs an object file`);
  }
  return sections[0]?.bytes.slice();
}

function writeBytes(assembler: Assembler, built: BuiltObject, { writeObject }: Backends): Uint8Array | undefined {
  const { options, file } = assembler.job;
  if (options.output === 'bin') return rawCode(assembler, built);
  try {
    return writeObject?.(built.object);
  } catch (error) {
    if (!(error instanceof ObjectError)) throw error;
    assembler.reporter.add(fileError(file.name, error.message));
    return undefined;
  }
}

const mapLines = ({ placed, job }: Assembler): MappedLine[] =>
  (placed ?? []).map(({ at, section, offset, size }) => ({
    line: job.file.lineAt(at),
    section: section.name,
    offset,
    bytes: section.bytes.slice(offset, offset + size),
  }));

const mapLabels = ({ placed, symbols }: Assembler): MappedLabel[] =>
  (placed ? symbols.table.values : [])
    .filter(({ kind, unlisted }) => kind === 'label' && !unlisted)
    .map(({ name, section, offset }) => ({ name, section: section!.name, offset }));

export function finish(
  { assembler, complete }: Translation,
  backends: Backends,
): { result: AssembleResult; object: ObjectFile | undefined } {
  const { reporter, listing, printed } = assembler;
  const built = complete ? withinLimits(assembler, () => buildObject(assembler, backends.assembleMetadata)) : undefined;
  const bytes = built && !reporter.failed ? writeBytes(assembler, built, backends) : undefined;
  const result = {
    ok: !reporter.failed,
    bytes: (reporter.failed ? undefined : bytes) ?? new Uint8Array(0),
    listing: listing?.toString() ?? '',
    printed: printed.toString(),
    diagnostics: reporter.diagnostics,
    lines: built ? mapLines(assembler) : [],
    labels: built ? mapLabels(assembler) : [],
  };
  return { result, object: built?.object };
}
