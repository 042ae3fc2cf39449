/* What the engine asks for while it reads an expression that has more than numbers and constants. */

import type { ExpressionHost } from '../../engine/host';
import { SourceError } from '../../engine/source-error';
import { RELOCATION_SPECIFIERS } from '../../object/model';
import { AT } from '../../syntax/characters';
import { Binary, Call, Unary, withSpecifier } from '../../syntax/expression';
import type { UnaryOperator } from '../../syntax/integer';
import { floatIn, scanFloat } from '../../syntax/literals';
import type { Scanner } from '../../syntax/scanner';
import type { Assembler } from '../assembler';
import { isForeignPredefined } from './predefined';
import type { SymbolTerm } from './symbols';

/** Takes `@rel32@lo` or the like, at the cursor. */
function takeSpecifier(scanner: Scanner): string {
  const start = scanner.at + 1;
  while (scanner.bytes[scanner.at] === AT) scanner.at = scanner.identifierEnd(scanner.at + 1);
  const written = scanner.text(start, scanner.at);
  if (RELOCATION_SPECIFIERS.has(written.toLowerCase())) return written.toLowerCase();
  throw new SourceError(
    start,
    `invalid variant '${written}': there are @${[...RELOCATION_SPECIFIERS.keys()].join(', @')}`,
  );
}

export function expressionHost(assembler: Assembler): ExpressionHost {
  const { engine, scanner, symbols, terms, evaluator } = assembler;
  const pushed: SymbolTerm[] = [];
  return {
    binary: (operator, left, leftValue, right, rightValue, at) =>
      terms.give(new Binary(operator, terms.of(left, leftValue), terms.of(right, rightValue)), at),
    unary: (operator, operand, at) =>
      terms.give(new Unary(String.fromCharCode(operator) as UnaryOperator, terms.tree(operand)), at),
    isFunction: (start, end) => assembler.functionNamed(engine.text(start, end)) !== undefined,
    pushOperand: (term, value) => void pushed.push(terms.of(term, value)),

    call(start, end, count, at) {
      const name = engine.text(start, end);
      const { arity = count, apply } = assembler.functionNamed(name)!;
      const operands = pushed.splice(-count);
      if (count !== arity) throw new SourceError(at, `${name} takes ${arity} operands, and has ${count}`);
      const constant = operands.every((operand) => typeof operand !== 'object') ? apply(operands) : undefined;
      return terms.give(constant ?? new Call(name, operands), at);
    },

    specify(term) {
      const at = scanner.at + 1;
      const specifier = takeSpecifier(scanner);
      if (term === 0) throw new SourceError(at, `invalid modifier '${specifier}' (no symbols present)`);
      return terms.give(withSpecifier(terms.tree(term), specifier), at);
    },

    here: () => assembler.placeLabel(symbols.temporary(assembler.statementStart), assembler.statementStart).address,

    numericLabel(label, forward, at) {
      const symbol = forward ? symbols.nextNumeric(label, at) : symbols.lastNumeric(label);
      if (!symbol) throw new SourceError(at, `directional label undefined: there is no '${label}:' before this line`);
      return symbol.address;
    },

    valueOfFormula(address) {
      const at = assembler.statementStart;
      const { constant, usesLabels, missing } = evaluator.ofVariable(symbols.at(address), at);
      return constant !== undefined && !usesLabels && !missing ? terms.give(constant, at) : address;
    },

    isDefined(address) {
      const symbol = symbols.at(address);
      if (isForeignPredefined(symbol, assembler.system === 'amdhsa')) return false;
      return !symbol.formula || !evaluator.ofVariable(symbol, scanner.at).missing;
    },

    absolute: (term, at) => BigInt(assembler.valueNow(terms.tree(term), at)),
    depthOf: (term) => terms.tree(term).depth,
    quoteTerm: (term) => void engine.quoted.push(String(terms.tree(term))),
    scanFloat: () => scanFloat(scanner),
    floatIn: (start, end) => floatIn(engine.text(start, end)),
  };
}
