/* The kernels and functions of a source, placed in its stretches of code. */

import type { Code, Entry } from '../../analysis/code';
import { type DescribedKernel, describeKernels } from '../../capabilities/resources';
import { groupBy } from '../../core/group';
import type { Location } from '../../object/address-map';
import { KERNEL_CODE_SIZE } from '../../object/descriptor';
import { unlinkedKernels } from '../../object/launch';
import { type ObjectFile, SymbolType } from '../../object/model';
import type { TargetChoice } from '../../target/select';
import type { Round } from './rounds';
import type { Stretch } from './stretches';

interface Located extends Location {
  readonly name: string;
  readonly kernel?: DescribedKernel;
}

function entriesOf(target: TargetChoice, object: ObjectFile): Located[] {
  const starts = new Map(unlinkedKernels(object).map(({ symbol, entry }) => [symbol, entry]));
  const kernels = describeKernels(target, object).flatMap((kernel): Located[] => {
    const { symbol, section, offset } = kernel.descriptor;
    const start =
      symbol.type === SymbolType.kernel ? { section, offset: offset + KERNEL_CODE_SIZE } : starts.get(symbol);
    return start ? [{ ...start, name: kernel.resources.name, kernel }] : [];
  });
  const functions = object.symbols.flatMap(({ name, type, place, value }): Located[] =>
    type === SymbolType.function && typeof place === 'object' ? [{ name, section: place, offset: Number(value) }] : [],
  );
  return [...kernels, ...functions];
}

/** Returns a function that completes each stretch with its entries. */
export function entryFinder({ assembler: { target, sections }, contents }: Round): (stretch: Stretch) => Code {
  const bySection = groupBy(entriesOf(target, contents!.object), ({ section }): number => sections.numberOf(section));
  return (stretch) => {
    const entries = stretch.sections.flatMap((section): Entry[] => {
      const own = bySection.get(section) ?? [];
      const taken = new Set(own.filter(({ kernel }) => kernel).map(({ offset }): number => offset));
      const whole = { name: sections.numbered(section)!.name, offset: 0, kernel: undefined };
      return (own.length > 0 ? own : [whole])
        .filter(({ kernel, offset }): boolean => kernel !== undefined || !taken.has(offset))
        .map(({ name, offset, kernel }) => ({ name, kernel, offset: stretch.offsetOf({ section, offset }) ?? -1 }));
    });
    const headers = entries
      .filter(({ kernel }): boolean => kernel?.descriptor.symbol.type === SymbolType.kernel)
      .map(({ offset }) => [offset - KERNEL_CODE_SIZE, offset] as const);
    const layout = { ...stretch.layout, data: [...(stretch.layout.data ?? []), ...headers] };
    return { ...stretch, layout, entries: entries.sort((one, other): number => one.offset - other.offset) };
  };
}
