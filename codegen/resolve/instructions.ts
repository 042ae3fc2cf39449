/* Expands the instruction lines of one generation into forms, and checks their opcodes. */

import path from 'node:path';
import { PAIR_SEPARATOR } from '../../src/core/names';
import {
  below,
  type ByGeneration,
  DefinitionError,
  type InstructionDefinition,
  listOf,
  type MemberDefinition,
  type Place,
} from '../definitions';
import { bind, flatten, latest, type Layer, parseReference, type ResolvedSignature, resolveSignature } from './classes';
import { deposit } from './formats';
import { checkGenerationNames, satisfies, valueIn } from './generations';
import { type Context, explore, type Outcome, Scope, whereHolds } from './scope';

export interface ResolvedForm {
  readonly signature: ResolvedSignature;
  /** By word: the opcode and every other constant bit. */
  readonly words: readonly number[];
  readonly needs: readonly string[];
  /** The line of `defs/` that it comes from, or the two of a pair. */
  readonly lines: readonly InstructionDefinition[];
}

export interface ResolvedInstruction {
  readonly mnemonic: string;
  /** The name of the file that defines it. */
  readonly family: string;
  readonly place: Place;
  readonly forms: ResolvedForm[];
}

/** The way from an instruction's line through multiclasses to one class: the position in each `forms`. */
type Route = readonly number[];

interface Line extends InstructionDefinition {
  readonly mnemonic: string;
  readonly opcode: number;
  readonly place: Place;
}

interface Leaf {
  readonly className: string;
  readonly layers: readonly Layer[];
  /** Expressions over `$op`, outermost first. */
  readonly opcodes: readonly string[];
}

function routesOf(scope: Scope, reference: string, users: readonly string[] = []): Route[] {
  const name = reference.split('<')[0];
  const found = scope.context.definitions.multiclasses.get(name);
  if (found === undefined) return [[]];
  if (users.includes(name)) scope.fail(`the multiclass ${name} is cyclic: ${[...users, name].join(' -> ')}`);
  return found.value.forms.flatMap((member, index): Route[] =>
    routesOf(scope.at(below(found.place, 'forms', index)), member.class, [...users, name]).map((rest): Route => [
      index,
      ...rest,
    ]),
  );
}

function follow(user: Scope, member: MemberDefinition, route: Route): Leaf | undefined {
  if (!user.holds(member.if)) return undefined;
  const scope = user.flagged(member.with?.split(' ') ?? []);
  const opcodes = member.opcode === undefined ? [] : [scope.binding({ op: '$op' }).text(member.opcode)];
  const [name, values] = parseReference(scope, member.class);
  if (route.length === 0) return { className: name, layers: flatten(scope, member.class), opcodes };
  const found = scope.context.definitions.multiclasses.get(name)!;
  const inner = bind(scope, name, values, found).at(below(found.place, 'forms', route[0]));
  const leaf = follow(inner, found.value.forms[route[0]], route.slice(1));
  return leaf && { ...leaf, opcodes: [...opcodes, ...leaf.opcodes] };
}

const memberOf = (line: Line): MemberDefinition => ({ class: line.class, with: line.with, if: line.if });

function linesOf({ definitions, generation }: Context): Line[] {
  return [...definitions.instructions].flatMap(([mnemonic, entry]): Line[] =>
    listOf(entry.value).flatMap((line, index): Line[] => {
      const place = Array.isArray(entry.value) ? below(entry.place, index) : entry.place;
      const opcodes = Object.fromEntries(
        Object.entries(line).filter(([key]): boolean => !['class', 'with', 'effects', 'if'].includes(key)),
      );
      checkGenerationNames(definitions, Object.keys(opcodes), place);
      const opcode = valueIn(generation, opcodes as ByGeneration<number>);
      return opcode === undefined ? [] : [{ ...line, mnemonic, opcode, place }];
    }),
  );
}

/** What lines with the same class and flags share. `half` is set for one half of a pair, which has no signature yet. */
interface Template {
  readonly signature?: ResolvedSignature;
  readonly half?: { readonly position: string; readonly format: string };
  readonly opcodes: readonly string[];
}

