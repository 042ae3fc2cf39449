import { DESCRIPTOR_SIZE } from '../../object/descriptor';
import { bitsOfField } from '../../object/descriptor-fields';
import { viewOf } from '../../object/elf-image';
import { descriptorAt } from '../../object/kernel-symbols';
import { type ObjectFile, type ObjectSymbol, type Section, SymbolType } from '../../object/model';
import { hardwareOf } from '../../target/hardware';
import type { TargetChoice } from '../../target/select';

/** What an object's symbols say of one section's code. */
export interface SymbolLayout {
  /** Where kernels and functions start. */
  readonly entries: number[];
  /** By the entry of each kernel: how many VGPRs it has allocated. */
  readonly vgprs: Map<number, number>;
  readonly data: (readonly [start: number, end: number])[];
}

function allocatedVgprs(target: TargetChoice, symbol: ObjectSymbol): number {
  const [descriptor] = descriptorAt(symbol, DESCRIPTOR_SIZE);
  if (!descriptor) return 0;
  const { word, shift, width } = bitsOfField(target, '.amdhsa_next_free_vgpr');
  const blocks = (viewOf(descriptor.bytes).getUint32(word, true) >>> shift) % 2 ** width;
  return (blocks + 1) * hardwareOf(target).vgprBlock * (64 / target.waveSize);
}

export function layoutsIn(target: TargetChoice, { sections, symbols }: ObjectFile): Map<Section, SymbolLayout> {
  const layouts = new Map(
    sections.map((section): [Section, SymbolLayout] => [section, { entries: [], vgprs: new Map(), data: [] }]),
  );
  const descriptors = new Map(symbols.filter(({ name }) => name.endsWith('.kd')).map((each) => [each.name, each]));
  for (const { name, place, type, value, size } of symbols) {
    const layout = typeof place === 'string' ? undefined : layouts.get(place);
    const descriptor = descriptors.get(`${name}.kd`);
    if (type === SymbolType.object) layout?.data.push([Number(value), Number(value) + Number(size)]);
    else if (type === SymbolType.function || descriptor) layout?.entries.push(Number(value));
    if (descriptor) layout?.vgprs.set(Number(value), allocatedVgprs(target, descriptor));
  }
  return layouts;
}
