/* The view of `outlines.ts`: which operands a mnemonic takes on which processors, for messages about ported code. */

import { PAIR_SEPARATOR } from '../../src/core/names';
import { TRAITS, widthBit } from '../../src/core/operand-bits';
import type { ResolvedSignature } from '../resolve/classes';
import { satisfies } from '../resolve/generations';
import type { ResolvedKind } from '../resolve/operands';
import type { Resolved } from './catalogue';
import { literal } from './source-text';

/** Gives each distinct value a number. */
class Pool {
  private readonly numbers = new Map<string, number>();

  numberOf(value: unknown): number {
    const text = JSON.stringify(value);
    if (!this.numbers.has(text)) this.numbers.set(text, this.numbers.size);
    return this.numbers.get(text)!;
  }

  toString(): string {
    return `[${[...this.numbers.keys()].join()}]`;
  }
}

/** Alignment is left out, since it has a message of its own. An operand with a syntax of its own has no traits, and fits nothing that another processor has refused. */
function kindOutline({ syntax, traits, widths: own, range }: ResolvedKind, maskWidths: readonly number[]): number[] {
  if (syntax !== 'register') return [0, 0, ...(syntax === 'immediate' ? (range ?? []) : [])];
  const widths = own ?? maskWidths;
  return [
    traits.reduce((set, trait) => set | TRAITS[trait], TRAITS.odd),
    widths.reduce((set, width) => set | widthBit(width), 0),
  ];
}

export function outlinesView(generations: readonly Resolved[]): object {
  const [kinds, keys, outlines, owners] = [new Pool(), new Pool(), new Pool(), new Pool()];
  const outlineOf = ({ suffix, operands, modifiers }: ResolvedSignature, maskWidths: readonly number[]): number => {
    const all = modifiers.flatMap(({ spellings }) =>
      spellings.filter(({ must }) => must !== false).map(({ key }) => key),
    );
    const needed = modifiers
      .filter((each) => each.default === undefined)
      .map(({ spellings }) => spellings.map(({ key }) => key));
    return outlines.numberOf([
      suffix,
      keys.numberOf([all, needed]),
      ...operands.map(({ kind }) => kinds.numberOf(kindOutline(kind, maskWidths))),
    ]);
  };
  const byMnemonic = new Map<string, Map<ResolvedSignature, string[]>>();
  for (const { context, instructions } of generations) {
    for (const { mnemonic, forms } of instructions.filter((each) => !each.mnemonic.includes(PAIR_SEPARATOR))) {
      const signatures = byMnemonic.get(mnemonic) ?? byMnemonic.set(mnemonic, new Map()).get(mnemonic)!;
      for (const { needs, signature } of forms) {
        const having = context.generation.configurations.filter(({ features }): boolean => satisfies(features, needs));
        signatures.set(signature, [
          ...(signatures.get(signature) ?? []),
          ...having.map(({ processor }) => processor.name),
        ]);
      }
    }
  }
  const configurations = generations.flatMap(({ context }) => context.generation.configurations);
  const withWave32 = new Set(
    configurations.filter(({ processor }) => processor.waveSizes.includes(32)).map(({ processor }) => processor.name),
  );
  const rows = new Map<string, string[]>();
  for (const [mnemonic, signatures] of byMnemonic) {
    const byOutline = new Map<number, string[]>();
    for (const [signature, names] of signatures) {
      const outline = outlineOf(signature, names.some((name) => withWave32.has(name)) ? [1, 2] : [2]);
      byOutline.set(outline, [...(byOutline.get(outline) ?? []), ...names]);
    }
    const everyone = new Set([...byOutline.values()].flat()).size;
    const row = [...byOutline]
      .filter(([, names]) => new Set(names).size < everyone)
      .map(([outline, names]) => [outline, owners.numberOf([...new Set(names)].sort().join(' '))]);
    if (row.length > 0) rows.set(JSON.stringify(row), [...(rows.get(JSON.stringify(row)) ?? []), mnemonic]);
  }
  const mnemonics = [...rows].map(([row, names]) => `[" ${names.join(' ')} ",${row}]`).join();
  return {
    data: literal(
      `{"kinds":${kinds},"keys":${keys},"outlines":${outlines},"owners":${owners},"mnemonics":[${mnemonics}]}`,
    ),
  };
}