class Expander {
  private readonly templates = new Map<string, [Route, Outcome<Template | undefined>][]>();
  private readonly pairs = new Map<string, Outcome<ResolvedSignature | undefined>[]>();

  constructor(private readonly context: Context) {}

  templatesOf(line: Line): [Route, Outcome<Template | undefined>][] {
    const key = JSON.stringify(memberOf(line));
    if (!this.templates.has(key)) {
      const outcomes = routesOf(new Scope(this.context, line.place, []), line.class).flatMap((route) =>
        explore(this.context, line.place, (scope): Template | undefined => {
          const leaf = follow(scope, memberOf(line), route);
          if (leaf === undefined) return undefined;
          const position = latest(leaf.layers, 'half');
          if (position !== undefined)
            return { half: { position, format: latest(leaf.layers, 'format')! }, opcodes: leaf.opcodes };
          return { signature: resolveSignature(leaf.className, [leaf.layers]), opcodes: leaf.opcodes };
        }).map((outcome): [Route, Outcome<Template | undefined>] => [route, outcome]),
      );
      this.templates.set(key, outcomes);
    }
    return this.templates.get(key)!;
  }

  pairOf(halves: readonly [Line, Route][]): Outcome<ResolvedSignature | undefined>[] {
    const key = JSON.stringify(halves.map(([line, route]) => [memberOf(line), route]));
    if (!this.pairs.has(key)) {
      const outcomes = explore(this.context, halves[0][0].place, (scope): ResolvedSignature | undefined => {
        const [x, y] = halves.map(([line, route]): Leaf | undefined => follow(scope, memberOf(line), route));
        return x && y && resolveSignature(x.className, [x.layers, y.layers]);
      });
      this.pairs.set(key, outcomes);
    }
    return this.pairs.get(key)!;
  }

  formOf(
    signature: ResolvedSignature,
    needs: readonly string[],
    halves: readonly [Line, readonly string[]][],
  ): ResolvedForm {
    const words = signature.fixedBits.map((word, index): number => (word | signature.fillBits[index]) >>> 0);
    halves.forEach(([line, expressions], index): void => {
      const scope = new Scope(this.context, line.place, needs);
      const opcode = expressions.reduce(
        (op, expression): number => scope.binding({ op: String(op) }).number(expression),
        line.opcode,
      );
      const bits = signature.opcodeFields[index];
      if (opcode >= 2 ** bits.length) {
        scope.fail(
          `the opcode ${opcode} is too wide for the ${bits.length} bits of ${signature.layout.name} in ${this.context.generation.name}`,
        );
      }
      deposit(words, bits, opcode);
    });
    return { signature, words, needs, lines: halves.map(([line]) => ({ ...memberOf(line), effects: line.effects })) };
  }
}

function checkUnique({ generation }: Context, instructions: Iterable<ResolvedInstruction>): void {
  const users = new Map<string, [ResolvedInstruction, ResolvedForm][]>();
  for (const instruction of instructions) {
    for (const form of instruction.forms.filter(({ signature }): boolean => !signature.synonym)) {
      const { layout, opcodeFields, fixedMask } = form.signature;
      const opcodeMask = fixedMask.map((): number => 0);
      for (const bits of opcodeFields) deposit(opcodeMask, bits, -1);
      for (const field of Object.keys(layout.constants)) deposit(opcodeMask, layout.fields[field], -1);
      const key = form.words
        .map((word, index): number => word & opcodeMask[index])
        .filter((word, index): boolean => index === 0 || word !== 0)
        .join();
      const rival = users.get(key)?.find(([other, { words, needs, signature }]): boolean => {
        const told = words.some(
          (word, index): boolean => ((word ^ form.words[index]) & signature.fixedMask[index] & fixedMask[index]) !== 0,
        );
        const together = generation.configurations.some(({ features }): boolean =>
          satisfies(features, [...needs, ...form.needs]),
        );
        return other !== instruction && !told && together && signature.layout.size === layout.size;
      });
      if (rival !== undefined)
        throw new DefinitionError(
          instruction.place,
          `its ${layout.name} opcode in ${generation.name} is already used by ${rival[0].mnemonic}`,
        );
      users.set(key, [...(users.get(key) ?? []), [instruction, form]]);
    }
  }
}

