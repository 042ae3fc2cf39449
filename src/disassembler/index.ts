/** Disassembly as the library offers it. The command loads the parts by themselves. */
import { type Diagnostic, fileError, hasErrors } from '../assembler/diagnostic';
import { bytesOf } from '../assembler/source/source-file';
import { EncodeError } from '../core/errors';
import { checkOptions } from '../core/known-options';
import { checkBytes } from '../flow/decode-code';
import { foreignFormat } from '../object/foreign';
import { isBundle, isElf } from '../object/magic';
import { invalidObject, ObjectError } from '../object/object-error';
import { readObject } from '../object/read';
import { type InstructionSet, instructionSetFor } from '../target/instruction-set';
import { loadInstructionSet } from '../target/load';
import { DEFAULT_FILE_NAME, disassemblyName, findingsIn } from './findings';
import { extraAttributes, sourceOfObject } from './elf/object';
import type { SourceOptions } from './options';
import { disassembleCode } from './raw';
import { joinParts } from './text/section-text';
import { objectTarget } from './target';
import type * as Hex from './hex';

export interface DisassembleOptions extends SourceOptions {
  /** What diagnostics call the input. */
  readonly fileName?: string;
  /** Takes bytes for code even if they start like an ELF file. */
  readonly raw?: boolean;
  /** Adds a warning for each missing wait and hazard, at its line of the text. */
  readonly hazards?: 'check';
}

export interface DisassembleObjectOptions extends Omit<DisassembleOptions, 'raw'> {
  /** The items of `-mattr`, such as `+real-true16`. */
  readonly attributes?: readonly string[];
}

export interface DisassembleResult {
  /** Whether there was no error. */
  readonly ok: boolean;
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
}

export interface DisassembleObjectResult extends DisassembleResult {
  /** The target that assembles the text again. Both are absent after an error. */
  readonly processor?: string;
  readonly waveSize?: 32 | 64;
}

const COMMON_OPTIONS = {
  fileName: 'string',
  showEncoding: 'boolean',
  hazards: ['check'],
  editable: 'boolean',
  kernel: 'string',
  lineNumbers: 'boolean',
  source: 'function',
} as const;

/** Whether bytes are taken for a file, and not for raw code or source text. */
export const isBinaryFile = (bytes: Uint8Array): boolean =>
  isElf(bytes) || isBundle(bytes) || foreignFormat(bytes) !== undefined;

const success = (text: string): DisassembleResult => ({ ok: true, text, diagnostics: [] });

function failure(error: unknown, fileName: string = DEFAULT_FILE_NAME): DisassembleResult {
  if (!(error instanceof ObjectError)) throw error;
  return { ok: false, text: '', diagnostics: [fileError(fileName, error.message)] };
}

function withFindings(set: InstructionSet, result: DisassembleResult, options: DisassembleOptions): DisassembleResult {
  if (!options.hazards || !result.ok) return result;
  const findings = findingsIn(set, result.text, disassemblyName(options.fileName ?? DEFAULT_FILE_NAME));
  return { ...result, ok: !hasErrors(findings), diagnostics: [...result.diagnostics, ...findings] };
}

function fromText(set: InstructionSet, source: string, options: DisassembleOptions): DisassembleResult {
  const name = options.fileName ?? DEFAULT_FILE_NAME;
  const { text, diagnostics } = (require('#disassembler/hex/index') as typeof Hex).disassembleHex(
    set,
    name,
    bytesOf(source),
    options,
  );
  return { ok: !hasErrors(diagnostics), text, diagnostics };
}

function fromObject(set: InstructionSet, bytes: Uint8Array, options: DisassembleOptions): DisassembleResult {
  const object = readObject(bytes);
  const { processor } = objectTarget(object);
  if (processor !== set.target.processor)
    throw invalidObject(`the object is for ${processor.name}, and the target is ${set.target.processor.name}`);
  const own = instructionSetFor(objectTarget(object, extraAttributes(set.target)));
  return withFindings(own, success(joinParts(sourceOfObject(own, object, options))), options);
}

/** Source for an ELF file or for raw code, or a listing for a string of bytes such as `0x00,0x00,0x81,0xbf`. */
export function disassemble(
  set: InstructionSet,
  input: Uint8Array | string,
  options: DisassembleOptions = {},
): DisassembleResult {
  checkOptions('disassemble', options, { ...COMMON_OPTIONS, raw: 'boolean' });
  if (typeof input === 'string' && options.raw)
    throw new EncodeError('invalid-argument', 'disassemble: raw goes with bytes, and a string is read as hex');
  if (typeof input === 'string') return withFindings(set, fromText(set, input, options), options);
  checkBytes('disassemble', input);
  try {
    if (!options.raw && isBinaryFile(input)) return fromObject(set, input, options);
    return withFindings(set, success(disassembleCode(set, input, options)), options);
  } catch (error) {
    return failure(error, options.fileName);
  }
}

/** Source for an ELF object or `.hsaco`, for the processor that its header names. */
export async function disassembleObject(
  bytes: Uint8Array,
  options: DisassembleObjectOptions = {},
): Promise<DisassembleObjectResult> {
  checkBytes('disassembleObject', bytes);
  checkOptions('disassembleObject', options, { ...COMMON_OPTIONS, attributes: 'strings' });
  try {
    const object = readObject(bytes);
    const target = objectTarget(object, options.attributes);
    const set = await loadInstructionSet(target);
    const result = withFindings(set, success(joinParts(sourceOfObject(set, object, options))), options);
    return { ...result, processor: target.processor.name, waveSize: target.waveSize };
  } catch (error) {
    return failure(error, options.fileName);
  }
}
