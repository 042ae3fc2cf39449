import type { TargetChoice } from '../target/select';
import { isOnOrAny } from './header';

/** Byte offsets of the words of a kernel descriptor (AMDGPUUsage, "Kernel Descriptor"). */
export const Word = {
  groupSize: 0,
  privateSize: 4,
  kernargSize: 8,
  rsrc3: 44,
  rsrc1: 48,
  rsrc2: 52,
  properties: 56,
} as const;

export interface Bits {
  readonly word: number;
  readonly shift: number;
  readonly width: number;
}

/** An `.amdhsa_*` directive as one processor has it. */
export interface DescriptorField {
  readonly directive: string;
  /** Where the value goes unchanged. The others only take part in working out some bits. */
  readonly bits?: Bits;
  readonly maximum: number;
  /** Absent where the directive is required. */
  readonly initial?: number;
  /** How many user SGPRs each unit of the value takes. */
  readonly userSgprs?: number;
  /** Why this processor does not have it. */
  readonly refusal?: string;
}

export const hasUnifiedVgprs = (target: TargetChoice): boolean => target.features.has('gfx90a-insts');
const isGfx125 = (target: TargetChoice): boolean => target.features.has('gfx1250-insts');

export const maxUserSgprs = (target: TargetChoice): number => (isGfx125(target) ? 32 : 16);

export const VGPR_BLOCKS: Bits = { word: Word.rsrc1, shift: 0, width: 6 };
export const SGPR_BLOCKS: Bits = { word: Word.rsrc1, shift: 6, width: 4 };
export const ACCUM_OFFSET: Bits = { word: Word.rsrc3, shift: 0, width: 6 };
export const WAVE32: Bits = { word: Word.properties, shift: 10, width: 1 };
export const userSgprCountBits = (target: TargetChoice): Bits => ({
  word: Word.rsrc2,
  shift: 1,
  width: isGfx125(target) ? 6 : 5,
});

const MAX_UINT32 = 2 ** 32 - 1;

