; out[i] = a[i] + b[i] for i < count, on gfx942 (MI300), in work-groups of 256.
;   amdgpu-mc -filetype=hsaco examples/vector-add.s -o vector-add.hsaco

	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

	.text
	.globl vector_add
	.p2align 8
	.type vector_add,@function
vector_add:
	s_load_dwordx2 s[4:5], s[0:1], 0        ; a
	s_load_dwordx2 s[6:7], s[0:1], 8        ; b
	s_load_dwordx2 s[8:9], s[0:1], 16       ; out
	s_load_dword s10, s[0:1], 24            ; count
	v_lshl_add_u32 v0, s2, 8, v0            ; i = 256 * work-group + work-item
	s_waitcnt lgkmcnt(0)
	v_cmp_gt_u32 vcc, s10, v0
	s_and_saveexec_b64 s[12:13], vcc        ; lanes past the end drop out
	s_cbranch_execz .Ldone
	v_lshlrev_b32 v1, 2, v0
	global_load_dword v2, v1, s[4:5]
	global_load_dword v3, v1, s[6:7]
	s_waitcnt vmcnt(0)
	v_add_f32 v2, v2, v3
	global_store_dword v1, v2, s[8:9]
.Ldone:
	s_endpgm
	.size vector_add, .-vector_add
	.p2align 6                              ; the prefetch reads 16 cache lines past the end
	.fill 256, 4, 0xbf800000

	.rodata
	.p2align 6
	.amdhsa_kernel vector_add
		.amdhsa_kernarg_size 28
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
		.amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
		.amdhsa_accum_offset 4
		.amdhsa_float_denorm_mode_32 3
	.end_amdhsa_kernel

	.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx942
amdhsa.kernels:
  - .name: vector_add
    .symbol: vector_add.kd
    .args:
      - { .name: a, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: b, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: out, .offset: 16, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: count, .offset: 24, .size: 4, .value_kind: by_value }
    .kernarg_segment_size: 28
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 256
    .wavefront_size: 64
    .sgpr_count: 20
    .vgpr_count: 4
    .agpr_count: 0
...
	.end_amdgpu_metadata
