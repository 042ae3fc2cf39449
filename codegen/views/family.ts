/* The views of a generation's encoders: a file for each family of instructions, and the formats that they use. */

import { camelCase, prefixOf } from '../../src/core/names';
import type { ResolvedSignature } from '../resolve/classes';
import { deposit, runsOf } from '../resolve/formats';
import type { ResolvedForm, ResolvedInstruction } from '../resolve/instructions';
import type { Parts } from './parts';
import { laterOpcode, routineView, type RoutineView } from './routine';
import { Code, hex, Interned, literal, word } from './source-text';

export interface FamilyView {
  readonly prefixes: string;
  readonly routines: readonly RoutineView[];
  readonly instructions: readonly { mnemonic: string; forms: string }[];
}

/** The class, then what varies most within one: the types of its sources, or the widths of its registers. */
function routineName({ className, operands }: ResolvedSignature): string {
  const typed = operands.flatMap(({ kind }): string[] => (kind.type === undefined ? [] : [kind.type]));
  const widths = operands.flatMap(({ name, kind: { widths: [width] = [] } }): string[] =>
    /dst|data/.test(name) && width > 1 ? [`x${width}`] : [],
  );
  const halves = operands.some(({ kind }): boolean => kind.traits.includes('half')) ? ['halves'] : [];
  const stem = /[a-z]{2}/.test(className) ? className[0].toLowerCase() + className.slice(1) : className.toLowerCase();
  return camelCase([stem, ...widths.slice(0, 1), ...typed, ...halves].join('_'));
}

export function familyView(instructions: readonly ResolvedInstruction[], parts: Parts): FamilyView {
  const routines = new Interned<[string, ResolvedSignature]>();
  const keys = new Map<ResolvedSignature, string>();
  const formOf = (mnemonic: string, { signature, words, needs }: ResolvedForm): unknown[] => {
    if (!keys.has(signature))
      keys.set(
        signature,
        JSON.stringify({ ...signature, className: '' }, (key, value) =>
          key === 'base' && typeof value === 'string' ? '' : value,
        ),
      );
    const name = routines.name(
      keys.get(signature)!,
      [mnemonic + (signature.printsSuffix ? signature.suffix : ''), signature],
      (): string => routineName(signature),
    );
    const later = laterOpcode(signature);
    const form = [
      new Code(name),
      new Code(word(words[0])),
      new Code(hex(later ? words[later.word] & later.mask : 0)),
      needs,
    ];
    return form.slice(0, needs.length > 0 ? 4 : later ? 3 : 2);
  };
  const rows = instructions.map(({ mnemonic, forms }) => ({
    mnemonic: literal(mnemonic),
    forms: literal(forms.map((form) => formOf(mnemonic, form))),
  }));
  return {
    prefixes: literal([...new Set(instructions.map(({ mnemonic }): string => prefixOf(mnemonic)))]),
    instructions: rows,
    routines: routines.entries.map(({ name, value: [example, signature] }) =>
      routineView(name, example, signature, parts),
    ),
  };
}

export function formatsView(instructions: readonly ResolvedInstruction[]): { name: string; descriptor: string }[] {
  const users = new Map(
    instructions.flatMap(({ forms }) =>
      forms.map(({ signature }): [string, ResolvedSignature] => [signature.layout.name, signature]),
    ),
  );
  return [...users].map(([name, signature]) => {
    const { size, fields, constants } = signature.layout;
    const identity = new Array<number>(size / 4).fill(0);
    for (const bits of [...signature.opcodeFields, ...Object.keys(constants).map((field) => fields[field])])
      deposit(identity, bits, -1);
    const ordered = Object.entries(fields).sort(([, a], [, b]): number => a[0] - b[0]);
    const runs = Object.fromEntries(ordered.map(([field, bits]) => [field, runsOf(bits)]));
    return {
      name,
      descriptor: literal({
        name,
        size,
        identity: new Code(word(identity[0])),
        opcode2: laterOpcode(signature),
        fields: runs,
      }),
    };
  });
}
