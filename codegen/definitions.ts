/*
 * The files of `defs/` as TypeScript sees them. `defs/schema/definitions.schema.json` describes each property.
 * A `Guarded` string may end in ` if CONDITION`, and then counts only where that holds.
 */

export type Guarded = string;
/** A number, or an expression that comes to one. */
export type Computed = number | string;

export interface Conditional {
  readonly if?: string;
}

/** Of a list, the first whose condition holds. */
export type Alternatives<T extends Conditional> = T | readonly T[];

export interface GenerationDefinition {
  readonly follows?: string;
  readonly features?: readonly string[];
  readonly without?: readonly string[];
  readonly waveSizes?: readonly (32 | 64)[];
  readonly registers?: Readonly<Partial<Record<'s' | 'v' | 'a' | 'ttmp', number>>>;
  readonly firstTtmp?: number;
}

export interface ProcessorDefinition extends Omit<GenerationDefinition, 'follows' | 'firstTtmp'> {
  readonly generation?: string;
  readonly like?: string;
  readonly version: string;
  readonly elfMachine: string;
  readonly aliases?: readonly string[];
  readonly members?: readonly string[];
}

export type FactDefinition = Computed | boolean | readonly number[] | readonly string[];

export interface HardwareDefinition {
  readonly doc: string;
  readonly value?: FactDefinition;
  /** By processor or generation. */
  readonly values?: Readonly<Record<string, FactDefinition>>;
  readonly feature?: string;
}

export interface DescriptorFieldDefinition {
  readonly word?: string;
  readonly bits?: string | readonly Guarded[];
  readonly derived?: boolean;
  readonly maximum?: Computed;
  readonly initial?: number | string | null;
  readonly userSgprs?: number;
  /** By condition. */
  readonly refusals?: Readonly<Record<string, string>>;
}

/** A value for each generation where it changes. `null` ends it. */
export type ByGeneration<T> = Readonly<Record<string, T | null>>;

export interface RegisterDefinition extends Conditional {
  readonly is: string;
  readonly width: number | readonly number[];
  readonly inlineValue?: boolean;
  readonly code: ByGeneration<number>;
  readonly aliases?: readonly string[];
  readonly halves?: boolean;
  readonly export?: string;
  readonly missing?: string;
  readonly doc: string;
}

export interface TypeDefinition {
  readonly width: number;
  readonly size?: 16 | 32 | 64;
  readonly plain?: 'integer' | 'float' | 'none';
  readonly format?: 'f16' | 'bf16' | 'f32' | 'f64';
  readonly inline?: string;
  readonly float?: boolean;
  readonly signed?: boolean;
  readonly half?: boolean;
  readonly signExtends?: boolean;
  readonly unsigned?: boolean;
  readonly inlineIntegers?: boolean;
}

export interface InlineFloatDefinition extends Conditional {
  readonly value: number;
  readonly f64Value?: number;
  readonly bits: Readonly<Record<string, string>>;
}

export interface OperandKindDefinition {
  readonly extends?: string;
  readonly accepts?: readonly Guarded[];
  readonly except?: readonly Guarded[];
  readonly refusals?: Readonly<Record<string, Guarded | readonly Guarded[]>>;
  readonly syntax?: 'immediate' | 'branch' | 'symbolic' | 'choice' | 'attribute' | 'list';
  readonly range?: readonly [Computed, Computed];
  readonly signExtends?: boolean;
  readonly print?: 'decimal' | 'hex' | 'auto' | 'optional';
  readonly symbolic?: string;
  readonly values?: Readonly<Record<string, number>>;
  readonly laneMask?: boolean;
}

export type FlagPart = 'neg' | 'abs' | 'sext' | 'high' | 'acc' | 'scalar';

export interface OperandDefinition extends Conditional, Readonly<Partial<Record<FlagPart, Guarded>>> {
  readonly kind: string;
  readonly type?: string;
  readonly width?: Computed | readonly Computed[];
  readonly widthRange?: readonly [Computed, Computed];
  readonly groups?: readonly Computed[];
  readonly range?: readonly [Computed, Computed];
  readonly accepts?: readonly Guarded[];
  readonly except?: readonly Guarded[];
  readonly field?: Guarded | readonly Guarded[] | null;
  readonly shift?: number;
  readonly enabled?: readonly string[];
  readonly halfInNumber?: string;
  readonly optional?: boolean | string;
  readonly repeats?: boolean;
  readonly oppositeTo?: string;
}

