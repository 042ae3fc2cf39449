/* A generation's instruction set as the integer tables that the engine runs on. */

import { PAIR_SEPARATOR } from '../../src/core/names';
import { TRAITS } from '../../src/core/operand-bits';
import { OFF_REGISTER, type Register, specialRegister } from '../../src/core/register';
import { Role } from '../../src/engine/protocol';
import { listOf } from '../definitions';
import { resolveAliases, type ResolvedForm, type ResolvedInstruction } from '../resolve/instructions';
import { valueIn } from '../resolve/generations';
import { type Context, whereHolds } from '../resolve/scope';
import { bitsOfField, maskOf, namesOf, rangeOf, type SymbolDefinitions } from '../symbols';
import type { Resolved } from '../views/catalogue';
import { specialsOf } from '../views/registers';
import { Image, type Pointer, remembering } from './image';
import { addOpcodes } from './opcodes';
import { addChoices, addMoves, movesOf } from './operands';
import { fewestOperands, formatModifierOf, opcode2WordOf, opcodeMaskOf, SignatureRecords } from './signatures';

/** The sets of features under which something exists. */
type Ways = readonly (readonly string[])[];

const ROLES: Readonly<Record<string, Role>> = {
  readPc: Role.usesPc,
  addToPc: Role.usesPc,
  setVgprBanks: Role.setVgprBanks,
};

/** One bit for each position where some form has more to read than a register or a constant. */
function unusualPositions(forms: readonly ResolvedForm[]): number {
  let bits = 0;
  for (const { signature } of forms) {
    signature.operands.forEach(({ kind }, position): void => {
      if (!['register', 'immediate', 'branch'].includes(kind.syntax)) bits |= 1 << position;
    });
    if (formatModifierOf(signature)) bits |= 1 << (fewestOperands(signature) - 1);
  }
  return bits;
}

class TableWriter {
  private readonly image = new Image();
  private readonly root = this.image.reserve('Tables');
  private readonly conditions = new Map<string, number>();
  private readonly forms = new Map<ResolvedForm, Pointer>();
  /** By name, those of halves of pairs too. */
  private readonly mnemonic = remembering<string, Pointer>(() => this.image.reserve('Mnemonic'));
  private readonly specialNames = new Map<string, Pointer>();

  constructor(
    private readonly context: Context,
    private readonly symbols: SymbolDefinitions,
    private readonly effects: ReadonlyMap<ResolvedForm, Pointer>,
  ) {}

  write(instructions: readonly ResolvedInstruction[], aliases: Readonly<Record<string, string>>): Uint8Array {
    const { image } = this;
    const spellings = instructions.flatMap(({ forms }) =>
      forms.flatMap(({ signature }) => signature.modifiers.flatMap((modifier) => modifier.spellings)),
    );
    const words = [...new Set(spellings.flatMap(({ name, aliases: others = [] }): string[] => [name, ...others]))];
    const flags = new Set(spellings.filter(({ syntax }): boolean => syntax === 'flag').map(({ name }): string => name));
    const names = this.addMnemonics(instructions, new SignatureRecords(image, this.context, words));
    const meanings = [...names.map((name) => [name, name]), ...Object.entries(aliases)];
    image.fill(this.root, 'Tables', {
      mnemonics: image.keywords(new Map(meanings.map(([written, name]) => [written, this.mnemonic(name)]))),
      ...addOpcodes(image, this.forms),
      specials: this.addSpecials(),
      words: this.addWords(words, flags),
      waitcnt: this.addCounters('waitcnt'),
      depctr: this.addCounters('depctr'),
      delayAlu: this.addCounters('delayAlu'),
      predefined: this.addVersionNames(),
      hasWideLiterals: this.waysOf({ if: '64-bit-literals' }).length > 0,
      firstTtmp: this.context.generation.firstTtmp,
      conditions: image.text(`[${[...this.conditions.keys()].join()}]`),
    });
    return image.bytes();
  }

  private condition(ways: Ways): number {
    const key = JSON.stringify(ways);
    return this.conditions.get(key) ?? this.conditions.set(key, this.conditions.size).get(key)!;
  }

  /** Returns the names that a statement can start with, or a second half. */
  private addMnemonics(instructions: readonly ResolvedInstruction[], signatures: SignatureRecords): string[] {
    const { image } = this;
    const formsOf = new Map(instructions.map(({ mnemonic, forms }) => [mnemonic, forms]));
    const pairs = [...formsOf.keys()].filter((name): boolean => name.includes(PAIR_SEPARATOR));
    const singles = [...new Set([...formsOf.keys()].flatMap((name): string[] => name.split(PAIR_SEPARATOR)))];
    const roles = [...this.context.definitions.roles];
    for (const name of [...singles, ...pairs]) {
      const [first, second] = name.split(PAIR_SEPARATOR);
      const forms = formsOf.get(name) ?? [];
      image.fill(this.mnemonic(name), 'Mnemonic', {
        name: image.text(first),
        second: second === undefined ? 0 : this.mnemonic(second),
        forms: image.list(forms.map((form): Pointer => this.addForm(name, form, signatures))),
        pairs: image.list(pairs.filter((pair): boolean => pair.startsWith(name + PAIR_SEPARATOR)).map(this.mnemonic)),
        unusual: unusualPositions(forms),
        role: ROLES[roles.find(([, { value }]): boolean => value.includes(name))?.[0] ?? ''] ?? Role.none,
      });
    }
    return singles;
  }

