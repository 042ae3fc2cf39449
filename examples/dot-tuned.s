; dot.s as docs/tuning.md leaves it.

	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

	.text
	.globl dot
	.p2align 8
	.type dot,@function
dot:
	s_load_dwordx4 s[4:7], s[0:1], 0        ; x and y
	s_load_dwordx2 s[8:9], s[0:1], 16       ; sums
	s_load_dword s10, s[0:1], 24            ; rounds
	v_lshlrev_b32 v0, 2, v0
	v_mov_b32 v1, v0
	v_mov_b32 v4, 0
	s_waitcnt lgkmcnt(0)
round:
	global_load_dword v2, v1, s[4:5]
	global_load_dword v3, v1, s[6:7]
	s_waitcnt vmcnt(0)
	v_fmac_f32 v4, v2, v3
	v_add_u32 v1, 256, v1
	s_sub_u32 s10, s10, 1
	s_cmp_lg_u32 s10, 0
	s_cbranch_scc1 round
	global_store_dword v0, v4, s[8:9]
	s_endpgm

	.rodata
	.p2align 6
	.amdhsa_kernel dot
		.amdhsa_kernarg_size 28
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
		.amdhsa_next_free_sgpr 11
		.amdhsa_accum_offset 8
	.end_amdhsa_kernel

	.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx942
amdhsa.kernels:
  - .name: dot
    .symbol: dot.kd
    .kernarg_segment_size: 28
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .max_flat_workgroup_size: 64
    .sgpr_count: 11
    .vgpr_count: 5
    .args:
      - { .name: x, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: y, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: sums, .offset: 16, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: rounds, .offset: 24, .size: 4, .value_kind: by_value }
	.end_amdgpu_metadata
