/* Every flag, and whether it takes a value. `flag-rules.ts` says where each applies. */

const VALUE = { type: 'string' } as const;
const SWITCH = { type: 'boolean' } as const;
export const OPTIONS = {
  mcpu: VALUE,
  mattr: VALUE,
  triple: VALUE,
  arch: VALUE,
  filetype: VALUE,
  o: VALUE,
  'out-dir': VALUE,
  I: VALUE,
  defsym: VALUE,
  describe: VALUE,
  'show-encoding': SWITCH,
  check: SWITCH,
  analyze: SWITCH,
  'check-hazards': SWITCH,
  'fix-hazards': SWITCH,
  'long-branches': SWITCH,
  color: SWITCH,
  assemble: SWITCH,
  disassemble: SWITCH,
  explain: SWITCH,
  list: SWITCH,
  json: SWITCH,
  object: VALUE,
  kernel: VALUE,
  extract: SWITCH,
  replace: VALUE,
  compress: VALUE,
  editable: SWITCH,
  'line-numbers': SWITCH,
  source: SWITCH,
  'no-undefined': SWITCH,
  'amdhsa-code-object-version': VALUE,
  'fatal-warnings': SWITCH,
  'no-warn': SWITCH,
  W: SWITCH,
  g: SWITCH,
  'dwarf-version': VALUE,
  'fdebug-compilation-dir': VALUE,
  'fdebug-prefix-map': VALUE,
  'main-file-name': VALUE,
  'compress-debug-sections': VALUE,
  'output-asm-variant': VALUE,
  // In llvm-mc, none of these changes what a GPU loads, or the instructions of a listing.
  'incremental-linker-compatible': SWITCH,
  'large-code-model': SWITCH,
  'mc-relax-all': SWITCH,
  n: SWITCH,
  'no-deprecated-warn': SWITCH,
  'no-exec-stack': SWITCH,
  'no-type-check': SWITCH,
  'position-independent': SWITCH,
  'preserve-comments': SWITCH,
  'print-imm-hex': SWITCH,
  help: SWITCH,
  version: SWITCH,
} as const;
export type FlagName = keyof typeof OPTIONS;

export const FILE_TYPES = ['asm', 'obj', 'hsaco', 'bundle', 'bin', 'ts', 'null'] as const;
export type FileType = (typeof FILE_TYPES)[number];

export const DEBUG_FLAGS: readonly FlagName[] = [
  'g',
  'dwarf-version',
  'fdebug-compilation-dir',
  'fdebug-prefix-map',
  'main-file-name',
];
