/* `-out-dir`: each file on its own. Every thread, the first too, takes the next file that nobody has. */

import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { type Diagnostic, hasErrors } from '../../assembler/diagnostic';
import { provideEngine } from '../../engine/pool';
import { HEAD_SIZE, isElf } from '../../object/magic';
import { filesOf, outputOf } from './batch-plan';
import { convert, deliver, diagnosticOf } from '../convert';
import {
  commit,
  discard,
  makeDirectory,
  print,
  stageAll,
  type StagedFile,
  STANDARD_ERROR,
  STANDARD_OUTPUT,
  writeOutputs,
} from '../io/files';
import type { Flags } from '../flags';
import { headOf, isRegularFile, takeIncludedFiles } from '../io/input';
import { holdInterrupts } from '../io/interrupts';
import { LAUNCHER, readEngine } from '../load';
import { noteRead, refuseIfRead, takeReadFiles } from '../io/overwriting';
import { printDiagnostics, takesControlCodes } from '../io/terminal';

/** A thread takes about as long to start and warm up as this much source takes to assemble. */
const SOURCE_BYTES_PER_THREAD = 4 * 2 ** 20;
/** About how much text a byte of code gives. */
const TEXT_PER_CODE_BYTE = 8;
/** How far a thread may run ahead of the first file that is not yet reported, whose followers' reports must wait. */
const MOST_AHEAD = 256;
const PROGRESS_INTERVAL_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

/** Loads this file through the launcher, so that the thread has the code caches too. */
const THREAD_SCRIPT = `require(${JSON.stringify(LAUNCHER)}).load('#cli/out-dir/batch')`;

/** The places in `Work.counts`. */
const TAKEN = 0;
const REPORTED = 1;

interface Work {
  readonly flags: Flags;
  readonly directory: string;
  /** Some output is there already, and a source may include it. So none is moved into place until all are read. */
  readonly isStaged: boolean;
  /** In shared memory. */
  readonly counts: Int32Array;
  /** Shared too, so that V8 optimises it once for all threads. */
  readonly engine: WebAssembly.Module;
}

interface Report {
  readonly index: number;
  readonly printed: string | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly staged?: readonly StagedFile[];
  readonly filesRead: readonly (string | undefined)[];
}

function convertNext({ flags, directory, counts, isStaged }: Work): Report | undefined {
  const index = Atomics.add(counts, TAKEN, 1);
  if (index >= flags.inputs.length) return undefined;
  const input = flags.inputs[index];
  const own = { ...flags, input, output: outputOf(flags, directory, input) };
  try {
    const { printed, ...outcome } = convert(own);
    let staged: StagedFile[] | undefined;
    const diagnostics = deliver(own, outcome, isStaged ? (outputs) => (staged = stageAll(outputs)) : writeOutputs);
    return { index, printed, diagnostics, staged, filesRead: takeReadFiles() };
  } catch (error) {
    takeIncludedFiles();
    return { index, printed: undefined, diagnostics: [diagnosticOf(error)], filesRead: takeReadFiles() };
  }
}

const isFarAhead = ({ flags, counts }: Work): boolean =>
  Atomics.load(counts, TAKEN) < flags.inputs.length &&
  Atomics.load(counts, TAKEN) - Atomics.load(counts, REPORTED) > MOST_AHEAD;

/** Prints the reports in the order of the files, with a line of progress below them on a terminal. */
class Reports {
  /** How many have been printed. */
  count: number = 0;
  hasFailed: boolean = false;
  readonly staged: StagedFile[] = [];
  readonly filesRead = new Set<string | undefined>();
  /** Called after each report. */
  onProgress: () => void = () => {};
  private readonly waiting = new Map<number, Report>();
  private readonly showsProgress: boolean;
  private shownAt: number = 0;

  constructor(private readonly work: Work) {
    this.showsProgress = work.flags.diagnosticsFormat === 'text' && takesControlCodes();
  }

