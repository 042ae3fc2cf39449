/* The kinds of docs/differences.md that random instructions can meet. Each excuses only the outcome that the page states. */

export interface Difference {
  /** Words of the page that state it. */
  readonly stated: string;
  /** Of the line, with ` @ ` and the target after it. */
  readonly line?: RegExp;
  /** Of our error, or `accepted`. */
  readonly ours: RegExp;
  /** Of llvm-mc's listing, or of `error: ` and its message. */
  readonly theirs: RegExp;
}

const ACCEPTED = /^accepted$/;
const ENCODED = /^(?!error)/;
const NO_MODIFIER = /cannot take (sext|abs)|no such source modifier/;

export const DIFFERENCES: readonly Difference[] = [
  {
    stated: 'whose code needs eight bits',
    ours: /is src_\w+, and the code of this register does not fit/,
    theirs: ENCODED,
  },
  {
    stated: 'whose code needs eight bits',
    line: /^s_\w*(load|store|atomic|discard|probe|prefetch)/,
    ours: /offset is src_/,
    theirs: ENCODED,
  },
  { stated: 'The hardware would read another value', ours: /the hardware reads/, theirs: ENCODED },
  { stated: "as a barrier's number", line: /^s_\w*barrier/, ours: /ssrc0 is (null|src_)/, theirs: ENCODED },
  { stated: '`abs` on `v_div_scale`', line: /^v_div_scale.*\|/, ours: NO_MODIFIER, theirs: ENCODED },
  { stated: 'on `v_interp` from gfx11 on', line: /^v_interp.*\|.*@ gfx1[12]/, ours: NO_MODIFIER, theirs: ENCODED },
  {
    stated: '`sext` on `v_pk_fmac_f16`',
    line: /^v_(pk_fmac_f16|cvt_pk_f32_[bf][fp]8).*sext/,
    ours: NO_MODIFIER,
    theirs: ENCODED,
  },
  {
    stated: '`sext` on a 16-bit DPP source',
    line: /^v_(\w+_[iu]16\w*|ldexp_f16|cmpx?_class_f16\w*)_dpp .*sext/,
    ours: NO_MODIFIER,
    theirs: ENCODED,
  },
  {
    stated: 'on a flat atomic without a result',
    line: /^(flat|global)_atomic.*_RETURN/,
    ours: /invalid th value/,
    theirs: ENCODED,
  },
  { stated: 'A second literal under `lit()`', line: /lit\(/, ours: /only one unique literal/, theirs: ENCODED },
  { stated: 'A literal beside a DPP word', line: /^\w+_dpp /, ours: /a literal cannot stand here/, theirs: ENCODED },
  {
    stated: 'own listing marks as invalid',
    ours: /invalid operand|not a valid operand|operands are not valid/,
    theirs: /\/\*Invalid (register|immediate)/,
  },
  {
    stated: 'a scalar as the pair of `v_cvt_scalef32_sr_pk_fp4_f32`',
    line: /^v_cvt_scalef32_sr_pk_fp4_f32/,
    ours: /src0 is (src_|-?\|?\d)/,
    theirs: ENCODED,
  },

  {
    stated: '`s_floor_f16 s0, 1.5`',
    line: /^s_\w+_f16 .*\b1\.5/,
    ours: /^accepted$|only one unique literal/,
    theirs: /0x3fc00000|\b0x0\b/,
  },
  { stated: '`s_setreg_imm32_b32 hwreg(...), -0.5`', line: /^s_setreg_imm32.*\.\d+ @/, ours: ACCEPTED, theirs: /, 0$/ },
  {
    stated: '`s_load_dword s0, s[0:1], lit(4)`',
    line: /^s_(buffer_)?load.*lit\(.*@ gfx7/,
    ours: ACCEPTED,
    theirs: ENCODED,
  },
  {
    stated: '`neg(4.0)` or `abs(-4.0)` in a dual-issue pair',
    line: /^v_dual.*(neg\(|\|)-?\d.*@ gfx125/,
    ours: /^accepted$|source modifier|a literal cannot stand here|different VGPR banks/,
    theirs: /^(?!error)|one dst register|different VGPR banks/,
  },
  {
    stated: '`sc1` on an `f64` atomic of AGPRs',
    line: /^(flat|global)_atomic_\w+_f64 .*\ba\[.* sc1 @ gfx9[45]/,
    ours: ACCEPTED,
    theirs: ENCODED,
  },

  {
    stated: '`lit()` in `v_pk_fmac_f16`',
    line: /^v_(pk_fmac|dot2c_f32|dot2acc_f32)_f16\w* .*lit\(/,
    ours: ACCEPTED,
    theirs: /^error/,
  },
  { stated: 'the addend of a bf16 `v_wmma`', line: /^v_wmma_bf16.*0\.159/, ours: ACCEPTED, theirs: /^error/ },
  { stated: '`sext()` of a constant', line: /sext\(-?\d/, ours: ACCEPTED, theirs: /^error: not a valid operand/ },
  {
    stated: '`op_sel_hi:[1,1,1]`, the default',
    line: /^v_dot2_.*op_sel_hi:\[1,1,1\].*@ gfx9[45]/,
    ours: ACCEPTED,
    theirs: /^error: invalid op_sel/,
  },
  {
    stated: 'pairs of `v_dual_dot2acc`',
    line: /v_dual_dot2acc.*@ gfx125/,
    ours: ACCEPTED,
    theirs: /^error: (src\d operands must use different|one dst register)/,
  },
  {
    stated: 'a pair of `v_dual_dot2acc` whose',
    line: /v_dual_dot2acc.*@ gfx125/,
    ours: /src1 operands must use different/,
    theirs: ENCODED,
  },
  {
    stated: 'AGPRs as the result of `global_atomic_add_f32`',
    line: /^global_atomic_(add_f32|pk_add_f16) a.*@ gfx9[45]/,
    ours: ACCEPTED,
    theirs: /^error: operands are not valid/,
  },
  {
    stated: 'read one VGPR as their first or as their second source',
    line: /^v_dual_\w+ v\d+, .*\b(v\d+)\b.* :: \w+ v\d+, .*\b\1\b.*@ gfx120/,
    ours: ACCEPTED,
    theirs: /^error: src[01] operands must use different/,
  },
];

export const isDocumented = (line: string, ours: string, theirs: string): boolean =>
  DIFFERENCES.some((each) => (each.line?.test(line) ?? true) && each.ours.test(ours) && each.theirs.test(theirs));
