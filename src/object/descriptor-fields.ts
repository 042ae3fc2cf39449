/* The fields of a kernel descriptor, from `defs/descriptor.json`, as one target has them. */

import { descriptorLayouts, fieldRows, refusals, rowsOfProcessors } from '../../generated/hardware';
import type { TargetChoice } from '../target/select';
import { isOnOrAny } from './header';

export interface Bits {
  /** The byte offset of its word. */
  readonly word: number;
  readonly shift: number;
  readonly width: number;
}

/** An `.amdhsa_*` directive as one processor has it. */
export interface DescriptorField {
  readonly directive: string;
  /** Absent where it only takes part in working out other fields. */
  readonly bits?: Bits;
  /** Its bits hold something that is worked out from the value. */
  readonly derived: boolean;
  readonly maximum: number;
  /** Absent where the directive is required. */
  readonly initial?: number;
  /** How many user SGPRs each unit of the value takes. */
  readonly userSgprs: number;
  /** Why this processor does not have it. */
  readonly refusal?: string;
}

/** It is read before the target is known. */
const [, word, shift, width] = fieldRows.find(([name]): boolean => name === 'wavefront_size32')!;
export const WAVE32_BITS: Bits = { word, shift, width };

function isSet(target: TargetChoice, setting: string): boolean {
  if (setting.startsWith('!')) return !isSet(target, setting.slice(1));
  return setting === 'xnack' || setting === 'sramecc' ? isOnOrAny(target[setting]) : target.features.has(setting);
}

function fieldIn(target: TargetChoice, row: number): DescriptorField {
  const [name, word, shift, width, maximum, refusal = 0, initial = 0, userSgprs = 0, derived] = fieldRows[row];
  return {
    directive: `.amdhsa_${name}`,
    bits: width > 0 ? { word, shift, width } : undefined,
    derived: derived === 1,
    maximum,
    initial: typeof initial === 'string' ? Number(isSet(target, initial)) : (initial ?? undefined),
    userSgprs,
    refusal:
      refusal > 0 ? `directive ${refusals[refusal - 1].replace('$processor', target.processor.name)}` : undefined,
  };
}

const fieldsOfTarget = new WeakMap<TargetChoice, ReadonlyMap<string, DescriptorField>>();

/** Every directive by name, those that this processor refuses too, in the order in which a listing has them. */
export function descriptorFields(target: TargetChoice): ReadonlyMap<string, DescriptorField> {
  let fields = fieldsOfTarget.get(target);
  if (!fields) {
    const rows = descriptorLayouts[rowsOfProcessors[target.processor.name][1]];
    fields = new Map(rows.map((row) => fieldIn(target, row)).map((field) => [field.directive, field]));
    fieldsOfTarget.set(target, fields);
  }
  return fields;
}

export const bitsOfField = (target: TargetChoice, directive: string): Bits =>
  descriptorFields(target).get(directive)!.bits!;
