/** `-describe`: which processors have a mnemonic, and its forms, operands, modifiers and aliases. */
import { EncodeError, show } from '../core/errors';
import type { Form } from '../core/form';
import { availableForms } from '../core/isa';
import { functionName, PAIR_SEPARATOR, splitSuffix } from '../core/names';
import { type EffectTree, namesUsed, READS, WRITES } from '../flow/effect';
import { describeOwners, mnemonicOwners } from '../parse/catalogue';
import { withSuffix } from '../parse/statement';
import { unknownMnemonic } from '../parse/unknown-mnemonic';
import { formsOf, type InstructionSet, resolveAlias } from '../target/instruction-set';
import { loadInstructionSet } from '../target/load';
import { selectTarget } from '../target/select';
import { nearest } from '../target/suggest';
import { readBits } from './bits';
import { aliasesOf, listProcessors, tableMnemonics } from './lists';
import { columns, useLine } from './table';
import { effectsOf } from './effects';

export interface ModifierInfo {
  /** In assembly. */
  readonly name: string;
  /** In the typed API. */
  readonly key: string;
  readonly allowed: string;
}

export interface FormInfo {
  /** With the suffix that asks for this encoding. */
  readonly mnemonic: string;
  /** Its name under `emit` and `encode`. */
  readonly function: string;
  readonly format: string;
  /** In bytes, without a literal. */
  readonly size: number;
  /** The value of the opcode field; of a dual-issue pair, both. */
  readonly opcodes: readonly number[];
  readonly operands: readonly { readonly name: string; readonly allowed: string }[];
  readonly modifiers: readonly ModifierInfo[];
  /** The operands and implicit registers that it can read, and write, whatever its modifiers are. */
  readonly reads: readonly string[];
  readonly writes: readonly string[];
}

export interface MnemonicInfo {
  /** The name that was asked for, in lower case and without a suffix. */
  readonly mnemonic: string;
  /** All processors that have that name. */
  readonly processors: readonly string[];
  /** The processor whose forms and aliases these are. */
  readonly target: string;
  /** Its other names there. */
  readonly aliases: readonly string[];
  /** In the order in which they are tried. */
  readonly forms: readonly FormInfo[];
}

function formInfo(
  stem: string,
  effects: EffectTree,
  [{ encoding, operands, modifiers }, opcode, opcode2 = 0]: Form,
): FormInfo {
  const { format, suffix } = encoding;
  const words = new Int32Array(format.size / 4);
  words[0] = opcode;
  if (format.opcode2) words[format.opcode2.word] |= opcode2;
  return {
    mnemonic: stem + suffix,
    function: functionName(stem + suffix),
    format: format.name,
    size: format.size,
    opcodes: Object.entries(format.fields).flatMap(([name, runs]) =>
      /^op[xy]?$/i.test(name) ? readBits(words, runs) : [],
    ),
    operands: operands.map(({ name, kind }) => ({ name, allowed: kind.allowed })),
    modifiers: modifiers.list.flatMap(({ spellings }) =>
      spellings.map(({ name, key, allowed }) => ({ name, key, allowed })),
    ),
    reads: namesUsed(effects, operands, READS),
    writes: namesUsed(effects, operands, WRITES),
  };
}

function unknown(written: string, cause: string): EncodeError {
  return new EncodeError('unknown-mnemonic', `${written}: ${cause}`);
}

/** The last processor that has the mnemonic, in a wave size in which it does. */
async function latestSet(name: string, owners: readonly string[]): Promise<InstructionSet> {
  const processor = listProcessors().findLast(
    ({ name }): boolean => owners.includes(name) && !name.includes('generic'),
  )!.name;
  const set = await loadInstructionSet(selectTarget(processor));
  const other = set.target.processor.waveSizes[1];
  if (other === undefined || mnemonicsFor(set, name).length > 0) return set;
  return loadInstructionSet(selectTarget(processor, [`+wavefrontsize${other}`]));
}

/** The mnemonic itself, or each dual-issue pair that it is a half of. */
function mnemonicsFor(set: InstructionSet, written: string): string[] {
  const name = resolveAlias(set.generation, written);
  return tableMnemonics(set).filter((mnemonic): boolean => mnemonic.split(PAIR_SEPARATOR).includes(name));
}

/** Without a set, it loads that of the latest processor that has the mnemonic. */
export async function describeMnemonic(written: string, given?: InstructionSet): Promise<MnemonicInfo> {
  if (typeof written !== 'string') throw unknown(show(written), 'a mnemonic is a string');
  const [name, suffix] = splitSuffix(written.toLowerCase());
  const owners = mnemonicOwners().get(name);
  if (owners === undefined && given === undefined) {
    const near = nearest(name, mnemonicOwners().keys());
    throw unknown(written, `invalid instruction${near.length > 0 ? `, did you mean: ${near.join(', ')}?` : ''}`);
  }
  const set = given ?? (await latestSet(name, owners!));
  const forms = mnemonicsFor(set, name).flatMap((stem): FormInfo[] => {
    const all = formsOf(set.generation, stem);
    const effects = effectsOf(set.generation.name, stem);
    return withSuffix(availableForms(set.isa, all), suffix).map((form) =>
      formInfo(stem, effects[all.indexOf(form)], form),
    );
  });
  if (forms.length === 0) throw unknown(written, unknownMnemonic(set, written));
  const current = resolveAlias(set.generation, name);
  return {
    mnemonic: name,
    processors: [...owners!],
    target: set.target.processor.name,
    aliases: [current, ...aliasesOf(set, current)].filter((other): boolean => other !== name),
    forms,
  };
}

function formatForm(form: FormInfo): string {
  const { mnemonic, function: call, format, size, opcodes, operands, modifiers, reads, writes } = form;
  const rows = [
    ...operands.map(({ name, allowed }): string[] => ['operand', name, allowed]),
    ...modifiers.map(({ name, allowed }): string[] => ['modifier', name, allowed]),
  ];
  const syntax = `${mnemonic} ${operands.map(({ name }): string => name).join(', ')}`.trimEnd();
  const opcode = opcodes.length > 0 ? `, opcode ${opcodes.join(' and ')}` : '';
  return `${syntax}\n  ${format}${opcode}, ${size} bytes; emit.${call}\n${useLine(reads, writes)}${columns(rows, '  ')}`;
}

export function formatMnemonic({ mnemonic, processors, target, aliases, forms }: MnemonicInfo): string {
  const rows = [
    ['processors:', describeOwners(processors)],
    ['shown for:', target],
    ...(aliases.length > 0 ? [['aliases:', aliases.join(', ')]] : []),
  ];
  return [`${mnemonic}\n${columns(rows, '  ')}`, ...forms.map(formatForm)].join('\n');
}
