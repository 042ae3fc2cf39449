import { fstatSync } from 'node:fs';
import { version } from '../../package.json';
import { fileError, formatDiagnostic } from '../assembler/diagnostic';
import { EncodeError } from '../core/errors';
import { ObjectError } from '../object/object-error';
import { CommandError } from './command-error';
import { print, readInput, STANDARD_ERROR, STANDARD_OUTPUT, writeOutput } from './files';
import { type Flags, parseFlags } from './flags';
import { HELP } from './help';
import { hasErrors, type Outcome } from './outcome';

const NAME = 'amdgpu-mc';
const DIAGNOSTICS_PER_WRITE = 256;

/** `node:tty` takes milliseconds to load, so it is only asked about a device. */
async function isTerminal(descriptor: number): Promise<boolean> {
  return fstatSync(descriptor).isCharacterDevice() && (await import('node:tty')).isatty(descriptor);
}

async function perform(flags: Flags): Promise<Outcome> {
  if (flags.help) return { printed: HELP };
  if (flags.version) return { printed: `${NAME} ${version}\n` };
  if (flags.list || flags.describe !== undefined || flags.processor === 'help' || flags.attributes.includes('help')) {
    return { output: await (await import('./ask.js')).answerQuestion(flags) };
  }
  if (flags.disassemble) return (await import('./disassemble.js')).disassembleInput(flags, readInput(flags.input));
  const binary = ['obj', 'hsaco', 'bin'].includes(flags.fileType);
  if (binary && flags.output === undefined && (await isTerminal(STANDARD_OUTPUT))) {
    throw new CommandError(`-filetype=${flags.fileType} is not text: name a file with -o, or redirect the output`);
  }
  return (await import('./assemble.js')).assembleInput(flags, readInput(flags.input));
}

function deliver(flags: Flags, { output, printed, diagnostics = [] }: Outcome): void {
  const toFile = flags.output !== undefined;
  // What `.print` says must not end up within an object.
  if (printed) print(output instanceof Uint8Array && !toFile ? STANDARD_ERROR : STANDARD_OUTPUT, printed);
  if (output !== undefined && flags.fileType !== 'null' && !(toFile && hasErrors(diagnostics)))
    writeOutput(flags.output, output);
}

/** Runs the command, and returns its exit status. */
export async function runCommand(words: readonly string[]): Promise<number> {
  let flags: Flags | undefined;
  let diagnostics: NonNullable<Outcome['diagnostics']> = [];
  try {
    flags = parseFlags(words);
    const outcome = await perform(flags);
    diagnostics = outcome.diagnostics ?? [];
    deliver(flags, outcome);
  } catch (error) {
    const expected = error instanceof CommandError || error instanceof EncodeError || error instanceof ObjectError;
    diagnostics = [...diagnostics, fileError(NAME, expected ? error.message : `internal error: ${String(error)}`)];
  }
  if (diagnostics.length === 0) return 0;

  const colour =
    flags?.colour ?? (!process.env.NO_COLOR && process.env.TERM !== 'dumb' && (await isTerminal(STANDARD_ERROR)));
  for (let start = 0; start < diagnostics.length; start += DIAGNOSTICS_PER_WRITE) {
    const some = diagnostics.slice(start, start + DIAGNOSTICS_PER_WRITE);
    print(STANDARD_ERROR, some.map((diagnostic) => formatDiagnostic(diagnostic, colour)).join(''));
  }
  return Number(hasErrors(diagnostics));
}