function listFields(target: TargetChoice): DescriptorField[] {
  const { features, processor } = target;
  const major = processor.version[0];
  const unless = (holds: boolean, refusal: string): string | undefined => (holds ? undefined : `directive ${refusal}`);
  const since = (first: number): string | undefined => unless(major >= first, `requires gfx${first}+`);
  const before12 = unless(major < 12, 'unsupported on gfx12+');
  const unified = unless(hasUnifiedVgprs(target), 'requires gfx90a+');
  const preload = unless(features.has('kernarg-preload'), 'requires gfx90a+');
  const architected = features.has('architected-flat-scratch');
  const manualScratch = unless(!architected, 'is not supported with architected flat scratch');

  const field = (
    name: string,
    word: number,
    shift: number,
    width: number,
    more: Partial<DescriptorField> = {},
  ): DescriptorField => ({
    directive: `.amdhsa_${name}`,
    bits: { word, shift, width },
    maximum: 2 ** width - 1,
    initial: 0,
    ...more,
  });
  const input = (name: string, maximum: number, initial?: number, refusal?: string): DescriptorField => ({
    directive: `.amdhsa_${name}`,
    maximum,
    initial,
    refusal,
  });
  const { rsrc1, rsrc2, rsrc3, properties } = Word;

  return [
    field('group_segment_fixed_size', Word.groupSize, 0, 32),
    field('private_segment_fixed_size', Word.privateSize, 0, 32),
    field('kernarg_size', Word.kernargSize, 0, 32),
    input('user_sgpr_count', 2 ** userSgprCountBits(target).width - 1, 0),
    field('user_sgpr_private_segment_buffer', properties, 0, 1, { userSgprs: 4, refusal: manualScratch }),
    field('user_sgpr_dispatch_ptr', properties, 1, 1, { userSgprs: 2 }),
    field('user_sgpr_queue_ptr', properties, 2, 1, { userSgprs: 2 }),
    field('user_sgpr_kernarg_segment_ptr', properties, 3, 1, { userSgprs: 2 }),
    field('user_sgpr_dispatch_id', properties, 4, 1, { userSgprs: 2 }),
    field('user_sgpr_flat_scratch_init', properties, 5, 1, { userSgprs: 2, refusal: manualScratch }),
    field('user_sgpr_private_segment_size', properties, 6, 1, { userSgprs: 1 }),
    field('user_sgpr_kernarg_preload_length', properties, 16, 7, {
      userSgprs: 1,
      maximum: maxUserSgprs(target),
      refusal: preload,
    }),
    field('user_sgpr_kernarg_preload_offset', properties, 23, 9, { refusal: preload }),
    field('wavefront_size32', WAVE32.word, WAVE32.shift, 1, {
      initial: target.waveSize === 32 ? 1 : 0,
      refusal: since(10),
    }),
    field('uses_dynamic_stack', properties, 11, 1),
    field('system_sgpr_private_segment_wavefront_offset', rsrc2, 0, 1, { refusal: manualScratch }),
    field('enable_private_segment', rsrc2, 0, 1, {
      refusal: unless(architected, 'is not supported without architected flat scratch'),
    }),
    field('system_sgpr_workgroup_id_x', rsrc2, 7, 1, { initial: 1 }),
    field('system_sgpr_workgroup_id_y', rsrc2, 8, 1),
    field('system_sgpr_workgroup_id_z', rsrc2, 9, 1),
    field('system_sgpr_workgroup_info', rsrc2, 10, 1),
    field('system_vgpr_workitem_id', rsrc2, 11, 2),
    input('next_free_vgpr', MAX_UINT32),
    input('next_free_sgpr', MAX_UINT32),
    input('accum_offset', MAX_UINT32, undefined, unified),
    field('named_barrier_count', rsrc3, 14, 3, { refusal: unless(isGfx125(target), 'requires gfx1250+') }),
    input('reserve_vcc', 1, 1),
    input('reserve_flat_scratch', 1, 1, since(7) ?? manualScratch),
    input('reserve_xnack_mask', 1, isOnOrAny(target.xnack) ? 1 : 0, since(8)),
    field('float_round_mode_32', rsrc1, 12, 2),
    field('float_round_mode_16_64', rsrc1, 14, 2),
    field('float_denorm_mode_32', rsrc1, 16, 2),
    field('float_denorm_mode_16_64', rsrc1, 18, 2, { initial: 3 }),
    field('dx10_clamp', rsrc1, 21, 1, { initial: 1, refusal: before12 }),
    field('ieee_mode', rsrc1, 23, 1, { initial: 1, refusal: before12 }),
    field('fp16_overflow', rsrc1, 26, 1, { refusal: since(9) }),
    field('tg_split', rsrc3, 16, 1, { initial: features.has('tgsplit') ? 1 : 0, refusal: unified }),
    field('workgroup_processor_mode', rsrc1, 29, 1, {
      initial: features.has('cumode') ? 0 : 1,
      refusal: unless(major >= 10 && !isGfx125(target), `unsupported on ${processor.name}`),
    }),
    field('memory_ordered', rsrc1, 30, 1, { initial: 1, refusal: since(10) }),
    field('forward_progress', rsrc1, 31, 1, { initial: 1, refusal: since(10) }),
    field('shared_vgpr_count', rsrc3, 0, 4, {
      refusal: unless(major === 10 || major === 11, 'requires gfx10 or gfx11'),
    }),
    field('inst_pref_size', rsrc3, 4, major === 11 ? 6 : 8, { refusal: since(11) }),
    field('round_robin_scheduling', rsrc1, 21, 1, { refusal: since(12) }),
    field('exception_fp_ieee_invalid_op', rsrc2, 24, 1),
    field('exception_fp_denorm_src', rsrc2, 25, 1),
    field('exception_fp_ieee_div_zero', rsrc2, 26, 1),
    field('exception_fp_ieee_overflow', rsrc2, 27, 1),
    field('exception_fp_ieee_underflow', rsrc2, 28, 1),
    field('exception_fp_ieee_inexact', rsrc2, 29, 1),
    field('exception_int_div_zero', rsrc2, 30, 1),
  ];
}

const fieldsOfTarget = new WeakMap<TargetChoice, ReadonlyMap<string, DescriptorField>>();

/** Every directive by name, those that this processor refuses too, in the order in which a listing has them. */
export function descriptorFields(target: TargetChoice): ReadonlyMap<string, DescriptorField> {
  let fields = fieldsOfTarget.get(target);
  if (!fields) {
    fields = new Map(listFields(target).map((field) => [field.directive, field]));
    fieldsOfTarget.set(target, fields);
  }
  return fields;
}
