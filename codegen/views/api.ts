/*
 * The view of a generation's `api.ts`: the types of `emit` and `encode`. A function is declared once, in an interface
 * for just the targets that have it in that form, and each target's interface extends those that it is among.
 */

import { functionName } from '../../src/core/names';
import type { Effects } from '../effects/files';
import { usesText } from '../effects/hover';
import type { ResolvedSignature } from '../resolve/classes';
import { type Configuration, satisfies } from '../resolve/generations';
import type { ResolvedModifier } from '../resolve/modifiers';
import type { ResolvedKind } from '../resolve/operands';
import type { Context } from '../resolve/scope';
import { assemblyForm, modifierType, operandType } from './api-types';
import { allowedValues, modifiersWording } from './modifiers';
import { groupBy, Named, pascalCase, type Wording } from './naming';
import { capitalized, comment } from './source-text';
import { type TypedFunction, typedTargets } from './typed-forms';

export const targetTypeName = ({ processor, waveSize }: Configuration): string =>
  capitalized(functionName(processor.name.replaceAll('-', '_'))) +
  (waveSize === processor.waveSizes[0] ? '' : `Wave${waveSize}`);

const isRequired = (modifier: ResolvedModifier): boolean =>
  modifier.default === undefined && modifier.spellings.length === 1;

const flagsNeeded = ({ modifiers }: ResolvedSignature): string[] =>
  modifiers.filter(({ spellings: [{ must }] }): boolean => must === true).map(({ name }): string => name);

/** A scalar base changes the width of the vector address, so forms that have `off` in other places cannot be mixed. */
const byAddressing = (signatures: readonly ResolvedSignature[]): ResolvedSignature[][] => [
  ...groupBy(signatures, ({ operands }): string =>
    operands.map(({ kind }): boolean => isAlwaysOff(kind)).join(),
  ).values(),
];

const isAlwaysOff = ({ traits }: ResolvedKind): boolean =>
  traits.includes('off') && !traits.includes('s') && !traits.includes('v');

const optionMembers = ({ modifiers }: ResolvedSignature): object[] =>
  modifiers.flatMap((modifier) =>
    modifier.spellings.map((spelling) => ({
      doc: comment(`\`${spelling.name}\`${spelling.syntax === 'choice' ? '' : `: ${allowedValues(spelling)}`}`),
      key: spelling.key,
      optional: !isRequired(modifier),
      type: modifierType(spelling),
    })),
  );

/** One overload of a function, as some targets have it. */
interface Overload {
  readonly typed: TypedFunction;
  readonly signatures: readonly ResolvedSignature[];
  readonly sharing: readonly Configuration[];
}

/** One or two features that these targets have or lack, and no others do; else their names. */
function sharingName(
  sharing: readonly Configuration[],
  targets: readonly Configuration[],
  asked: readonly string[],
): string {
  if (sharing.length === targets.length) return 'OnEveryTarget';
  const single = asked.flatMap((feature): string[] => [feature, `!${feature}`]);
  const ways = [...single.map((need) => [need]), ...single.flatMap((a) => single.map((b) => [a, b]))];
  const needs = ways.find((way) => targets.every((each) => satisfies(each.features, way) === sharing.includes(each)));
  if (needs === undefined) return `On${sharing.map(targetTypeName).join('')}`;
  return needs.map((need): string => (need.startsWith('!') ? 'Without' : 'With') + pascalCase(need)).join('');
}

export class Declarations {
  private readonly options: Named<ResolvedSignature>;

  constructor(
    private readonly context: Context,
    private readonly functions: readonly TypedFunction[],
    private readonly effects: Effects,
  ) {
    const signatures = new Set(functions.flatMap(({ forms }) => forms.map(({ signature }) => signature)));
    this.options = new Named(
      [...signatures].filter(({ modifiers }): boolean => modifiers.length > 0),
      (signature): string => JSON.stringify(optionMembers(signature)),
      modifiersWording,
    );
  }

  /** Forms are one overload where they have as many operands, and need the same flags (`tfe`, `lds`, `glc`). */
  overloadsOf(signatures: readonly ResolvedSignature[]): ResolvedSignature[][] {
    return [...groupBy(signatures, (each): string => [each.operands.length, ...flagsNeeded(each)].join()).values()];
  }

