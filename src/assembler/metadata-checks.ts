/* Warns where the metadata, from which the runtime launches a kernel, and its descriptor say different things. */

import { SymbolSort } from '../engine/protocol';
import { descriptorFields } from '../object/descriptor-fields';
import type { MetadataNode } from '../object/metadata/tree';
import { alignUp } from '../object/model';
import { hardwareOf } from '../target/hardware';
import type { Assembler, Descriptor } from './assembler';
import type { Position } from './frames';

const childOf = (node: MetadataNode, key: string): MetadataNode | undefined =>
  node.kind === 'map' ? node.entries.get(key) : undefined;

function endOfArguments(kernel: MetadataNode): number {
  const numberOf = (node: MetadataNode | undefined): number => (node?.kind === 'scalar' ? Number(node.value) : 0);
  const list = childOf(kernel, '.args');
  const last = list?.kind === 'list' ? list.items.at(-1) : undefined;
  return last ? numberOf(childOf(last, '.offset')) + numberOf(childOf(last, '.size')) : NaN;
}

/** Sound kernels often raise the descriptor's count a little and leave the metadata's, which only informs. */
const LEAST_SHARE_OF_VGPRS = 0.75;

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
  const { vgprBlock, sgprBlock, sgprsForFlatScratch } = hardwareOf(target);
  const block = (vgprBlock * 64) / waveSize;
  // Both are often rounded up, and the metadata's SGPRs may or may not include those for vcc and the like.
  const sgprsDiffer = (stated: number, value: number): boolean =>
    alignUp(stated, sgprBlock) < value || stated > alignUp(value + sgprsForFlatScratch, sgprBlock);
  // A count of 0 says nothing.
  const vgprsDiffer = (stated: number, value: number): boolean =>
    stated > alignUp(value || 1, block) || (stated > 0 && alignUp(stated, block) < LEAST_SHARE_OF_VGPRS * value);
  // A descriptor may leave the size open, or have room to spare after all the arguments that the metadata lists.
  const argumentsDiffer = (stated: number, value: number): boolean =>
    value > 0 && (stated > value || (stated < value && stated !== endOfArguments(kernel)));
  return {
    '.group_segment_fixed_size': against('.amdhsa_group_segment_fixed_size', (stated, value) => stated !== value),
    '.private_segment_fixed_size': against('.amdhsa_private_segment_fixed_size', (stated, value) => stated !== value),
    '.kernarg_segment_size': against('.amdhsa_kernarg_size', argumentsDiffer),
    '.wavefront_size': (stated) => (stated === waveSize ? undefined : `it is for wave${waveSize}`),
    '.vgpr_count': against('.amdhsa_next_free_vgpr', vgprsDiffer),
    '.sgpr_count': against(
      '.amdhsa_next_free_sgpr',
      (stated, value) => sgprBlock > 0 && stated > 0 && sgprsDiffer(stated, value),
    ),
  };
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
      // A descriptor may be written as data.
      if (name.endsWith('.kd') && assembler.symbols.find(name)?.sort === SymbolSort.label) continue;
      const hint = descriptors.has(`${name}.kd`)
        ? `; did you mean ${name}.kd?`
        : ', so the runtime cannot load the kernel';
      warn(symbol, `.symbol '${name}' names no kernel descriptor${hint}`);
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
