import type { ScalarCodes } from '../../src/flow/effect';
import { listOf } from '../definitions';
import { valueIn } from '../resolve/generations';
import type { Context } from '../resolve/scope';
import { specialsOf } from '../views/registers';

export function scalarCodesOf({ definitions, generation }: Context): ScalarCodes {
  const specials = specialsOf(definitions).flatMap(({ name, code, offset, width }) => {
    const first = valueIn(generation, code);
    return first === undefined ? [] : [[name, first + offset, listOf(width)[0]] as const];
  });
  return { specials, firstTtmp: generation.firstTtmp };
}
