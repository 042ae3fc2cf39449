/* The view of a generation's `options.ts`: the type of each set of modifiers. */

import type { ResolvedSignature } from '../resolve/classes';
import type { ResolvedModifier } from '../resolve/modifiers';
import { modifierType } from './api-types';
import { docComment } from './layout-text';
import { allowedValues, modifiersWording } from './modifiers';
import { Named } from './naming';

const isRequired = (modifier: ResolvedModifier): boolean =>
  modifier.default === undefined && modifier.spellings.length === 1;

const membersOf = ({ modifiers }: ResolvedSignature): object[] =>
  modifiers.flatMap((modifier) =>
    modifier.spellings.map((spelling) => ({
      doc: docComment([`\`${spelling.name}\`${spelling.syntax === 'choice' ? '' : `: ${allowedValues(spelling)}`}`]),
      key: spelling.key,
      optional: !isRequired(modifier),
      type: modifierType(spelling),
    })),
  );

export class OptionTypes {
  readonly names: readonly string[];
  /** By name: a text that is the same for equal types, in any generation. */
  readonly contents: ReadonlyMap<string, string>;
  private readonly named: Named<ResolvedSignature>;

  constructor(signatures: readonly ResolvedSignature[]) {
    const contentOf = (signature: ResolvedSignature): string => JSON.stringify(membersOf(signature));
    this.named = new Named(
      signatures.filter(({ modifiers }): boolean => modifiers.length > 0),
      contentOf,
      modifiersWording,
    );
    this.contents = new Map(this.named.entries.map(({ name, value }) => [name, contentOf(value)]));
    this.names = [...this.contents.keys()];
  }

  /** The names of the types that some forms take. */
  of(signatures: readonly ResolvedSignature[]): string[] {
    const having = signatures.filter(({ modifiers }): boolean => modifiers.length > 0);
    return [...new Set(having.map((each): string => this.named.of(each)))];
  }

  view(): object {
    return { options: this.named.entries.map(({ name, value }) => ({ name, members: membersOf(value) })) };
  }
}
