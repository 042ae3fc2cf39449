/* Which kinds of work each flag takes part in. Anywhere else it would be ignored, and is refused. */

import type { OperatingSystem } from '../../object/header';
import { refuse } from '../command-error';
import { DEBUG_FLAGS, FILE_TYPES, type FileType, type FlagName } from './flag-names';

/** A kind of work. A file type stands for assembling to it, and `inspect` for `-explain` or `-filetype=ts` on bytes. */
type Mode = FileType | 'explain' | 'disassemble' | 'inspect' | 'list file' | 'extract' | 'replace' | 'question';

const ASSEMBLING: readonly Mode[] = [...FILE_TYPES, 'explain', 'replace'];
const DISASSEMBLING: readonly Mode[] = ['disassemble', 'inspect'];
const CHOOSING: readonly Mode[] = [...DISASSEMBLING, 'list file', 'extract', 'replace'];

/** Some flags, the modes that take them, and what to say after a flag's name in any other. */
type Rule = readonly [flags: readonly FlagName[], modes: readonly Mode[], reason: string];

const RULES: readonly Rule[] = [
  [['assemble', 'defsym', 'amdhsa-code-object-version'], ASSEMBLING, 'goes with a source that is assembled'],
  [
    ['fix-hazards', 'long-branches'],
    ASSEMBLING,
    'changes code as it is assembled: disassemble first, then assemble with it',
  ],
  [
    DEBUG_FLAGS,
    ['obj', 'hsaco', 'bundle', 'null', 'replace'],
    'is for the debug information of an object: -filetype=obj, hsaco or bundle',
  ],
  [
    ['check', 'check-hazards'],
    [...ASSEMBLING, 'disassemble', 'list file', 'extract'],
    'needs a source or the lines of a disassembly',
  ],
  [['analyze'], ['asm', 'disassemble'], 'writes a report, or comments in a listing or a disassembly, and nothing else'],
  [['I'], [...ASSEMBLING, 'disassemble'], 'goes with a source that is assembled, or with -source'],
  [['triple'], [...ASSEMBLING, ...DISASSEMBLING], 'goes with assembling or -disassemble'],
  // LLVM's own tests pass it with an object and with no output.
  [['show-encoding'], ['asm', 'disassemble', 'obj', 'null'], 'goes with a listing or a disassembly'],
  [
    ['object', 'kernel'],
    CHOOSING,
    'chooses within a file of code objects, for -list, -disassemble, -analyze, -extract or -replace',
  ],
  [['editable', 'line-numbers', 'source'], DISASSEMBLING, 'goes with -disassemble'],
  [
    ['kernel', 'editable', 'line-numbers', 'source'],
    CHOOSING.filter((mode) => mode !== 'inspect'),
    'changes the text of a disassembly, which neither -explain nor -filetype=ts writes',
  ],
  [['MD', 'MF', 'MT', 'MP'], ASSEMBLING, 'goes with a source that is assembled'],
  [['persistent_worker'], [], 'starts a worker, and cannot stand in a request or a file of arguments'],
  [['compress'], ['bundle'], 'goes with -filetype=bundle'],
  [['no-undefined'], ['hsaco'], 'goes with -filetype=hsaco'],
];

const TEXT_FLAGS: readonly FlagName[] = ['filetype', 'show-encoding', 'editable', 'line-numbers', 'source'];
const ACTIONS = ['list', 'describe', 'disassemble', 'extract', 'replace'] as const;

function modeOf(used: ReadonlySet<FlagName>, fileType: FileType, hasFiles: boolean): Mode {
  if (used.has('disassemble')) return used.has('explain') || fileType === 'ts' ? 'inspect' : 'disassemble';
  if (used.has('list') && hasFiles) return 'list file';
  if (used.has('list') || used.has('describe')) return 'question';
  return (['extract', 'replace', 'explain'] as const).find((name) => used.has(name)) ?? fileType;
}

/** The flags that say what to do, and how many files that takes and gives. */
function checkAction(used: ReadonlySet<FlagName>, fileType: FileType, files: readonly string[]): void {
  const actions = ACTIONS.filter((name) => used.has(name));
  const [action] = actions;
  if (actions.length > 1) refuse(`-${action} and -${actions[1]} exclude each other`);
  if (action === 'disassemble') {
    if (used.has('assemble')) refuse('-assemble and -disassemble exclude each other');
    if (['obj', 'hsaco', 'bundle'].includes(fileType))
      refuse(`-disassemble writes text, not -filetype=${fileType}; it knows an object file by its contents`);
  } else if (action && (used.has('filetype') || used.has('explain')))
    refuse(`-${action} writes no other form, so it takes neither -filetype nor -explain`);
  if (used.has('explain') && fileType !== 'asm' && !(fileType === 'bin' && action === 'disassemble'))
    refuse(`-explain and -filetype=${fileType} exclude each other`);
  if (action === 'describe' && files.length > 0) refuse(`-describe reads no file, and got ${files[0]}`);
  const writesOne = fileType === 'bundle' || action === 'replace' || action === 'list' || action === 'describe';
  if (writesOne && used.has('out-dir')) refuse(`-${action ?? 'filetype=bundle'} writes one file: name it with -o`);
}