  optionTypes(signatures: readonly ResolvedSignature[]): string[] {
    const having = signatures.filter(({ modifiers }): boolean => modifiers.length > 0);
    return [...new Set(having.map((each): string => this.options.of(each)))];
  }

  optionsView(): object {
    return { options: this.options.entries.map(({ name, value }) => ({ name, members: optionMembers(value) })) };
  }

  view(): object {
    const targets = typedTargets(this.context);
    const needs = this.functions.flatMap(({ forms }) => forms.flatMap((form) => form.needs));
    const asked = [...new Set(needs.map((need): string => need.replace('!', '')))];
    const overloads = this.functions.flatMap((typed): Overload[] => this.overloadsFor(typed, targets));
    const groups = [...groupBy(overloads, ({ sharing }): string => sharing.map(targetTypeName).join(', '))].map(
      ([doc, members]) => ({
        doc,
        members,
        sharing: members[0].sharing,
        name: sharingName(members[0].sharing, targets, asked),
      }),
    );
    const calls = new Named(
      overloads,
      ({ signatures }): string => this.parametersOf(signatures),
      ({ typed, signatures: [first], sharing }): Wording => ({
        stem: `Like${capitalized(typed.name)}`,
        facets: [
          ['flags', flagsNeeded(first).map(pascalCase).join('')],
          ...first.operands.map(({ name }): [string, string] => [`has ${name}`, `With${capitalized(name)}`]),
          ...first.operands.map(({ name, kind }): [string, string] => [
            `no ${name}`,
            isAlwaysOff(kind) ? `No${capitalized(name)}` : '',
          ]),
          ['targets', sharingName(sharing, targets, asked)],
        ],
      }),
    );
    const hasMask = (signatures: Overload['signatures']): boolean => this.parametersOf(signatures).includes('<Mask>');
    return {
      options: this.options.entries.map(({ name }): string => name).join(', '),
      parameters: calls.entries.map(({ name, value }) => ({
        name,
        list: this.parametersOf(value.signatures),
        hasMask: hasMask(value.signatures),
      })),
      groups: groups.map(({ name, doc, members }) => ({
        name,
        doc,
        members: [...groupBy(members, ({ typed }) => typed)].map(([typed, group]) => ({
          name: typed.name,
          overloads: group.map((each) => ({
            // A suffix only pins the encoding of a function that has this text.
            doc: !typed.suffix && comment(assemblyForm(typed.mnemonic, each.signatures)),
            uses: !typed.suffix && usesText(this.effects, typed, each.signatures[0]),
            parameters: calls.of(each),
            hasMask: hasMask(each.signatures),
          })),
          aliases: typed.aliases.map((alias) => ({
            name: functionName(alias),
            doc: !/_(e32|e64|dpp|sdwa)$/.test(alias) && `\`${alias}\` is \`${typed.mnemonic}\`.`,
          })),
        })),
      })),
      targets: targets.map((target) => ({
        name: targetTypeName(target),
        bases: groups
          .filter(({ sharing }): boolean => sharing.includes(target))
          .map(({ name }): string => `${name}<Sink, Result, ${target.waveSize / 32}>`)
          .join(', '),
      })),
    };
  }

  private overloadsFor(typed: TypedFunction, targets: readonly Configuration[]): Overload[] {
    const byForms = groupBy(targets, ({ features }): string =>
      typed.forms.map(({ needs }) => satisfies(features, needs)).join(),
    );
    return [...byForms.values()].flatMap((sharing): Overload[] => {
      const forms = typed.forms.filter(({ needs }): boolean => satisfies(sharing[0].features, needs));
      return this.overloadsOf(forms.map(({ signature }) => signature))
        .flatMap(byAddressing)
        .map((signatures) => ({
          typed,
          signatures,
          sharing,
        }));
    });
  }

  private parametersOf(signatures: readonly ResolvedSignature[]): string {
    const list = signatures[0].operands.map(({ name, kind }, position): string => {
      const type = operandType(
        this.context,
        signatures.map(({ operands }) => operands[position].kind),
      );
      return `${name}${kind.print === 'optional' ? '?' : ''}: ${type}`;
    });
    const options = this.optionTypes(signatures);
    const required = signatures.every(({ modifiers }): boolean =>
      modifiers.some((each): boolean => each.default === undefined),
    );
    if (options.length > 0) list.push(`modifiers${required ? '' : '?'}: ${options.join(' | ')}`);
    return ['...Sink', ...list].join(', ');
  }
}
