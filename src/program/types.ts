/* The program builder as its users see it. */

import type { CodeBuffer, Label } from '../core/code-buffer';
import type { Agpr, AnyWidth, KnownWidth, NamedRegister, Sgpr, Value, Vcc, Vgpr } from '../core/operand-types';
import type { ArgumentType } from '../kernel/arguments';
import type { FindingCode, KernelFinding } from '../kernel/findings';
import type { HIDDEN_ARGUMENTS, HiddenArgument } from '../kernel/hidden-arguments';
import type { KernelSpec, RegisterCounts } from '../kernel/spec';
import type { CodeObjectVersion } from '../object/header';
import type { DispatchField } from './dispatch-packet';

export interface ProgramOptions {
  /** The default, `fix`, inserts missing waits and wait states. With `check` they are findings. */
  readonly hazards?: 'check' | 'fix';
  /** Whether a branch may go further than 128 KiB. The default is true. */
  readonly longBranches?: boolean;
  /** Whether it adds `s_clause` from gfx10 on, and `s_delay_alu` from gfx11 on. Both are on unless `hazards` is `check`. */
  readonly clauses?: boolean;
  readonly delayAlu?: boolean;
  /**
   * How a finding and the listing get the generator's lines. By default the callback runs a second time when they are
   * wanted. With `true` they are noted in its only run, which is slower, and with `false` there are none.
   */
  readonly lines?: boolean;
  /** Findings that are no reason to refuse. Those with which a kernel can never run cannot be allowed. */
  readonly allow?: readonly FindingCode[];
  /** The default is 6. */
  readonly codeObjectVersion?: CodeObjectVersion;
}

/** Kernels, functions and data for one code object. A call that throws leaves it as it was. */
export interface Program {
  /** Adds a kernel, whose code `write` emits at once. */
  kernel<const Args extends Arguments = Record<never, never>, Hidden extends HiddenArgument = never>(
    spec: ProgramKernelSpec<Args, Hidden>,
    write: (kernel: KernelBody<Args, Hidden>) => void,
  ): ProgramKernel<(keyof Args & string) | Hidden>;
  /** Adds a function, which the kernels and functions that come after it can call. */
  function<
    const Params extends Signature = Record<never, never>,
    const Results extends Signature = Record<never, never>,
  >(
    spec: FunctionSpec<Params, Results>,
    write: (body: FunctionBody, registers: RegistersOf<Params & Results>) => void,
  ): ProgramFunction<Params, Results>;
  /** Adds a copy of some data that code can only read. The default alignment is 16. */
  constant(name: string, contents: ArrayBufferView, alignment?: number): ProgramData;
  /** Adds data that code can write: a copy of `contents`, or so many bytes of 0. */
  variable(name: string, contents: ArrayBufferView | number, alignment?: number): ProgramData;
  /** An area that functions can use, as it is at the same place in the LDS of every kernel that is added after it. */
  lds(name: string, size: number, alignment?: number): LdsArea;
  /** The final code, with the names of its registers and the generator's lines in comments, and what was inserted marked. */
  listing(): string;
  /** The loadable code object (`.hsaco`). More can be added afterwards. */
  build(): Uint8Array;
}

export interface ProgramData {
  readonly name: string;
  readonly size: number;
}

export interface LdsArea {
  readonly name: string;
  /** Its address in LDS. */
  readonly offset: number;
  readonly size: number;
}

/** An area, or any other stretch of LDS. */
export type LdsRange = Pick<LdsArea, 'offset' | 'size'>;

export interface BufferOptions {
  /** What messages and the listing call the registers. */
  readonly name?: string;
}

export type Arguments = Readonly<Record<string, ArgumentType>>;
export type Axis = 'x' | 'y' | 'z';
export type LaunchInput = 'dispatchPacket' | 'queue' | 'dispatchId';

export interface RoutineSpec {
  readonly name: string;
  /** The functions that it calls, or takes the address of. Their registers are set aside from its start. */
  readonly calls?: readonly ProgramFunction[];
  /** The most registers that it may take, with those functions. */
  readonly budget?: RegisterCounts;
}