  add(report: Report): void {
    const { flags, counts } = this.work;
    if (report.staged) this.staged.push(...report.staged);
    for (const path of report.filesRead) this.filesRead.add(path);
    this.waiting.set(report.index, report);
    for (; this.waiting.has(this.count); this.waiting.delete(this.count++)) {
      const { printed, diagnostics } = this.waiting.get(this.count)!;
      if (printed || diagnostics.length > 0) this.clearProgress();
      if (printed) print(STANDARD_OUTPUT, printed);
      printDiagnostics(diagnostics, flags);
      this.hasFailed ||= hasErrors(diagnostics);
    }
    Atomics.store(counts, REPORTED, this.count);
    Atomics.notify(counts, REPORTED);
    if (this.showsProgress && Date.now() - this.shownAt >= PROGRESS_INTERVAL_MS) {
      print(STANDARD_ERROR, `${CLEAR_LINE}${this.count + this.waiting.size} of ${flags.inputs.length} files`);
      this.shownAt = Date.now();
    }
    this.onProgress();
  }

  clearProgress(): void {
    if (this.shownAt > 0) print(STANDARD_ERROR, CLEAR_LINE);
    this.shownAt = 0;
  }
}

/** Moves the outputs into place, unless one is a file that was read. Returns whether all have been moved. */
function commitAll({ staged, filesRead }: Reports, flags: Flags): boolean {
  for (const path of filesRead) noteRead(path);
  for (const { path } of staged) refuseIfRead(path);
  const faults = staged.splice(0).flatMap((file) => {
    try {
      commit(file);
      return [];
    } catch (error) {
      return [diagnosticOf(error)];
    }
  });
  printDiagnostics(faults, flags);
  return faults.length === 0;
}

/** A flag for sources is obeyed if any input is one, so the objects beside it do not refuse it. */
const forEachFile = (flags: Flags): Flags =>
  flags.sourceFlags.length > 0 && flags.inputs.some((input) => !isElf(headOf(input, HEAD_SIZE)))
    ? { ...flags, sourceFlags: [] }
    : flags;

/** Returns the exit status. */
export async function convertAll(flags: Flags, directory: string): Promise<number> {
  const inputSize = flags.inputs.reduce((sum, input) => sum + (isRegularFile(input) ? statSync(input).size : 0), 0);
  const size = inputSize * (flags.disassemble ? TEXT_PER_CODE_BYTE : 1);
  if (flags.fileType !== 'null') makeDirectory(directory);
  const work: Work = {
    flags: forEachFile(flags),
    directory,
    isStaged:
      (!flags.disassemble || flags.source) &&
      flags.inputs.some((input) => filesOf(flags, outputOf(flags, directory, input)).some(isRegularFile)),
    counts: new Int32Array(new SharedArrayBuffer(8)),
    engine: readEngine(),
  };
  const reports = new Reports(work);
  const threads = Math.min(availableParallelism(), flags.inputs.length, Math.ceil(size / SOURCE_BYTES_PER_THREAD));
  let crash: unknown;
  // The threads finish the files that they have, and take no more.
  let wanted = flags.inputs.length;
  const release = holdInterrupts(() => {
    wanted = Math.min(wanted, Atomics.exchange(work.counts, TAKEN, flags.inputs.length));
    reports.onProgress();
  });
  const workers = Array.from({ length: threads - 1 }, () =>
    new Worker(THREAD_SCRIPT, { eval: true, workerData: work })
      .on('message', (report: Report) => reports.add(report))
      .on('error', (error) => {
        crash = error;
        reports.onProgress();
      }),
  );
  try {
    while (reports.count < wanted) {
      if (crash !== undefined) throw crash;
      const report = isFarAhead(work) ? undefined : convertNext(work);
      if (report) reports.add(report);
      // The other threads' reports arrive in between.
      await new Promise<void>((resolve) => (report ? setImmediate(resolve) : (reports.onProgress = resolve)));
    }
    reports.clearProgress();
    if (wanted === flags.inputs.length && !commitAll(reports, flags)) return 1;
  } finally {
    for (const file of reports.staged) discard(file);
    release();
    reports.clearProgress();
    for (const worker of workers) void worker.terminate();
  }
  return Number(reports.hasFailed);
}

function serve(work: Work): void {
  provideEngine(work.engine);
  for (let report = convertNext(work); report; report = convertNext(work)) {
    parentPort!.postMessage(report);
    while (isFarAhead(work))
      Atomics.wait(work.counts, REPORTED, Atomics.load(work.counts, REPORTED), PROGRESS_INTERVAL_MS);
  }
}

if (!isMainThread) serve(workerData as Work);
