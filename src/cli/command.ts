import { version } from '../../package.json';
import { type Diagnostic, hasErrors } from '../assembler/diagnostic';
import { CommandError } from './command-error';
import { COMMAND_NAME, convert, deliver, diagnosticOf } from './convert';
import { STANDARD_OUTPUT } from './files';
import { type Flags, parseFlags } from './flags';
import type { Outcome } from './outcome';
import { isTerminal, printDiagnostics } from './terminal';
import type * as Ask from './ask';
import type * as Batch from './batch';
import type * as Help from './help';

const isQuestion = ({ list, describe, processor, attributes }: Flags): boolean =>
  list || describe !== undefined || processor === 'help' || attributes.includes('help');

async function perform(flags: Flags): Promise<Outcome> {
  if (flags.help) return { printed: (require('./help') as typeof Help).HELP };
  if (flags.version) return { printed: `${COMMAND_NAME} ${version}\n` };
  if (isQuestion(flags)) return { output: await (require('./ask') as typeof Ask).answerQuestion(flags) };
  const binary = !flags.disassemble && ['obj', 'hsaco', 'bin'].includes(flags.fileType);
  if (binary && flags.output === undefined && isTerminal(STANDARD_OUTPUT)) {
    throw new CommandError(`-filetype=${flags.fileType} is not text: name a file with -o, or redirect the output`);
  }
  return convert(flags);
}

/** Runs the command, and returns its exit status. */
export async function runCommand(words: readonly string[]): Promise<number> {
  let flags: Flags | undefined;
  let diagnostics: readonly Diagnostic[];
  try {
    flags = parseFlags(words);
    if (flags.outputDirectory !== undefined && !flags.help && !flags.version && !isQuestion(flags)) {
      return await (require('./batch') as typeof Batch).convertAll(flags, flags.outputDirectory);
    }
    diagnostics = deliver(flags, await perform(flags));
  } catch (error) {
    diagnostics = [diagnosticOf(error)];
  }
  printDiagnostics(diagnostics, flags?.colour);
  return Number(hasErrors(diagnostics));
}