export interface ProgramKernelSpec<Args extends Arguments = Arguments, Hidden extends HiddenArgument = HiddenArgument>
  extends RoutineSpec, Omit<KernelSpec<string, Hidden>, 'args' | 'ldsSize' | 'dynamicLds' | 'codeObjectVersion'> {
  /** The arguments in order, by name. */
  readonly args?: Args;
  /** How many of the first arguments arrive in SGPRs. A processor that cannot preload loads them as the others. */
  readonly preloadArgs?: number;
  /** What else the launch is to put into SGPRs. */
  readonly inputs?: readonly LaunchInput[];
  /** How many waves a SIMD must be able to hold. */
  readonly occupancy?: number;
}

/** What a kernel or a function came to, with the functions that it calls. */
export interface Routine extends Required<RegisterCounts> {
  readonly name: string;
  /** Those that `allow` has let pass. */
  readonly findings: readonly KernelFinding[];
}

export interface ProgramKernel<Argument extends string = string> extends Routine {
  /** Each argument's byte offset. */
  readonly offsets: Readonly<Record<Argument, number>>;
  /** How many bytes the host passes. */
  readonly argumentsSize: number;
  /** Without what the launch adds. */
  readonly ldsSize: number;
  /** How many waves a SIMD holds, in work-groups of the largest size. */
  readonly occupancy: number;
}

/** A file of registers, and a width if that is not 1: `vgpr`, `sgpr2`. */
export type RegisterType = `${'s' | 'v'}gpr${'' | 2 | 3 | 4 | 8 | 16}`;
export type Signature = Readonly<Record<string, RegisterType>>;

type WidthOf<Type> = Type extends `${string}gpr${infer Width extends number}` ? Width : 1;
type RegisterOf<Type> = Type extends `s${string}` ? Sgpr<WidthOf<Type>> : Vgpr<WidthOf<Type>>;
type SourceOf<Type> = RegisterOf<Type> | Sgpr<WidthOf<Type>> | (WidthOf<Type> extends 1 ? Value : never);
export type RegistersOf<Types> = { readonly [Name in keyof Types]: RegisterOf<Types[Name]> };

export interface FunctionSpec<
  Params extends Signature = Signature,
  Results extends Signature = Signature,
> extends RoutineSpec {
  readonly params?: Params;
  readonly results?: Results;
}

declare const signature: unique symbol;

export interface ProgramFunction<Params = unknown, Results = unknown> extends Routine {
  /** Where it has its parameters and results, for a call that is written by hand. */
  readonly registers: RegistersOf<Params & Results>;
  readonly returnAddress: Sgpr<2>;
  readonly [signature]?: [Params, Results];
}

/** What kernels and functions are written with. No member needs its `this`. */
export interface Body {
  /** The buffer for `emit`. */
  readonly code: CodeBuffer;
  /** In wave32 these are `vccLo` and `execLo`. */
  readonly vcc: Vcc<never>;
  readonly exec: AnyWidth;

  /** Free registers, aligned as the processor needs, until the end of the scope. The name is for messages. */
  sgpr<Width extends number = 1>(name: string, width?: Width, alignment?: number): Sgpr<KnownWidth<Width>>;
  vgpr<Width extends number = 1>(name: string, width?: Width, alignment?: number): Vgpr<KnownWidth<Width>>;
  agpr<Width extends number = 1>(name: string, width?: Width, alignment?: number): Agpr<KnownWidth<Width>>;
  /** SGPRs with a bit for each lane. */
  laneMask(name: string): AnyWidth;
  /** Takes the very registers, for code that needs a number of its own choice. */
  reserve<Given extends NamedRegister>(name: string, register: Given): Given;
  /** Gives registers back before the end of their scope. */
  free(...registers: NamedRegister[]): void;
  /** The registers that `write` takes are free again afterwards. */
  scope(write: () => void): void;

