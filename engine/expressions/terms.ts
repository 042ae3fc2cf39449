/* The trees of expressions that are not constant where they stand. Those that are never become a tree. */
import { LIMIT_DEFERRED_DEPTH, LIMIT_DEFERRED_TERMS } from '../../generated/engine/constants';
import { ExpressionFunction, Operator, TermSort } from '../../src/engine/protocol';
import { exceed, fail, quoteNumber } from '../base/faults';
import { create } from '../base/memory';
import { SymbolRecord } from '../syntax/symbols';

@unmanaged
export class Term {
  sort: TermSort;
  /** How many terms stand on top of each other in it, constants apart. */
  depth: i32;
}

@unmanaged
export class Constant extends Term {
  value: i64;
}

@unmanaged
export class Reference extends Term {
  symbol: SymbolRecord;
  /** For `name@rel32@lo`: its place in `SPECIFIERS`, from 1. */
  specifier: i32;
}

@unmanaged
export class Unary extends Term {
  /** Its character. */
  operator: i32;
  operand: Term;
}

@unmanaged
export class Binary extends Term {
  operator: Operator;
  left: Term;
  right: Term;
}

@unmanaged
export class CallOperand {
  /** A constant, or else what the term last came to. */
  value: i64;
  term: Term | null;
  next: CallOperand | null;
}

@unmanaged
export class Call extends Term {
  callee: ExpressionFunction;
  first: CallOperand;
}

let count = 0;

export function resetTerms(): void {
  count = 0;
}

export function countTerm(at: usize): void {
  if (++count <= LIMIT_DEFERRED_TERMS) return;
  exceed(at, 'too many terms in expressions that are not constant', LIMIT_DEFERRED_TERMS);
}

function createTerm<Sort>(sort: TermSort, depth: i32, at: usize): Sort {
  if (depth > LIMIT_DEFERRED_DEPTH) {
    quoteNumber(LIMIT_DEFERRED_DEPTH);
    fail(at, 'an expression that is not constant can chain {} operations at most');
  }
  countTerm(at);
  const term = changetype<Term>(create<Sort>());
  term.sort = sort;
  term.depth = depth;
  return changetype<Sort>(term);
}

/** What has been read, as a term even if it is a constant. */
export function asTerm(term: Term | null, value: i64): Term {
  if (term) return term;
  const constant = create<Constant>();
  constant.sort = TermSort.constant;
  constant.value = value;
  return constant;
}

export function createReference(symbol: SymbolRecord, specifier: i32, at: usize): Term {
  const term = createTerm<Reference>(TermSort.reference, 1, at);
  term.symbol = symbol;
  term.specifier = specifier;
  symbol.referenced = true;
  return term;
}

export function createUnary(operator: i32, operand: Term, at: usize): Term {
  const term = createTerm<Unary>(TermSort.unary, operand.depth + 1, at);
  term.operator = operator;
  term.operand = operand;
  return term;
}

export function createBinary(operator: Operator, left: Term, right: Term, at: usize): Term {
  const term = createTerm<Binary>(TermSort.binary, max(left.depth, right.depth) + 1, at);
  term.operator = operator;
  term.left = left;
  term.right = right;
  return term;
}

export function createCall(callee: ExpressionFunction, first: CallOperand, deepest: i32, at: usize): Term {
  const term = createTerm<Call>(TermSort.call, deepest + 1, at);
  term.callee = callee;
  term.first = first;
  return term;
}

/** Visits each symbol that a term names, from left to right. */
export function forEachReference(term: Term, entersCalls: bool, visit: (reference: Reference) => void): void {
  if (term.sort == TermSort.reference) visit(changetype<Reference>(term));
  else if (term.sort == TermSort.unary) forEachReference(changetype<Unary>(term).operand, entersCalls, visit);
  else if (term.sort == TermSort.binary) {
    forEachReference(changetype<Binary>(term).left, entersCalls, visit);
    forEachReference(changetype<Binary>(term).right, entersCalls, visit);
  } else if (term.sort == TermSort.call && entersCalls) {
    for (let operand: CallOperand | null = changetype<Call>(term).first; operand; operand = operand.next) {
      if (operand.term) forEachReference(operand.term!, entersCalls, visit);
    }
  }
}

let awaited: usize = 0;

/** The `NumericLabel` of the last `1f` in a term that no label has followed, or 0. */
export function awaitedIn(term: Term): usize {
  awaited = 0;
  forEachReference(term, true, (reference: Reference): void => {
    if (reference.symbol.awaited) awaited = reference.symbol.awaited;
  });
  return awaited;
}
