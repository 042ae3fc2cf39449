/*
 * The types of a run-time target's functions and registers. They take the name of an entry point, such as `gfx942` or
 * `gfx1100/wave64`; a union of such names, for what those have in common; or `string`, for a processor that is not known.
 */

import type { AnyInstructions, Processors, Targets } from '../generated/api';
import type * as specials from '../generated/registers';
import type { CodeBuffer, Label } from './core/code-buffer';
import type { FunctionName } from './core/names';
import type { Agpr, AnyWidth, ExplicitValue, Extended, NamedRegister, Signed, Vcc, Vgpr } from './core/operand-types';
import type * as operands from './core/public';

type EntryName = keyof Targets<[], void>;
type IsUnion<Each, All = Each> = Each extends unknown ? ([All] extends [Each] ? false : true) : never;

/** The lists of parameters that a function takes. None has more overloads than this. */
type Overloads<Callee> = Callee extends {
  (...call: infer A): unknown;
  (...call: infer B): unknown;
  (...call: infer C): unknown;
  (...call: infer D): unknown;
  (...call: infer E): unknown;
  (...call: infer F): unknown;
}
  ? A | B | C | D | E | F
  : never;

/** An argument that is no object of modifiers or of symbolic fields. */
type Plain =
  | CodeBuffer
  | Label
  | NamedRegister
  | ExplicitValue
  | Signed<unknown>
  | Extended<unknown>
  | readonly unknown[]
  | string
  | number
  | bigint
  | undefined;

type KeysIn<Argument> = Argument extends Plain ? never : keyof Argument;
type KeysOfCalls<Calls> = Calls extends unknown[] ? KeysIn<Calls[number]> : never;
/** The modifiers and the fields that each of some functions takes. */
type SharedKeys<Callee> = keyof (Callee extends unknown ? Record<KeysOfCalls<Overloads<Callee>>, unknown> : never);

/** `Value`, if none of some answers is no. */
type IfAll<Answers, Value> = false extends Answers ? never : Value;
type ArgumentAt<Calls, At> = Calls extends unknown ? Calls[At & keyof Calls] : never;
type Takes<Callee, At, Argument> = Callee extends unknown
  ? Argument extends ArgumentAt<Overloads<Callee>, At>
    ? true
    : false
  : never;
type TakesLength<Callee, Length> = Callee extends unknown
  ? [Length & ArgumentAt<Overloads<Callee>, 'length'>] extends [never]
    ? false
    : true
  : never;

/** A register whose width is known only at run time may suit processors that agree on no width. */
type OfAnyWidth = AnyWidth | Vcc<never> | Vgpr<never> | Agpr<never>;

type SharedArgument<Callee, At, Argument, Keys> = Argument extends Plain
  ? IfAll<Takes<Callee, At, Argument>, Argument>
  : Argument & { [Key in Exclude<keyof Argument, Keys>]?: never };

/**
 * The calls that each of some functions takes: all their overloads, without the arguments that one of them refuses. An
 * intersection would say the same, but has too many members for the compiler from about six processors on.
 */
type SharedCalls<Callee, Calls = Overloads<Callee>, Keys = SharedKeys<Callee>> = Calls extends unknown[]
  ? IfAll<
      TakesLength<Callee, Calls['length']>,
      { [At in keyof Calls]: SharedArgument<Callee, At, Calls[At] | OfAnyWidth, Keys> }
    >
  : never;

type Member<Tables, Name extends PropertyKey> = Tables extends Record<Name, infer Found> ? Found : never;
type AnyName = keyof AnyInstructions<unknown>;

/** It maps keys of `Hints`, so as to keep their hover text. */
type SharedFunctions<Tables, Result, Hints, Names extends keyof Hints> = {
  [Name in Names]: SharedCalls<Member<Tables, Name>> extends infer Calls extends unknown[]
    ? (...call: Calls) => Result
    : never;
};

type Shared<Tables, Result> = keyof Tables extends infer Names extends AnyName
  ? SharedFunctions<Tables, Result, AnyInstructions<unknown>, Names>
  : never;

type Unchecked<Sink extends unknown[], Result> = (...call: [...Sink, ...operands: unknown[]]) => Result;

/*
 * Wherever `Name` is not yet known, the compiler explores all that a type could come to, which here would take it many
 * seconds. It sees nothing behind `infer`, so these take what they need with that, and not with `Targets[Name]`.
 */

