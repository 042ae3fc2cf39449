; Two kernels that reach code and data in every way that a code object can, for gfx900.
	.text
	.type helper,@function
helper:
	s_setpc_b64 s[30:31]
	.size helper, .-helper

	.globl first, second
	.p2align 8
	.type first,@function
first:
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, table@rel32@lo+12
	s_addc_u32 s5, s5, table@rel32@hi+20
	s_getpc_b64 s[6:7]
	s_add_u32 s6, s6, helper@rel32@lo+4
	s_addc_u32 s7, s7, helper@rel32@hi+12
	s_getpc_b64 s[8:9]
	s_add_u32 s8, s8, imported@gotpcrel32@lo+4
	s_addc_u32 s9, s9, imported@gotpcrel32@hi+12
	s_getpc_b64 s[10:11]
	s_add_u32 s10, s10, buffer@rel32@lo+4
	s_addc_u32 s11, s11, buffer@rel32@hi+12
.Lloop:
	s_cbranch_scc0 .Ldone
	s_branch .Lloop
.Ldone:
	s_endpgm
	.size first, .-first

	.p2align 8
	.type second,@function
second:
	s_endpgm
	.size second, .-second

	.rodata
	.type table,@object
table:
	.long 10, 20, 30, 40
	.size table, 16

	.p2align 6
	.amdhsa_kernel first
		.amdhsa_group_segment_fixed_size 512
		.amdhsa_kernarg_size 8
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_next_free_vgpr 1
		.amdhsa_next_free_sgpr 32
	.end_amdhsa_kernel
	.amdhsa_kernel second
		.amdhsa_next_free_vgpr 1
		.amdhsa_next_free_sgpr 1
	.end_amdhsa_kernel

	.data
	.p2align 3
	.globl pointers
	.type pointers,@object
pointers:
	.quad table+4, helper, pointers+8, imported
	.size pointers, 32
	.globl imported

	.bss
	.type buffer,@object
buffer:
	.zero 100
	.size buffer, 100

	.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: first
    .symbol: first.kd
    .args:
      - { .name: out, .offset: 0, .size: 8, .value_kind: global_buffer }
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 512
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 64
    .wavefront_size: 64
    .sgpr_count: 38
    .vgpr_count: 1
	.end_amdgpu_metadata
