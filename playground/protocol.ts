/** What the page asks of its worker, and the answers. */
import type { CodeObject, KernelResources } from '../src';
import type { Explanation } from '../src/inspect';

export type WaveSize = 32 | 64;

export interface Job {
  readonly processor: string;
  readonly waveSize: WaveSize;
  readonly source: string;
}

/** A missing wait or a hazard. */
export interface Hazard {
  /** Where its instruction is written, which may be in a macro. */
  readonly line: number;
  /** That of the earlier instruction, or of the call that brings it. */
  readonly producerLine: number;
  readonly remedy: string;
}

export interface Insertion {
  readonly line: number;
  readonly offset: number;
  readonly text: string;
}

export interface Problem {
  /** From 1; 0 where it is about the whole source. */
  readonly line: number;
  /** What to underline: offsets in the line. */
  readonly from: number;
  readonly to: number;
  readonly severity: 'error' | 'warning';
  readonly message: string;
  readonly hazard?: Hazard;
}

/** Of a kernel, or without a name of code that has no descriptor. */
export type Resources = Pick<KernelResources, 'vgprs' | 'agprs' | 'sgprs' | 'occupancy'> & Partial<KernelResources>;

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
  /** The mnemonics and the source's macros. */
  readonly words: readonly string[];
}

/** An instruction, or a stretch of data. */
export interface FragmentDetails {
  readonly title: string;
  /** Where it is, and what else the reader should know. */
  readonly remarks: readonly string[];
  readonly explanation: Explanation | undefined;
}

export interface LineDetails {
  /** The first pieces of the line: a macro call has several. */
  readonly fragments: readonly FragmentDetails[];
  readonly fragmentCount: number;
  /** What to say if there is neither a piece nor a problem. */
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
  /** These two are about the last job that was analysed. */
  describe(line: number): Promise<LineDetails>;
  tryOn(processor: string, line: number): Promise<Outcome>;
  mend(job: Job, hazard: Hazard): Promise<Insertion>;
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

export type Reply = 'ready' | { readonly id: number; readonly result?: unknown; readonly failure?: string };
