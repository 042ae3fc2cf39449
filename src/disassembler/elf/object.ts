import { cached } from '../../core/cached';
import { OS_ABI, targetId } from '../../object/header';
import { isLoaded, RELRO_PADDING } from '../../object/link/layout';
import {
  Binding,
  type ObjectHeader,
  type ObjectSymbol,
  type Section,
  SectionFlag,
  SectionType,
  SymbolType,
  Visibility,
} from '../../object/model';
import type { ReadObject } from '../../object/read';
import type { InstructionSet } from '../../target/instruction-set';
import type { TargetChoice } from '../../target/select';
import { bindingLine, placelessLines, sectionDirective, visibilityLine } from './declarations';
import { inComment, oddBitsHint } from '../text/islands';
import { findKernels } from './kernels';
import { Names, PREDEFINED } from '../text/names';
import type { SourceOptions } from '../options';
import { isGot, References } from '../text/references';
import { type Contents, isCode, SectionWriter } from './section';
import { inMemory, type TextParts, type TextStore } from '../text/section-text';
import { codeObjectVersion } from '../target';
import type * as OneKernel from './one-kernel';
import type * as Pointers from './pointers';
import type * as SourceLines from './source-lines';

/** Debug information would be wrong after the first edit. The others are made anew, or only name the old tools. */
const LEFT_OUT = /^\.(?:z?debug_|comment$|llvm_addrsig$)/;
const DEBUG = /^\.z?debug_/;
const OTHER_SYSTEMS: Readonly<Record<number, string>> = {
  [OS_ABI.amdpal]: 'amd-amdpal',
  [OS_ABI.mesa3d]: 'mesa-mesa3d',
};

function isKept(section: Section, linked: boolean): boolean {
  if (linked && (isGot(section) || section.name === RELRO_PADDING)) return false;
  return isLoaded(section) || !LEFT_OUT.test(section.name);
}

/** The `-mattr` items that the target ID cannot carry. */
export function extraAttributes({ processor, features, waveSize }: TargetChoice): string[] {
  const trueHalves = features.has('real-true16');
  return [
    ...(waveSize === processor.waveSizes[0] ? [] : [`+wavefrontsize${waveSize}`]),
    ...(trueHalves === processor.features.includes('real-true16') ? [] : [`${trueHalves ? '+' : '-'}real-true16`]),
  ];
}

function targetLine(id: string, attributes: readonly string[]): string {
  return `\t.amdgcn_target "${id}"${attributes.length > 0 ? ` ; -mattr=${attributes.join(',')}` : ''}`;
}

function preamble(target: TargetChoice, header: ObjectHeader): string {
  const version = codeObjectVersion(header);
  if (version === undefined) {
    // Only the target IDs of amdhsa carry features.
    const off = (['sramecc', 'xnack'] as const)
      .filter((feature) => target[feature] === 'off')
      .map((feature) => `-${feature}`);
    const id = `amdgcn-${OTHER_SYSTEMS[header.osAbi] ?? '-'}--${target.processor.name}`;
    return targetLine(id, [...extraAttributes(target), ...off]);
  }
  const line = targetLine(`amdgcn-amd-amdhsa--${targetId(target)}`, extraAttributes(target));
  // Version 4 has the same descriptors and metadata.
  return `${line}\n\t.amdhsa_code_object_version ${version === 3 ? '4 ; the object was version 3' : version}`;
}

function debugRemark({ sections }: ReadObject): string[] {
  const names = sections
    .filter((section) => !isLoaded(section) && DEBUG.test(section.name))
    .map(({ name }) => inComment(name));
  return names.length > 0 ? [`The debug information is left out: ${[...new Set(names)].join(', ')}`] : [];
}

function keptSymbols({ symbols, addresses }: ReadObject, sections: ReadonlySet<Section>): ObjectSymbol[] {
  const kept = symbols.filter(
    ({ name, type, place }) =>
      name !== '' &&
      type !== SymbolType.file &&
      !(place === 'absolute' && PREDEFINED.test(name)) &&
      (typeof place === 'string' || sections.has(place)),
  );
  for (const symbol of kept) {
    // The linker made hidden symbols local.
    const wasGlobal = addresses !== undefined && symbol.visibility !== Visibility.default;
    if (symbol.binding === Binding.local && (wasGlobal || symbol.place === 'undefined'))
      symbol.binding = Binding.global;
  }
  return kept;
}