export function resolveInstructions(context: Context): ResolvedInstruction[] {
  const expander = new Expander(context);
  const instructions = new Map<string, ResolvedInstruction>();
  const add = (mnemonic: string, place: Place, form: ResolvedForm): void => {
    if (!instructions.has(mnemonic))
      instructions.set(mnemonic, { mnemonic, family: path.basename(place.file, '.json'), place, forms: [] });
    instructions.get(mnemonic)!.forms.push(form);
  };

  const halves: [Line, Route, Template][] = [];
  for (const line of linesOf(context)) {
    for (const [route, { needs, value }] of expander.templatesOf(line)) {
      if (value?.signature)
        add(line.mnemonic, line.place, expander.formOf(value.signature, needs, [[line, value.opcodes]]));
      else if (value?.half) halves.push([line, route, value]);
    }
  }

  // Every first half pairs with every second half of its format.
  for (const [x, xRoute, first] of halves.filter(([, , { half }]): boolean => half!.position === 'X')) {
    for (const [y, yRoute, second] of halves.filter(
      ([, , { half }]): boolean => half!.position === 'Y' && half!.format === first.half!.format,
    )) {
      for (const { needs, value } of expander.pairOf([
        [x, xRoute],
        [y, yRoute],
      ])) {
        if (value)
          add(
            x.mnemonic + PAIR_SEPARATOR + y.mnemonic,
            x.place,
            expander.formOf(value, needs, [
              [x, first.opcodes],
              [y, second.opcodes],
            ]),
          );
      }
    }
  }
  checkUnique(context, instructions.values());
  return [...instructions.values()];
}

/** One encoding of a mnemonic, with the classes that it was made of. Half of a pair has no form on its own. */
export interface Derivation {
  readonly line: InstructionDefinition & { readonly place: Place };
  readonly needs: readonly string[];
  readonly layers: readonly Layer[];
  readonly form: ResolvedForm | undefined;
}

export function derivationsOf(context: Context, mnemonic: string): Derivation[] {
  const expander = new Expander(context);
  return linesOf(context)
    .filter((line): boolean => line.mnemonic === mnemonic)
    .flatMap((line) =>
      expander.templatesOf(line).flatMap(([route, { needs, value }]): Derivation[] => {
        if (value === undefined) return [];
        const leaves = explore(context, line.place, (scope) => layersAlong(scope, line, route), needs);
        const form = value.signature && expander.formOf(value.signature, needs, [[line, value.opcodes]]);
        return [{ line, needs, layers: leaves[0].value(), form }];
      }),
    );
}

/** Behind a function, since `explore` compares its values as JSON. */
function layersAlong(scope: Scope, line: Line, route: Route): () => readonly Layer[] {
  const { layers } = follow(scope, memberOf(line), route)!;
  return () => layers;
}

/** The aliases that hold in a generation, of mnemonics that it has. */
export function resolveAliases(
  context: Context,
  instructions: readonly ResolvedInstruction[],
  section: 'aliases' | 'internalNames' = 'aliases',
): Record<string, string> {
  const present = new Set(instructions.flatMap(({ mnemonic }): string[] => mnemonic.split(PAIR_SEPARATOR)));
  const aliases: Record<string, string> = {};
  for (const [id, { value, place }] of context.definitions[section]) {
    if (whereHolds(context, place, id.split('\n')[1]).length === 0) continue;
    for (const [alias, mnemonic] of Object.entries(value)) {
      if (!context.definitions.instructions.has(mnemonic))
        throw new DefinitionError(below(place, alias), `"${mnemonic}" is no instruction`);
      if (!present.has(mnemonic)) continue;
      if (present.has(alias))
        throw new DefinitionError(below(place, alias), `is an instruction itself in ${context.generation.name}`);
      aliases[alias] = mnemonic;
    }
  }
  return aliases;
}
