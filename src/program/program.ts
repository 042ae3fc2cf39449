/* A program: its symbols, and the rule that a refusal changes nothing. */

import type { Functions } from '../core/api';
import { show } from '../core/errors';
import { linkDefinitions, type Definition } from '../kernel/code-object';
import { ALLOWABLE_CODES } from '../kernel/findings';
import { BOOLEAN, isIntegerIn, isSymbolName, NAME_FAULT, optionsFault, specRules } from '../kernel/spec';
import { hardwareOf } from '../target/hardware';
import type { InstructionSet } from '../target/instruction-set';
import type { Callee, Callees } from './calls';
import { invalidProgram } from './errors';
import { writeFunction } from './function';
import { writeKernel } from './kernel';
import { checkAlignment, DEFAULT_ALIGNMENT, LdsLayout } from './lds';
import type {
  FunctionSpec,
  LdsArea,
  Program,
  ProgramData,
  ProgramFunction,
  ProgramKernel,
  ProgramKernelSpec,
  ProgramOptions,
  RoutineSpec,
} from './types';
import type { Context } from './writer';
import type * as Listing from './listing';

const SUBJECT = 'program';
const LARGEST_DATA = 2 ** 30;

class ProgramBuilder {
  /** By name, in the order in which they were added. */
  private readonly definitions = new Map<string, Definition>();
  private readonly kernels: object[] = [];
  private readonly functions = new Map<unknown, Callee>();
  private readonly data = new Map<unknown, Definition>();
  private readonly routines: Listing.Listed[] = [];
  private isReplaying = false;
  private readonly lds: LdsLayout;
  private readonly context: Context;
  /** The kernel or function that is being written, and the data that has been added meanwhile. */
  private open: { readonly subject: string; readonly data: ProgramData[] } | undefined = undefined;

  constructor(set: InstructionSet, emit: Functions['emit'], options: ProgramOptions) {
    this.lds = new LdsLayout(SUBJECT, hardwareOf(set.target).ldsSize);
    this.context = {
      set,
      emit,
      options,
      hasData: (value) => this.data.has(value),
      replaying: (work) => this.replay(work),
    };
  }

  addKernel(spec: ProgramKernelSpec, write: (body: object) => void): ProgramKernel {
    return this.addRoutine('kernel', spec, (subject, callees) => {
      const { handle, definitions, metadata, listed } = writeKernel(
        this.context,
        subject,
        spec,
        callees,
        this.lds,
        write,
      );
      this.add(subject, definitions);
      this.kernels.push(metadata);
      this.routines.push(listed);
      return handle;
    });
  }

  addFunction(spec: FunctionSpec, write: (body: object, registers: object) => void): ProgramFunction {
    return this.addRoutine('function', spec, (subject, callees) => {
      const { handle, callee, definition, listed } = writeFunction(this.context, subject, spec, callees, write);
      this.add(subject, [definition]);
      this.functions.set(handle, callee);
      this.routines.push(listed);
      return handle;
    });
  }

  addData(
    kind: 'constant' | 'variable',
    name: string,
    contents: unknown,
    alignment: number = DEFAULT_ALIGNMENT,
  ): ProgramData {
    const subject = `${kind} ${show(name)}`;
    if (this.isReplaying) return this.addedBefore(subject, name);
    if (!isSymbolName(name)) throw invalidProgram(subject, NAME_FAULT);
    checkAlignment(subject, alignment);
    const view = ArrayBuffer.isView(contents) ? contents : undefined;
    const size = view?.byteLength ?? (kind === 'variable' ? (contents as number) : 0);
    if (!isIntegerIn(size, 1, LARGEST_DATA)) {
      const allowed = `a typed array${kind === 'variable' ? ' or a size' : ''}, of 1 to ${LARGEST_DATA} bytes`;
      throw invalidProgram(
        subject,
        `the contents are ${view ? `${size} bytes` : show(contents)}; allowed is ${allowed}`,
      );
    }
    const bytes = view ? new Uint8Array(view.buffer, view.byteOffset, size).slice() : new Uint8Array(0);
    const section = kind === 'constant' ? '.rodata' : view ? '.data' : '.bss';
    const definition: Definition = { name, section, alignment, bytes, size, references: [] };
    this.add(subject, [definition]);
    const handle = Object.freeze({ name, size });
    this.data.set(handle, definition);
    this.open?.data.push(handle);
    return handle;
  }

