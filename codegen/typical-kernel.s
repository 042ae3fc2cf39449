// The build assembles this to warm the code cache. It has what hand-written and compiled kernels commonly have, and is never run.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.amdhsa_code_object_version 5

.ifndef UNROLL
.error "UNROLL is needed"
.endif
.include "typical-names.s"
lds_size = LANES * 4

.macro accumulate result, source=v0
  .if \result < 8 && .option.machine_version_major >= 9
    v_add_f32 v[\result], 0.25, \source
  .else
    .error "too many registers"
  .endif
.endm

.text
.globl typical
.protected typical
.p2align 8
.type typical,@function
typical:
  .cfi_startproc
  .file 1 "kernels" "typical.py"
  .loc 1 12 0 prologue_end
  s_load_dwordx2 s[4:5], s[s_arguments:s_arguments+1], 0x0
  s_getreg_b32 s6, hwreg(HW_REG_HW_ID, 0, 4)
  s_mov_b32 s7, later
  s_getpc_b64 s[8:9]
  s_add_u32 s8, s8, table@rel32@lo+4
  s_addc_u32 s9, s9, table@rel32@hi+12
  s_waitcnt lgkmcnt(0)
  global_load_dword v1, v0, s[4:5] offset:4
  ds_swizzle_b32 v3, v0 offset:swizzle(SWAP, 16)
  s_waitcnt vmcnt(0) & lgkmcnt(0)
1:
  .rept UNROLL
    accumulate v_sum, v1
  .endr
  .irp register, 4, 5
    v_mov_b32_dpp v\register, v3 quad_perm:[1,0,3,2] row_mask:0xf
  .endr
  .loc 1 40 8 is_stmt 0
  s_cbranch_scc0 1b
  s_sendmsg sendmsg(MSG_INTERRUPT)
  .long 0xbf800000
  s_endpgm
.Lend:
.cfi_endproc
.size typical, .Lend-typical
.set later, 3
.p2alignl 6, 0xbf800000
.fill 256, 4, 0xbf800000

.section .rodata,"a",@progbits
table:
  .byte 1, 2
  .asciz "typical"
.p2align 6
.amdhsa_kernel typical
  .amdhsa_group_segment_fixed_size lds_size
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_workgroup_id_x 1
  .amdhsa_next_free_vgpr v_sum + 6
  .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
  .amdhsa_accum_offset 8
  .amdhsa_ieee_mode 0
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version:
  - 1
  - 2
amdhsa.kernels:
  - .name: typical
    .symbol: 'typical.kd'
    .language: "OpenCL C" # as MIOpen has it
    .language_version: [2, 0]
    .sgpr_count: 16
    .vgpr_count: 8
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 256
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .reqd_workgroup_size: [64, 1, 1]
    .max_flat_workgroup_size: 64
    .args:
      - { .name: data, .size: 8, .offset: 0, .value_kind: global_buffer, .value_type: f32, .address_space: global, .is_const: true }
...
.end_amdgpu_metadata
