/** What the page asks of its worker, and the answers. */
import type { CodeObject } from '../src';
import type { ByFile, KernelReport } from '../src/analysis/tuning/types';
import type { Explanation } from '../src/inspect';
import type { Completions, Fix, Lines, Position, Resources, Span } from '../src/service';

export type WaveSize = 32 | 64;

export interface Job {
  readonly processor: string;
  readonly waveSize: WaveSize;
  readonly source: string;
}

export interface Problem {
  /** Its place in the summary's list. */
  readonly index: number;
  /** From 1; 0 where it is about the whole source. */
  readonly line: number;
  /** What to underline: offsets in the line. */
  readonly from: number;
  readonly to: number;
  readonly severity: 'error' | 'warning';
  readonly message: string;
  /** Of a missing wait or a hazard that added code mends: the line of the earlier instruction, or of its call. */
  readonly producerLine?: number;
}

/** The analysis of a kernel or a function. */
export type Tuning = Pick<KernelReport, 'name' | 'live' | 'loops' | 'needlessWaits'>;

export type LiveRegisters = ByFile<number>;

export interface Summary {
  /** What stands beside each line: its bytes, or for hex its assembly. */
  readonly notes: readonly string[];
  /** From 1. */
  readonly hexLines: ReadonlySet<number>;
  /** In the order of the source. */
  readonly problems: readonly Problem[];
  readonly instructionCount: number;
  readonly codeSize: number;
  readonly dataSize: number;
  readonly resources: readonly Resources[];
  readonly tunings: readonly Tuning[];
  /** By line, from 1. A macro call has the most of its instructions. */
  readonly live: ReadonlyMap<number, LiveRegisters>;
  /** How hex was read that could have either byte order. */
  readonly byteOrders: readonly string[];
}

/** An instruction, or a stretch of data. */
export interface FragmentDetails {
  readonly title: string;
  /** Where it is, and what else the reader should know. */
  readonly remarks: readonly string[];
  readonly explanation: Explanation | undefined;
}

export interface LineDetails {
  /** The first fragments of the line: a macro call has several. */
  readonly fragments: readonly FragmentDetails[];
  readonly fragmentCount: number;
  /** What to say if there is neither a fragment nor a problem. */
  readonly hint: string;
  /** The line's first bytes. */
  readonly bytes: Uint8Array;
  /** The text that can be tried on other processors. */
  readonly statement: string | undefined;
}

/** The first bytes of a line on some processor, or why it has none. */
export type Outcome = { readonly bytes: Uint8Array; readonly remark: string } | { readonly refusal: string };

export interface Service {
  /** Gives nothing if a later job has overtaken it. */
  analyse(job: Job): Promise<Summary | undefined>;
  /** These four are about the last job that was analysed. A `line` counts from 1, and the service's types from 0. */
  describe(line: number): Promise<LineDetails>;
  tryOn(processor: string, line: number): Promise<Outcome>;
  spans(lines: Lines): Promise<Span[]>;
  mend(problem: number): Promise<Fix['edits']>;
  complete(job: Job, position: Position): Promise<Completions | undefined>;
  build(job: Job): Promise<Uint8Array>;
  listObjects(file: Blob): Promise<readonly CodeObject[]>;
  /** A file that is one code object, or the one with this number in it. */
  disassemble(file: Blob, number?: number): Promise<Job>;
}

export interface Request {
  readonly id: number;
  readonly method: keyof Service;
  readonly operands: readonly unknown[];
}

export interface Answer {
  readonly id: number;
  readonly result?: unknown;
  readonly failure?: string;
  /** Whether the failure is that a script could not be loaded. */
  readonly lacksScript?: boolean;
}

export type Reply = 'ready' | Answer;
