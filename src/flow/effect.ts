/* What an instruction does, as `codegen/effects/` works it out from `defs/effects.json`. */

/** The positions of a field's bits in an instruction, from its lowest up. */
export type FieldBits = readonly number[];

export const READS = 1;
export const WRITES = 2;
export const LOW_HALF = 1;
export const HIGH_HALF = 2;

/** What an instruction does with an operand or an implicit register. */
export interface Use {
  /** `READS`, `WRITES`, both or neither. */
  readonly mode: number;
  /** The name of an implicit register. */
  readonly register?: string;
  readonly role?: string;
  /** Whether it counts as read only because some of its old value may remain. */
  readonly isMerged?: true;
  /** Whether it is an operand that the text names and no field holds, as `vcc` in a 32-bit encoding. */
  readonly isImplied?: true;
  /** `LOW_HALF` or `HIGH_HALF`, where it is not the whole register. */
  readonly half?: number;
  /** Which two bits of the selected banks apply to it. */
  readonly bank?: number;
}

export type Arithmetic =
  | 'copy'
  | 'add'
  | 'multiply'
  | 'and'
  | 'or'
  | 'xor'
  | 'shiftLeft'
  | 'shiftLeftReversed'
  | 'shiftRight'
  | 'shiftRightReversed'
  | 'shiftLeftAdd'
  | 'countLanes';

/** Where an instruction is issued. `control` is for waits, branches and the like. */
export type Unit = 'salu' | 'smem' | 'valu' | 'trans' | 'matrix' | 'vmem' | 'lds' | 'export' | 'control';

export interface Effect {
  readonly kinds: readonly string[];
  /** One for each operand, then the implicit registers. */
  readonly uses: readonly Use[];
  readonly flow?: 'branch' | 'jump' | 'call' | 'end';
  /** Its last operand is where it goes. */
  readonly hasTarget?: true;
  readonly passes?: number;
  readonly computes?: Arithmetic;
  /** By counter: the field with the count that it waits for. */
  readonly waits?: Readonly<Record<string, FieldBits>>;
  readonly drainsAll?: true;
  /** How many more wait states than one it takes. */
  readonly waitStates?: FieldBits;
  readonly hardwareRegister?: FieldBits;
  readonly setsBanks?: FieldBits;
  /** How many more instructions than one its clause has. */
  readonly clauseLength?: FieldBits;
  /** The counters that it raises, or may. */
  readonly raises?: readonly string[];
  /** Unless these bits are 0, it is a load that is coherent with other waves. */
  readonly coherence?: FieldBits;
  /** Its constant offsets in LDS, and the bytes of their unit if that is not 1. */
  readonly offsets?: readonly FieldBits[];
  readonly offsetUnit?: number;
  /** The instructions with which it can share a clause, in words, or `ANY_CLAUSE`. */
  readonly clause?: string;
  readonly unit?: Unit;
  /** How many turns of its unit it takes, if not 1. */
  readonly issueSlots?: number;
  /** The cycles until another ALU instruction can use its result. */
  readonly latency?: number;
}

/** The `clause` of what may stand within every clause, such as a nop. */
export const ANY_CLAUSE = 'any';

/** Where the effect depends on a field: that for values from `least` to `most`, and that for others. */
export interface EffectChoice<Next> {
  readonly bits: FieldBits;
  readonly least: number;
  readonly most: number;
  readonly within: Next;
  readonly outside: Next;
}

export type EffectTree = Effect | EffectChoice<EffectTree>;

/** Every effect that a form can have. */
export const possibleEffects = (tree: EffectTree): Effect[] =>
  'bits' in tree ? [...possibleEffects(tree.outside), ...possibleEffects(tree.within)] : [tree];

/** With every key, all effects have one class in V8, and a pass reads them several times as fast. */
export const blankEffect = (kinds: Effect['kinds'], uses: Effect['uses']): Effect =>
  ({
    kinds,
    uses,
    flow: undefined,
    hasTarget: undefined,
    passes: undefined,
    computes: undefined,
    waits: undefined,
    drainsAll: undefined,
    waitStates: undefined,
    hardwareRegister: undefined,
    setsBanks: undefined,
    clauseLength: undefined,
    raises: undefined,
    coherence: undefined,
    offsets: undefined,
    offsetUnit: undefined,
    clause: undefined,
    unit: undefined,
    issueSlots: undefined,
    latency: undefined,
  }) satisfies Record<keyof Effect, unknown>;

/** That of data, and of a word that is no instruction. Nothing is known to follow it. */
export const UNKNOWN_EFFECT: Effect = Object.assign(blankEffect([], []), { flow: 'end' } as const);

/** The registers that are no operand's in any encoding. `lds` stands for all of that memory. */
export const IMPLICIT_REGISTERS: readonly string[] = ['exec', 'vcc', 'scc', 'm0', 'mode', 'hwreg', 'lds'];

export function fieldValue(code: Uint8Array, offset: number, bits: FieldBits): number {
  let value = 0;
  for (let index = 0; index < bits.length; index++) {
    value |= ((code[offset + (bits[index] >> 3)] >> (bits[index] & 7)) & 1) << index;
  }
  return value;
}

export function setField(code: Uint8Array, offset: number, bits: FieldBits, value: number): void {
  bits.forEach((bit, index): void => {
    const at = offset + (bit >> 3);
    code[at] = (code[at] & ~(1 << (bit & 7))) | (((value >> index) & 1) << (bit & 7));
  });
}

/** A generation's registers with a name of their own, and where those of the trap handler begin. */
export interface ScalarCodes {
  readonly specials: readonly (readonly [name: string, code: number, width: number])[];
  readonly firstTtmp: number;
}

/** The operands and implicit registers that a form can read or write, by name. LDS is no register. */
export function namesUsed(tree: EffectTree, operands: readonly { name: string }[], mode: number): string[] {
  const effects = possibleEffects(tree);
  const implicit = (name: string): boolean =>
    name !== 'lds' && effects.some(({ uses }) => uses.some((use) => use.register === name && use.mode & mode));
  const explicit = operands.filter((_, position): boolean => effects.some(({ uses }) => uses[position]?.mode & mode));
  return [...new Set([...explicit.map(({ name }): string => name), ...IMPLICIT_REGISTERS.filter(implicit)])];
}