  addLds(name: string, size: number, alignment?: number): LdsArea {
    this.checkClosed(`LDS area ${show(name)}`);
    return this.lds.add(name, size, alignment);
  }

  build(): Uint8Array {
    this.checkClosed('build');
    if (this.kernels.length === 0) throw invalidProgram(SUBJECT, 'it has no kernel');
    const { set, options } = this.context;
    return linkDefinitions(set.target, [...this.definitions.values()], this.kernels, options.codeObjectVersion);
  }

  listing(): string {
    this.checkClosed('listing');
    return this.routines.map((require('#program/listing') as typeof Listing).listRoutine).join('\n');
  }

  private replay(work: () => void): void {
    const { open } = this;
    [this.open, this.isReplaying] = [open ?? { subject: 'the listing', data: [] }, true];
    try {
      work();
    } finally {
      [this.open, this.isReplaying] = [open, false];
    }
  }

  private addedBefore(subject: string, name: string): ProgramData {
    const [handle] = [...this.data].find(([, definition]): boolean => definition.name === name) ?? [];
    if (!handle) throw invalidProgram(subject, 'the first run of the callback has not added it');
    return handle as ProgramData;
  }

  private checkClosed(subject: string): void {
    if (this.open) throw invalidProgram(subject, `this cannot be done while ${this.open.subject} is being written`);
  }

  private add(subject: string, definitions: readonly Definition[]): void {
    const taken = definitions.find(({ name }): boolean => this.definitions.has(name));
    if (taken) throw invalidProgram(subject, `the program has a symbol ${show(taken.name)} already`);
    for (const definition of definitions) this.definitions.set(definition.name, definition);
  }

  private addRoutine<Handle>(
    kind: string,
    spec: RoutineSpec,
    write: (subject: string, callees: Callees) => Handle,
  ): Handle {
    const subject = `${kind} ${show(spec?.name)}`;
    this.checkClosed(subject);
    if (!isSymbolName(spec?.name)) throw invalidProgram(subject, NAME_FAULT);
    const { calls = [] } = spec;
    if (!Array.isArray(calls) || calls.some((callee): boolean => !this.functions.has(callee)))
      throw invalidProgram(subject, 'calls must be a list of functions of this program');
    const { data } = (this.open = { subject, data: [] as ProgramData[] });
    try {
      return write(subject, new Map(calls.map((callee) => [callee, this.functions.get(callee)!])));
    } catch (error) {
      for (const handle of data) {
        this.definitions.delete(handle.name);
        this.data.delete(handle);
      }
      throw error;
    } finally {
      this.open = undefined;
    }
  }
}

function checkOptions({ target }: InstructionSet, options: ProgramOptions): void {
  const { codeObjectVersion } = specRules(target);
  const rules = {
    hazards: { oneOf: ['check', 'fix'] },
    longBranches: BOOLEAN,
    clauses: BOOLEAN,
    delayAlu: BOOLEAN,
    lines: BOOLEAN,
    allow: undefined,
    codeObjectVersion,
  };
  const fault = optionsFault(options, rules);
  if (fault !== undefined) throw invalidProgram(SUBJECT, fault);
  const { allow = [] } = options;
  if (Array.isArray(allow) && allow.every((code): boolean => ALLOWABLE_CODES.includes(code))) return;
  throw invalidProgram(SUBJECT, `allow is ${show(allow)}; allowed is a list out of ${ALLOWABLE_CODES.join(', ')}`);
}

export function createProgram(set: InstructionSet, emit: Functions['emit'], options: ProgramOptions = {}): Program {
  checkOptions(set, options);
  const builder = new ProgramBuilder(set, emit, { ...options });
  return {
    kernel: builder.addKernel.bind(builder) as Program['kernel'],
    function: builder.addFunction.bind(builder) as Program['function'],
    constant: builder.addData.bind(builder, 'constant'),
    variable: builder.addData.bind(builder, 'variable'),
    lds: builder.addLds.bind(builder),
    listing: builder.listing.bind(builder),
    build: builder.build.bind(builder),
  };
}
