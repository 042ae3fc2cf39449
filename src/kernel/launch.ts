/* A kernel's interface to the runtime: its arguments, its first registers, its descriptor and its metadata. */

import { type DescriptorProblem, extraSgprs, packKernelDescriptor, totalVgprs } from '../object/descriptor';
import { descriptorFields } from '../object/descriptor-fields';
import { DEFAULT_CODE_OBJECT_VERSION } from '../object/header';
import { alignUp } from '../object/model';
import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';
import { type ArgumentLayout, layOutArguments } from './arguments';
import { type Setup, setUp } from './setup';
import type { KernelSpec, RegisterCounts } from './spec';

const DEFAULT_WORKGROUP_SIZE = 256;

export class Launch {
  readonly layout: ArgumentLayout;
  readonly setup: Setup;
  readonly maxWorkgroupSize: number;

  /** @param spec Has passed `checkSpec`. */
  constructor(
    readonly target: TargetChoice,
    readonly spec: KernelSpec,
  ) {
    this.layout = layOutArguments(spec);
    this.setup = setUp(target, spec, this.layout.segmentSize);
    this.maxWorkgroupSize =
      spec.workgroupSize?.reduce((product, size): number => product * size) ??
      spec.maxWorkgroupSize ??
      DEFAULT_WORKGROUP_SIZE;
  }

  get offsets(): Record<string, number> {
    return Object.fromEntries(this.layout.list.map(({ name, offset }) => [name, offset]));
  }

  /** The value of a descriptor field, named without its prefix. It is 0 where the processor lacks it. */
  field(name: string): number {
    const { directive, refusal, initial = 0 } = descriptorFields(this.target).get(`.amdhsa_${name}`)!;
    return refusal ? 0 : (this.setup.values.get(directive) ?? initial);
  }

  /** The target, with the place where work-groups run as the descriptor has it. */
  get placed(): TargetChoice {
    const { target } = this;
    const isPaired = this.field('workgroup_processor_mode') === 1;
    if (!hardwareOf(target).pairsComputeUnits || target.features.has('cumode') !== isPaired) return target;
    const features = new Set(target.features).add('cumode');
    if (isPaired) features.delete('cumode');
    return { ...target, features };
  }

  /** The SGPRs for `vcc` and the like. */
  get extraSgprs(): number {
    const isReserved = (what: string): boolean => this.setup.values.get(`.amdhsa_reserve_${what}`) !== 0;
    return extraSgprs(this.target, isReserved('vcc'), isReserved('flat_scratch'));
  }

  /** The greatest of some counts, and at least what the launch fills. */
  countsFor(...all: readonly RegisterCounts[]): Required<RegisterCounts> {
    const most = (key: keyof RegisterCounts, least: number): number =>
      all.reduce((count, each): number => Math.max(count, each[key] ?? 0), least);
    return { sgprs: most('sgprs', this.setup.sgprs), vgprs: most('vgprs', this.setup.vgprs), agprs: most('agprs', 0) };
  }

  descriptor({ sgprs, vgprs, agprs }: Required<RegisterCounts>): { bytes: Uint8Array; problems: DescriptorProblem[] } {
    const { target } = this;
    const { agprOffsetUnit } = hardwareOf(target);
    const values = new Map(this.setup.values);
    values.set('.amdhsa_next_free_sgpr', sgprs).set('.amdhsa_next_free_vgpr', totalVgprs(target, vgprs, agprs));
    if (agprOffsetUnit > 0) values.set('.amdhsa_accum_offset', alignUp(vgprs, agprOffsetUnit));
    return packKernelDescriptor(target, values);
  }

  metadata({ sgprs, vgprs, agprs }: Required<RegisterCounts>): object {
    const { target, spec, layout } = this;
    const { name, workgroupSize, codeObjectVersion = DEFAULT_CODE_OBJECT_VERSION } = spec;
    const hasMode = hardwareOf(target).pairsComputeUnits && codeObjectVersion >= 5;
    return {
      '.name': name,
      '.symbol': `${name}.kd`,
      '.args': layout.list.map(({ name: argument, offset, size, kind }) => ({
        '.name': kind.startsWith('hidden_') ? undefined : argument,
        '.offset': offset,
        '.size': size,
        '.value_kind': kind,
        '.address_space': kind === 'global_buffer' ? 'global' : undefined,
      })),
      '.kernarg_segment_size': layout.segmentSize,
      '.kernarg_segment_align': layout.alignment,
      '.group_segment_fixed_size': spec.ldsSize ?? 0,
      '.private_segment_fixed_size': spec.scratchSize ?? 0,
      '.uses_dynamic_stack': this.field('uses_dynamic_stack') === 1 || undefined,
      '.max_flat_workgroup_size': this.maxWorkgroupSize,
      '.reqd_workgroup_size': workgroupSize && [...workgroupSize, 1, 1].slice(0, 3),
      '.wavefront_size': target.waveSize,
      '.workgroup_processor_mode': hasMode ? this.field('workgroup_processor_mode') : undefined,
      '.sgpr_count': sgprs + this.extraSgprs,
      '.vgpr_count': totalVgprs(target, vgprs, agprs),
      '.agpr_count': target.processor.registers.a > 0 ? agprs : undefined,
    };
  }
}
