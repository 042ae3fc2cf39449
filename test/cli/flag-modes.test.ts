/* Every flag in every mode: it changes what the command does, or is refused. */
import { readFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { type FlagName, OPTIONS } from '../../src/cli/flags/flag-names';
import { parseFlags } from '../../src/cli/flags';
import { kernelSource } from '../container/support';
import { workFolder } from './support';

const { inFolder, mc } = workFolder();

/** It lacks a wait, and has a word whose text would give other bits. */
const BODY = 's_load_dword s0, s[0:1], 0\ns_mov_b32 s1, s0\n.long 0xd1410000, 0x00080101\ns_endpgm';
const SOURCE = `.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\n${kernelSource('k', BODY)}`;

/** `#` is the source, which some flags need to be special. */
const MODES = {
  asm: '#',
  obj: '-filetype=obj #',
  hsaco: '-filetype=hsaco #',
  bundle: '-filetype=bundle #',
  bin: '-filetype=bin #',
  ts: '-filetype=ts #',
  null: '-filetype=null #',
  explain: '-explain #',
  replace: '-replace # plain.hipfb',
  linkObject: '-filetype=hsaco k.o',
  bundleObject: '-filetype=bundle k.hsaco',
  bundleBundle: '-filetype=bundle k.hipfb',
  replaceObject: '-replace k.hsaco plain.hipfb',
  disassemble: '-disassemble k.hsaco',
  disassembleBundle: '-disassemble k.hipfb',
  disassembleRaw: '-disassemble -filetype=bin -mcpu=gfx900 k.bin',
  disassembleHex: '-disassemble -mcpu=gfx900 k.hex',
  explainObject: '-disassemble -explain k.hsaco',
  listFile: '-list k.hipfb',
  extract: '-extract k.hipfb',
  list: '-list',
  describe: '-describe s_endpgm',
};
type Mode = keyof typeof MODES;

const ALL = Object.keys(MODES) as Mode[];
const SOURCES: Mode[] = ['asm', 'obj', 'hsaco', 'bundle', 'bin', 'ts', 'null', 'explain', 'replace'];
const OBJECT_INPUTS: Mode[] = ['linkObject', 'bundleObject', 'bundleBundle', 'replaceObject'];
const OBJECT_TEXT: Mode[] = ['disassemble', 'disassembleBundle'];
const TEXT: Mode[] = [...OBJECT_TEXT, 'disassembleRaw', 'disassembleHex'];
const CHOOSING: Mode[] = [...OBJECT_TEXT, 'replace', 'replaceObject', 'listFile', 'extract'];
/** Hex gets a warning for the word whose text would give other bits. */
const WARNING: Mode[] = [...SOURCES, 'disassembleHex'];
const DEBUG: Mode[] = ['obj', 'hsaco', 'bundle', 'replace'];
const except = (modes: Mode[], ...others: Mode[]) => modes.filter((mode) => !others.includes(mode));

interface Trial {
  readonly words: string;
  /** In both runs. */
  readonly beside?: string;
  /** What follows the source. */
  readonly more?: string;
  /** Where the run succeeds with the flag, and differs from that without it. */
  readonly changes?: Mode[];
  /** Where the flag makes the run fail, because the input does not fit it. */
  readonly fails?: Mode[];
  /** Where it is obeyed with nothing to show for it. Any other mode refuses it. */
  readonly holds?: Mode[];
}

const FAR = '.text\ns_branch far\n.rept 40000\ns_nop 0\n.endr\nfar: s_endpgm';
const debugTrial = (words: string, beside = '-g'): Trial => ({ words, beside, changes: DEBUG, holds: ['null'] });

const TRIALS: Partial<Record<FlagName, Trial>> = {
  mcpu: {
    words: '-mcpu=gfx1100',
    changes: ['list', 'describe', 'disassembleRaw', 'disassembleHex'],
    fails: except(ALL, 'list', 'describe', 'disassembleRaw', 'disassembleHex'),
  },
  mattr: { words: '-mattr=+wavefrontsize32', fails: [...SOURCES, ...TEXT, 'explainObject'] },
  triple: {
    words: '-triple=amdgcn--amdpal',
    fails: [...SOURCES, ...OBJECT_INPUTS, ...OBJECT_TEXT, 'explainObject'],
    holds: ['disassembleRaw', 'disassembleHex'],
  },
  arch: { words: '-arch=r600' },
  o: { words: '-o written', changes: except(ALL, 'null') },
  'out-dir': {
    words: '-out-dir folder',
    changes: [...except(SOURCES, 'bundle', 'null', 'replace'), 'linkObject', ...TEXT, 'explainObject', 'extract'],
    holds: ['null'],
  },
  I: { words: '-I included', more: '.include "nop.s"', changes: SOURCES },
  defsym: { words: '-defsym=N=1', more: '.if N\n.endif', changes: SOURCES },
  'show-encoding': { words: '-show-encoding', changes: ['asm', 'obj', 'null', ...TEXT] },
  'check-hazards': { words: '-check-hazards', changes: [...SOURCES, ...OBJECT_INPUTS, ...TEXT, 'listFile', 'extract'] },
  check: { words: '-check', changes: [...SOURCES, ...OBJECT_INPUTS, ...TEXT, 'listFile', 'extract'] },
  analyze: { words: '-analyze', changes: ['asm', ...TEXT] },
  'diagnostics-format': {
    words: '-diagnostics-format=json',
    more: '.warning "w"',
    changes: WARNING,
    holds: except(ALL, ...WARNING),
  },
  MD: { words: '-MD -MF absent/k.d -MT goal', fails: [...SOURCES, ...OBJECT_INPUTS] },
  MF: { words: '-MF absent' },
  MT: { words: '-MT goal' },
  MP: { words: '-MP' },
  persistent_worker: { words: '-persistent_worker' },
  'fix-hazards': { words: '-fix-hazards', changes: except(SOURCES, 'null'), holds: ['null'] },
  'long-branches': { words: '-long-branches', more: FAR, changes: SOURCES },
  color: { words: '-color', more: '.warning "w"', changes: WARNING, holds: except(ALL, ...WARNING) },
  'fatal-warnings': { words: '-fatal-warnings', more: '.warning "w"', fails: WARNING, holds: except(ALL, ...WARNING) },
  'no-warn': { words: '-no-warn', more: '.warning "w"', changes: WARNING, holds: except(ALL, ...WARNING) },
  assemble: { words: '-assemble', holds: [...SOURCES, ...OBJECT_INPUTS] },
  json: { words: '-json', changes: ['explain', 'explainObject', 'listFile', 'list', 'describe'] },
  object: { words: '-object=2', fails: [...CHOOSING, 'explainObject', 'disassembleHex'] },
  kernel: { words: '-kernel=absent', fails: [...CHOOSING, 'disassembleHex'] },
  compress: { words: '-compress=zlib', changes: ['bundle', 'bundleObject', 'bundleBundle'] },
  editable: { words: '-editable', changes: TEXT },
  'line-numbers': { words: '-line-numbers', changes: OBJECT_TEXT, fails: ['disassembleHex'] },
  source: { words: '-source', changes: OBJECT_TEXT, fails: ['disassembleHex'] },
  'no-undefined': {
    words: '-no-undefined',
    more: '.data\n.globl absent\n.quad absent',
    fails: ['hsaco'],
    holds: ['linkObject'],
  },
  'amdhsa-code-object-version': {
    words: '-amdhsa-code-object-version=4',
    changes: ['asm', ...DEBUG],
    holds: ['bin', 'ts', 'null', 'explain'],
  },
  g: debugTrial('-g', ''),
  'dwarf-version': debugTrial('-dwarf-version=5'),
  'fdebug-compilation-dir': debugTrial('-fdebug-compilation-dir=/elsewhere'),
  'fdebug-prefix-map': debugTrial('-fdebug-prefix-map=/=/elsewhere/'),
  'main-file-name': debugTrial('-main-file-name=other.s'),
};

/** They choose the mode, and are tried against each other. */
const ACTIONS = {
  list: '-list',
  describe: '-describe s_nop',
  disassemble: '-disassemble',
  extract: '-extract',
  replace: '-replace a',
  explain: '-explain',
  filetype: '-filetype=obj',
};

const words = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(' ');

function isRefusedAtOnce(line: string): boolean {
  try {
    parseFlags(line.split(' '));
    return false;
  } catch {
    return true;
  }
}

const results = new Map<string, ReturnType<typeof mc>>();
const run = (line: string) => results.get(line) ?? results.set(line, mc(line)).get(line)!;

function outcomeOf(mode: Mode, source: string, trial: Trial): string {
  const plain = words(MODES[mode].replace('#', source), trial.beside);
  const line = words(plain, trial.words);
  if (isRefusedAtOnce(line)) return 'refused';
  const flagged = run(line);
  if (flagged.err.includes('applies to code as it is assembled')) return 'refused';
  const base = run(plain);
  if (flagged.status !== 0) return base.status === 0 ? 'fails' : flagged.err;
  return base.status === 0 && flagged.err === base.err && flagged.bytes.equals(base.bytes) ? 'holds' : 'changes';
}

beforeAll(() => {
  writeFileSync(inFolder('k.s'), SOURCE);
  mkdirSync(inFolder('included'));
  writeFileSync(inFolder('included/nop.s'), '.text\ns_nop 0');
  for (const flags of [
    'obj k.s -o k.o',
    'hsaco -g k.s -o k.hsaco',
    'bundle k.hsaco -o k.hipfb',
    'bundle k.s -o plain.hipfb',
    'bin k.s -o k.bin',
  ])
    expect(mc(`-filetype=${flags}`)).toMatchObject({ status: 0, err: '' });
  writeFileSync(
    inFolder('k.hex'),
    Array.from(readFileSync(inFolder('k.bin')), (byte) => `0x${byte.toString(16)}`).join(' '),
  );
});

test('every flag has a trial, or is one of those that the manual says have no effect', () => {
  const manual = readFileSync(`${__dirname}/../../docs/command.md`, 'utf8');
  const [idle] = /are accepted and have no effect: [^]*?\n\n/.exec(manual)!;
  const others = Object.keys(OPTIONS).filter((name) => !(name in TRIALS || name in ACTIONS));
  expect(others.filter((name) => !new RegExp(`\`-${name}[=\`]`).test(idle))).toEqual(['lsp', 'W', 'help', 'version']);
});

test.each(Object.entries(TRIALS))(
  '-%s',
  (name, trial) => {
    const source = trial.more ? `${name}.s` : 'k.s';
    if (trial.more) writeFileSync(inFolder(source), `${SOURCE}${trial.more}\n`);
    const expected = (mode: Mode) =>
      (['changes', 'fails', 'holds'] as const).find((kind) => trial[kind]?.includes(mode));
    expect(Object.fromEntries(ALL.map((mode) => [mode, outcomeOf(mode, source, trial)]))).toEqual(
      Object.fromEntries(ALL.map((mode) => [mode, expected(mode) ?? 'refused'])),
    );
  },
  60_000,
);

test('of the flags that say what to do, only -disassemble and -explain go together', () => {
  const all = Object.values(ACTIONS);
  const pairs = all.flatMap((one, index) => all.slice(index + 1).map((other) => words(one, other)));
  expect(pairs.filter((pair) => !isRefusedAtOnce(pair))).toEqual(['-disassemble -explain']);
});

test.each([
  ['-filetype=hsaco -fix-hazards k.s k.o', 'k.o: -fix-hazards applies to code as it is assembled'],
  ['-filetype=hsaco -g -out-dir folder k.o', 'k.o: -g applies to code as it is assembled'],
  ['-filetype=bundle -mcpu=gfx900,gfx942 k.hsaco', '-mcpu names gfx942, and no input is a source or is for that'],
  ['-check-hazards -no-warn k.s', '-check-hazards needs the warnings that -no-warn drops'],
  ['-fatal-warnings -W k.s', '-fatal-warnings needs the warnings'],
  ['-describe s_nop k.s', '-describe reads no file'],
  ['-triple=amdgcn--amdpal -amdhsa-code-object-version=5', 'goes with a -triple for amdhsa'],
])('%s is refused', (flags, message) => {
  expect(mc(flags)).toMatchObject({ status: 1, out: '', err: expect.stringContaining(message) });
});

test('a flag for sources is obeyed where there is one beside the objects', () => {
  writeFileSync(inFolder('needs.s'), '.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\n.include "nop.s"');
  expect(mc('-filetype=hsaco -I included needs.s k.o')).toMatchObject({ status: 0, err: '' });
  expect(mc('-filetype=hsaco -I included -out-dir folder needs.s k.o')).toMatchObject({ status: 0, err: '' });
});

test.each([
  ['-MMD', '-MD writes a dependency file'],
  ['-DX=1', '-defsym=NAME=VALUE sets a symbol'],
  ['-c', '-filetype=obj writes an object'],
  ['-x', 'the input is assembly source'],
  ['-march=gfx900', '-mcpu names the processor'],
  ['-q', '-help lists the flags'],
  ['-fPIC', '-help lists the flags'],
  ['-i', 'did you mean -I?'],
  ['-mcp', 'did you mean -mcpu?'],
])('%s gets advice that fits it', (flag, advice) => expect(() => parseFlags([flag])).toThrow(`; ${advice}`));
