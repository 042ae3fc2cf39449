/* `amd_kernel_code_t`: the 256 bytes before a kernel's code, in code object v2 and for Mesa. */

import type { TargetChoice } from '../target/select';
import { KERNEL_CODE_SIZE } from './descriptor';
import { descriptorFields } from './descriptor-fields';
import { viewOf } from './elf-image';

export interface KernelCodeField {
  readonly name: string;
  /** Its older name. */
  readonly alias: string;
  /** In bits from the start. */
  readonly start: number;
  readonly width: number;
  readonly signed: boolean;
}

const field = (name: string, byte: number, width: number, alias: string = name): KernelCodeField => ({
  name,
  alias,
  start: 8 * byte,
  width,
  signed: name === 'kernel_code_entry_byte_offset' || name === 'call_convention',
});

const bitsAt =
  (byte: number, prefix: string) =>
  (name: string, shift: number, width: number, alias?: string): KernelCodeField => ({
    ...field(name, byte, width, alias && prefix + alias),
    start: 8 * byte + shift,
  });

const rsrc1 = bitsAt(48, 'compute_pgm_rsrc1_');
const rsrc2 = bitsAt(52, 'compute_pgm_rsrc2_');
const property = bitsAt(56, '');

const USER_SGPRS = [
  'private_segment_buffer',
  'dispatch_ptr',
  'queue_ptr',
  'kernarg_segment_ptr',
  'dispatch_id',
  'flat_scratch_init',
  'private_segment_size',
  'grid_workgroup_count_x',
  'grid_workgroup_count_y',
  'grid_workgroup_count_z',
];

/** In the order of a listing. */
export const KERNEL_CODE_FIELDS: readonly KernelCodeField[] = [
  field('amd_code_version_major', 0, 32, 'kernel_code_version_major'),
  field('amd_code_version_minor', 4, 32, 'kernel_code_version_minor'),
  field('amd_machine_kind', 8, 16, 'machine_kind'),
  field('amd_machine_version_major', 10, 16, 'machine_version_major'),
  field('amd_machine_version_minor', 12, 16, 'machine_version_minor'),
  field('amd_machine_version_stepping', 14, 16, 'machine_version_stepping'),
  field('kernel_code_entry_byte_offset', 16, 64),
  field('kernel_code_prefetch_byte_size', 32, 64),
  rsrc1('granulated_workitem_vgpr_count', 0, 6, 'vgprs'),
  rsrc1('granulated_wavefront_sgpr_count', 6, 4, 'sgprs'),
  rsrc1('priority', 10, 2, 'priority'),
  rsrc1('float_mode', 12, 8, 'float_mode'),
  rsrc1('priv', 20, 1, 'priv'),
  rsrc1('enable_dx10_clamp', 21, 1, 'dx10_clamp'),
  rsrc1('debug_mode', 22, 1, 'debug_mode'),
  rsrc1('enable_ieee_mode', 23, 1, 'ieee_mode'),
  rsrc1('enable_wgp_mode', 29, 1, 'wgp_mode'),
  rsrc1('enable_mem_ordered', 30, 1, 'mem_ordered'),
  rsrc1('enable_fwd_progress', 31, 1, 'fwd_progress'),
  rsrc2('enable_sgpr_private_segment_wave_byte_offset', 0, 1, 'scratch_en'),
  rsrc2('user_sgpr_count', 1, 5, 'user_sgpr'),
  rsrc2('enable_trap_handler', 6, 1, 'trap_handler'),
  rsrc2('enable_sgpr_workgroup_id_x', 7, 1, 'tgid_x_en'),
  rsrc2('enable_sgpr_workgroup_id_y', 8, 1, 'tgid_y_en'),
  rsrc2('enable_sgpr_workgroup_id_z', 9, 1, 'tgid_z_en'),
  rsrc2('enable_sgpr_workgroup_info', 10, 1, 'tg_size_en'),
  rsrc2('enable_vgpr_workitem_id', 11, 2, 'tidig_comp_cnt'),
  rsrc2('enable_exception_msb', 13, 2, 'excp_en_msb'),
  rsrc2('granulated_lds_size', 15, 9, 'lds_size'),
  rsrc2('enable_exception', 24, 7, 'excp_en'),
  ...USER_SGPRS.map((name, shift) => property(`enable_sgpr_${name}`, shift, 1)),
  property('enable_wavefront_size32', 10, 1),
  property('enable_ordered_append_gds', 16, 1),
  property('private_element_size', 17, 2),
  property('is_ptr64', 19, 1),
  property('is_dynamic_callstack', 20, 1),
  property('is_debug_enabled', 21, 1),
  property('is_xnack_enabled', 22, 1),
  field('workitem_private_segment_byte_size', 60, 32),
  field('workgroup_group_segment_byte_size', 64, 32),
  field('gds_segment_byte_size', 68, 32),
  field('kernarg_segment_byte_size', 72, 64),
  field('workgroup_fbarrier_count', 80, 32),
  field('wavefront_sgpr_count', 84, 16),
  field('workitem_vgpr_count', 86, 16),
  field('reserved_vgpr_first', 88, 16),
  field('reserved_vgpr_count', 90, 16),
  field('reserved_sgpr_first', 92, 16),
  field('reserved_sgpr_count', 94, 16),
  field('debug_wavefront_private_segment_offset_sgpr', 96, 16),
  field('debug_private_segment_buffer_sgpr', 98, 16),
  field('kernarg_segment_alignment', 100, 8),
  field('group_segment_alignment', 101, 8),
  field('private_segment_alignment', 102, 8),
  field('wavefront_size', 103, 8),
  field('call_convention', 104, 32),
  field('runtime_loader_kernel_symbol', 120, 64),
];

