import { parseArgs } from 'node:util';
import type { DebugOptions } from '../../assembler/options';
import { type OperatingSystem, systemNamed } from '../../object/header';
import { parseInteger } from '../../syntax/integer';
import { expandArgumentFiles } from './argument-files';
import { refuse } from '../command-error';
import { DEBUG_FLAGS, FILE_TYPES, type FileType, type FlagName, OPTIONS } from './flag-names';
import type * as FlagRules from './flag-rules';
import type * as UnknownFlag from './unknown-flag';

/** What says which code object of a file is meant. */
export interface Choice {
  readonly processor: string | undefined;
  /** The number of a code object in its file. */
  readonly object: number | undefined;
  readonly kernel: string | undefined;
}

export interface Replacement extends Choice {
  /** The file with the new code object. */
  readonly path: string;
}

/** How diagnostics are printed. */
export interface Style {
  readonly colour: boolean | undefined;
  readonly diagnosticsFormat: 'text' | 'json';
}

/** What `-MD` is to write. */
export interface Dependencies {
  readonly file: string | undefined;
  readonly targets: readonly string[];
  readonly hasEmptyRules: boolean;
}

export interface Flags extends Choice, Style {
  /** Absent for standard input. */
  readonly input: string | undefined;
  /** All of them, for `-out-dir`, for linking and for a bundle. */
  readonly inputs: readonly string[];
  readonly outputDirectory: string | undefined;
  /** Absent for standard output. */
  readonly output: string | undefined;
  readonly attributes: readonly string[];
  readonly system: OperatingSystem | undefined;
  readonly fileType: FileType;
  readonly includeDirectories: readonly string[];
  readonly symbols: Readonly<Record<string, bigint>>;
  readonly describe: string | undefined;
  readonly dependencies: Dependencies | undefined;
  readonly showEncoding: boolean;
  readonly hazards: 'check' | 'fix' | undefined;
  /** Whether the findings are all those of `-check`. `hazards` is then set too. */
  readonly check: boolean;
  /** What `-analyze` writes: a report, or comments in the listing or the disassembly that is asked for. */
  readonly analysis: 'report' | 'comments' | undefined;
  /** Whether an input may as well be an object, because nothing is asked for but findings or a report. */
  readonly examines: boolean;
  readonly longBranches: boolean;
  readonly disassemble: boolean;
  readonly explain: boolean;
  /** Whether the output is that of `-explain` or `-filetype=ts`. */
  readonly inspects: boolean;
  readonly list: boolean;
  readonly json: boolean;
  readonly lsp: boolean;
  readonly extract: boolean;
  readonly replacements: readonly Replacement[];
  readonly compression: 'zlib' | 'zstd' | undefined;
  readonly editable: boolean;
  readonly lineNumbers: boolean;
  readonly source: boolean;
  readonly noUndefined: boolean;
  readonly codeObjectVersion: 4 | 5 | 6 | undefined;
  readonly warnings: 'error' | 'ignore' | undefined;
  readonly debug: DebugOptions;
  /** Those that are given, and that only a source can obey. */
  readonly sourceFlags: readonly FlagName[];
  readonly help: boolean;
  readonly version: boolean;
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
          .replace(/^-(I|MF|MT)(?=[^=])/, '-$1=')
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
    if (!Object.hasOwn(OPTIONS, token.name))
      refuse((require('#cli/flags/unknown-flag') as typeof UnknownFlag).unknownFlag(token.name, Object.keys(OPTIONS)));
    const name = token.name as FlagName;
    const isSwitch = OPTIONS[name].type === 'boolean';
    const value = token.value ?? (isSwitch ? 'true' : refuse(`-${name} requires a value`));
    if (isSwitch && !/^(true|false|0|1)$/i.test(value)) refuse(`-${name} is true or false, and not '${value}'`);
    given.set(name, [...(given.get(name) ?? []), value]);
  }
  return { given, files: positionals };
}

