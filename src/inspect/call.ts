/** Writes a decoded instruction as the typed call that encodes it. */
import { special } from '../../generated/registers';
import { CodeBuffer } from '../core/code-buffer';
import { Constant } from '../core/constant';
import { formFault } from '../core/diagnose';
import { floatOfBits } from '../core/float';
import type { Form, OperandKind } from '../core/form';
import { availableForms } from '../core/isa';
import { functionName, splitSuffix } from '../core/names';
import { ABS, HIGH, NEG, SEXT, TRAITS } from '../core/operand-bits';
import { Register } from '../core/register';
import type { Instruction } from '../decode/instruction';
import { hex } from '../print/numbers';
import { formsOf, type InstructionSet } from '../target/instruction-set';

/** The description of the form that an instruction was decoded as. */
export const formOf = ({ generation }: InstructionSet, { stem, formPosition }: Instruction): Form =>
  formsOf(generation, stem)[formPosition];

const SOURCE_MODIFIERS = [
  [ABS, 'abs'],
  [NEG, 'neg'],
  [SEXT, 'sext'],
] as const;

/** An integer above this is more likely a bit pattern than a count. */
const LAST_DECIMAL = 255;
const SMALLEST_NORMAL_F32 = 2 ** -126;

/** The shortest decimal that gives a float operand's literal, where a plain number can. */
function floatLiteral(operand: unknown, { type }: OperandKind): string | undefined {
  const isLiteral = operand instanceof Constant && operand.kind === 'bits' && operand.flags === 0;
  if (!isLiteral || type?.plain !== 'float' || type.float !== 'f32') return undefined;
  const value = floatOfBits(operand.low);
  if (!Number.isFinite(value) || Math.abs(value) < SMALLEST_NORMAL_F32) return undefined;
  for (let digits = 1; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
}

export class CallPrinter {
  /** What the calls printed so far need from the processor's entry point. */
  readonly imports: Set<string> = new Set();
  private readonly scratch = new CodeBuffer(64);

  /** @param set From `withHalves`. */
  constructor(private readonly set: InstructionSet) {}

  /** @param label The variable that stands for its branch target. */
  call(instruction: Instruction, label?: string): string {
    const slots = formOf(this.set, instruction)[0].operands;
    const parts = instruction.operands.map((operand, index): string => {
      const { syntax, print } = slots[index].kind;
      if (syntax === 'branch') return label ?? String(((operand as number) << 16) >> 16);
      const isPattern = typeof operand === 'number' && operand > LAST_DECIMAL && print !== 'decimal';
      return isPattern ? hex(operand) : (floatLiteral(operand, slots[index].kind) ?? this.value(operand));
    });
    if (Object.keys(instruction.modifiers).length > 0) parts.push(this.value(instruction.modifiers));
    else if (slots.at(-1)?.kind.print === 'optional' && instruction.operands.at(-1) === 0) parts.pop();
    return `${this.use('emit')}.${this.nameOf(instruction)}(${['code', ...parts].join(', ')})`;
  }

  /** Without `E32` or `E64` where the plain function picks that encoding by itself. */
  private nameOf(instruction: Instruction): string {
    const { mnemonic, operands, modifiers } = instruction;
    const [stem, suffix] = splitSuffix(mnemonic);
    if (suffix !== '_e32' && suffix !== '_e64') return functionName(mnemonic);
    const { isa, generation } = this.set;
    const call = { operands, modifiers, code: this.scratch };
    const picked = availableForms(isa, formsOf(generation, stem)).find((form) => !formFault(isa, form, call));
    return functionName(picked === formOf(this.set, instruction) ? stem : mnemonic);
  }

  private use(name: string): string {
    this.imports.add(name);
    return name;
  }

  private value(value: unknown): string {
    if (value instanceof Register) return this.register(value);
    if (value instanceof Constant) {
      const text = value.toString();
      for (const name of text.match(/\w+(?=\()/g) ?? []) this.use(name);
      return text;
    }
    if (Array.isArray(value)) return `[${value.map((item: unknown): string => this.value(item)).join(', ')}]`;
    // Strings here are names from the definitions, never a user's.
    if (typeof value === 'string') return `'${value}'`;
    if (typeof value !== 'object' || value === null) return String(value);
    const members = Object.entries(value).map(([key, member]): string => `${key}: ${this.value(member)}`);
    return members.length === 0 ? '{}' : `{ ${members.join(', ')} }`;
  }

  private register(register: Register): string {
    const { file, index, width, traits, bits, name } = register;
    let text: string;
    if (file === 'special') text = this.use(Object.keys(special).find((key) => special[key].name === name) ?? name);
    else text = `${this.use(file)}${width > 1 ? `.x${width}` : ''}(${index})`;
    if (traits & TRAITS.half) text += bits & HIGH ? '.h' : '.l';
    for (const [flag, modifier] of SOURCE_MODIFIERS) if (traits & flag) text = `${this.use(modifier)}(${text})`;
    return text;
  }
}
