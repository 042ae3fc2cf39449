/* `npm run opcode -- MNEMONIC [PROCESSOR or GENERATION]`: an opcode with its classes resolved. */

import path from 'node:path';
import { DefinitionError, type Definitions } from './definitions';
import { effectClassesOf } from './effects/classes';
import { load } from './load';
import type { Bits } from './resolve/formats';
import { resolveGenerations, satisfies } from './resolve/generations';
import { type Derivation, derivationsOf, type ResolvedForm } from './resolve/instructions';
import type { ResolvedOperand } from './resolve/operands';
import { expressionText } from './views/expression-text';
import { word } from './views/source-text';

class UsageError extends Error {}

/** As a format writes them: `53,18:16`. */
function bitsText(bits: Bits): string {
  const starts = bits.flatMap((bit, at): number[] => (at === 0 || bit !== bits[at - 1] + 1 ? [at] : []));
  const runs = starts.map((start, index): string => {
    const high = bits[(starts[index + 1] ?? bits.length) - 1];
    return high === bits[start] ? `${high}` : `${high}:${bits[start]}`;
  });
  return runs.length > 0 ? `bits ${runs.reverse().join(',')}` : 'no bits';
}

function operandText({ name, kind, bits, parts }: ResolvedOperand): string {
  const facts = [
    `${kind.base}${kind.type ? ` of ${kind.type}` : ''}`,
    bitsText(bits),
    ...Object.entries(parts).map(([part, bit]): string => `${part} in bit ${bit}`),
    kind.widths && `width ${kind.widths.join(' or ')}`,
    kind.range?.join(' to '),
    kind.traits.length > 0 && `accepts ${kind.traits.join(' ')}`,
  ];
  return `${name}: ${facts.filter(Boolean).join('; ')}`;
}

function formRows({ signature, words }: ResolvedForm): string[][] {
  const same = (name: string): string => name;
  return [
    ['format', `${signature.layout.name}; opcode in ${bitsText(signature.opcodeFields[0])}`],
    ['words', words.map(word).join(' ')],
    ...signature.operands.map((operand): string[] => ['operand', operandText(operand)]),
    ...signature.modifiers.map(({ name, spellings, bits, default: fallback }): string[] => [
      'modifier',
      `${name}: written ${spellings.map((each) => each.name).join(', ')}; ${bitsText(bits)}; ${fallback === undefined ? 'required' : `default ${fallback}`}`,
    ]),
    ...signature.rules.map(({ id, condition }): string[] => [
      'rule',
      `${id}: refuses ${expressionText(condition, { operand: same, modifier: same })}`,
    ]),
  ];
}

function derivationText(definitions: Definitions, heading: string, { line, needs, layers, form }: Derivation): string {
  const effects = effectClassesOf(definitions, line);
  const classes = layers.map(([{ place }]): string => path.basename(place.path)).reverse();
  const set = new Set(layers.flatMap(([scope]): string[] => [...scope.flags]));
  const rows = [
    ['line', `${line.class}, in ${path.basename(line.place.file)}`],
    ['classes', [...new Set(classes)].join(', ')],
    ...[...set].map((flag): string[] => ['flag', `${flag}: ${definitions.flags.get(flag)!.value}`]),
    ...(effects.length > 0 ? [['effects', effects.join(', ')]] : []),
    ...(form ? formRows(form) : [['half', 'Its operands and rules are resolved for each pair.']]),
  ];
  const condition = needs.length > 0 ? `, if ${needs.join(' && ')}` : '';
  return [heading + condition, ...rows.map(([key, text]): string => `  ${key.padEnd(10)}${text}`), ''].join('\n');
}

export function opcodeText(definitions: Definitions, mnemonic: string, where?: string): string {
  if (!definitions.instructions.has(mnemonic)) throw new UsageError(`"${mnemonic}" is no instruction`);
  const generations = resolveGenerations(definitions);
  const all = generations.flatMap(({ configurations }) => configurations);
  const knownFeatures = new Set([
    ...all.flatMap(({ features }): string[] => [...features]),
    ...definitions.switchableFeatures.keys(),
  ]);
  const chosen = all.filter(({ processor }) => [undefined, processor.name, processor.generation].includes(where));
  if (chosen.length === 0) throw new UsageError(`"${where}" is no processor or generation`);
  const texts = generations.flatMap((generation): string[] => {
    const here = chosen.filter(({ processor }): boolean => processor.generation === generation.name);
    return derivationsOf({ definitions, generation, knownFeatures }, mnemonic)
      .filter(({ needs }): boolean => here.some(({ features }): boolean => satisfies(features, needs)))
      .map((each) =>
        derivationText(definitions, `${mnemonic}${each.form?.signature.suffix ?? ''} in ${generation.name}`, each),
      );
  });
  if (texts.length === 0) throw new UsageError(`${where} has no ${mnemonic}`);
  return texts.join('\n');
}

if (require.main === module) {
  try {
    const [mnemonic, where, ...extra] = process.argv.slice(2);
    if (mnemonic === undefined || extra.length > 0)
      throw new UsageError('usage: npm run opcode -- MNEMONIC [PROCESSOR or GENERATION]');
    process.stdout.write(opcodeText(load('defs').definitions, mnemonic, where));
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof DefinitionError)) throw error;
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  }
}
