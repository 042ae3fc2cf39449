; The inner loop of a matrix product with an 8 x 8 tile for each lane, written as such kernels are: nested macros,
; symbolic registers and conditionals. It expands to about 1,300 instructions. It is for timing, not for running.

	.set tile, 8
	.set depth, 16
	.set v_address, 0
	.set v_lds, 1
	.set v_a, 4
	.set v_b, v_a + 2 * tile
	.set v_sum, v_b + 2 * tile
	.set s_input, 4
	.set s_output, 6
	.set s_count, 8

.macro wait_for_lds
	.if .amdgcn.gfx_generation_number >= 12
		s_wait_dscnt 0
	.else
		s_waitcnt lgkmcnt(0)
	.endif
.endm

.macro read_row first, offset
	.irp part, 0, 4
		ds_read_b128 v[\first+\part:\first+\part+3], v[v_lds] offset:\offset+4*\part
	.endr
.endm

.macro multiply_add row, column, buffer
	v_fmac_f32 v[v_sum+tile*\row+\column], v[v_a+tile*\buffer+\row], v[v_b+tile*\buffer+\column]
.endm

.macro outer_product buffer
	.set row, 0
	.rept tile
		.irpc column, 01234567
			multiply_add row, \column, \buffer
		.endr
		.set row, row + 1
	.endr
.endm

.macro step k, prefetch=1
	wait_for_lds
	.if \prefetch
		read_row v_a+tile*((\k+1)&1), 512*(\k+1)
		read_row v_b+tile*((\k+1)&1), 16384+512*(\k+1)
	.endif
	outer_product (\k&1)
.endm

.macro for_each_sum operation:vararg
	.set index, 0
	.rept tile * tile
		\operation
		.set index, index + 1
	.endr
.endm

	.text
	.globl product
	.p2align 8
	.type product,@function
product:
	s_load_dwordx4 s[s_input:s_output+1], s[0:1], 0
	s_load_dword s[s_count], s[0:1], 16
	for_each_sum v_mov_b32 v[v_sum+index], 0
.Lloop:
	read_row v_a, 0
	read_row v_b, 16384
	.set k, 0
	.rept depth - 1
		step k
		.set k, k + 1
	.endr
	step k, prefetch=0
	s_sub_u32 s[s_count], s[s_count], depth
	s_cmp_gt_i32 s[s_count], 0
	s_cbranch_scc1 .Lloop
	for_each_sum global_store_dword v[v_address], v[v_sum+index], s[s_output:s_output+1] offset:4*index
	s_endpgm
	.size product, .-product

	.rodata
	.p2align 6
	.amdhsa_kernel product
		.amdhsa_group_segment_fixed_size 32768
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_next_free_vgpr v_sum + tile * tile
		.amdhsa_next_free_sgpr s_count + 1
		; Only CDNA has the next field: the benchmark removes the comment mark there.
		;cdna .amdhsa_accum_offset v_sum + tile * tile
	.end_amdhsa_kernel

	.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: product
    .symbol: product.kd
    .args:
      - { .name: input, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: output, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: count, .offset: 16, .size: 4, .value_kind: by_value }
    .kernarg_segment_size: 20
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 32768
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 256
    .wavefront_size: 64
    .sgpr_count: 16
    .vgpr_count: 100
...
	.end_amdgpu_metadata
