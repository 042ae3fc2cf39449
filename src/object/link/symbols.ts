/* The symbols that the linker defines for an object that refers to them, as `ld.lld` does. */

import type { OutputSection } from '../elf-image';
import { type Boundary, isDiscarded, isLoaded, outputName, type Position } from './layout';
import { stricter } from './relocations';
import { Binding, createSection, type ObjectFile, SectionFlag, SectionType, SymbolType, Visibility } from '../model';

/** The loaded sections come first, by their addresses. */
type Choice = (sections: readonly OutputSection[]) => OutputSection | undefined;
type Definition = readonly [choose: Choice, edge: 'start' | 'end', visibility: number];

const named =
  (name: string): Choice =>
  (sections) =>
    sections.find((section) => section.name === name);
const lastLoaded =
  (test: (section: OutputSection) => boolean): Choice =>
  (sections) =>
    sections.findLast((section) => isLoaded(section) && test(section));
const FILE_HEADER: Definition = [() => undefined, 'start', Visibility.hidden];

/** `ld.lld` has `etext`, `edata` and `end` too. A label that a source lacks must not be found under such a name. */
const FIXED: ReadonlyMap<string, Definition> = new Map([
  ...['preinit', 'init', 'fini'].flatMap((kind) =>
    (['start', 'end'] as const).map((edge): [string, Definition] => [
      `__${kind}_array_${edge}`,
      [named(`.${kind}_array`), edge, Visibility.hidden],
    ]),
  ),
  ['__ehdr_start', FILE_HEADER],
  ['__executable_start', FILE_HEADER],
  ['__dso_handle', FILE_HEADER],
  ['_DYNAMIC', [named('.dynamic'), 'start', Visibility.hidden]],
  ['__bss_start', [named('.bss'), 'start', Visibility.default]],
  ['_etext', [lastLoaded(({ flags }) => !(flags & SectionFlag.write)), 'end', Visibility.default]],
  ['_edata', [lastLoaded(({ type }) => type !== SectionType.nobits), 'end', Visibility.default]],
  ['_end', [lastLoaded(() => true), 'end', Visibility.default]],
]);

/** Only a section whose name C can spell has `__start_NAME` and `__stop_NAME`. */
function sectionBound(name: string, sectionNames: ReadonlySet<string>): Definition | undefined {
  const [, edge, section] = /^__(start|stop)_([A-Za-z_]\w*)$/.exec(name) ?? [];
  if (!sectionNames.has(section)) return undefined;
  return [named(section), edge === 'start' ? 'start' : 'end', Visibility.protected];
}

/** Without its section a symbol is at address 0, so that an array that is missing is empty. */
function locate([choose, edge]: Definition, sections: readonly OutputSection[]): Position {
  const section = choose(sections);
  if (section) return { section, offset: edge === 'start' ? 0 : section.size };
  return { section: sections[0], offset: -sections[0].address };
}

export function defineLinkerSymbols({ sections, symbols }: Omit<ObjectFile, 'header'>): void {
  const sectionNames = new Set(sections.filter((each) => !isDiscarded(each)).map(({ name }) => outputName(name)));
  for (const symbol of symbols.filter(({ place }) => place === 'undefined')) {
    const definition = FIXED.get(symbol.name) ?? sectionBound(symbol.name, sectionNames);
    if (!definition) continue;
    const boundary: Boundary = {
      ...createSection(symbol.name, SectionType.nobits, SectionFlag.alloc, 1, new Uint8Array(0)),
      locate: (outputs) => locate(definition, outputs),
    };
    const visibility = stricter(symbol.visibility, definition[2]);
    Object.assign(symbol, { place: boundary, binding: Binding.global, type: SymbolType.none, size: 0, visibility });
  }
}
