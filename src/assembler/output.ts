import { SymbolSort } from '../engine/protocol';
import { codeSections, type ObjectFile } from '../object/model';
import { ObjectError } from '../object/object-error';
import { targetId } from '../object/header';
import type { TargetChoice } from '../target/select';
import type { Assembler } from './assembler';
import { buildObject, type BuiltObject } from './layout/build-object';
import { fileError } from './diagnostic';
import type { AssembleResult, MappedLabel, MappedLine } from './options';
import { placesOf } from './source/places';
import { type Translation, withinLimits } from './translate';
import { kernelParts } from './load-kernel-parts';
import type * as DataDescriptors from './kernels/data-descriptors';
import type * as Relocatable from '../object/relocatable';

function loadable(assembler: Assembler, { object, plain }: BuiltObject): Uint8Array {
  const { unlinkedKernels, prepareForLoading, writeSharedObject } = kernelParts();
  const kernels = unlinkedKernels(object);
  if (kernels.length > assembler.descriptors.length)
    (require('#assembler/kernels/data-descriptors') as typeof DataDescriptors).checkDataDescriptors(assembler, kernels);
  prepareForLoading(kernels);
  return writeSharedObject(object, plain);
}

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

/** Each writer is loaded only for its kind of output. */
function writeBytes(assembler: Assembler, built: BuiltObject): Uint8Array | undefined {
  const { options, file } = assembler.job;
  const { output = 'obj' } = options;
  try {
    if (output === 'obj')
      return (require('#object/relocatable/index') as typeof Relocatable).writeRelocatable(built.object, built.plain);
    if (output === 'hsaco') return loadable(assembler, built);
    return output === 'bin' ? rawCode(assembler, built) : undefined;
  } catch (error) {
    if (!(error instanceof ObjectError)) throw error;
    assembler.reporter.add(fileError(file.name, error.message));
    return undefined;
  }
}

const mapLines = (assembler: Assembler): MappedLine[] =>
  placesOf(assembler)
    .filter(({ label }) => !label)
    .map(({ section, offset, size, frame, at }) => ({
      line: assembler.job.frames.outermostLine({ frame, at }),
      section: section.name,
      offset,
      bytes: section.bytes.slice(offset, offset + size),
    }));

const mapLabels = ({ symbols }: Assembler): MappedLabel[] =>
  symbols
    .addresses()
    .map((address) => symbols.at(address))
    .filter(({ sort, unlisted }) => sort === SymbolSort.label && !unlisted)
    .map(({ name, section, offset }) => ({ name, section: section!.name, offset }));

/** A result, with what the command needs beside it. */
export interface Assembled {
  readonly result: AssembleResult;
  /** Made when it is asked for. */
  readonly object: () => ObjectFile | undefined;
  /** As the source has left it. */
  readonly target: TargetChoice;
}

/** A source that has been read, with its object unless an error has stopped that. */
export interface Built {
  readonly assembler: Assembler;
  readonly contents: BuiltObject | undefined;
}

export const build = ({ assembler, complete }: Translation): Built => ({
  assembler,
  contents: complete ? withinLimits(assembler, () => buildObject(assembler)) : undefined,
});

/** Under a triple for amdhsa, llvm-mc lists the target of a source that has nothing else. */
const emptyListing = ({ job, reporter, target }: Assembler): string =>
  job.options.system === 'amdhsa' && !reporter.failed
    ? `\t.amdgcn_target "amdgcn-amd-amdhsa--${targetId(target)}"\n`
    : '';

export function finish({ assembler, contents: built }: Built): Assembled {
  const { reporter, listing, printed } = assembler;
  const bytes = built && !reporter.failed ? writeBytes(assembler, built) : undefined;
  const isMapped = built && assembler.job.options.lineMap;
  const result = {
    ok: !reporter.failed,
    bytes: (reporter.failed ? undefined : bytes) ?? new Uint8Array(0),
    listing: listing ? listing.toString() || emptyListing(assembler) : '',
    printed,
    diagnostics: reporter.diagnostics,
    lines: isMapped ? mapLines(assembler) : [],
    labels: isMapped ? mapLabels(assembler) : [],
  };
  const object = (): ObjectFile | undefined => built && kernelParts().withPlainSymbols(built.object, built.plain);
  return { result, object, target: assembler.target };
}