  /** A scope whose code runs for the active lanes that are set in `mask`. It changes SCC. */
  when(mask: Sgpr<1> | Sgpr<2>, write: () => void): void;
  /** A scope whose code runs `count` times, with `index` from 0 up. It changes SCC. */
  repeat(count: number | Sgpr, write: (index: Sgpr) => void): void;
  /**
   * Says that the loads to LDS and the accesses to LDS that `write` emits stay within these areas. An access then waits
   * only for the loads that fill its own.
   */
  inLds(areas: LdsRange | readonly LdsRange[], write: () => void): void;
  /**
   * Waits for the work-group's other waves, whose stores and loads to LDS can then be read. With areas, loads to other
   * areas may stay in flight, unless the code reads those before its next barrier.
   */
  barrier(...areas: LdsRange[]): void;
  /** Waits until nothing is pending, as code must before it jumps through a register. Calls and returns do it. */
  settle(): void;
  /** A new VGPR with the lane's number in its wave. */
  laneId(): Vgpr;

  /**
   * Four new SGPRs through which `buffer_*` instructions reach so many bytes from an address on. An offset past them
   * loads 0 and stores nothing. It changes SCC.
   */
  bufferResource(address: Sgpr<2>, size: number | Sgpr, options?: BufferOptions): Sgpr<4>;
  /** A new pair with the address of data, of a function in `calls`, or of a label of this code. It changes SCC. */
  addressOf(place: ProgramData | ProgramFunction | Label): Sgpr<2>;
  /** Copies the parameters in, calls, and copies the results out. SCC, VCC and M0 may change. */
  call<Params, Results>(
    callee: ProgramFunction<Params, Results>,
    values: { readonly [Name in keyof Params]: SourceOf<Params[Name]> } & Partial<RegistersOf<Results>>,
  ): void;
}

export interface FunctionBody extends Body {
  /** Goes back to the caller. */
  returnToCaller(): void;
}

type ArgumentRegister<Type> = Type extends 'pointer' | `${string}64` ? Sgpr<2> : Type extends string ? Sgpr : AnyWidth;
type ArgumentRegisters<Args, Hidden extends HiddenArgument> = { [Name in keyof Args]: ArgumentRegister<Args[Name]> } & {
  [Name in Hidden]: (typeof HIDDEN_ARGUMENTS)[Name][1] extends 8 ? Sgpr<2> : Sgpr;
};

export interface KernelBody<Args = Arguments, Hidden extends HiddenArgument = never> extends Body {
  /** Each argument's byte offset from `input('arguments')`. */
  readonly offsets: Readonly<Record<keyof Args | Hidden, number>>;
  /** The pair that the launch has filled. */
  input(name: LaunchInput | 'arguments'): Sgpr<2>;
  /** New SGPRs with these arguments, or with all. One of 8 or 16 bits is extended, and a preloaded one stays in place. */
  loadArguments<Name extends keyof ArgumentRegisters<Args, Hidden> = keyof ArgumentRegisters<Args, Hidden>>(
    ...names: Name[]
  ): Pick<ArgumentRegisters<Args, Hidden>, Name>;
  /** New SGPRs with fields of the dispatch packet, which must be among the `inputs`. */
  loadDispatch<Name extends DispatchField>(...names: [Name, ...Name[]]): Record<Name, Sgpr>;
  /** A new SGPR with the work-group's ID in the grid, with clusters or without. It may change SCC. */
  workgroupId(axis: Axis): Sgpr;
  /** A new VGPR with the work-item's ID in its work-group. */
  workitemId(axis: Axis): Vgpr;
  /** A new VGPR with the work-item's ID in the grid. It needs a `workgroupSize`. */
  globalId(axis: Axis): Vgpr;
  /** Frees what the launch has filled, but for preloaded arguments. The helpers above cannot be used afterwards. */
  releaseInputs(): void;

  /** An area of this kernel's LDS. The default alignment is 16. */
  lds(name: string, size: number, alignment?: number): LdsArea;
  /** Where the LDS starts that the launch adds. It comes after all areas. */
  dynamicLds(alignment?: number): number;
  /** Loads 1 to 4 VGPRs from a byte offset in the work-item's scratch memory. */
  loadScratch(registers: Vgpr<number>, offset: number | Vgpr): void;
  storeScratch(offset: number | Vgpr, registers: Vgpr<number>): void;
}
