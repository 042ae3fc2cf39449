/* The import statements of a generated module, which name only what it uses. */

/** By path: the names that a module offers, or `* as name`. One that starts with `type ` is a type. */
export type Offers = Readonly<Record<string, readonly string[]>>;

export const OPERAND_TYPES: readonly string[] =
  'Agpr AnyWidth Attribute ExplicitValue Off OrExtended OrSigned Sgpr Value Value64 Vcc Vgpr VgprHalf'.split(' ');

export const asTypes = (names: readonly string[]): string[] => names.map((name): string => `type ${name}`);

/** @param code It may lack what uses no further name. */
export function importsOf(code: string, offers: Offers): string {
  const used = new Set(code.replace(/\/\*[^]*?\*\/|\/\/.*|'.*?'|".*?"/g, '').match(/(?<![\w.])[A-Za-z]\w*/g));
  const statements = Object.entries(offers).flatMap(([path, offered]): string[] => {
    const names = offered.filter((name): boolean => used.has(name.split(' ').at(-1)!));
    if (names.length === 0) return [];
    if (names[0].includes('*')) return [`import ${names[0]} from '${path}';`];
    const areTypes = names.every((name): boolean => name.startsWith('type '));
    const list = names.map((name): string => (areTypes ? name.slice('type '.length) : name)).join(', ');
    return [`import ${areTypes ? 'type ' : ''}{ ${list} } from '${path}';`];
  });
  return statements.join('\n');
}
