import type { Engine } from '../engine/engine';

const LEADING_NAME = /(?<=^-?)[a-z][\w.$]*/i;
/** No register or modifier has a longer name, unless with a long row of digits. */
const LONGEST_WORD = 1024;

/**
 * Quotes the symbol that an expression starts with, if an operand would take it for something else. Further on, every
 * name is a symbol.
 */
export function asOperand(engine: Engine, expression: string): string {
  const isWord = (name: string): boolean =>
    name.length <= LONGEST_WORD &&
    engine.exports.isOperandWord(engine.textStart, engine.write(name, engine.textStart), false) === 1;
  return expression.replace(LEADING_NAME, (name) => (isWord(name) ? `"${name}"` : name));
}