function parseSymbol(definition: string): [string, bigint] {
  const [, name, written = ''] = /^([^=]+)=(.*)$/.exec(definition) ?? [];
  const value =
    parseInteger(written) ??
    refuse(`defsym must be of the form: sym=value, with an integer as the value: '${definition}'`);
  return [name, value];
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

function parseObject(number: string | undefined): number | undefined {
  if (number === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(number)) refuse(`-object is a number that -list shows, from 1 on, and not '${number}'`);
  return Number(number);
}

const ALWAYS: readonly FlagName[] = ['mcpu', 'mattr', 'triple', 'arch', 'o', 'out-dir'];
const FOR_ASSEMBLING: readonly FlagName[] = [...ALWAYS, 'filetype', 'I', 'defsym'];
const FOR_DISASSEMBLING: readonly FlagName[] = [...ALWAYS, 'disassemble'];

/** Nearly every line of a build is such that no rule can refuse it, and need not load them. */
function isPlain(given: ReadonlyMap<FlagName, string[]>, fileType: FileType): boolean {
  const plain = given.has('disassemble') ? FOR_DISASSEMBLING : FOR_ASSEMBLING;
  const hasOneOutput = (given.get('o') ?? given.get('out-dir') ?? []).length <= 1;
  return (
    hasOneOutput &&
    fileType !== 'bundle' &&
    fileType !== 'null' &&
    [...given.keys()].every((name) => plain.includes(name))
  );
}

const SOURCE_FLAGS: readonly FlagName[] = [
  'I',
  'defsym',
  'amdhsa-code-object-version',
  'long-branches',
  'mattr',
  ...DEBUG_FLAGS,
];

/** For a line that is refused: how it seems to want its diagnostics. */
export const styleIn = (words: readonly string[]): Style => ({
  colour: undefined,
  diagnosticsFormat: /(?:^| )--?diagnostics-format[= ]json(?: |$)/.test(words.join(' ')) ? 'json' : 'text',
});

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
  const used = new Set([...given.keys()].filter((name) => OPTIONS[name].type === 'string' || isOn(name)));
  const attributes = all('mattr').flatMap((list) => list.split(','));
  const system = parseSystem(last('triple'), last('arch'));
  const asksForText = last('filetype') === 'asm' || isOn('disassemble') || isOn('show-encoding') || isOn('fix-hazards');
  const isReport = isOn('analyze') && (isOn('json') || !asksForText);
  // A request for help is answered whatever else is on the line.
  const asksForHelp = isOn('help') || isOn('version') || last('mcpu') === 'help' || attributes.includes('help');
  if (!asksForHelp && !isPlain(given, fileType))
    (require('#cli/flags/flag-rules') as typeof FlagRules).checkFlags({
      given,
      used,
      fileType,
      system,
      files,
      isReport,
    });
  const choiceFor = (index: number): Choice => {
    const own = (name: FlagName): string | undefined => all(name).at(index) ?? last(name);
    return { processor: own('mcpu') || undefined, object: parseObject(own('object')), kernel: own('kernel') };
  };
  const choice = <Value extends string | number>(name: FlagName, values: readonly Value[]): Value | undefined =>
    given.has(name)
      ? (values.find((value) => String(value) === last(name)) ??
        refuse(`-${name} cannot be '${last(name)}'; it takes ${values.join(', ')}`))
      : undefined;
  const checks = isOn('check') || isOn('check-hazards');

  choice('output-asm-variant', [0]);
  choice('compress-debug-sections', ['none']);
  return {
    input: named(files[0]),
    inputs: files,
    outputDirectory: last('out-dir'),
    output: named(last('o')),
    ...choiceFor(-1),
    ...(fileType === 'bundle' &&
      last('mcpu') !== 'help' && { processor: [...new Set(all('mcpu'))].join() || undefined }),
    attributes,
    system,
    fileType,
    includeDirectories: all('I'),
    symbols: Object.fromEntries(all('defsym').map(parseSymbol)),
    describe: last('describe'),
    colour: given.has('color') ? isOn('color') : undefined,
    diagnosticsFormat: choice('diagnostics-format', ['text', 'json']) ?? 'text',
    dependencies: isOn('MD') ? { file: last('MF'), targets: all('MT'), hasEmptyRules: isOn('MP') } : undefined,
    showEncoding: isOn('show-encoding'),
    hazards: isOn('fix-hazards') ? 'fix' : checks ? 'check' : undefined,
    check: isOn('check'),
    analysis: isReport ? 'report' : isOn('analyze') ? 'comments' : undefined,
    examines: (isOn('check') || isOn('analyze')) && !asksForText && !isOn('explain') && /^(asm|null)$/.test(fileType),
    longBranches: isOn('long-branches'),
    disassemble: isOn('disassemble'),
    explain: isOn('explain'),
    inspects: isOn('explain') || fileType === 'ts',
    list: isOn('list'),
    json: isOn('json'),
    lsp: isOn('lsp'),
    extract: isOn('extract'),
    replacements: all('replace').map((path, index) => ({ path, ...choiceFor(index) })),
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
    // The check of an object reads its code with the features of -mattr.
    sourceFlags: SOURCE_FLAGS.filter((name) => used.has(name) && !(name === 'mattr' && checks)),
    help: isOn('help'),
    version: isOn('version'),
  };
}
