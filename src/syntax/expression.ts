/** Expressions that are not constant where they stand. Those that are never become a tree. */
import { Operator } from '../engine/protocol';
import type { Integer, UnaryOperator } from './integer';
import { quoteName } from './name';

export interface Named {
  readonly name: string;
}

export type Expression<S extends Named> = Reference<S> | Unary<S> | Binary<S> | Call<S>;
export type Term<S extends Named> = Integer | Expression<S>;

/** By `Operator`. */
export const OPERATOR_SPELLINGS: readonly string[] = [
  '',
  ...'|| && == != < <= > >= + - | ! ^ & * / % << >>'.split(' '),
];

export const depthOf = <S extends Named>(term: Term<S>): number => (typeof term === 'object' ? term.depth : 0);

const isSum = <S extends Named>(term: Term<S>): boolean =>
  term instanceof Binary && (term.operator === Operator.add || term.operator === Operator.subtract);

const enclosed = <S extends Named>(term: Term<S>): string => (term instanceof Binary ? `(${term})` : String(term));

export class Reference<S extends Named> {
  readonly depth: number = 1;

  constructor(
    readonly symbol: S,
    /** `rel32@lo` in `name@rel32@lo`. */
    readonly specifier: string | undefined,
  ) {}

  toString(): string {
    return quoteName(this.symbol.name) + (this.specifier ? `@${this.specifier}` : '');
  }
}

export class Unary<S extends Named> {
  readonly depth: number;

  constructor(
    readonly operator: UnaryOperator,
    readonly operand: Expression<S>,
  ) {
    this.depth = operand.depth + 1;
  }

  toString(): string {
    return this.operator + enclosed(this.operand);
  }
}

export class Binary<S extends Named> {
  readonly depth: number;

  constructor(
    readonly operator: Operator,
    readonly left: Term<S>,
    readonly right: Term<S>,
  ) {
    this.depth = Math.max(depthOf(left), depthOf(right)) + 1;
  }

  toString(): string {
    const { operator, left, right } = this;
    const first = isSum(this) && isSum(left) ? String(left) : enclosed(left);
    if (operator === Operator.add && typeof right !== 'object' && right < 0) return first + right;
    return first + OPERATOR_SPELLINGS[operator] + enclosed(right);
  }
}

export class Call<S extends Named> {
  readonly depth: number;

  constructor(
    readonly name: string,
    readonly operands: readonly Term<S>[],
  ) {
    this.depth = operands.reduce<number>((deepest, operand) => Math.max(deepest, depthOf(operand)), 0) + 1;
  }

  toString(): string {
    return `${this.name}(${this.operands.join(', ')})`;
  }
}

/** Calls `visit` for each symbol that a term names, from left to right. */
export function forEachReference<S extends Named>(term: Term<S>, visit: (reference: Reference<S>) => void): void {
  if (typeof term !== 'object') return;
  if (term instanceof Reference) visit(term);
  else if (term instanceof Unary) forEachReference(term.operand, visit);
  else if (term instanceof Call) for (const operand of term.operands) forEachReference(operand, visit);
  else {
    forEachReference(term.left, visit);
    forEachReference(term.right, visit);
  }
}

/** The same term with a specifier on each of its symbols: `(a+4)@abs32@lo` is `a@abs32@lo+4`. */
export function withSpecifier<S extends Named>(term: Term<S>, specifier: string): Term<S> {
  if (term instanceof Reference) return new Reference(term.symbol, specifier);
  if (term instanceof Unary) return new Unary(term.operator, withSpecifier(term.operand, specifier) as Expression<S>);
  if (!(term instanceof Binary)) return term;
  return new Binary(term.operator, withSpecifier(term.left, specifier), withSpecifier(term.right, specifier));
}
