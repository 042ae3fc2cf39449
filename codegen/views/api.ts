/*
 * The view of `api.d.ts`: the types of `emit` and `encode` on every target. The root of the package needs them all, and a
 * user's compiler reads them at each run. So a function is declared once for all the targets that have it in that form,
 * in an interface for just those targets, and a target's interface extends those that it is among.
 */

import { groupBy } from '../../src/core/group';
import { functionName } from '../../src/core/names';
import type { Effects } from '../effects/files';
import { usesText } from '../effects/hover';
import type { Configuration } from '../resolve/generations';
import { assemblyForm } from './api-types';
import type { Calls, Overload, Variant } from './calls';
import { OPERAND_TYPES } from './imports';
import { docComment, listLines } from './layout-text';
import { specialKeys } from './registers';
import { capitalized, literal } from './source-text';
import { typedTargets } from './typed-forms';

export const targetTypeName = ({ processor, waveSize }: Configuration): string =>
  capitalized(functionName(processor.name.replaceAll('-', '_'))) +
  (waveSize === processor.waveSizes[0] ? '' : `Wave${waveSize}`);

const waveSuffix = ({ processor, waveSize }: Configuration): string =>
  waveSize === processor.waveSizes[0] ? '' : `/wave${waveSize}`;

const INDENT = '  ';
const SUFFIX = /_(e32|e64|dpp|sdwa)$/;
const SUFFIXES = ['', 'E32', 'E64', 'Dpp', 'Sdwa', 'E64Dpp'];

/** Declarations, each with the targets that have it. */
class Members {
  private readonly targets = new Map<string, Set<Configuration>>();

  add(text: string, targets: readonly Configuration[]): void {
    const known = this.targets.get(text) ?? this.targets.set(text, new Set()).get(text)!;
    for (const target of targets) known.add(target);
  }

  /** An interface for each set of targets. It is named for its first member and its first target. */
  groups(prefix: string, all: readonly Configuration[]): Group[] {
    const bySet = groupBy(this.targets, ([, targets]): string => all.map((each) => Number(targets.has(each))).join(''));
    return [...bySet.values()].map((members): Group => {
      const targets = all.filter((each): boolean => members[0][1].has(each));
      const [, first] = /^ *(\w+)[(:]/m.exec(members[0][0])!;
      const processors = groupBy(targets, ({ processor }) => processor);
      const names = [...processors].map(([{ name, waveSizes }, own]): string =>
        own.length === waveSizes.length ? name : `${name} in wave${own[0].waveSize}`,
      );
      return {
        name: `${prefix}${targetTypeName(targets[0])}${capitalized(first)}Group`,
        doc: docComment([`On ${names.join(', ')}.`]),
        targets,
        members: members.map(([text]): string => text),
      };
    });
  }
}

interface Group {
  readonly name: string;
  readonly doc: string;
  readonly targets: readonly Configuration[];
  readonly members: readonly string[];
}

export class Declarations {
  private readonly own = new Members();
  private readonly later = new Members();
  /** By content: the first name under which a type of modifiers, or a list of parameters, was met. */
  private readonly optionNames = new Map<string, string>();
  private readonly lists = new Map<string, { name: string; parameters: string; list: string }>();
  /** Every name. One without a suffix has its assembly on the latest generation that has it. */
  private readonly hints = new Map<string, string | false>();
  private readonly generations: Calls[] = [];

  constructor(private readonly effects: Effects) {}

  /** @param formerNames By the name that later generations have for a function: its own. */
  add(calls: Calls, formerNames: ReadonlyMap<string, string>): void {
    this.generations.push(calls);
    const owners = new Map<string, Configuration[]>();
    for (const variant of calls.variants) {
      const { typed, targets } = variant;
      this.own.add(this.memberOf(calls, variant), targets);
      for (const mnemonic of [typed.mnemonic, ...typed.aliases]) {
        const name = functionName(mnemonic);
        owners.set(name, [...(owners.get(name) ?? []), ...targets]);
        this.hints.set(
          name,
          !SUFFIX.test(mnemonic) && `\`${assemblyForm(mnemonic, variant.overloads[0].signatures)}\``,
        );
      }
    }
    for (const [later, former] of formerNames) {
      for (const suffix of SUFFIXES) {
        const targets =
          owners.get(former + suffix)?.filter((each) => !owners.get(later + suffix)?.includes(each)) ?? [];
        if (targets.length === 0) continue;
        this.later.add(`${INDENT}${later}${suffix}: '${former}${suffix}';`, targets);
        if (!this.hints.has(later + suffix)) this.hints.set(later + suffix, false);
      }
    }
  }

