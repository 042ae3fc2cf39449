/* What the routines of a generation share. Each part is generated once, under a name. */

import type { ResolvedSignature } from '../resolve/classes';
import { runsOf } from '../resolve/formats';
import type { ResolvedOperand } from '../resolve/operands';
import type { ResolvedRule } from '../resolve/rules';
import type { Context } from '../resolve/scope';
import { expressionText, IN_ROUTINE } from './expression-text';
import { Kinds } from './kinds';
import { ModifierSets } from './modifiers';
import { capitalized, Code, hex, Interned, literal } from './source-text';

export class Parts {
  readonly kinds: Kinds;
  readonly sets: ModifierSets = new ModifierSets();
  private readonly slots = new Interned<string>();
  private readonly rules = new Interned<string>();
  private readonly encodings = new Interned<string>();

  constructor(context: Context) {
    this.kinds = new Kinds(context);
  }

  /** The signature as the decoder, the parser and the cold path read it. */
  describe(signature: ResolvedSignature, routine: string): string {
    const { operands, rules } = signature;
    return literal({
      encoding: this.encoding(signature),
      operands: operands.map((operand): Code => this.slot(operand, operands)),
      modifiers: new Code(`sets.${this.sets.nameOf(signature)}`),
      rules: rules.map((rule): Code => this.rule(rule, operands)),
      routine: new Code(routine),
    });
  }

  /** The view of `parts.ts`. */
  view(): object {
    return { encodings: this.encodings.entries, slots: this.slots.entries, rules: this.rules.entries };
  }

  private encoding({ layout, suffix, printsSuffix, fixedMask, fixedBits }: ResolvedSignature): Code {
    const words = (values: readonly number[]): Code[] => values.map((value): Code => new Code(hex(value)));
    const text = literal({
      format: new Code(`formats.${layout.name}`),
      suffix,
      printsSuffix,
      fixedMask: words(fixedMask),
      fixedBits: words(fixedBits),
    });
    return new Code(`parts.${this.encodings.name(text, text, (): string => layout.name)}`);
  }

  private slot(
    { name, kind, bits, shift, parts, enabled, optional, oppositeTo, separator }: ResolvedOperand,
    all: readonly ResolvedOperand[],
  ): Code {
    const kindName = this.kinds.nameOf(kind);
    const opposite = all.find((each): boolean => each.name === oppositeTo)?.bits[0];
    const text = literal({
      name,
      kind: new Code(`kinds.${kindName}`),
      bits: runsOf(bits),
      shift,
      ...parts,
      enabled: enabled && runsOf(enabled),
      opposite,
      optional,
      separator,
    });
    return new Code(
      `parts.${this.slots.name(text, text, (): string => name + (kind.type === undefined ? 'Slot' : capitalized(kind.type)))}`,
    );
  }

  private rule({ id, condition, message, at, sized }: ResolvedRule, operands: readonly ResolvedOperand[]): Code {
    const test = expressionText(condition, {
      ...IN_ROUTINE,
      operand: (name): string => `operands[${operands.findIndex((operand): boolean => operand.name === name)}]`,
    });
    const text = literal({
      message,
      at,
      isBroken: new Code(`(operands, given) => ${test}`),
      sized: sized && { ...sized, width: new Code(`(given) => ${expressionText(sized.width, IN_ROUTINE)}`) },
    });
    return new Code(`parts.${this.rules.name(text, text, (): string => id)}`);
  }
}