/** The fields that only some processors have, by the descriptor's directive for the same bit. */
const LIKE_DIRECTIVE: Readonly<Record<string, readonly [directive: string, refusal: string]>> = {
  enable_dx10_clamp: ['.amdhsa_dx10_clamp', 'not allowed on GFX12+'],
  enable_ieee_mode: ['.amdhsa_ieee_mode', 'not allowed on GFX12+'],
  enable_wgp_mode: ['.amdhsa_memory_ordered', 'only allowed on GFX10+'],
  enable_mem_ordered: ['.amdhsa_memory_ordered', 'only allowed on GFX10+'],
  enable_fwd_progress: ['.amdhsa_forward_progress', 'only allowed on GFX10+'],
  enable_wavefront_size32: ['.amdhsa_wavefront_size32', 'only allowed on GFX10+'],
};

const hasField = (target: TargetChoice, name: string): boolean =>
  !(name in LIKE_DIRECTIVE && descriptorFields(target).get(LIKE_DIRECTIVE[name][0])!.refusal);

export function kernelCodeDefaults(target: TargetChoice): Map<string, bigint> {
  const [major, minor, stepping] = target.processor.version;
  const given: Record<string, number> = {
    amd_code_version_major: 1,
    amd_code_version_minor: 2,
    amd_machine_kind: 1,
    amd_machine_version_major: major,
    amd_machine_version_minor: minor,
    amd_machine_version_stepping: stepping,
    kernel_code_entry_byte_offset: KERNEL_CODE_SIZE,
    enable_wgp_mode: Number(!target.features.has('cumode')),
    enable_mem_ordered: 1,
    enable_fwd_progress: 1,
    enable_wavefront_size32: Number(target.waveSize === 32),
    // These four are exponents of two.
    kernarg_segment_alignment: 4,
    group_segment_alignment: 4,
    private_segment_alignment: 4,
    wavefront_size: Math.log2(target.waveSize),
    call_convention: -1,
  };
  return new Map(KERNEL_CODE_FIELDS.map(({ name }) => [name, BigInt(hasField(target, name) ? (given[name] ?? 0) : 0)]));
}

/** Why a field cannot have this value, if it cannot. */
export function kernelCodeFault(
  target: TargetChoice,
  { name, width }: KernelCodeField,
  value: bigint,
): string | undefined {
  if (value >= 2n ** BigInt(width) || value < (width >= 8 ? -(2n ** BigInt(width - 1)) : 0n)) {
    return `value out of range: ${name} is ${value}, and has ${width} bit${width > 1 ? 's' : ''}`;
  }
  if (value !== 0n && !hasField(target, name)) return `${name}=${value} is ${LIKE_DIRECTIVE[name][1]}`;
  const size =
    name === 'enable_wavefront_size32' ? (value ? 32 : 64) : name === 'wavefront_size' ? 2 ** Number(value) : 0;
  if ((size !== 32 && size !== 64) || size === target.waveSize) return undefined;
  const isPossible = size === 64 || target.processor.waveSizes.includes(size);
  return `${name}=${value} ${isPossible ? `requires +WavefrontSize${size}` : 'is only allowed on GFX10+'}`;
}

/** No field crosses a multiple of 64 bits. */
const placeOf = ({ start }: KernelCodeField): [byte: number, shift: bigint] => [8 * (start >> 6), BigInt(start & 63)];

export function packKernelCode(values: ReadonlyMap<string, bigint>): Uint8Array {
  const bytes = new Uint8Array(KERNEL_CODE_SIZE);
  const view = viewOf(bytes);
  for (const each of KERNEL_CODE_FIELDS) {
    const [at, shift] = placeOf(each);
    const bits = BigInt.asUintN(each.width, values.get(each.name)!) << shift;
    view.setBigUint64(at, view.getBigUint64(at, true) | bits, true);
  }
  return bytes;
}

export function unpackKernelCode(bytes: Uint8Array): Map<string, bigint> {
  const view = viewOf(bytes);
  return new Map(
    KERNEL_CODE_FIELDS.map((each) => {
      const [at, shift] = placeOf(each);
      return [
        each.name,
        (each.signed ? BigInt.asIntN : BigInt.asUintN)(each.width, view.getBigUint64(at, true) >> shift),
      ];
    }),
  );
}
