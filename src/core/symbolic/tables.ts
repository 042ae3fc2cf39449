/** One processor's view of `defs/symbols.json`. */

export interface Names {
  /** What all the names start with. */
  readonly prefix: string;
  /** Those that the processor has. Of several for one number, the first is printed. */
  readonly list: readonly string[];
  readonly numbers: ReadonlyMap<string, number>;
  /** Those of other processors. */
  readonly elsewhere: readonly string[];
}

export interface Field {
  /** Its name in the typed API. */
  readonly key: string;
  /** Its name in assembly. */
  readonly spelling: string;
  readonly shift: number;
  readonly width: number;
  /** Where the bits above `width` go, in a field that grew into a second run. */
  readonly upperShift: number;
  readonly mask: number;
  /** The value that zero bits stand for. */
  readonly minimum: number;
  readonly maximum: number;
  /** The value when it is left out. */
  readonly initial: number;
  readonly flag: boolean;
  /** It must be given, and its name alone stands for the whole operand. */
  readonly principal: boolean;
  readonly names: Names | undefined;
}

/** How named values are packed into an operand. It has no fields on a processor that lacks it. */
export interface Layout {
  readonly fields: readonly Field[];
  /** The fields of other processors. */
  readonly elsewhere: readonly Field[];
  /** The bits when every field is left out. */
  readonly initial: number;
  /** The bits that belong to a field. */
  readonly mask: number;
}

export interface MessageOperations {
  readonly message: string;
  readonly operations: Names;
  readonly allowed: readonly number[];
  readonly withStream: readonly number[];
}

export interface SymbolTables {
  readonly waitcnt: Layout;
  readonly depctr: Layout;
  readonly delayAlu: Layout;
  readonly hwreg: Layout;
  readonly sendmsg: Layout;
  /** Supersedes `sendmsg`, whose operation bits it takes for the message. */
  readonly wideSendmsg: Layout;
  readonly gprIdx: Layout;
  readonly version: Layout;
  readonly vgprMsb: Layout;
  readonly splitFormat: Layout;
  /** Supersedes `splitFormat`. */
  readonly unifiedFormat: Layout;
  readonly exportTarget: Layout;
  readonly bitmaskSwizzle: Layout;
  readonly quadSwizzle: Layout;
  readonly rotateSwizzle: Layout;
  readonly fftSwizzle: Layout;
  readonly messageOperations: readonly MessageOperations[];
}

export const isPresent = (layout: Layout): boolean => layout.fields.length > 0;

export const messageLayout = (symbols: SymbolTables): Layout =>
  isPresent(symbols.wideSendmsg) ? symbols.wideSendmsg : symbols.sendmsg;

export const formatLayout = (symbols: SymbolTables): Layout =>
  isPresent(symbols.unifiedFormat) ? symbols.unifiedFormat : symbols.splitFormat;

/** `bits` with the field set to `value`, which must be in its range. */
export function withField(bits: number, field: Field, value: number): number {
  const stored = value - field.minimum;
  const lower = (stored & ((1 << field.width) - 1)) << field.shift;
  return (bits & ~field.mask) | lower | ((stored >> field.width) << field.upperShift);
}

export function fieldValue(bits: number, field: Field): number {
  const lowerMask = ((1 << field.width) - 1) << field.shift;
  const upper = (bits & field.mask & ~lowerMask) >> field.upperShift;
  return (((bits & lowerMask) >> field.shift) | (upper << field.width)) + field.minimum;
}

export const isInRange = (value: unknown, minimum: number, maximum: number): value is number =>
  typeof value === 'number' && (value | 0) === value && value >= minimum && value <= maximum;

export const nameOf = (table: Names | undefined, number: number): string | undefined =>
  table?.list.find((name) => table.numbers.get(name) === number);

/** Each entry comes with whether the processor has it. */
export function names(prefix: string, groups: readonly [boolean, Record<string, number>][]): Names {
  const numbers = new Map<string, number>();
  const elsewhere: string[] = [];
  for (const [present, group] of groups) {
    for (const name in group) {
      if (present) numbers.set(name, group[name]);
      else elsewhere.push(name);
    }
  }
  return { prefix, list: [...numbers.keys()], numbers, elsewhere };
}

/** Each field comes with whether the processor has it. */
export function layout(fixed: number, candidates: readonly [boolean, Field][]): Layout {
  const fields: Field[] = [];
  const elsewhere: Field[] = [];
  for (const [present, field] of candidates) (present ? fields : elsewhere).push(field);
  return {
    fields,
    elsewhere,
    initial: fields.reduce((bits, field) => withField(bits, field, field.initial), fixed),
    mask: fields.reduce((mask, field) => mask | field.mask, 0),
  };
}
