/** Typed values that are an object of a layout's fields, or the name of its principal field alone. */
import { type Field, fieldValue, isInRange, type Layout, nameOf, withField } from './tables';

export type FieldValues = Record<string, string | number | boolean>;

/**
 * A plain object, of any realm: a register, an array or a `Map` must not pass for one with every field left out.
 * Only an instance of a class has a prototype that has one itself.
 */
export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  if (value.constructor === Object) return true;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** The number that `value` stands for in the field, or -1. */
function numberFor(field: Field, value: unknown): number {
  if (field.flag) return value === true ? 1 : value === false ? 0 : -1;
  if (typeof value === 'string') return field.names?.numbers.get(value) ?? -1;
  return isInRange(value, field.minimum, field.maximum) ? value : -1;
}

/** The bits, or -1. A number up to `maximum` is taken as the bits themselves. */
export function encodeFields(layout: Layout, value: unknown, maximum: number): number {
  if (typeof value === 'number') return isInRange(value, 0, maximum) ? value : -1;
  const fields = layout.fields;
  const first = fields[0];
  if (typeof value === 'string') {
    const number = first.principal ? numberFor(first, value) : -1;
    return number < 0 ? -1 : withField(layout.initial, first, number);
  }
  if (!isRecord(value) || (first.principal && value[first.key] === undefined)) return -1;
  let bits = layout.initial;
  // Going over the value's own keys, not the layout's, is what catches a misspelt one.
  for (const key in value) {
    let index = 0;
    while (fields[index].key !== key) if (++index === fields.length) return -1;
    const member = value[key];
    if (member === undefined) continue;
    const number = numberFor(fields[index], member);
    if (number < 0) return -1;
    bits = withField(bits, fields[index], number);
  }
  return bits;
}

/** The shortest typed value for `bits`: the number itself if it has bits outside the fields. */
export function decodeFields(layout: Layout, bits: number): FieldValues | string | number {
  if (bits & ~layout.mask) return bits;
  const values: FieldValues = {};
  for (const field of layout.fields) {
    const number = fieldValue(bits, field);
    if (number !== field.initial || field.principal) {
      values[field.key] = field.flag ? number === 1 : (nameOf(field.names, number) ?? number);
    }
  }
  const first = layout.fields[0];
  if (!first.principal || Object.keys(values).length > 1) return values;
  const principal = values[first.key];
  return typeof principal === 'string' || layout.fields.length === 1 ? (principal as string | number) : values;
}

export function allowedIn(field: Field): string {
  if (field.flag) return 'true or false';
  const range = `an integer from ${field.minimum} to ${field.maximum}`;
  return field.names ? `${field.names.list.join(', ')} or ${range}` : range;
}

const shown = (value: unknown): string => (typeof value === 'string' ? `'${value}'` : String(value));

function explainMember(field: Field, value: unknown): string {
  const foreign = typeof value === 'string' && field.names?.elsewhere.includes(value);
  return foreign
    ? `this processor has no ${value}; ${field.key} takes ${allowedIn(field)}`
    : `${field.key} takes ${allowedIn(field)}, not ${shown(value)}`;
}

/** Why `encodeFields` refused the value. */
export function explainFields(layout: Layout, value: unknown, maximum: number): string {
  const { fields } = layout;
  const first = fields[0];
  const keys = fields.map((field) => field.key).join(', ');
  if (first.principal && (typeof value === 'string' || (fields.length === 1 && !isRecord(value)))) {
    return explainMember(first, typeof value === 'object' ? typeof value : value);
  }
  if (isRecord(value)) {
    for (const [key, member] of Object.entries(value)) {
      const field = fields.find((field) => field.key === key);
      if (!field) return `this processor has no field '${key}' here; the fields are ${keys}`;
      if (member !== undefined && numberFor(field, member) < 0) return explainMember(field, member);
    }
    return `${first.key} must be given: ${allowedIn(first)}`;
  }
  return `it takes ${first.principal ? 'a name, ' : ''}{ ${keys} } or an integer from 0 to ${maximum}`;
}
