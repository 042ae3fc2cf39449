/** Turns `defs/symbols.json` into what `templates/symbols.hbs` renders: one generation's tables and operand types. */

import { featureTestText } from './views/expression-text';

interface Conditional {
  readonly if?: string;
}

interface FieldDefinition extends Conditional {
  readonly key: string;
  readonly spelling?: string;
  readonly bits: string;
  readonly minimum?: number;
  readonly default?: number | 'max';
  readonly names?: string;
  readonly flag?: true;
  readonly principal?: true;
  readonly doc?: string;
}

type NameGroup = Conditional &
  ({ readonly numbers: Record<string, number> } | { readonly first: number; readonly sequence: string[] });

interface NamesDefinition {
  readonly prefix?: string;
  readonly groups: NameGroup[];
}

export interface SymbolDefinitions {
  readonly layouts: Record<string, { doc: string; fixed?: number; fields: FieldDefinition[] }>;
  readonly messageOperations: { message: string; operations: string; allowed: number[]; withStream: number[] }[];
  readonly names: Record<string, NamesDefinition>;
}

type Holds = (condition: string) => 'always' | 'never' | 'sometimes';

interface TypeView {
  name: string;
  doc: string;
  /** The type of a value that is a name alone. */
  shorthand?: string;
  members: { key: string; optional: boolean; type: string; doc: string }[];
}

interface SymbolsView {
  names: { key: string; prefix: string; groups: { test: string; numbers: string }[] }[];
  layouts: { key: string; fixed: number; fields: { test: string; properties: string; names?: string }[] }[];
  messageOperations: SymbolDefinitions['messageOperations'];
  types: TypeView[];
  rotateSwizzle: boolean;
  fftSwizzle: boolean;
}

/** Each exported type's layout. Where there are two, the first that the generation has is used. */
const TYPE_LAYOUTS: Record<string, string[]> = {
  Waitcnt: ['waitcnt'],
  Depctr: ['depctr'],
  DelayAlu: ['delayAlu'],
  Hwreg: ['hwreg'],
  Sendmsg: ['wideSendmsg', 'sendmsg'],
  GprIdx: ['gprIdx'],
  Version: ['version'],
  VgprMsb: ['vgprMsb'],
  BufferFormat: ['unifiedFormat', 'splitFormat'],
  ExportTarget: ['exportTarget'],
};

/** A field's runs of bits, the lower first. */
function runsOf(field: FieldDefinition): { shift: number; width: number }[] {
  return field.bits
    .split(',')
    .reverse()
    .map((run) => {
      const [high, low = high] = run.split(':').map(Number);
      return { shift: low, width: high - low + 1 };
    });
}

/** The positions of a field's bits, from its lowest up. */
export const bitsOfField = (field: FieldDefinition): number[] =>
  runsOf(field).flatMap(({ shift, width }) => Array.from({ length: width }, (_, bit) => shift + bit));

export const maskOf = (field: FieldDefinition): number =>
  runsOf(field).reduce((mask, { shift, width }) => mask | (((1 << width) - 1) << shift), 0);

export function rangeOf(field: FieldDefinition): { minimum: number; maximum: number; initial: number } {
  const minimum = field.minimum ?? 0;
  const maximum = minimum + 2 ** runsOf(field).reduce((sum, run) => sum + run.width, 0) - 1;
  return { minimum, maximum, initial: field.default === 'max' ? maximum : (field.default ?? minimum) };
}

function numbersOf({ prefix = '' }: NamesDefinition, group: NameGroup): [string, number][] {
  return 'numbers' in group
    ? Object.entries(group.numbers).map(([name, number]) => [prefix + name, number])
    : group.sequence.map((name, index) => [prefix + name, group.first + index]);
}

/** The names of a field's values, on any processor. */
export function namesOf({ names }: SymbolDefinitions, field: FieldDefinition): [string, number][] {
  const table = field.names === undefined ? undefined : names[field.names];
  return table?.groups.flatMap((group) => numbersOf(table, group)) ?? [];
}

