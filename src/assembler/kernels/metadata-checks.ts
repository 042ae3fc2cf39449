/* Reports where the metadata, from which the runtime launches a kernel, and its descriptor say different things. */

import { DESCRIPTOR_SIZE } from '../../object/descriptor';
import { descriptorFields } from '../../object/descriptor-fields';
import type { MetadataNode } from '../../object/metadata/tree';
import { alignUp } from '../../object/model';
import { hardwareOf } from '../../target/hardware';
import type { Assembler, Descriptor } from '../assembler';
import type { Position } from '../source/frames';
import { launchSeverity, visibilityFault } from './launch-checks';

const childOf = (node: MetadataNode, key: string): MetadataNode | undefined =>
  node.kind === 'map' ? node.entries.get(key) : undefined;

function endOfArguments(kernel: MetadataNode): number {
  const numberOf = (node: MetadataNode | undefined): number => (node?.kind === 'scalar' ? Number(node.value) : 0);
  const list = childOf(kernel, '.args');
  const last = list?.kind === 'list' ? list.items.at(-1) : undefined;
  return last ? numberOf(childOf(last, '.offset')) + numberOf(childOf(last, '.size')) : NaN;
}

/** Says why a number of the metadata contradicts the descriptor, if it does. */
type Comparison = (stated: number) => string | undefined;

function comparisons(
  { target, evaluator }: Assembler,
  { settings }: Descriptor,
  kernel: MetadataNode,
): Record<string, Comparison> {
  const valueOf = (directive: string): number => {
    const setting = settings.get(directive);
    if (setting) return Number(evaluator.evaluate(setting.value, setting.position.at).constant);
    return descriptorFields(target).get(directive)!.initial ?? NaN;
  };
  const against =
    (directive: string, contradicts: (stated: number, value: number) => boolean): Comparison =>
    (stated) => {
      const value = valueOf(directive);
      return !Number.isNaN(value) && contradicts(stated, value) ? `${directive} is ${value}` : undefined;
    };
  const waveSize = valueOf('.amdhsa_wavefront_size32') === 1 ? 32 : 64;
  const { vgprBlock, sgprBlock, sgprsForFlatScratch, fixedSgprs } = hardwareOf(target);
  const block = (vgprBlock * 64) / waveSize;
  // The metadata counts the registers that are used, and a descriptor may allocate more, as clang's do to limit
  // occupancy. Both are often rounded up, and the metadata's SGPRs may include those for vcc and the like.
  const sgprsExceed = (stated: number, value: number): boolean =>
    sgprBlock > 0 && stated > Math.max(fixedSgprs, alignUp(value + sgprsForFlatScratch, sgprBlock));
  const vgprsExceed = (stated: number, value: number): boolean => stated > alignUp(value || 1, block);
  // A descriptor may leave the size open, or have room to spare after all the arguments that the metadata lists.
  const argumentsDiffer = (stated: number, value: number): boolean =>
    value > 0 && (stated > value || (stated < value && stated !== endOfArguments(kernel)));
  return {
    '.group_segment_fixed_size': against('.amdhsa_group_segment_fixed_size', (stated, value) => stated !== value),
    '.private_segment_fixed_size': against('.amdhsa_private_segment_fixed_size', (stated, value) => stated !== value),
    '.kernarg_segment_size': against('.amdhsa_kernarg_size', argumentsDiffer),
    '.wavefront_size': (stated) => (stated === waveSize ? undefined : `it is for wave${waveSize}`),
    '.vgpr_count': against('.amdhsa_next_free_vgpr', vgprsExceed),
    '.sgpr_count': against('.amdhsa_next_free_sgpr', sgprsExceed),
  };
}

/** Why a `.symbol` that names no `.amdhsa_kernel` block is no descriptor that is written as data either. */
function symbolFault({ symbols }: Assembler, name: string, lacksSuffix: boolean): string | undefined {
  const label = name.endsWith('.kd') ? symbols.find(name) : undefined;
  if (label?.section && label.offset + DESCRIPTOR_SIZE <= label.section.size)
    return visibilityFault(label, `add .globl ${name}`);
  const hint = lacksSuffix ? `; did you mean ${name}.kd?` : ', so the runtime cannot load the kernel';
  return `.symbol '${name}' names no kernel descriptor${hint}`;
}

/** @param positionOf Gives the place in the source of an offset into the block's text. */
export function checkAgainstDescriptors(
  assembler: Assembler,
  root: MetadataNode,
  positionOf: (index: number) => Position,
): void {
  const warn = ({ at }: MetadataNode, message: string): void =>
    assembler.reporter.report('warning', positionOf(at), message);
  const descriptors = new Map(assembler.descriptors.map((each) => [`${each.code.name}.kd`, each]));
  const kernels = childOf(root, 'amdhsa.kernels');
  for (const kernel of kernels?.kind === 'list' ? kernels.items : []) {
    const symbol = childOf(kernel, '.symbol');
    if (symbol?.kind !== 'scalar') continue;
    const name = String(symbol.value);
    const descriptor = descriptors.get(name);
    if (!descriptor) {
      const fault = symbolFault(assembler, name, descriptors.has(`${name}.kd`));
      if (fault) assembler.reporter.report(launchSeverity(assembler), positionOf(symbol.at), fault);
    } else if (!descriptor.faulty) {
      for (const [key, compare] of Object.entries(comparisons(assembler, descriptor, kernel))) {
        const node = childOf(kernel, key);
        const cause = node?.kind === 'scalar' && compare(Number(node.value));
        if (cause)
          warn(
            node,
            `${key} is ${node.value}, which contradicts the descriptor of '${descriptor.code.name}': ${cause}`,
          );
      }
    }
  }
}