export interface SpellingDefinition extends Conditional {
  readonly syntax?: 'flag' | 'switch' | 'word' | 'integer' | 'choice' | 'list' | 'symbolic';
  readonly range?: readonly [Computed, Computed];
  readonly base?: number;
  readonly must?: boolean;
  readonly values?: Readonly<Record<Guarded, number>>;
  readonly prefix?: string;
  readonly numbered?: boolean;
  readonly size?: number;
  readonly length?: Computed;
  readonly symbolic?: string;
  readonly hex?: 'always' | 'large';
  readonly zeroIsOn?: boolean;
  readonly aliases?: readonly string[];
  readonly invalid?: string;
}

export interface ModifierDefinition extends SpellingDefinition {
  readonly name?: string;
  readonly field?: Guarded | readonly Guarded[];
  readonly spellings?: Readonly<Record<string, SpellingDefinition>>;
  readonly default?: Computed;
  readonly required?: boolean;
  readonly missing?: string;
  readonly unsupported?: string;
  readonly repeated?: string;
  readonly lacking?: Readonly<Record<string, string>>;
  readonly unprinted?: Computed | null;
  readonly group?: string;
  readonly decode?: string;
}

export interface RuleDefinition extends Conditional {
  readonly refuse?: string;
  readonly warn?: string;
  readonly sizeOf?: string;
  readonly is?: string;
  readonly unless?: string;
  readonly message: string;
  readonly at?: string;
}

export interface FormatDefinition {
  readonly extends?: readonly string[];
  /** Each generation's changes to the fields. `size` is in bytes. */
  readonly layouts?: ByGeneration<Readonly<Record<string, string | number | null>>>;
}

export interface ClassDefinition {
  readonly params?: readonly string[];
  readonly extends?: readonly Guarded[];
  readonly with?: readonly Guarded[];
  readonly effects?: string;
  readonly format?: Guarded | readonly Guarded[];
  readonly suffix?: string;
  readonly bare?: string;
  readonly synonym?: boolean;
  readonly half?: string;
  readonly opcodeField?: string;
  readonly operands?: Readonly<Record<string, Alternatives<OperandDefinition> | null>>;
  readonly modifiers?: readonly Guarded[];
  readonly rules?: readonly Guarded[];
  readonly names?: Readonly<Record<string, string>>;
  readonly set?: Readonly<Record<string, Computed>>;
  readonly fill?: Readonly<Record<string, Computed>>;
}

export interface MemberDefinition extends Conditional {
  readonly class: string;
  readonly with?: string;
  readonly opcode?: string;
}

export interface MulticlassDefinition {
  readonly params?: readonly string[];
  readonly effects?: string;
  readonly forms: readonly MemberDefinition[];
}

/** Beside these, it has an opcode for each generation where that changes. */
export interface InstructionDefinition extends Conditional {
  readonly class: string;
  readonly with?: string;
  readonly effects?: string;
}

export interface SuccessorDefinition {
  readonly name: string;
  readonly note: string;
}

/** The sections that a file may have. Each maps names to definitions. */
export interface Sections {
  generations: GenerationDefinition;
  processors: ProcessorDefinition;
  hardware: HardwareDefinition;
  descriptorWords: number;
  descriptorFields: DescriptorFieldDefinition;
  switchableFeatures: string;
  registers: RegisterDefinition;
  types: TypeDefinition;
  inlineFloats: InlineFloatDefinition;
  operandKinds: OperandKindDefinition;
  modifiers: Alternatives<ModifierDefinition>;
  rules: Alternatives<RuleDefinition>;
  tables: readonly number[];
  flags: string;
  formats: FormatDefinition;
  classes: ClassDefinition;
  multiclasses: MulticlassDefinition;
  instructions: InstructionDefinition | readonly InstructionDefinition[];
  /** By condition: from other names to mnemonics. */
  aliases: Readonly<Record<string, string>>;
  /** The same, for assembly alone. */
  internalNames: Readonly<Record<string, string>>;
  equivalents: readonly string[];
  successors: SuccessorDefinition;
  roles: readonly string[];
  palRegisters: string;
}

export interface Place {
  readonly file: string;
  /** A JSON Pointer. */
  readonly path: string;
}

export interface Placed<T> {
  readonly value: T;
  readonly place: Place;
}

export type Definitions = { readonly [Name in keyof Sections]: ReadonlyMap<string, Placed<Sections[Name]>> };

/** What `version` says in every file. `npm run migrate` converts the files of earlier ones. */
export const FORMAT_VERSION = 2;

export class DefinitionError extends Error {
  constructor(place: Place, cause: string) {
    super(`${place.file}: ${place.path || '/'}: ${cause}`);
  }
}

export function below(place: Place, ...keys: (string | number)[]): Place {
  const escaped = keys.map((key): string => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`);
  return { file: place.file, path: place.path + escaped.join('') };
}

export const listOf = <T>(value: T | readonly T[] | undefined | null): readonly T[] =>
  value === undefined || value === null ? [] : Array.isArray(value) ? value : [value as T];
