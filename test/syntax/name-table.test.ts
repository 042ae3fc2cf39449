import fc from 'fast-check';
import { NameTable } from '../../src/syntax/name-table';

test('a name table answers as a Map does', () => {
  const name = fc.string({ unit: fc.constantFrom('a', 'b', '_', 'é', '大'), maxLength: 5 });
  fc.assert(
    fc.property(fc.array(name, { maxLength: 300, size: 'max' }), fc.array(name), (entered, others) => {
      const table = new NameTable<number>();
      entered.forEach((each, index) => table.set(each, index));
      const map = new Map(entered.map((each, index) => [each, index]));
      const found = (each: string) => table.get(Buffer.from(`x${each}y`), 1, 1 + Buffer.byteLength(each));
      expect([...entered, ...others].map(found)).toEqual([...entered, ...others].map((each) => map.get(each)));
      expect(table.values).toEqual([...map.values()]);
    }),
    { seed: 1, numRuns: 50 },
  );
});
