import type { Engine } from '../engine/engine';

/** Numbered registers, and what wraps an operand. The engine knows the other names. */
const OPERAND_SYNTAX = /^(?:(?:[vsa]|acc|ttmp)\d+(?:\.[lh])?|neg|abs|sext|lit|lit64)$/;
const LEADING_NAME = /(?<=^-?)[a-z][\w.$]*/i;
/** No register or modifier has a longer name. */
const LONGEST_WORD = 64;

/**
 * Quotes the symbol that an expression starts with, if an operand would take it for something else. Further on, every
 * name is a symbol.
 *
 * @param ofStatement Whether only the modifiers of the engine's present instruction count.
 */
export function asOperand(engine: Engine, expression: string, ofStatement: boolean): string {
  const isWord = (name: string): boolean =>
    name.length <= LONGEST_WORD &&
    engine.exports.isOperandWord(engine.textStart, engine.write(name, engine.textStart), ofStatement) === 1;
  return expression.replace(LEADING_NAME, (name) => (OPERAND_SYNTAX.test(name) || isWord(name) ? `"${name}"` : name));
}
