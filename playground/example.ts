import type { Work } from './work';

export const EXAMPLE: Work = {
  processor: 'gfx1100',
  waveSize: 32,
  isPristine: true,
  source: `; y[i] = a * x[i] + y[i]
.macro wait_for counter
  s_waitcnt \\counter(0)
.endm

saxpy:
  s_load_b128 s[4:7], s[0:1], 0
  s_load_b64 s[8:9], s[0:1], 16
  v_lshl_add_u32 v0, s2, 8, v0
  wait_for lgkmcnt
  v_cmp_gt_u32 vcc_lo, s9, v0
  s_and_saveexec_b32 s0, vcc_lo
  s_cbranch_execz done

  v_lshlrev_b32 v0, 2, v0
  global_load_b32 v1, v0, s[4:5]
  global_load_b32 v2, v0, s[6:7]
  wait_for vmcnt
  v_fma_f32 v2, s8, v1, v2
  global_store_b32 v0, v2, s[6:7] glc
done:
  s_endpgm
`,
};

/** Where the cursor starts. */
export const EXAMPLE_LINE = 19;
