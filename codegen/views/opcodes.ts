/* The function of each opcode. These are most of `generated/`, so they come laid out, and spare Prettier the work. */

import type { Context } from '../resolve/scope';
import { assemblyForm, operandType, overloadsOf } from './api-types';
import { type Choosers, constantsOf, type OpcodeConstant, parameterNames } from './choosers';
import { docComment, fits, listLines } from './layout-text';
import { type Entry, Named } from './naming';
import type { OptionTypes } from './options';
import type { SignatureNames } from './signature-names';
import { capitalized, signedWord } from './source-text';
import type { TypedFunction } from './typed-forms';

/** Names for the commonest types of operands. */
const SHORT_TYPES: Readonly<Record<string, string>> = {
  'Vgpr | Sgpr | Value': 'Source',
  'Vgpr<2> | Sgpr<2> | Sgpr | Value64': 'Source64',
  'OrSigned<Vgpr | Sgpr | Value>': 'FloatSource',
  'OrSigned<Vgpr<2> | Sgpr<2> | Sgpr | Value>': 'FloatSource64',
  'OrExtended<Vgpr | Sgpr | Value>': 'IntegerSource',
  'Vcc<Mask> | Sgpr<Mask> | Sgpr': 'LaneMask',
};

/** The mnemonic `export` cannot be the name of a function, only that of its export. */
const RESERVED =
  /^(break|case|catch|class|const|continue|default|delete|do|else|export|for|if|import|in|new|return|switch|throw|try|var|void|while|with)$/;
export const identifierOf = (name: string): string => (RESERVED.test(name) ? `${name}Instruction` : name);

interface Parameter {
  readonly name: string;
  readonly isOptional: boolean;
  /** What any form takes there. `api.d.ts` has the overloads that tie operands and modifiers together. */
  readonly types: readonly string[];
  readonly owner: TypedFunction;
}

const LONGEST_TYPE = 100;

const needsAlias = ({ types }: Parameter): boolean => types.length > 1 || types[0]?.length > LONGEST_TYPE;

/** The opcode's number in each field, as AMD's guides list it. */
function opcodeNote({ form: { signature, words }, isLater }: OpcodeConstant): string {
  const numbers = signature.opcodeFields
    .filter((bits): boolean => bits.some((bit): boolean => bit >= 32 === isLater))
    .map((bits): number => bits.reduce((sum, bit, at): number => sum | (((words[bit >> 5] >>> bit) & 1) << at), 0));
  return signature.layout.name + (numbers.length > 0 ? `, opcode ${numbers.join(' and ')}` : '');
}

/** The statement that ends a function once an instruction is stored, with the line breaks that Prettier would make. */
function returnIfStored(callee: string, given: readonly string[]): string {
  const test = `  if (extra === undefined && ${callee}(${given.join(', ')}))`;
  if (fits(`${test} return;`)) return `${test} return;`;
  if (fits(test)) return `${test}\n    return;`;
  return `  if (\n    extra === undefined &&\n${listLines('    ', `${callee}(`, given, ')')}\n  )\n    return;`;
}

export class Opcodes {
  /** The types of the parameters, as they stand in the functions. */
  readonly types = new Set<string>();
  private readonly parameters: ReadonlyMap<TypedFunction, readonly Parameter[]>;
  /** The types that are too long to stand in each function. */
  private readonly unions: Named<Parameter>;

  constructor(
    private readonly functions: readonly TypedFunction[],
    private readonly choosers: Choosers,
    private readonly tools: { context: Context; options: OptionTypes; names: SignatureNames },
  ) {
    this.parameters = new Map(functions.map((typed) => [typed, this.parametersOf(typed)]));
    this.unions = new Named(
      [...this.parameters.values()].flat().filter(needsAlias),
      ({ types }): string => types.join(' | '),
      ({ owner, name }) => ({
        stem: choosers.calleeOf(owner).replace(/^[a-z]+/, ''),
        facets: [['parameter', capitalized(name).replace(/Or.*|Modifiers/, '')]],
        ending: name === 'modifiers' ? 'Options' : 'Argument',
      }),
    );
  }

  view(): { functions: object[]; aliases: { name: string; type: string }[] } {
    const functions = this.functions.map((typed): object => this.functionOf(typed));
    const short = Object.entries(SHORT_TYPES).filter(([, name]): boolean => this.types.has(name));
    const aliasOf = ({ name, value }: Entry<Parameter>): { name: string; type: string } => ({
      name,
      type: value.types.join(' | '),
    });
    return {
      functions,
      aliases: [...short.map(([type, name]) => ({ name, type })), ...this.unions.entries.map(aliasOf)],
    };
  }

  private functionOf(typed: TypedFunction): object {
    const { name, mnemonic, forms } = typed;
    const { constants } = constantsOf(forms);
    const parameters = this.parameters.get(typed)!;
    const given = parameters.map((each): string => each.name);
    const declared = parameters.map(
      (each): string => `${each.name}${each.isOptional ? '?' : ''}: ${this.typeOf(each)}`,
    );
    const opening = `${identifierOf(name) === name ? 'export ' : ''}function ${identifierOf(name)}(`;
    const [overload] = overloadsOf(forms.map(({ signature }) => signature));
    return {
      doc: docComment([`\`${assemblyForm(mnemonic, overload)}\``]),
      head: listLines('', opening, ['this: Isa', 'code: CodeBuffer', ...declared, 'extra?: never'], '): void {'),
      constants: constants.map((each) => ({ name: each.name, value: signedWord(each.value), note: opcodeNote(each) })),
      store: returnIfStored(this.choosers.calleeOf(typed), [
        'this',
        'code',
        ...constants.map((each) => each.name),
        ...given,
      ]),
      refusal: listLines('  ', 'refuse(', ['this', `'${mnemonic}'`, 'code', ...given, 'extra'], ');'),
    };
  }

  private typeOf(parameter: Parameter): string {
    const [first = 'NoModifiers'] = parameter.types;
    const type = needsAlias(parameter) ? this.unions.of(parameter) : (SHORT_TYPES[first] ?? first);
    this.types.add(type);
    return type;
  }

  private parametersOf(owner: TypedFunction): Parameter[] {
    const { context, options } = this.tools;
    const signatures = owner.forms.map(({ signature }) => signature);
    const fewest = Math.min(...signatures.map(({ operands }): number => operands.length));
    return parameterNames(owner.forms).map((name, position): Parameter => {
      const kinds = signatures
        .filter(({ operands }) => position < operands.length)
        .map((each) => each.operands[position].kind);
      const modifiers = options.of(signatures.filter(({ operands }): boolean => operands.length === position));
      return {
        name,
        isOptional: position >= fewest || kinds.every(({ print }): boolean => print === 'optional'),
        types: [...(kinds.length > 0 ? [operandType(context, kinds)] : []), ...modifiers],
        owner,
      };
    });
  }
}
