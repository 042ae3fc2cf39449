/* The view of a file of `instructions/`: a function for each opcode of one family, and the bodies that they share. */

import { functionName, PAIR_SEPARATOR } from '../../src/core/names';
import type { Context } from '../resolve/scope';
import { assemblyForm, operandType } from './api-types';
import type { Declarations } from './api';
import { type Choosers, parameterNames } from './choosers';
import type { Encoders } from './encoders';
import { groupBy } from './naming';
import { capitalized, comment, literal, signedWord } from './source-text';
import { commonNeeds, type TypedFunction } from './typed-forms';

/** Names for the commonest types of operands. */
const SHORT_TYPES: Readonly<Record<string, string>> = {
  'Vgpr | Sgpr | Value': 'Source',
  'Vgpr<2> | Sgpr<2> | Sgpr | Value64': 'Source64',
  'OrSigned<Vgpr | Sgpr | Value>': 'FloatSource',
  'OrSigned<Vgpr<2> | Sgpr<2> | Sgpr | Value>': 'FloatSource64',
  'OrExtended<Vgpr | Sgpr | Value>': 'IntegerSource',
  'Vcc<Mask> | Sgpr<Mask> | Sgpr': 'LaneMask',
};

/** The types of the parameters of one file's functions. */
class Parameters {
  /** Those that have a name. A long union of options has that of the first function that takes it. */
  readonly unions = new Map<string, string>();

  constructor(
    private readonly context: Context,
    private readonly declarations: Declarations,
  ) {}

  /** What any form takes in each position. `api.ts` has the overloads that tie operands and modifiers together. */
  of({ name: owner, forms }: TypedFunction): string {
    const signatures = forms.map(({ signature }) => signature);
    const fewest = Math.min(...signatures.map(({ operands }): number => operands.length));
    const list = parameterNames(forms).map((name, position): string => {
      const kinds = signatures.flatMap(({ operands }) =>
        operands.slice(position, position + 1).map(({ kind }) => kind),
      );
      const options = this.declarations.optionTypes(signatures.filter(({ operands }) => operands.length === position));
      const types = [...(kinds.length > 0 ? [operandType(this.context, kinds)] : []), ...options];
      const optional = position >= fewest || kinds.every(({ print }): boolean => print === 'optional');
      const type = types.join(' | ') || 'NoModifiers';
      const isLong = name === 'options' && options.length > 1;
      const short = isLong ? `OptionsLike${capitalized(owner)}` : SHORT_TYPES[type];
      if (short && !this.unions.has(type)) this.unions.set(type, short);
      return `${name}${optional ? '?' : ''}: ${this.unions.get(type) ?? type}`;
    });
    return list.join(', ');
  }
}

/** The mnemonic `export` cannot be the name of a function, only its key. */
const RESERVED =
  /^(break|case|catch|class|const|continue|default|delete|do|else|export|for|if|import|in|new|return|switch|throw|try|var|void|while|with)$/;
const identifierOf = (name: string): string => (RESERVED.test(name) ? `${name}Instruction` : name);

const namesOf = ({ name, aliases }: TypedFunction): string[] => [name, ...aliases.map(functionName)];

function membersOf(typed: TypedFunction): string[] {
  const identifier = identifierOf(typed.name);
  return namesOf(typed).map((key): string => (key === identifier ? key : `${key}: ${identifier}`));
}

const needText = (need: string): string =>
  need.startsWith('!') ? `!${needText(need.slice(1))}` : `isa.features.has(${literal(need)})`;

/** A target has a function where it has one of its forms. */
function presence({ forms }: TypedFunction): string {
  const common = commonNeeds(forms);
  const ways = forms.map(({ needs }): string[] => needs.filter((need): boolean => !common.includes(need)));
  const either = [...new Set(ways.map((needs): string => needs.map(needText).join(' && ')))];
  const tests = [...common.map(needText), ...(either.includes('') ? [] : [`(${either.join(' || ')})`])];
  return tests.join(' && ') || 'true';
}

export function functionsView(
  context: Context,
  functions: readonly TypedFunction[],
  choosers: Choosers,
  encoders: Encoders,
  declarations: Declarations,
): object {
  const [choosing, encoding] = [choosers.view(functions), encoders.view(functions)];
  const parameters = new Parameters(context, declarations);
  let [plain] = functions;
  /** The hundreds of dual-issue pairs have a few long lists of parameters between them. */
  const firstPairs = new Map<string, string>();
  return {
    options: declarations
      .optionTypes(functions.flatMap(({ forms }) => forms.map(({ signature }) => signature)))
      .join(', '),
    functions: functions.map((typed) => {
      const { name, mnemonic, suffix, forms } = typed;
      const { callee, constants } = choosers.calleeOf(typed);
      if (suffix === '') plain = typed;
      // Half of all functions only pin the encoding of the one before them, and need not repeat its types and forms.
      const isVariant = typed !== plain && parameterNames(forms).length === parameterNames(plain.forms).length;
      const [overload] = declarations.overloadsOf(forms.map(({ signature }) => signature));
      const list = isVariant ? '' : parameters.of(typed);
      const likePair = mnemonic.includes(PAIR_SEPARATOR) && firstPairs.get(list);
      if (likePair === undefined && !isVariant) firstPairs.set(list, name);
      return {
        name: identifierOf(name),
        doc: !isVariant && `\`${comment(assemblyForm(mnemonic, overload))}\``,
        mnemonic: literal(mnemonic),
        typedLike: isVariant ? identifierOf(plain.name) : likePair,
        parameters: list,
        callee,
        opcodes: constants.map(signedWord).join(', '),
        arguments: parameterNames(forms).join(', '),
      };
    }),
    unions: [...parameters.unions].map(([members, name]) => ({ name, members })),
    members: functions.flatMap(membersOf).join(', '),
    choosers: choosing.choosers,
    encoders: encoding.encoders,
    borrowed: Object.entries({ guards: choosing.guards, readers: encoding.readers, operandChecks: encoding.checks })
      .filter(([, names]): boolean => names.length > 0)
      .map(([from, names]) => ({ from, names: [...new Set(names)].join(', ') })),
  };
}

/** The view of `functions.ts`: which names each family has on which targets. */
export const familiesView = (families: ReadonlyMap<string, readonly TypedFunction[]>): object => ({
  families: [...families].map(([family, functions]) => ({
    path: literal(`./instructions/${family}`),
    groups: [...groupBy(functions, presence)].map(([present, group]) => ({
      present,
      names: literal(group.flatMap(namesOf).join(' ')),
    })),
  })),
});
