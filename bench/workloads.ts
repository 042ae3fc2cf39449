/** The instructions and the sources that are measured. */
import type { Target } from '../src';
import { randomInstructions } from '../test/support/random-instructions';
import { spawnSync } from 'node:child_process';
import { llvmMc, type Settings } from './harness';

/** Under names that gfx942, gfx1100 and gfx1250 all take. */
export const MEMORY_MIX = [
  'global_load_dword v1, v0, s[4:5] offset:16',
  'global_load_dwordx4 v[4:7], v[2:3], off offset:64',
  'global_store_dwordx2 v0, v[8:9], s[6:7]',
  'buffer_load_dword v10, v0, s[8:11], s3 offen offset:256',
  'buffer_store_dwordx4 v[4:7], off, s[12:15], s2 offset:32',
  'flat_load_dwordx2 v[12:13], v[2:3] offset:8',
  'scratch_store_dword off, v1, s1 offset:4',
  'ds_read_b128 v[16:19], v14 offset:512',
  'ds_write_b32 v14, v1 offset:128',
  'ds_add_u32 v15, v10',
];

export const hotMix = (processor: string): string[] => [
  's_load_dwordx2 s[4:5], s[0:1], 8',
  ...MEMORY_MIX.filter((_, index) => index % 3 === 0),
  processor === 'gfx1250' ? 's_wait_loadcnt 0' : 's_waitcnt vmcnt(0)',
  'v_mov_b32 v2, s3',
  'v_add_f32 v3, v1, v10',
  'v_mul_f32 v11, 0.5, v3',
  'v_fma_f32 v20, v16, s2, v11',
  'v_lshlrev_b32 v14, 2, v0',
  'v_and_b32 v15, 0xff00, v14',
  's_add_u32 s6, s6, 64',
  's_lshl_b32 s7, s2, 3',
  's_cmp_lt_u32 s6, s16',
];

function shuffled<Item>(items: readonly Item[]): Item[] {
  let state = 1;
  const keyed = items.map((item) => ({ item, key: (state = (state * 48271) % 0x7fffffff) }));
  return keyed.sort((first, second) => first.key - second.key).map(({ item }) => item);
}

/** A mnemonic may have dozens of forms, and there are hundreds of dual-issue pairs. None is to outweigh the rest. */
const LINES_PER_MNEMONIC = 6;

const pools = new Map<string, string[]>();

/**
 * Random valid lines of every opcode, shuffled. With LLVM, those that it refuses or encodes otherwise are left
 * out, since both sides must do the same work; `npm run test:llvm` is what looks at them.
 */
export function mixedLines({ withLlvm }: Settings, target: Target): string[] {
  if (pools.has(target.processor)) return pools.get(target.processor)!;
  const counts = new Map<string, number>();
  let pool = shuffled(randomInstructions(target.set, 1, 3)).filter(({ text }) => {
    const mnemonic = text.split(' ')[0];
    counts.set(mnemonic, (counts.get(mnemonic) ?? 0) + 1);
    return counts.get(mnemonic)! <= LINES_PER_MNEMONIC;
  });
  if (withLlvm) {
    const [program, ...args] = llvmMc(target.processor, '-show-encoding');
    const input = pool.map(({ text }, index) => `line${index}: ${text}\n`).join('');
    const { stdout } = spawnSync(program, args, { input, encoding: 'utf8', maxBuffer: 1 << 30 });
    const listed = stdout.matchAll(/^line(\d+):\s+.*; encoding: \[(.*)\]/gm);
    const encodings = new Map(
      Array.from(listed, ([, index, bytes]) => [Number(index), bytes.split(',').map(Number).join()]),
    );
    pool = pool.filter(({ bytes }, index) => encodings.get(index) === bytes!.join());
  }
  pools.set(
    target.processor,
    shuffled(pool).map(({ text }) => text),
  );
  return pools.get(target.processor)!;
}

export const sourceOf = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

export const repeated = (lines: readonly string[], count: number): string =>
  sourceOf(count, (index) => lines[index % lines.length]);

/** Each label has a branch to the next. */
export const labelSource = (count: number): string =>
  `${sourceOf(count, (index) => `block${index}: s_cbranch_scc0 block${index + 1}`)}block${count}: s_endpgm\n`;

export const macroCallSource = (count: number): string =>
  '.macro scale result, input\n  v_mul_f32 v[\\result], 0.5, v[\\input+1]\n.endm\n' +
  sourceOf(count, (index) => `scale ${index % 251}, ${index % 239}`);
