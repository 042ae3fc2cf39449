/** Reading a source, as often as its layout needs. What is left is to write the output. */
import type { Engine } from '../engine/engine';
import { withEngine } from '../engine/pool';
import { SymbolSort } from '../engine/protocol';
import { SourceError } from '../engine/source-error';
import { LINE_FEED } from '../syntax/characters';
import { type Integer, wrap } from '../syntax/integer';
import { quoteName } from '../syntax/name';
import type { InstructionSet } from '../target/instruction-set';
import { selectTarget } from '../target/select';
import { Assembler, type Job } from './assembler';
import { type Diagnostic, fileError } from './diagnostic';
import { Frames } from './source/frames';
import { Includes, NOT_FOUND } from './source/includes';
import { LIMITS } from './limits';
import type { AssembleOptions, Source } from './options';
import { defineSectionSymbols, predefineSymbols } from './expressions/predefined';
import { asStored, SourceFile, type StoredSource, withoutByteOrderMark } from './source/source-file';
import { enterSource, readStatements } from './source/statements';

/** The last pass over a source. */
export interface Translation {
  readonly assembler: Assembler;
  /** Whether it reached the end of the source. */
  readonly complete: boolean;
}

export function createJob(
  engine: Engine,
  set: InstructionSet | undefined,
  source: Source | StoredSource,
  options: AssembleOptions,
  attributes: readonly string[],
): Job {
  return {
    engine,
    set,
    // The search for the target needs some target to start from.
    target: set?.target ?? selectTarget('gfx900'),
    attributes,
    file: new SourceFile(options.fileName ?? '<source>', source),
    options,
    includes: new Includes(options.include),
    frames: new Frames(engine),
  };
}

/** Why the source and options are not worth reading at all. */
function refusal({ file: { text }, options }: Job): string | undefined {
  const bytes = withoutByteOrderMark(text.head);
  if (text.length > LIMITS.sourceBytes)
    return `the source is too large: the limit is ${LIMITS.sourceBytes / 2 ** 20} MiB`;
  if (bytes[0] === 0x7f && bytes[1] === 0x45) return 'this is an ELF file, not source text; it can be disassembled';
  if (bytes[0] + bytes[1] === 0xff + 0xfe || bytes.subarray(0, 8).includes(0)) {
    return 'this is not UTF-8 text: it is binary, or UTF-16 that must be saved as UTF-8';
  }
  const [name, value] =
    Object.entries(options.symbols ?? {}).find(([, each]) =>
      typeof each === 'bigint' ? each < -(2n ** 63n) || each >= 2n ** 64n : !Number.isSafeInteger(each),
    ) ?? [];
  return name === undefined
    ? undefined
    : `symbol '${name}' must be an integer of 64 bits at most, and is ${String(value)}`;
}

function runPass(job: Job, knownSizes: readonly Integer[], isFirst: boolean): Translation {
  const assembler = new Assembler(job, knownSizes, isFirst);
  const refused = refusal(job);
  if (refused) {
    assembler.reporter.add(fileError(job.file.name, refused));
    return { assembler, complete: false };
  }
  enterSource(assembler);
  predefineSymbols(assembler);
  for (const [name, value] of Object.entries(job.options.symbols ?? {})) {
    const constant = wrap(BigInt(value));
    assembler.symbols.obtainByText(name, 0).define(SymbolSort.constant, constant).mark('redefinable');
    assembler.listing?.add(`.set ${quoteName(name)}, ${constant}`, 0);
  }
  return { assembler, complete: readStatements(assembler) };
}

/** Runs a step that comes after the last statement, where only a limit can still be thrown. */
export function withinLimits<Result>({ reporter, job }: Assembler, step: () => Result): Result | undefined {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    reporter.add(fileError(job.file.name, error.message));
    return undefined;
  }
}

export function translate(job: Job): Translation {
  let knownSizes: readonly Integer[] = [];
  for (let pass = 1; ; pass++) {
    const translation = runPass(job, knownSizes, pass === 1);
    const { assembler, complete } = translation;
    if (!complete) return translation;
    defineSectionSymbols(assembler);
    assembler.setFlag('isComplete', true);
    const unsettled = withinLimits(assembler, () => assembler.guesses.check());
    if (!unsettled) return translation;
    if (pass === LIMITS.passes) {
      assembler.reporter.error(unsettled, `this size depends on itself: it still changes after ${pass} passes`);
      return { assembler, complete: false };
    }
    knownSizes = assembler.guesses.corrected;
    job.frames.clear();
  }
}

const HEAD_SIZE = 4096;

/**
 * The processor that the source's `.amdgcn_target` names. It needs no generation loaded. Where there is none, `obstacle`
 * is an error that may be why.
 */
export function findProcessorIn(
  source: Source | StoredSource,
  options: AssembleOptions = {},
): { processor?: string; obstacle?: Diagnostic } {
  const search = (text: Source | StoredSource): Translation =>
    withEngine((engine) => runPass(createJob(engine, undefined, text, { ...options, output: 'null' }, []), [], true));
  // It nearly always stands at the top, and the engine would copy all of the source.
  const stored = asStored(source);
  if (stored.length > 8 * HEAD_SIZE) {
    const { head } = stored;
    const { declaredProcessor, reporter } = search(
      head.subarray(0, head.lastIndexOf(LINE_FEED, HEAD_SIZE) + 1),
    ).assembler;
    if (declaredProcessor && !reporter.failed) return { processor: declaredProcessor };
  }
  const { assembler, complete } = search(stored);
  const { diagnostics } = assembler.reporter;
  const hides = ({ message, text }: Diagnostic): boolean =>
    message.startsWith(NOT_FOUND) || text.includes('.amdgcn_target');
  return { processor: assembler.declaredProcessor, obstacle: complete ? diagnostics.find(hides) : diagnostics.at(-1) };
}
