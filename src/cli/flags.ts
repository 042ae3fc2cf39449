import { parseArgs } from 'node:util';
import { type OperatingSystem, systemNamed } from '../object/header';
import { nearest } from '../target/suggest';
import { expandArgumentFiles } from './argument-files';
import { CommandError } from './command-error';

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
  help: SWITCH,
  version: SWITCH,
} as const;
type FlagName = keyof typeof OPTIONS;

const FILE_TYPES = ['asm', 'obj', 'hsaco', 'bin', 'ts', 'null'] as const;
export type FileType = (typeof FILE_TYPES)[number];

export interface Flags {
  /** Absent for standard input. */
  readonly input: string | undefined;
  /** With `-out-dir`, all of them. */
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
  else if (files.length > 1) {
    refuse(`there can be one input file, and there are ${files.length}: ${files.join(', ')}; -out-dir takes many`);
  }
  const fileType =
    FILE_TYPES.find((type) => type === (last('filetype') ?? 'asm')) ??
    refuse(`-filetype cannot be '${last('filetype')}'; the types are ${FILE_TYPES.join(', ')}`);
  if (isOn('disassemble') && isOn('assemble')) refuse('-assemble and -disassemble exclude each other');
  if (isOn('disassemble') && (fileType === 'obj' || fileType === 'hsaco')) {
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
    help: isOn('help'),
    version: isOn('version'),
  };
}
