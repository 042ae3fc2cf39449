import { version } from '../../package.json';
import { type Diagnostic, fileWarning, hasErrors, underPolicy } from '../assembler/diagnostic';
import { HEAD_SIZE, isContainer } from '../object/magic';
import { CommandError } from './command-error';
import { COMMAND_NAME, convert, deliver, diagnosticOf } from './convert';
import { isCapturing, STANDARD_OUTPUT } from './io/files';
import { type Flags, parseFlags, styleIn } from './flags';
import { headOf, readInput, takeIncludedFiles } from './io/input';
import type { Outcome } from './outcome';
import { noteRead, refuseIfRead } from './io/overwriting';
import { isTerminal, printDiagnostics } from './io/terminal';
import type * as Ask from './ask';
import type * as Plan from './out-dir/batch-plan';
import type * as Bundle from './link/bundle';
import type * as Containers from './containers';
import type * as Help from './flags/help';
import type * as Link from './link';
import type * as Lsp from '../lsp';
import type * as Many from './out-dir/many';

const containers = (): typeof Containers => require('#cli/containers/index');

const isQuestion = ({ list, inputs, describe, processor, attributes }: Flags): boolean =>
  (list && inputs.length === 0) || describe !== undefined || processor === 'help' || attributes.includes('help');

async function answer(flags: Flags): Promise<Outcome> {
  if (flags.help) return { printed: (require('#cli/flags/help') as typeof Help).HELP };
  if (flags.version) return { printed: `${COMMAND_NAME} ${version}\n` };
  return { output: await (require('#cli/ask') as typeof Ask).answerQuestion(flags) };
}

const readsObject = ({ disassemble, examines, fileType }: Flags): boolean =>
  examines || (disassemble && fileType !== 'bin');

/** Whether code objects must first be picked from an input. Such a file can be too large to read whole. */
const needsOpening = (flags: Flags, input: string | undefined): boolean =>
  flags.list ||
  flags.extract ||
  flags.replacements.length > 0 ||
  flags.object !== undefined ||
  (readsObject(flags) && input !== undefined && isContainer(headOf(input, HEAD_SIZE)));

function checkDestination({ disassemble, extract, replacements, fileType, output }: Flags): void {
  const isBinary = !disassemble && ['obj', 'hsaco', 'bundle', 'bin'].includes(fileType);
  const action = extract ? '-extract' : replacements.length > 0 ? '-replace' : undefined;
  const cause = action ?? (isBinary ? `-filetype=${fileType}` : undefined);
  if (cause && output === undefined && (isCapturing() || isTerminal(STANDARD_OUTPUT))) {
    throw new CommandError(
      `${cause} is not text: name a file with -o${isCapturing() ? '' : ', or redirect the output'}`,
    );
  }
}

/** Writes the one output, and returns the diagnostics. */
async function writeOne(flags: Flags): Promise<readonly Diagnostic[]> {
  checkDestination(flags);
  if (flags.output !== undefined) refuseIfRead(flags.output);
  if (flags.dependencies && flags.output !== undefined) {
    const { checkPlan, filesOf } = require('#cli/out-dir/batch-plan') as typeof Plan;
    const [output, rule] = filesOf(flags, flags.output);
    checkPlan([
      { input: 'the output', output },
      { input: 'the rule of -MD', output: rule },
    ]);
  }
  if (needsOpening(flags, flags.input)) return containers().convertContainer(flags);
  if (flags.fileType === 'bundle')
    return deliver(flags, await (require('#cli/link/bundle') as typeof Bundle).bundleInputs(flags));
  if (flags.inputs.length > 1) return deliver(flags, (require('#cli/link/index') as typeof Link).linkInputs(flags));
  const input = readsObject(flags) ? readInput(flags.input) : undefined;
  if (input && isContainer(input)) return containers().convertContainer(flags, input);
  return deliver(flags, convert(flags, input));
}

/** `-out-dir`. Returns the exit status. */
function writeMany(flags: Flags, directory: string): Promise<number> {
  const containers = flags.inputs.filter((input) => needsOpening(flags, input));
  return (require('#cli/out-dir/many') as typeof Many).writeMany(flags, directory, containers);
}

function noteInputs({ inputs, replacements }: Flags): void {
  for (const path of inputs.length > 0 || isCapturing() ? inputs : ['-']) noteRead(path === '-' ? undefined : path);
  for (const { path } of replacements) noteRead(path);
}

/** llvm-mc takes this one where it has no effect, and builds rely on that. Returns whether to go on. */
function warnOfIdleFlag(flags: Flags): boolean {
  const { showEncoding, disassemble, fileType, warnings } = flags;
  if (!showEncoding || disassemble || fileType === 'asm') return true;
  const message = `-show-encoding has no effect with -filetype=${fileType}, which writes no listing`;
  const diagnostic = underPolicy(fileWarning(COMMAND_NAME, message), warnings);
  if (diagnostic) printDiagnostics([diagnostic], flags);
  return diagnostic?.severity !== 'error';
}

/** The server goes on after this returns, and ends the process itself. */
function serveEditor({ processor, attributes, includeDirectories, symbols }: Flags): number {
  (require('#lsp/index') as typeof Lsp).serve({
    mcpu: processor,
    mattr: attributes,
    includeDirectories,
    defsym: symbols,
  });
  return 0;
}

/** Runs the command, and returns its exit status. */
export async function runCommand(words: readonly string[]): Promise<number> {
  let flags: Flags | undefined;
  let diagnostics: readonly Diagnostic[];
  try {
    flags = parseFlags(words);
    if (flags.lsp && isCapturing())
      throw new CommandError("-lsp needs standard input, and cannot stand in a worker's request");
    if (flags.help || flags.version || isQuestion(flags)) diagnostics = deliver(flags, await answer(flags));
    else if (flags.lsp) return serveEditor(flags);
    else {
      if (!warnOfIdleFlag(flags)) return 1;
      noteInputs(flags);
      if (flags.outputDirectory !== undefined) return await writeMany(flags, flags.outputDirectory);
      diagnostics = await writeOne(flags);
    }
  } catch (error) {
    takeIncludedFiles();
    diagnostics = [diagnosticOf(error)];
  }
  printDiagnostics(diagnostics, flags ?? styleIn(words));
  return Number(hasErrors(diagnostics));
}