type Lookup<All, Name extends string> = Name extends unknown
  ? [All, Name] extends [Record<Name, infer Found>, unknown]
    ? Found
    : never
  : never;

type Named<Name extends string, Sink extends unknown[], Result> = [Name] extends [EntryName]
  ? true extends IsUnion<Name>
    ? Shared<Lookup<Targets<Sink, Result>, Name>, Result>
    : Lookup<Targets<Sink, Result>, Name>
  : AnyInstructions<Unchecked<Sink, Result>>;

type Table<Name extends string, Sink extends unknown[], Result> = [Name] extends [infer Known extends string]
  ? Named<Known, Sink, Result> extends infer Functions
    ? Functions & Record<FunctionName, Unchecked<Sink, Result>>
    : never
  : never;

/*
 * A generator that takes any `Target` must take that of gfx942 too, which lacks some names and checks its operands.
 * `out` says so: the compiler then compares the processors' names, and not thousands of functions.
 */

/** The functions that append an instruction to a buffer. Each also has its name of later generations. */
export type Emit<out Name extends string = string> = {
  readonly [Key in keyof Table<Name, [code: CodeBuffer], void>]: Table<Name, [code: CodeBuffer], void>[Key];
};

/** The functions that return an instruction's bytes. */
export type Encode<out Name extends string = string> = {
  readonly [Key in keyof Table<Name, [], Uint8Array>]: Table<Name, [], Uint8Array>[Key];
};

/** The special registers that every target offers. Those of only some are there at run time too. */
type CommonRegister = 'vcc' | 'vccLo' | 'vccHi' | 'exec' | 'execLo' | 'execHi' | 'm0' | 'srcScc' | 'nullReg';

type RegistersOf<Name> = Name extends `${infer Processor}/${string}`
  ? RegistersOf<Processor>
  : Name extends keyof Processors
    ? Pick<typeof specials, Processors[Name]['registers'] | 'nullReg'>
    : Record<CommonRegister, AnyWidth>;

type RegisterTable<Name> = [Name] extends [EntryName]
  ? Pick<RegistersOf<Name>, keyof RegistersOf<Name>>
  : Record<CommonRegister, AnyWidth>;

/** All that an entry point exports. */
type ProcessorApi<Name extends string> = typeof operands &
  RegisterTable<Name> & { readonly emit: Emit<Name>; readonly encode: Encode<Name> };

type Members<Name extends string, More> = [Name] extends [infer Known extends string]
  ? ProcessorApi<Known> & More
  : never;

/** An entry point's exports and `More`, as one object. */
export type TargetOf<out Name extends string, in out More> = {
  [Key in keyof Members<Name, More>]: Members<Name, More>[Key];
};

/** The typed API of a processor that is not known at compile time. Every check still runs when a function is called. */
export type AnyProcessor = ProcessorApi<string>;

/** `gfx942` for `amdgcn-amd-amdhsa--gfx942:xnack-`. */
type ProcessorIn<Id extends string> = Id extends `amdgcn-${string}-${string}-${string}-${infer Rest}`
  ? ProcessorIn<Rest>
  : Id extends `${infer Name}:${string}`
    ? Name
    : Id;

type WaveSizeIn<Feature> = Feature extends '+wavefrontsize32' | 'wavefrontsize32' | '-wavefrontsize64'
  ? 32
  : Feature extends '+wavefrontsize64' | 'wavefrontsize64' | '-wavefrontsize32'
    ? 64
    : never;

/** `undefined` stands for the processor's own. It is `number` where the features are not known. */
type WaveSizeOf<Size, Feature extends string> = [Size] extends [32 | 64]
  ? Size
  : string extends Feature
    ? number
    : Exclude<Size, undefined> | ([WaveSizeIn<Feature>] extends [never] ? undefined : WaveSizeIn<Feature>);

type EntryWith<Processor extends string, Size> = Processor extends keyof Processors
  ? Size extends Exclude<Processors[Processor]['waveSizes'][number], Processors[Processor]['waveSizes'][0]>
    ? `${Processor}/wave${Size & number}`
    : number extends Size
      ? Processors[Processor]['waveSizes'] extends [unknown]
        ? Processor
        : string
      : Processor
  : string;

/** The entry point that `loadTarget` stands for with these arguments, or `string` where that is not known. */
export type EntryFor<Id extends string, Size, Feature extends string> = EntryWith<
  ProcessorIn<Id>,
  WaveSizeOf<Size, Feature>
>;