  view(): object {
    const all = this.generations.flatMap((calls) => calls.variants.flatMap(({ targets }) => targets));
    const targets = [...new Set(all)];
    const [own, later] = [this.own.groups('', targets), this.later.groups('Later', targets)];
    const firstWith = new Map<string, string>();
    /** Many targets have the same functions as an earlier one. */
    const basesOf = (name: string, target: Configuration, groups: readonly Group[], parameters: string): string => {
      const members = groups.filter((each): boolean => each.targets.includes(target));
      const bases = members.map((each): string => each.name + parameters).join(', ');
      if (bases !== '' && !firstWith.has(bases)) firstWith.set(bases, name);
      return bases === '' || firstWith.get(bases) === name ? bases : firstWith.get(bases)!;
    };
    return {
      operandTypes: OPERAND_TYPES.join(', '),
      generations: this.generations.map(({ context }): string => context.generation.name),
      lists: [...this.lists.values()],
      own,
      later,
      targets: targets.map((target) => {
        const name = targetTypeName(target);
        return {
          name,
          keys: [target.processor.name, ...target.processor.aliases].map((each) => literal(each + waveSuffix(target))),
          own: basesOf(`${name}<Sink, Result>`, target, own, `<Sink, Result, ${target.waveSize / 32}>`),
          later: basesOf(`${name}LaterNames`, target, later, ''),
        };
      }),
      processors: this.generations.flatMap(({ context }) =>
        context.generation.processors.flatMap((processor) => {
          const { features } = typedTargets(context).find((each): boolean => each.processor === processor)!;
          const registers = specialKeys(context, features).map(literal).join(' | ');
          const row = { waveSizes: literal(processor.waveSizes), registers };
          return [processor.name, ...processor.aliases].map((key) => ({ key: literal(key), ...row }));
        }),
      ),
      hints: [...this.hints].map(([name, hint]) => ({ name, doc: hint && docComment([hint], INDENT) })),
    };
  }

  private memberOf(calls: Calls, { typed, overloads }: Variant): string {
    const aliases = typed.aliases.map((alias): string => {
      const isRenamed = !SUFFIX.test(alias);
      const doc = isRenamed ? `${INDENT}${docComment([`\`${alias}\` is \`${typed.mnemonic}\`.`], INDENT)}\n` : '';
      return `${doc}${INDENT}${functionName(alias)}: this['${typed.name}'];`;
    });
    const declarations = overloads.map((overload): string => {
      const { signatures } = overload;
      const sentences = [
        `\`${assemblyForm(typed.mnemonic, signatures)}\``,
        usesText(this.effects, typed, signatures[0]),
      ];
      const declaration = listLines(
        INDENT,
        `${typed.name}(`,
        [`...call: ${this.listOf(calls, overload)}`],
        '): Result;',
      );
      // No comma may follow a rest parameter.
      return `${INDENT}${docComment(sentences, INDENT)}\n${declaration.replace(',\n', '\n')}`;
    });
    return [...declarations, ...aliases].join('\n');
  }

  /** The type of an overload's parameters. Each generation's symbolic operands are its own. */
  private listOf(calls: Calls, overload: Overload): string {
    const generation = calls.context.generation.name;
    const own = (text: string): string => text.replaceAll('symbols.', `${generation}.`);
    const options = overload.modifiers.types.map((name): string => {
      const content = own(calls.options.contents.get(name)!);
      return this.optionNames.get(content) ?? this.optionNames.set(content, `${generation}.${name}`).get(content)!;
    });
    const modifiers = `modifiers${overload.modifiers.areRequired ? '' : '?'}: ${options.join(' | ')}`;
    const list = ['...Sink', ...overload.operands.map(own), ...(options.length > 0 ? [modifiers] : [])].join(', ');
    const hasMask = list.includes('<Mask>');
    if (!this.lists.has(list)) {
      const parameters = `Sink extends unknown[]${hasMask ? ', Mask extends number' : ''}`;
      this.lists.set(list, { name: capitalized(generation) + calls.nameOf(overload), parameters, list });
    }
    return `${this.lists.get(list)!.name}<Sink${hasMask ? ', Mask' : ''}>`;
  }
}
