import { version } from '../../package.json';
import { type Diagnostic, hasErrors } from '../assembler/diagnostic';
import { HEAD_SIZE, isContainer } from '../object/magic';
import { CommandError } from './command-error';
import { COMMAND_NAME, convert, deliver, diagnosticOf } from './convert';
import { STANDARD_OUTPUT } from './files';
import { type Flags, parseFlags } from './flags';
import { headOf, readInput } from './input';
import type { Outcome } from './outcome';
import { isTerminal, printDiagnostics } from './terminal';
import type * as Ask from './ask';
import type * as Batch from './batch';
import type * as Containers from './containers';
import type * as Help from './help';
import type * as Link from './link';

const containers = (): typeof Containers => require('./containers');
const linking = (): typeof Link => require('./link');

const isQuestion = ({ list, inputs, describe, processor, attributes }: Flags): boolean =>
  (list && inputs.length === 0) || describe !== undefined || processor === 'help' || attributes.includes('help');

async function answer(flags: Flags): Promise<Outcome> {
  if (flags.help) return { printed: (require('./help') as typeof Help).HELP };
  if (flags.version) return { printed: `${COMMAND_NAME} ${version}\n` };
  return { output: await (require('./ask') as typeof Ask).answerQuestion(flags) };
}

const readsObject = ({ disassemble, fileType }: Flags): boolean => disassemble && fileType !== 'bin';

/** Whether code objects must first be picked from an input. Such a file can be too large to read whole. */
const needsOpening = (flags: Flags, input: string | undefined): boolean =>
  flags.list ||
  flags.extract ||
  flags.replace !== undefined ||
  flags.object !== undefined ||
  (readsObject(flags) && input !== undefined && isContainer(headOf(input, HEAD_SIZE)));

function checkDestination({ disassemble, extract, replace, fileType, output }: Flags): void {
  const isBinary = !disassemble && ['obj', 'hsaco', 'bundle', 'bin'].includes(fileType);
  const cause = extract
    ? '-extract'
    : replace !== undefined
      ? '-replace'
      : isBinary
        ? `-filetype=${fileType}`
        : undefined;
  if (cause && output === undefined && isTerminal(STANDARD_OUTPUT)) {
    throw new CommandError(`${cause} is not text: name a file with -o, or redirect the output`);
  }
}

/** Writes the one output, and returns the diagnostics. */
async function writeOne(flags: Flags): Promise<readonly Diagnostic[]> {
  checkDestination(flags);
  if (needsOpening(flags, flags.input)) return containers().convertContainer(flags);
  if (flags.fileType === 'bundle') return deliver(flags, await linking().bundleInputs(flags));
  if (flags.inputs.length > 1) return deliver(flags, linking().linkInputs(flags));
  const input = readsObject(flags) ? readInput(flags.input) : undefined;
  if (input && isContainer(input)) return containers().convertContainer(flags, input);
  return deliver(flags, convert(flags, input));
}

/** `-out-dir`. Returns the exit status. */
async function writeMany(flags: Flags, directory: string): Promise<number> {
  if (flags.list) throw new CommandError('-list writes one text: name its file with -o');
  const opened = new Set(flags.inputs.filter((input) => needsOpening(flags, input)));
  const inputs = flags.inputs.filter((input) => !opened.has(input));
  const status = opened.size > 0 ? await containers().unpackAll(flags, directory, [...opened]) : 0;
  return inputs.length > 0
    ? (await (require('./batch') as typeof Batch).convertAll({ ...flags, inputs }, directory)) || status
    : status;
}

/** Runs the command, and returns its exit status. */
export async function runCommand(words: readonly string[]): Promise<number> {
  let flags: Flags | undefined;
  let diagnostics: readonly Diagnostic[];
  try {
    flags = parseFlags(words);
    if (flags.help || flags.version || isQuestion(flags)) diagnostics = deliver(flags, await answer(flags));
    else if (flags.outputDirectory !== undefined) return await writeMany(flags, flags.outputDirectory);
    else diagnostics = await writeOne(flags);
  } catch (error) {
    diagnostics = [diagnosticOf(error)];
  }
  printDiagnostics(diagnostics, flags?.colour);
  return Number(hasErrors(diagnostics));
}
