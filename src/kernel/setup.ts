/** What the hardware puts into registers before a kernel's first instruction (AMDGPUUsage, "Initial Kernel Execution State"). */
import { show } from '../core/errors';
import { checkKernelDirective } from '../object/descriptor';
import { descriptorFields } from '../object/descriptor-fields';
import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';
import { invalidKernel } from './arguments';
import { dimensionsOf, type KernelSpec } from './spec';

const PREFIX = '.amdhsa_';
const USER_SGPR_PREFIX = '.amdhsa_user_sgpr_';
const ARGUMENT_POINTER = '.amdhsa_user_sgpr_kernarg_segment_ptr';
const USER_SGPR_COUNT = '.amdhsa_user_sgpr_count';
const WORKGROUP_IDS = ['x', 'y', 'z'].map((axis) => `.amdhsa_system_sgpr_workgroup_id_${axis}`);
const WORKGROUP_INFO = '.amdhsa_system_sgpr_workgroup_info';
const SCRATCH_OFFSET = '.amdhsa_system_sgpr_private_segment_wavefront_offset';
const WORKITEM_IDS = '.amdhsa_system_vgpr_workitem_id';
/** The metadata repeats these, or the layout of registers rests on them. */
const DERIVED =
  /^(?:next_free_|accum_offset|kernarg_size|wavefront_size32|user_sgpr_kernarg_segment_ptr|system_\w+_id)|_fixed_size$/;
const KEEP_DENORMALS = 3;

export interface Setup {
  /** Descriptor directives, but for those that count registers. */
  readonly values: ReadonlyMap<string, number>;
  /** The first SGPR of each input that is enabled, by the name of its field without `user_sgpr_`. */
  readonly userSgprs: ReadonlyMap<string, number>;
  /** The first SGPR of the work-group IDs, where they are in SGPRs. */
  readonly workgroupId: number | undefined;
  /** The SGPR with the wave's offset in scratch memory, where it gets one. */
  readonly scratchOffset: number | undefined;
  /** How many registers are written. */
  readonly sgprs: number;
  readonly vgprs: number;
}

function directives(target: TargetChoice, spec: KernelSpec, argumentsSize: number): Map<string, number> {
  const { ldsSize = 0, scratchSize = 0, workgroupSize } = spec;
  const dimensions = dimensionsOf(spec);
  // In a dimension of size 1, every work-item's ID is 0.
  const lastWorkitemId = workgroupSize ? workgroupSize.findLastIndex((size) => size > 1) : dimensions - 1;
  const values = new Map<string, number>([
    ['.amdhsa_group_segment_fixed_size', ldsSize],
    ['.amdhsa_private_segment_fixed_size', scratchSize],
    ['.amdhsa_kernarg_size', argumentsSize],
    ['.amdhsa_float_denorm_mode_32', KEEP_DENORMALS],
    [ARGUMENT_POINTER, 1],
    [WORKITEM_IDS, Math.max(lastWorkitemId, 0)],
    ...WORKGROUP_IDS.map((directive, axis) => [directive, Number(axis < dimensions)] as const),
  ]);
  if (scratchSize > 0 && hardwareOf(target).launchSetsScratch) values.set('.amdhsa_enable_private_segment', 1);
  else if (scratchSize > 0) values.set('.amdhsa_user_sgpr_private_segment_buffer', 1).set(SCRATCH_OFFSET, 1);

  for (const [field, value] of Object.entries(spec.descriptor ?? {})) {
    const fault =
      checkKernelDirective(target, PREFIX + field) ??
      (DERIVED.test(field) ? `${field} is worked out from the options and the code` : undefined) ??
      (Number.isInteger(value) ? undefined : `${field} is ${show(value)}, which is no integer`);
    if (fault !== undefined) throw invalidKernel(spec.name, fault);
    values.set(PREFIX + field, value);
  }
  return values;
}

export function setUp(target: TargetChoice, spec: KernelSpec, argumentsSize: number): Setup {
  const { workgroupIdTtmps, initialWave32Sgprs, workitemIdBits } = hardwareOf(target);
  const values = directives(target, spec, argumentsSize);
  const value = (directive: string): number => values.get(directive) ?? 0;

  // User SGPRs come in the order of their fields.
  let count = 0;
  const userSgprs = new Map<string, number>();
  for (const { directive, userSgprs: width } of descriptorFields(target).values()) {
    if (width === 0 || value(directive) <= 0) continue;
    userSgprs.set(directive.slice(USER_SGPR_PREFIX.length), count);
    count += width * value(directive);
  }
  const idsInSgprs = workgroupIdTtmps.length === 0;
  const systemSgprs = (idsInSgprs ? dimensionsOf(spec) : 0) + value(WORKGROUP_INFO) + value(SCRATCH_OFFSET);
  if (target.waveSize === 32) count = Math.max(count, initialWave32Sgprs - systemSgprs);
  if (!values.has(USER_SGPR_COUNT)) values.set(USER_SGPR_COUNT, count);
  const sgprs = value(USER_SGPR_COUNT) + systemSgprs;
  return {
    values,
    userSgprs,
    workgroupId: idsInSgprs ? value(USER_SGPR_COUNT) : undefined,
    scratchOffset: value(SCRATCH_OFFSET) === 1 ? sgprs - 1 : undefined,
    sgprs,
    vgprs: workitemIdBits > 0 ? 1 : value(WORKITEM_IDS) + 1,
  };
}
