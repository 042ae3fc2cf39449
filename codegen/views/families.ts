/* The modules of `instructions/` for one family, and the list of which names each has on which targets. */

import { groupBy } from '../../src/core/group';
import { functionName } from '../../src/core/names';
import { render } from '../render';
import type { Context } from '../resolve/scope';
import { Choosers } from './choosers';
import { Encoders, type EncoderTools } from './encoders';
import type { GuardNames } from './guard-names';
import { asTypes, importsOf, type Offers, OPERAND_TYPES } from './imports';
import { LINE_WIDTH, wrapped } from './layout-text';
import type { Modifiers } from './modifiers';
import { identifierOf, Opcodes } from './opcodes';
import type { OptionTypes } from './options';
import { moduleName, partOfEncoder, partOfFunction, subfamilyOf } from './parts';
import { Readers } from './readers';
import { literal } from './source-text';
import { commonNeeds, signaturesOf, type TypedFunction } from './typed-forms';

/** What the families of a generation share. */
export interface FamilyTools extends EncoderTools {
  readonly context: Context;
  readonly modifiers: Modifiers;
  readonly guards: GuardNames;
  readonly options: OptionTypes;
}

const CORE = '../../../src/core';
const OPERAND_BITS = 'ABS ACC BUS HIGH LITERAL NEG OFF REFUSED SEXT VECTOR'.split(' ');

const offersTo = ({ kinds, guards, options }: FamilyTools): Offers => ({
  [CORE]: [
    ...asTypes(['Body', 'CodeBuffer', 'Isa', 'Options']),
    ...'eitherLiteral enumerable isEmpty linkBranch onDemand put1 put2 put3 putLiteral UNSET'.split(' '),
  ],
  [`${CORE}/checks`]: ['* as checks'],
  [`${CORE}/code-buffer`]: ['type Label'],
  [`${CORE}/operand-bits`]: OPERAND_BITS,
  [`${CORE}/operand-types`]: asTypes([...OPERAND_TYPES, 'Mask', 'NoModifiers']),
  [`${CORE}/refuse`]: ['refuse'],
  [`${CORE}/rules`]: ['* as rules'],
  [`${CORE}/symbolic`]: ['* as symbolic'],
  '../../tables': ['* as tables'],
  '../guards': [...guards.names],
  '../operands': kinds.checkNames,
  '../options': asTypes(options.names),
  '../symbols': ['type * as symbols'],
});

/** The other names of a function, as an export statement gives them. */
function renamings({ name, aliases }: TypedFunction): string[] {
  const names = [name, ...aliases.map(functionName)].filter((each): boolean => each !== identifierOf(name));
  return names.map((each): string => `${identifierOf(name)} as ${each}`);
}

/** The text of each module, by its name. */
export function familyModules(
  family: string,
  functions: readonly TypedFunction[],
  tools: FamilyTools,
): [string, string][] {
  const signatures = signaturesOf(functions);
  const readers = new Readers(signatures, tools.modifiers);
  const encoders = new Encoders(functions, tools, readers);
  const choosers = new Choosers(functions, tools.names, tools.guards, encoders);
  const parts = new Set([...functions.map(partOfFunction), ...signatures.map(partOfEncoder)]);
  return [...parts].map((part): [string, string] => {
    const members = functions.filter((each): boolean => partOfFunction(each) === part);
    const opcodes = new Opcodes(members, choosers, tools);
    const view = opcodes.view();
    const called = new Set(signaturesOf(members).map(partOfEncoder));
    const later = [...called].filter((each): boolean => each !== '' && each !== part);
    const bodies = render('bodies', {
      choosers: choosers.view(part),
      encoders: encoders.view(part, parts.size > 1),
      ...readers.view(encoders.signaturesIn(part)),
    });
    const callees = members.map((each): string => choosers.calleeOf(each));
    const types = [...opcodes.types, ...view.aliases.map(({ type }): string => type)];
    const used = [bodies, ...callees, ...types, 'CodeBuffer Isa refuse', later.length > 0 ? 'onDemand' : ''].join('\n');
    const borrowed = part === '' ? [] : [...new Set(encoders.signaturesIn('').map((each) => encoders.of(each)))];
    const text = render('instructions', {
      ...view,
      imports: importsOf(used, { ...offersTo(tools), [`./${family}`]: borrowed }),
      later: later.map((name) => ({ name, path: literal(`./${moduleName(family, name)}`) })),
      renamings: members.flatMap(renamings).join(', '),
      bodies,
    });
    return [moduleName(family, part), text];
  });
}

const needText = (need: string): string =>
  need.startsWith('!') ? `!${needText(need.slice(1))}` : `features.has(${literal(need)})`;

/** A target has a function where it has one of its forms. */
function presence({ forms }: TypedFunction): string {
  const common = commonNeeds(forms);
  const ways = forms.map(({ needs }): string[] => needs.filter((need): boolean => !common.includes(need)));
  const either = [...new Set(ways.map((needs): string => needs.map(needText).join(' && ')))];
  const isCertain = either.some((way): boolean => way === '' || (!way.includes('&&') && either.includes(`!${way}`)));
  return [...common.map(needText), ...(isCertain ? [] : [`(${either.join(' || ')})`])].join(' && ') || 'true';
}

/** The view of `functions.ts`. */
export function functionsView(functions: readonly TypedFunction[]): object {
  const modules = groupBy(functions, (each): string => moduleName(subfamilyOf(each), partOfFunction(each)));
  return {
    modules: [...modules].map(([name, members]) => ({
      path: literal(`./instructions/${name}`),
      groups: [...groupBy(members, presence)].map(([present, group]) => ({
        present,
        lines: wrapped(
          group.flatMap((each) => [each.name, ...each.aliases.map(functionName)]).join(' '),
          LINE_WIDTH - 14,
        ),
      })),
    })),
  };
}