/** Flags that have an effect only beside another, or none beside it. */
function checkCompanions(used: ReadonlySet<FlagName>, mode: Mode, fileType: FileType): void {
  const has = (name: FlagName): boolean => used.has(name);
  if (has('json') && !has('explain') && !has('list') && !has('describe') && !has('analyze'))
    refuse('-json goes with -analyze, -explain, -list or -describe');
  const textual = TEXT_FLAGS.find((name) => has(name) && (name !== 'filetype' || fileType === 'asm'));
  if (has('json') && has('analyze') && textual) refuse(`-${textual} is for text, and -analyze -json writes none`);
  const checks = has('check') || has('check-hazards');
  if (has('I') && mode === 'disassemble' && !has('source')) refuse('-I goes with -source in a disassembly');
  if (has('mattr') && mode === 'question' && !has('mcpu')) refuse('-mattr goes with -mcpu here');
  if (has('mattr') && (mode === 'list file' || mode === 'extract') && !checks)
    refuse('-mattr chooses no object: a target ID does, as in -mcpu=gfx90a:xnack-');
  for (const name of ['object', 'kernel', 'line-numbers', 'source'] as const) {
    if (has(name) && fileType === 'bin') refuse(`-${name} needs a code object, and -filetype=bin reads raw code`);
  }
  for (const name of ['check', 'check-hazards', 'fatal-warnings'] as const) {
    // What is left after fixing is no warning that the user has asked for.
    const isIdle = has(name) && !(name === 'check-hazards' && has('fix-hazards'));
    if (isIdle && (has('no-warn') || has('W'))) refuse(`-${name} needs the warnings that -no-warn drops`);
  }
}

function checkDependencies({ given, used, fileType, files }: CommandLine): void {
  const stray = (['MF', 'MT', 'MP'] as const).find((name) => used.has(name));
  if (!used.has('MD')) return stray && refuse(`-${stray} goes with -MD`);
  const names = (['MF', 'MT'] as const).filter((name) => used.has(name));
  if (names.some((name) => given.get(name)!.includes(''))) refuse(`-${names.join(' or -')} requires a value`);
  if (used.has('out-dir') && files.length > 1 && names.length > 0)
    refuse(`-${names[0]} names one file, and with -out-dir each output gets its own DIR/NAME.d`);
  const writesFile = fileType !== 'null' && (used.has('out-dir') || (given.get('o')?.at(-1) ?? '-') !== '-');
  if (given.get('MF')?.at(-1) === '-' && (used.has('out-dir') || (!writesFile && fileType !== 'null')))
    refuse('-MF - prints the rule, so name the output with -o');
  if (!writesFile && names.length < 2)
    refuse('-MD names its file and its rule after the output: give -o, or both -MF and -MT');
}

const CHOICE_FLAGS: readonly FlagName[] = ['mcpu', 'object', 'kernel'];

/** Of llvm-mc's settings the last counts, so that a build can overrule its defaults. These name work, which would be lost. */
function checkRepeats(given: ReadonlyMap<FlagName, string[]>, used: ReadonlySet<FlagName>): void {
  const choosesByProcessor = used.has('list') || used.has('extract') || used.has('replace');
  const replacements = given.get('replace')?.length;
  for (const name of ['o', 'out-dir', 'MF', 'describe', 'compress', 'object', 'kernel', 'mcpu'] as const) {
    const values = given.get(name) ?? [];
    if (new Set(values).size < 2 || (name === 'mcpu' && !choosesByProcessor)) continue;
    const isChoice = replacements !== undefined && CHOICE_FLAGS.includes(name);
    if (isChoice && values.length === replacements) continue;
    refuse(
      `-${name} can be given once${isChoice ? ', or once for each -replace' : ''}, and is ${values.join(' and ')}`,
    );
  }
}

export interface CommandLine {
  /** Each flag's values in order. */
  readonly given: ReadonlyMap<FlagName, string[]>;
  /** The flags with a value, and the switches that are on. */
  readonly used: ReadonlySet<FlagName>;
  readonly fileType: FileType;
  readonly system: OperatingSystem | undefined;
  readonly files: readonly string[];
  /** Whether `-analyze` writes a report. */
  readonly isReport: boolean;
}

const SERVER_FLAGS: readonly FlagName[] = ['lsp', 'mcpu', 'mattr', 'I', 'defsym'];

function checkServer(used: ReadonlySet<FlagName>, files: readonly string[]): void {
  const other = [...used].find((name) => !SERVER_FLAGS.includes(name));
  if (other) refuse(`-${other} does not go with -lsp, which takes -mcpu, -mattr, -I and -defsym`);
  if (files.length > 0) refuse(`-lsp gets its files from the editor, and got ${files[0]}`);
}

export function checkFlags(line: CommandLine): void {
  const { given, used, fileType, system, files, isReport } = line;
  if (used.has('lsp')) return checkServer(used, files);
  checkAction(used, fileType, files);
  const mode = modeOf(used, fileType, files.length > 0);
  // A report is on one code object, and perhaps on one kernel of it or of a source.
  const applies = (name: FlagName): boolean => used.has(name) && !(isReport && CHOICE_FLAGS.includes(name));
  for (const [flags, modes, reason] of RULES) {
    const name = modes.includes(mode) ? undefined : flags.find(applies);
    if (name) refuse(`-${name} ${reason}`);
  }
  checkCompanions(used, mode, fileType);
  checkRepeats(given, used);
  checkDependencies(line);
  if (used.has('color') && given.get('diagnostics-format')?.at(-1) === 'json')
    refuse('-color is for text, and the diagnostics are JSON');
  if (fileType === 'null' && !['-', '/dev/null'].includes(given.get('o')?.at(-1) ?? '-'))
    refuse('-filetype=null writes nothing, so it takes no -o');
  if (used.has('amdhsa-code-object-version') && system !== undefined && system !== 'amdhsa')
    refuse('-amdhsa-code-object-version goes with a -triple for amdhsa');
}
