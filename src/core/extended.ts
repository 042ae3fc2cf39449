/**
 * `{ ...base, ...more }` for what runs again and again. V8 makes a new class each time a literal starts with a spread
 * and goes on, which slows down all code that reads the object, and keeps its garbage alive.
 */
export const extended = <Base extends object, More extends object>(
  base: Base,
  more: More,
): Omit<Base, keyof More> & More => Object.assign({}, base, more);