  private addForm(name: string, form: ResolvedForm, signatures: SignatureRecords): Pointer {
    const { signature, words, needs } = form;
    const later = opcode2WordOf(signature);
    const pointer = this.image.record('Form', {
      mnemonic: this.mnemonic(name),
      signature: signatures.of(signature),
      condition: this.condition([needs]),
      opcode: words[0],
      opcode2: later === 0 ? 0 : words[later] & opcodeMaskOf(signature)[later],
      effects: this.effects.get(form)!,
    });
    if (!signature.synonym) this.forms.set(form, pointer);
    return pointer;
  }

  /** Those that the generation lacks have a name too, so that it is not taken for a symbol. */
  private addSpecials(): Pointer {
    const { image, context } = this;
    const pointerTo = remembering<string, Pointer>(() => image.reserve('Special'));
    const specials = specialsOf(context.definitions);
    const add = ({ name, index, width, traits, widths, bits }: Register, code: number, ways: Ways): Pointer[] => {
      const whole = specials.find((each): boolean => each.halves === true && `${each.name}_lo` === name)?.name;
      image.fill(pointerTo(name), 'Special', {
        ...{ name: image.text(name), index, condition: this.condition(ways), code, width, traits, widths, bits },
        high: whole === undefined ? 0 : pointerTo(`${whole}_hi`),
        whole: whole === undefined ? 0 : pointerTo(whole),
      });
      this.specialNames.set(name, pointerTo(name));
      return ways.length > 0 ? [pointerTo(name)] : [];
    };
    const off = add(OFF_REGISTER, 0, [[]]);
    const present = specials.flatMap((special, index): Pointer[] => {
      const { name, is, width, inlineValue = false, offset, aliases = [] } = special;
      const register = specialRegister(index, name, TRAITS[is as keyof typeof TRAITS], listOf(width), inlineValue);
      const code = valueIn(context.generation, special.code);
      for (const alias of aliases) this.specialNames.set(alias, pointerTo(name));
      return add(
        register,
        (code ?? 0) + offset,
        code === undefined ? [] : whereHolds(context, special.place, special.if),
      );
    });
    return image.list([...off, ...present]);
  }

  private addWords(modifiers: readonly string[], flags: ReadonlySet<string>): Pointer {
    const names = new Set([
      ...modifiers,
      ...[...flags].map((name): string => `no${name}`),
      ...this.specialNames.keys(),
    ]);
    const word = (name: string): Pointer => {
      const negated = !modifiers.includes(name) && name.startsWith('no') && flags.has(name.slice(2));
      const modifier = modifiers.indexOf(negated ? name.slice(2) : name) + 1;
      return this.image.record('Word', { modifier, negated, special: this.specialNames.get(name) ?? 0 });
    };
    return this.image.keywords(new Map([...names].map((name) => [name, word(name)])));
  }

  private waysOf(item: { readonly if?: string }): Ways {
    return whereHolds(this.context, { file: 'defs/symbols.json', path: '' }, item.if);
  }

  private addCounters(layout: string): Pointer {
    const { image, symbols } = this;
    const counters = symbols.layouts[layout].fields.map((field): Pointer => {
      const { maximum, initial } = rangeOf(field);
      return image.record('Counter', {
        name: image.text(field.spelling ?? field.key),
        condition: this.condition(this.waysOf(field)),
        moves: addMoves(image, movesOf(0, bitsOfField(field))),
        mask: maskOf(field),
        most: maximum,
        initial,
        choices: addChoices(image, namesOf(symbols, field)),
      });
    });
    return image.list(counters);
  }

  /** The `UC_VERSION_*` names are ordinary symbols. */
  private addVersionNames(): Pointer {
    const { symbols } = this;
    const names = symbols.layouts.version.fields.flatMap((field): [string, number][] =>
      field.names ? namesOf(symbols, field) : [[field.spelling ?? field.key, maskOf(field)]],
    );
    return addChoices(this.image, names);
  }
}

export const engineTables = (
  { context, instructions, aliases }: Resolved,
  symbols: SymbolDefinitions,
  effects: ReadonlyMap<ResolvedForm, Pointer>,
): Uint8Array =>
  new TableWriter(context, symbols, effects).write(instructions, {
    ...aliases,
    ...resolveAliases(context, instructions, 'internalNames'),
  });