/** Code comes first and notes last. Sections that a linker would put next to each other keep their order. */
const readingOrder = (section: Section): number => (isCode(section) ? 0 : section.type === SectionType.note ? 2 : 1);

/**
 * Source that assembles to the same code, data, descriptors and metadata. It may change the object, and throws an
 * `ObjectError`.
 */
export function sourceOfObject(
  set: InstructionSet,
  object: ReadObject,
  options: SourceOptions = {},
  store: TextStore = inMemory,
): TextParts {
  const linked = object.addresses !== undefined;
  if (object.addresses && object.sections.some(({ relocations }) => relocations.length > 0))
    (require('#disassembler/elf/pointers') as typeof Pointers).nameAmbiguousPointers(object, object.addresses);
  const gaps =
    options.kernel === undefined
      ? undefined
      : (require('#disassembler/elf/one-kernel') as typeof OneKernel).keepOneKernel(set, object, options.kernel);
  const located =
    options.lineNumbers || options.source
      ? (require('#disassembler/elf/source-lines') as typeof SourceLines).sourceLines(object, options)
      : undefined;
  const sections = object.sections.filter((section) => isKept(section, linked) && (!gaps || gaps.has(section)));
  sections.sort((one, other) => readingOrder(one) - readingOrder(other));
  const symbols = keptSymbols(object, new Set(sections));
  const names = new Names(sections, symbols, linked);
  // Debug sections can have more relocations than all else.
  const gots = object.sections.filter((each) => linked && isGot(each));
  const references = new References([...sections, ...gots], names, object.addresses, set.target);
  const kernels = findKernels(set, symbols, names, references, options.editable ?? false);

  const contents = new Map<ObjectSymbol['place'], Contents>();
  const contentsOf = (place: ObjectSymbol['place']): Contents =>
    cached(contents, place, () => ({ symbols: [], descriptors: [], entries: [] }));
  for (const symbol of symbols) contentsOf(symbol.place).symbols.push(symbol);
  for (const kernel of kernels) {
    contentsOf(kernel.section).descriptors.push(kernel);
    if (kernel.entry) contentsOf(kernel.entry.section).entries.push(kernel.entry.offset);
  }

  const version = codeObjectVersion(object.header);
  const isHsa = version !== undefined && version > 2;
  const isPal = object.header.osAbi === OS_ABI.amdpal;
  const context = { set, names, references, options, store, findings: { hasOddBits: false }, isHsa, isPal };
  const writers = sections.map((section) => {
    const address = object.addresses?.addressOf(section) ?? 0;
    const more = { address, gaps: gaps?.get(section), comments: located?.comments.get(section) };
    return new SectionWriter(section, { ...contentsOf(section), ...more }, context);
  });
  // Naming the targets of pointers first lets data break its lines at them.
  for (const section of sections) references.nameTargets(section, isCode(section));
  for (const writer of writers) writer.writeContents();

  const namesSeen = new Set<string>();
  const bodies = writers.flatMap((writer, index) => {
    const { name, flags } = writer.section;
    const unique = namesSeen.has(name) ? index : undefined;
    namesSeen.add(name);
    // What is linked has been merged already.
    const unmerged = linked ? flags & ~(SectionFlag.merge | SectionFlag.strings) : flags;
    return [sectionDirective(writer.section, unmerged, unique), ...writer.finish()];
  });

  // A block gives its descriptor the visibility that the kernel has just then.
  const setLast = new Set(
    kernels.flatMap(({ code, symbol }) => (code && code.visibility !== symbol.visibility ? [code, symbol] : [])),
  );
  const lines = (list: Iterable<ObjectSymbol>, line: (symbol: ObjectSymbol, name: string) => string): string =>
    Array.from(list, (symbol) => line(symbol, names.of(symbol))).join('');
  const placeless = symbols.filter(({ place }) => typeof place === 'string');
  const ending = lines(setLast, visibilityLine) + lines(placeless, placelessLines);
  return [
    preamble(set.target, object.header),
    [...debugRemark(object), ...(located?.remarks ?? [])].map((remark) => `\n\t; ${remark}`).join(''),
    oddBitsHint(context),
    lines(
      symbols,
      (symbol, name) => bindingLine(symbol, name) + (setLast.has(symbol) ? '' : visibilityLine(symbol, name)),
    ),
    ...bodies,
    ending && `\n${ending}`,
    '\n',
  ];
}
