/* Holds defs/effects.json to LLVM's own instruction tables, for the recorded vector of every form. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { DecodedInstruction } from '../../src/decode/instruction';
import { catalogueOf, InstructionList } from '../../src/flow/instruction-list';
import { load, TARGETS } from '../support/targets';

/** The bits of LLVM's `SIInstrFlags` that stand for each kind. */
const KIND_FLAGS: Record<string, number[]> = {
  salu: [0],
  valu: [1],
  dpp: [15],
  trans: [16],
  smem: [19],
  vmem: [17, 18, 20, 21, 22, 24],
  export: [23],
  ds: [25],
  'lds-direct': [28],
  'float-atomic': [53],
  dot: [55],
};

/** Where we differ from the tables, and why. Each pattern is for `PROCESSOR TEXT: DIFFERENCE`. */
const KNOWN: [reason: string, pattern: RegExp][] = [
  // The tables hold what a compiler must not move or drop.
  ['counters are no registers', /only LLVM \w+ (async|tensor)cnt$/],
  ['loads to LDS are scheduled as VALU', /(lds|_lds_).*only LLVM call it valu$/],
  ['these do nothing', / (ds_nop|v_illegal_e32): only LLVM read (m0|exec)$/],
  ['the scratch base is not followed', / (s_)?(flat|scratch)_.*only LLVM read flat_scratch$/],
  ['M0 limits LDS only before gfx9', /^gfx(9\w\w|1\d+) ds_.*only LLVM read m0$/],
  ['interpolation in VGPRs needs no M0', /^gfx1[12]\d+ v_interp_.*only LLVM read m0$/],
  ['only some hardware registers are MODE', / s_([gs]etreg|set_gpr_idx_(idx|mode)).*only LLVM \w+ mode$/],
  ['these do not round', / v_(s?mfmac?|pack)_.*only LLVM read mode$/],
  ['SCC is written late, and not read', / s_barrier_signal_isfirst .*only LLVM read scc$/],
  ['what DPP leaves alone is not read', /(_dpp|quad_perm|row_|dpp8|wave_).*only LLVM read an operand$/],
  ['we name the half that is written', / ds_\w+_d16.*only LLVM read an operand$/],
  ['an image atomic returns only on request', / image_atomic_.*only LLVM write an operand$/],
  ['a relative destination is a destination', / [sv]_movrel\w*d.*only (LLVM read|we write) /],
  // The tables leave out what a compiler says elsewhere, or never emits.
  ['these keep a part of their destination', / (s_cmovk?_|s_bitset|v_cvt_pkaccum|v_pk_fmac).*only we read /],
  ['so does SDWA', /UNUSED_PRESERVE.*only we read an operand$|_sdwa .*dst_sel:[BW].*only we read an operand$/],
  ['GDS takes its base from M0', / gds: only we read m0$/],
  ['these take M0 as their relatives do', / (s_set_gpr_idx_mode|v_interp_p2_f16).*only we read m0$/],
  ['these are masked as their relatives are', / v_(movrelsd_2|swaprel)_.*only we read exec$/],
  ['forks and joins switch lanes', / s_cbranch_(join|._fork) .*only we \w+ exec$/],
  ['the loop keeps half of EXEC there', / s_subvector_loop_.*only we write an operand$/],
  ['every float instruction is taken to depend on MODE', / [sv]_\w*_b?f(16|32|64).*only we read mode$/],
  ['these set bits of MODE', / s_(setvskip|set_vgpr_msb) .*only (we \w+ mode|LLVM write scc)$/],
  ['an SDWA comparison names its destination', / v_cmp_class_\w+_sdwa .*only LLVM write vcc$/],
  [
    'some forms lack the flag of their relatives',
    / v_(dot\w+_dpp|\w+_clamp_f64|tanh_bf16_e64_dpp).*only we call it (dot|trans)$/,
  ],
  ['tensors move through vector memory', / tensor_.*only we call it vmem$/],
  // What we do not know.
  ['before gfx10 the bits do not say how long an address is', /^gfx[6-9]\w\w image_.*only LLVM read an operand$/],
  ['the ray that is written back is a part of an operand', / image_bvh(8|_dual)_.*only LLVM write an operand$/],
  ['the distances of this product do not use its passes', /^gfx950 v_mfma_f64_16x16x4_f64.*8 passes, not 16$/],
];

