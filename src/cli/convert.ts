/* One input to one output. */

import { type Diagnostic, fileError, hasErrors, underPolicy } from '../assembler/diagnostic';
import { EncodeError } from '../core/errors';
import { isElf } from '../object/magic';
import { ObjectError } from '../object/object-error';
import { CommandError } from './command-error';
import { type Output, print, STANDARD_ERROR, STANDARD_OUTPUT, writeOutputs } from './io/files';
import type { Flags } from './flags';
import { readInput, readSource, takeIncludedFiles } from './io/input';
import { inputName, type Outcome } from './outcome';
import { refuseIfRead } from './io/overwriting';
import type * as Analyze from './analyze';
import type * as Assemble from './assemble';
import type * as Check from './check-disassembly';
import type * as Dependencies from './io/dependencies';
import type * as Disassemble from './disassemble';
import type * as Link from './link';
import type * as ObjectFlags from './flags/object-flags';

export const COMMAND_NAME = 'amdgpu-mc';

export function diagnosticOf(error: unknown): Diagnostic {
  const expected = error instanceof CommandError || error instanceof EncodeError || error instanceof ObjectError;
  return fileError(COMMAND_NAME, expected ? error.message : `internal error: ${String(error)}`);
}

function fromBytes(flags: Flags, input: Uint8Array): Outcome {
  const text = (require('#cli/disassemble') as typeof Disassemble).disassembleInput(flags, input);
  const checked = flags.hazards ? (require('#cli/check-disassembly') as typeof Check).withFindings(flags, text) : text;
  if (flags.analysis) return (require('#cli/analyze') as typeof Analyze).analyzeOutput(flags, checked);
  return flags.disassemble ? checked : { diagnostics: checked.diagnostics };
}

/** Each direction is loaded by itself. */
export function convert(flags: Flags, given?: Uint8Array): Outcome {
  if (flags.disassemble) return fromBytes(flags, given ?? readInput(flags.input));
  const source = given ?? readSource(flags.input);
  const isWhole = source instanceof Uint8Array;
  const isObject = isElf(isWhole ? source : source.head);
  const bytes = (): Uint8Array => (isWhole ? source : readInput(flags.input));
  if (flags.examines && isObject) {
    (require('#cli/flags/object-flags') as typeof ObjectFlags).checkExamining(flags, inputName(flags));
    return fromBytes(flags, bytes());
  }
  if (flags.fileType === 'hsaco' && (flags.noUndefined || isObject))
    return (require('#cli/link/index') as typeof Link).linkInputs(flags, [{ name: inputName(flags), bytes: bytes() }]);
  return (require('#cli/assemble') as typeof Assemble).assembleInput(flags, source);
}

/** Which files a source includes is only known once it has been read. */
function writeUnlessRead(outputs: readonly Output[]): void {
  for (const [path] of outputs) refuseIfRead(path);
  writeOutputs(outputs);
}

function dependencyOutputs(flags: Flags, included: readonly string[]): Output[] {
  if (!flags.dependencies) return [];
  const { dependencyFileOf, dependencyRule } = require('#cli/io/dependencies') as typeof Dependencies;
  return [[dependencyFileOf(flags, flags.output), dependencyRule(flags, included)]];
}

/** Writes what there is to write, and returns the diagnostics, with any that writing has added. */
export function deliver(
  flags: Flags,
  { output, printed, diagnostics: given = [] }: Outcome,
  write: (outputs: readonly Output[]) => void = writeUnlessRead,
): readonly Diagnostic[] {
  const diagnostics = given.flatMap((each) => underPolicy(each, flags.warnings) ?? []);
  const [path, included] = [flags.output, takeIncludedFiles()];
  try {
    const isBinary = output instanceof Uint8Array || flags.replacements.length > 0;
    // What `.print` says must not end up within an object, a module or JSON.
    const isApart = path === undefined && (isBinary || flags.json || flags.fileType === 'ts');
    if (printed) print(isApart ? STANDARD_ERROR : STANDARD_OUTPUT, printed);
    const content = flags.fileType === 'null' ? undefined : output;
    const isSound = !hasErrors(diagnostics);
    if (content !== undefined && path === undefined && (isSound || !isBinary)) print(STANDARD_OUTPUT, content);
    const own: Output[] = content === undefined || path === undefined ? [] : [[path, content]];
    const rules = isSound ? dependencyOutputs(flags, included) : [];
    const printsRule = flags.dependencies?.file === '-';
    if (isSound) write(printsRule ? own : [...rules, ...own]);
    if (isSound && printsRule) print(STANDARD_OUTPUT, rules[0][1]);
    return diagnostics;
  } catch (error) {
    return [...diagnostics, diagnosticOf(error)];
  }
}
