import { parseArgs } from 'node:util';
import type { DebugOptions } from '../assembler/options';
import { type OperatingSystem, systemNamed } from '../object/header';
import { nearest } from '../target/suggest';
import { expandArgumentFiles } from './argument-files';
import { CommandError } from './command-error';
import type * as FlagRules from './flag-rules';

const VALUE = { type: 'string' } as const;
const SWITCH = { type: 'boolean' } as const;
const OPTIONS = {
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
type FlagName = keyof typeof OPTIONS;

/** Those that only some kinds of work take. */
const RESTRICTED = [
  'object',
  'kernel',
  'extract',
  'replace',
  'compress',
  'editable',
  'line-numbers',
  'source',
  'no-undefined',
] as const;

const FILE_TYPES = ['asm', 'obj', 'hsaco', 'bundle', 'bin', 'ts', 'null'] as const;
export type FileType = (typeof FILE_TYPES)[number];

export interface Flags {
  /** Absent for standard input. */
  readonly input: string | undefined;
  /** All of them, for `-out-dir`, for linking and for a bundle. */
  readonly inputs: readonly string[];
  readonly outputDirectory: string | undefined;
  /** Absent for standard output. */
  readonly output: string | undefined;
  readonly processor: string | undefined;
  readonly attributes: readonly string[];
  readonly system: OperatingSystem | undefined;
  readonly fileType: FileType;
  readonly includeDirectories: readonly string[];
  readonly symbols: Readonly<Record<string, bigint>>;
  readonly describe: string | undefined;
  readonly colour: boolean | undefined;
  readonly showEncoding: boolean;
  readonly hazards: 'check' | 'fix' | undefined;
  readonly longBranches: boolean;
  readonly disassemble: boolean;
  readonly explain: boolean;
  readonly list: boolean;
  readonly json: boolean;
  /** The number of a code object in its file. */
  readonly object: number | undefined;
  readonly kernel: string | undefined;
  readonly extract: boolean;
  /** The file with the new code object. */
  readonly replace: string | undefined;
  readonly compression: 'zlib' | 'zstd' | undefined;
  readonly editable: boolean;
  readonly lineNumbers: boolean;
  readonly source: boolean;
  readonly noUndefined: boolean;
  readonly codeObjectVersion: 4 | 5 | 6 | undefined;
  readonly warnings: 'error' | 'ignore' | undefined;
  readonly debug: DebugOptions;
  readonly help: boolean;
  readonly version: boolean;
}

function refuse(message: string): never {
  throw new CommandError(message);
}

const takesValue = (word: string): boolean =>
  word[0] === '-' && OPTIONS[word.replace(/^--?/, '') as FlagName]?.type === 'string';

/** llvm-mc takes `-flag` as well as `--flag`, and `-Idirectory`. The word after a flag that needs a value is that value. */
function withTwoDashes(words: readonly string[]): string[] {
  let isValue = false;
  let flagsEnded = false;
  return words.map((word) => {
    const plain = isValue || flagsEnded || !/^-./.test(word);
    flagsEnded ||= !plain && word === '--';
    const flag = plain
      ? word
      : word
          .replace(/^-I(?=[^=])/, '-I=')
          .replace(/^-h$/, '-help')
          .replace(/^--?/, '--');
    isValue = !plain && takesValue(flag);
    return flag;
  });
}

/** Each flag's values in order; a switch has `true` or `false`. */
function readWords(words: readonly string[]): { given: Map<FlagName, string[]>; files: string[] } {
  const { tokens, positionals } = parseArgs({
    args: withTwoDashes(words),
    options: OPTIONS,
    strict: false,
    tokens: true,
  });
  const given = new Map<FlagName, string[]>();
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    if (!Object.hasOwn(OPTIONS, token.name)) {
      const [near] = nearest(token.name, Object.keys(OPTIONS));
      refuse(
        `Unknown command line argument '-${token.name}'; ${near ? `did you mean -${near}?` : '-help lists the flags'}`,
      );
    }
    const name = token.name as FlagName;
    const isSwitch = OPTIONS[name].type === 'boolean';
    const value = token.value ?? (isSwitch ? 'true' : refuse(`-${name} requires a value`));
    if (isSwitch && !/^(true|false|0|1)$/i.test(value)) refuse(`-${name} is true or false, and not '${value}'`);
    given.set(name, [...(given.get(name) ?? []), value]);
  }
  return { given, files: positionals };
}