/** One name for each 32 bits, in which a numbered register is `v7`. */
function oursAsUnits(name: string): string[] {
  const [, file, first, last = first] = /^([sva]|ttmp)\[?(\d+)(?::(\d+)\])?/.exec(name) ?? [];
  if (file) return Array.from({ length: +last - +first + 1 }, (_, index) => file + (+first + index));
  return name.startsWith('hwreg') ? [] : [name.replace(/^src_|_(lo|hi)$/g, '')];
}

function llvmsAsUnits(name: string): string[] {
  const numbered = Array.from(
    name.matchAll(/(?:([SVA])GPR|TTMP)(\d+)/g),
    ([, file = 'ttmp', n]) => file.toLowerCase() + n,
  );
  if (numbered.length > 0) return numbered;
  const special = name
    .toLowerCase()
    .replace(/^src_|_(lo|hi|ci|vi|gfx\w+)(?=_|$)/g, '')
    .replace(/^flat_scr$/, 'flat_scratch');
  return special.startsWith('sgpr_null') || special === '' ? [] : [special];
}

function differences(verb: string, ours: readonly string[], llvms: readonly string[]): string[] {
  const only = (some: readonly string[], others: readonly string[], who: string) =>
    some
      .filter((each) => !others.includes(each))
      .map((each) => `only ${who} ${verb} ${each.replace(/^([sva]|ttmp)\d+$/, 'an operand')}`);
  return [...only(ours, llvms, 'we'), ...only(llvms, ours, 'LLVM')];
}

const folder = mkdtempSync(path.join(tmpdir(), 'instruction-facts-'));
const program = path.join(folder, 'instruction-facts');
const found = new Set<string>();
let compared = 0;

async function compare(name: string, vectors: string[][]): Promise<void> {
  const target = await load(name);
  const [processor, ...features] = name.split(',');
  const input = vectors.map(([, text]) => `${text}\n`).join('');
  const answers = execFileSync(program, [processor, features.join()], { input, encoding: 'utf8', stdio: 'pipe' });
  answers
    .split('\n')
    .slice(0, -1)
    .forEach((answer, index) => {
      compared++;
      const [reads, writes, flags, latency] = answer.split('\t');
      const code = Buffer.from(vectors[index][0], 'hex');
      const ours = target.decode(code)[0] as DecodedInstruction;
      const { kinds, passes } = new InstructionList(catalogueOf(target.set), code).operationOf(0).effect;
      const llvmsKinds = Object.keys(KIND_FLAGS).filter((kind) =>
        KIND_FLAGS[kind].some((bit) => (BigInt(flags) >> BigInt(bit)) & 1n),
      );
      for (const difference of [
        ...differences('read', ours.reads.flatMap(oursAsUnits), reads.split(' ').flatMap(llvmsAsUnits)),
        ...differences('write', ours.writes.flatMap(oursAsUnits), writes.split(' ').flatMap(llvmsAsUnits)),
        ...differences(
          'call it',
          kinds.filter((kind) => kind in KIND_FLAGS),
          llvmsKinds,
        ),
        ...(kinds.includes('mfma') && +latency > 0 && passes !== +latency ? [`${passes} passes, not ${latency}`] : []),
      ]) {
        found.add(`${processor} ${vectors[index][1]}: ${difference}`);
      }
    });
}

beforeAll(async () => {
  const config = (flag: string) => execFileSync('llvm-config-22', [flag], { encoding: 'utf8' }).trim();
  const flags = ['-std=c++17', '-fno-rtti', `-I${config('--includedir')}`, `-L${config('--libdir')}`, '-lLLVM'];
  execFileSync('clang++-22', [`${__dirname}/instruction-facts.cpp`, '-o', program, ...flags]);
  for (const generation of Object.keys(TARGETS)) {
    const text = readFileSync(`${__dirname}/../instructions/vectors/${generation}.tsv`, 'utf8');
    for (const section of text.split(/^# /m).slice(1)) {
      const [name, ...rows] = section.trimEnd().split('\n');
      await compare(
        name,
        rows.map((row) => row.split('\t')),
      );
    }
  }
}, 120_000);

afterAll(() => rmSync(folder, { recursive: true }));

test('reads, writes, units and passes are those of LLVM', () => {
  expect(compared).toBeGreaterThan(14_000);
  expect([...found].filter((each) => !KNOWN.some(([, pattern]) => pattern.test(each))).slice(0, 50)).toEqual([]);
});

test('each known difference still occurs', () => {
  expect(KNOWN.filter(([, pattern]) => ![...found].some((each) => pattern.test(each)))).toEqual([]);
});