export function symbolsView(definitions: SymbolDefinitions, holds: Holds): SymbolsView {
  const exists = (item: Conditional): boolean => item.if === undefined || holds(item.if) !== 'never';
  const testOf = (item: Conditional): string =>
    item.if !== undefined && holds(item.if) === 'sometimes' ? featureTestText(item.if) : String(exists(item));
  const fieldsOf = (layout: string): FieldDefinition[] => definitions.layouts[layout].fields.filter(exists);

  const unionOf = (tables: string[]): string =>
    [...new Set(tables)]
      .map((key) => definitions.names[key])
      .flatMap((table) => table.groups.filter(exists).flatMap((group) => numbersOf(table, group)))
      .map(([name]) => `'${name}'`)
      .join(' | ');

  const memberOf = (layout: string, field: FieldDefinition): TypeView['members'][number] => {
    const { minimum, maximum, initial } = rangeOf(field);
    const tables = field.names ? [field.names] : [];
    if (layout === 'sendmsg' && field.key === 'op') {
      tables.push(...definitions.messageOperations.map((rule) => rule.operations));
    }
    const range = `${field.names ? 'A name, or ' : ''}${minimum} to ${maximum}${field.principal ? '' : `; ${initial} if left out`}.`;
    return {
      key: field.key,
      optional: !field.principal,
      type: field.flag ? 'boolean' : field.names ? `${unionOf(tables)} | number` : 'number',
      doc: field.flag ? `\`${field.spelling}\`` : [field.doc, range].join(' ').trim(),
    };
  };

  const typeOf = ([name, candidates]: [string, string[]]): TypeView => {
    const layout = candidates.find((candidate) => fieldsOf(candidate).length > 0) ?? candidates[0];
    const fields = fieldsOf(layout);
    const principal = fields.find((field) => field.principal)?.names;
    return {
      name,
      doc: definitions.layouts[layout].doc,
      shorthand: principal && unionOf([principal]),
      members: principal && fields.length === 1 ? [] : fields.map((field) => memberOf(layout, field)),
    };
  };

  return {
    // What the generation lacks stays in its tables, so that a message can say "not supported on this GPU".
    names: Object.entries(definitions.names).map(([key, table]) => ({
      key,
      prefix: table.prefix ?? '',
      groups: table.groups.map((group) => ({
        test: testOf(group),
        numbers: JSON.stringify(Object.fromEntries(numbersOf(table, group))),
      })),
    })),
    layouts: Object.entries(definitions.layouts).map(([key, layout]) => ({
      key,
      fixed: layout.fixed ?? 0,
      fields: layout.fields.map((field) => {
        const [low, high] = runsOf(field);
        const properties = {
          key: field.key,
          spelling: field.spelling ?? field.key,
          ...low,
          upperShift: high?.shift ?? 0,
          mask: maskOf(field),
          ...rangeOf(field),
          flag: field.flag ?? false,
          principal: field.principal ?? false,
        };
        return { test: testOf(field), properties: JSON.stringify(properties).slice(1, -1), names: field.names };
      }),
    })),
    messageOperations: definitions.messageOperations,
    types: Object.entries(TYPE_LAYOUTS).map(typeOf),
    rotateSwizzle: fieldsOf('rotateSwizzle').length > 0,
    fftSwizzle: fieldsOf('fftSwizzle').length > 0,
  };
}

/** Whether some choice of features makes both conditions hold. Only `a && !b` chains are told apart. */
function canBothHold(first: Conditional, second: Conditional): boolean {
  const conditions = [first.if, second.if].filter((condition) => condition !== undefined);
  if (conditions.some((condition) => /[|(]/.test(condition))) return true;
  const terms = conditions.flatMap((condition) => condition.split('&&').map((term) => term.trim()));
  // A generation has the `gfxN-insts` of all before it.
  const excludes = (absent: string, present: string): boolean =>
    absent === `!${present}` ||
    Number(/^!gfx(\d\d?)-insts$/.exec(absent)?.[1]) <= Number(/^gfx(1\d|[6-9])/.exec(present)?.[1]);
  return !terms.some((absent) => terms.some((present) => excludes(absent, present)));
}

/** The faults that the schema cannot express. */
export function checkSymbols(definitions: SymbolDefinitions): { path: string; cause: string }[] {
  const faults: { path: string; cause: string }[] = [];
  const tableAt = (path: string, key: string): NamesDefinition | undefined => {
    if (!Object.hasOwn(definitions.names, key)) faults.push({ path, cause: `unknown table of names "${key}"` });
    return definitions.names[key];
  };

  for (const [key, layout] of Object.entries(definitions.layouts)) {
    layout.fields.forEach((field, index) => {
      const path = `/layouts/${key}/fields/${index}`;
      const fault = (cause: string): number => faults.push({ path, cause });
      if (runsOf(field).some(({ shift, width }) => width < 1 || shift + width > 16)) {
        fault(`"${field.bits}" is not a run of bits within 15:0`);
        return;
      }
      const { minimum, maximum, initial } = rangeOf(field);
      if (initial < minimum || initial > maximum) fault(`the default ${initial} is outside ${minimum} to ${maximum}`);
      if (maskOf(field) & (layout.fixed ?? 0)) fault('overlaps the fixed bits');
      for (const other of layout.fields.slice(0, index).filter((other) => canBothHold(field, other))) {
        if (other.key === field.key) fault(`"${field.key}" is defined twice`);
        else if (maskOf(other) & maskOf(field)) fault(`"${field.key}" overlaps "${other.key}"`);
      }
      const table = field.names === undefined ? undefined : tableAt(path, field.names);
      for (const group of table?.groups.filter((group) => canBothHold(field, group)) ?? []) {
        for (const [name, number] of numbersOf(table!, group)) {
          // From gfx11 on, messages go in the wider field.
          if (number > maximum && key !== 'sendmsg') fault(`${name} (${number}) does not fit in "${field.bits}"`);
        }
      }
    });
  }

  definitions.messageOperations.forEach((rule, index) => tableAt(`/messageOperations/${index}`, rule.operations));

  for (const [key, table] of Object.entries(definitions.names)) {
    table.groups.forEach((group, index) => {
      const earlier = table.groups.slice(0, index).filter((other) => canBothHold(group, other));
      const taken = new Set(earlier.flatMap((other) => numbersOf(table, other).map(([name]) => name)));
      for (const [name] of numbersOf(table, group)) {
        if (taken.has(name)) faults.push({ path: `/names/${key}/groups/${index}`, cause: `${name} is defined twice` });
        taken.add(name);
      }
    });
  }
  return faults;
}
