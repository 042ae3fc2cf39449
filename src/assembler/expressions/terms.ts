/* The trees of the expressions that the engine finds not to be constant. It knows each by a number. */

import type { Engine } from '../../engine/engine';
import type { Address, TermNumber } from '../../engine/exports';
import { SourceError } from '../../engine/source-error';
import { Reference } from '../../syntax/expression';
import { wrap } from '../../syntax/integer';
import { LIMITS } from '../limits';
import type { SymbolExpression, SymbolTable, SymbolTerm } from './symbols';

export class Terms {
  /** By the negated number. */
  private readonly trees: (SymbolExpression | undefined)[] = [undefined];

  constructor(
    private readonly engine: Engine,
    private readonly symbols: SymbolTable,
  ) {}

  tree(term: TermNumber): SymbolExpression {
    return term > 0 ? new Reference(this.symbols.at(term), undefined) : this.trees[-term]!;
  }

  of(term: TermNumber, value: bigint): SymbolTerm {
    return term === 0 ? wrap(value) : this.tree(term);
  }

  /** Hands the engine a tree or a constant. */
  give(term: SymbolTerm, at: Address): TermNumber {
    if (typeof term !== 'object') {
      this.engine.exports.setConstant(BigInt(term));
      return 0;
    }
    if (term.depth > LIMITS.deferredDepth) {
      throw new SourceError(
        at,
        `an expression that is not constant can chain ${LIMITS.deferredDepth} operations at most`,
      );
    }
    this.engine.exports.countTerm(at);
    return 1 - this.trees.push(term);
  }
}
