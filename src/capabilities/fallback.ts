import type { InstructionSet } from '../target/instruction-set';
import type * as Spellings from './spellings';

const spellings = (): typeof Spellings => require('#capabilities/spellings');

/**
 * Lets `emit` or `encode` take the names that later generations have for its functions, and say why it lacks any other.
 * That is the work of its prototype, which the lookup of its own names never reaches.
 */
export function withFallback<Table extends Readonly<Record<string, unknown>>>(
  set: InstructionSet,
  functions: Table,
): Table {
  const formerOf = (key: string): string | undefined => {
    const former = spellings().formerName(set, key);
    return former !== undefined && Object.hasOwn(functions, former) ? former : undefined;
  };
  const handler: ProxyHandler<object> = {
    has: (plain, key) => key in plain || (typeof key === 'string' && formerOf(key) !== undefined),
    get(plain, key, receiver): unknown {
      if (typeof key !== 'string' || key in plain) return Reflect.get(plain, key, receiver);
      const former = formerOf(key);
      if (former === undefined)
        return spellings().looksLikeOpcode(key) ? () => spellings().refuseName(set, functions, key) : undefined;
      Reflect.defineProperty(functions, key, { value: functions[former], writable: true, configurable: true });
      return functions[former];
    },
  };
  return Object.setPrototypeOf(functions, new Proxy({}, handler));
}