function parseSymbol(definition: string): [string, bigint] {
  const [, name, sign, digits] =
    /^([^=]+)=(-?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i.exec(definition) ??
    refuse(`defsym must be of the form: sym=value, with an integer as the value: '${definition}'`);
  const magnitude = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  return [name, sign ? -magnitude : magnitude];
}

function parsePrefix(mapping: string): [string, string] {
  const [, from, to] =
    /^([^=]*)=(.*)$/s.exec(mapping) ?? refuse(`-fdebug-prefix-map takes OLD=NEW, and not '${mapping}'`);
  return [from, to];
}

function parseSystem(triple: string | undefined, architecture: string | undefined): OperatingSystem | undefined {
  const parts = triple?.split('-');
  const named = architecture ?? parts?.[0] ?? 'amdgcn';
  if (named !== 'amdgcn')
    refuse(`unable to get target for '${architecture ?? triple}': the only architecture is amdgcn`);
  return parts && (parts.map(systemNamed).find((system) => system !== 'none') ?? 'none');
}

function checkMany(directory: string, files: readonly string[], namesOutput: boolean): void {
  if (directory === '') refuse('-out-dir requires a value');
  if (namesOutput) refuse('-o and -out-dir exclude each other');
  if (files.length === 0 || files.includes('-'))
    refuse('-out-dir names each output after its input, so it needs files');
}

export function parseFlags(words: readonly string[]): Flags {
  const { given, files } = readWords(expandArgumentFiles(words, takesValue));
  const all = (name: FlagName): string[] => given.get(name) ?? [];
  const last = (name: FlagName): string | undefined => all(name).at(-1);
  const isOn = (name: FlagName): boolean => /^(true|1)$/i.test(last(name) ?? '');
  const named = (file: string | undefined): string | undefined => (file === '-' ? undefined : file);

  if (given.has('out-dir')) checkMany(last('out-dir')!, files, given.has('o'));
  else if (files.length > 1 && !/^(hsaco|bundle)$/.test(last('filetype') ?? '')) {
    const others = '-out-dir, -filetype=hsaco and -filetype=bundle take many';
    refuse(`there can be one input file, and there are ${files.length}: ${files.join(', ')}; ${others}`);
  }
  const fileType =
    FILE_TYPES.find((type) => type === (last('filetype') ?? 'asm')) ??
    refuse(`-filetype cannot be '${last('filetype')}'; the types are ${FILE_TYPES.join(', ')}`);
  if (isOn('disassemble') && isOn('assemble')) refuse('-assemble and -disassemble exclude each other');
  if (isOn('disassemble') && ['obj', 'hsaco', 'bundle'].includes(fileType)) {
    refuse(`-disassemble writes text, not -filetype=${fileType}; it knows an object file by its contents`);
  }
  if (isOn('explain') && fileType !== 'asm' && !(fileType === 'bin' && isOn('disassemble'))) {
    refuse(`-explain and -filetype=${fileType} exclude each other`);
  }
  for (const name of ['fix-hazards', 'long-branches'] as const) {
    if (isOn(name) && isOn('disassemble'))
      refuse(`-${name} changes code as it is assembled: disassemble first, then assemble with it`);
  }
  if (isOn('check-hazards') && isOn('disassemble') && (isOn('explain') || fileType === 'ts')) {
    refuse(
      `-check-hazards needs the lines of a disassembly, which ${isOn('explain') ? '-explain' : '-filetype=ts'} does not write`,
    );
  }
  if (isOn('json') && !isOn('explain') && !isOn('list') && !given.has('describe')) {
    refuse('-json goes with -explain, -list or -describe');
  }
  const isUsed = (name: FlagName): boolean => (OPTIONS[name].type === 'boolean' ? isOn(name) : given.has(name));
  if (RESTRICTED.some((name) => given.has(name)) || fileType === 'bundle') {
    (require('./flag-rules') as typeof FlagRules).checkCombination(isUsed, fileType, files);
  }
  const choice = <Value extends string | number>(name: FlagName, values: readonly Value[]): Value | undefined =>
    given.has(name)
      ? (values.find((value) => String(value) === last(name)) ??
        refuse(`-${name} cannot be '${last(name)}'; it takes ${values.join(', ')}`))
      : undefined;
  choice('output-asm-variant', [0]);
  choice('compress-debug-sections', ['none']);
  if (!/^[1-9]\d*$/.test(last('object') ?? '1'))
    refuse(`-object is a number that -list shows, from 1 on, and not '${last('object')}'`);
  return {
    input: named(files[0]),
    inputs: files,
    outputDirectory: last('out-dir'),
    output: named(last('o')),
    processor: last('mcpu') || undefined,
    attributes: all('mattr').flatMap((list) => list.split(',')),
    system: parseSystem(last('triple'), last('arch')),
    fileType,
    includeDirectories: all('I'),
    symbols: Object.fromEntries(all('defsym').map(parseSymbol)),
    describe: last('describe'),
    colour: given.has('color') ? isOn('color') : undefined,
    showEncoding: isOn('show-encoding'),
    hazards: isOn('fix-hazards') ? 'fix' : isOn('check-hazards') ? 'check' : undefined,
    longBranches: isOn('long-branches'),
    disassemble: isOn('disassemble'),
    explain: isOn('explain'),
    list: isOn('list'),
    json: isOn('json'),
    object: given.has('object') ? Number(last('object')) : undefined,
    kernel: last('kernel'),
    extract: isOn('extract'),
    replace: last('replace'),
    compression: choice('compress', ['zlib', 'zstd']),
    editable: isOn('editable'),
    lineNumbers: isOn('line-numbers'),
    source: isOn('source'),
    noUndefined: isOn('no-undefined'),
    codeObjectVersion: choice('amdhsa-code-object-version', [4, 5, 6]),
    warnings: isOn('no-warn') || isOn('W') ? 'ignore' : isOn('fatal-warnings') ? 'error' : undefined,
    debug: {
      lines: isOn('g'),
      version: choice('dwarf-version', [2, 3, 4, 5]),
      directory: last('fdebug-compilation-dir'),
      mainFile: last('main-file-name'),
      prefixMap: Object.fromEntries(all('fdebug-prefix-map').map(parsePrefix)),
    },
    help: isOn('help'),
    version: isOn('version'),
  };
}
