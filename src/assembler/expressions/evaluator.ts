import { Operator, SymbolSort } from '../../engine/protocol';
import { Binary, type Call, forEachReference, Reference, Unary } from '../../syntax/expression';
import { add, applyBinary, applyUnary, type Integer, subtract } from '../../syntax/integer';
import type { ExpressionFunction } from './functions';
import { Budget, LIMITS } from '../limits';
import type { Formula, SourceSymbol, SymbolTerm } from './symbols';

/** `plus@specifier - minus + constant`: the most that a relocation can say. */
export interface Value {
  readonly constant: Integer;
  readonly plus?: SourceSymbol;
  readonly minus?: SourceSymbol;
  readonly specifier?: string;
}

/** What an expression comes to with the symbols as they are now. */
export class Evaluation {
  /** Absent where there is a `fault`. */
  value: Value | undefined = undefined;
  fault: string | undefined = undefined;
  /** The first symbol it needs that is not defined. */
  missing: SourceSymbol | undefined = undefined;
  /** Whether it depends on where labels are. llvm-mc never takes such a value for an inline constant. */
  usesLabels: boolean = false;
  cyclic: boolean = false;

  /** @param final Whether the whole source has been read. */
  constructor(readonly final: boolean) {}

  get constant(): Integer | undefined {
    const { value } = this;
    return value && !value.plus && !value.minus ? value.constant : undefined;
  }

  /** Why it is no constant. */
  get cause(): string {
    const { missing, fault, value } = this;
    if (missing && !this.cyclic) return `'${missing.name}' is not defined${this.final ? '' : ' at this point'}`;
    return fault ?? `the address of '${(value?.plus ?? value?.minus)?.name}' is not known until the code is loaded`;
  }
}

const isConstant = (value: Value): boolean => !value.plus && !value.minus;
const NOT_RELOCATABLE = 'an address can only have a constant added, or another address of its section subtracted';

export class Evaluator {
  /** Set once the whole source has been read. */
  final: boolean = false;
  /** What each formula came to when it was last worked out. */
  private readonly evaluations = new Map<Formula, Evaluation>();
  private readonly steps = new Budget(LIMITS.evaluationSteps, 'symbols take too many steps to work out');

  constructor(private readonly functionNamed: (name: string) => ExpressionFunction | undefined) {}

  evaluate(term: SymbolTerm, at: number): Evaluation {
    forEachReference(term, ({ symbol }) => {
      if (symbol.formula) this.ofVariable(symbol, at);
    });
    return this.fromSettled(term);
  }

  /** The value of a variable that has a formula. A chain of variables can be any length, so there is no recursion. */
  ofVariable(variable: SourceSymbol, at: number): Evaluation {
    const stack = [variable];
    const push = ({ symbol }: Reference<SourceSymbol>): void => {
      this.steps.spend(1, at);
      if (symbol.formula && !symbol.formula.visiting) stack.push(symbol);
    };
    while (stack.length > 0) {
      const symbol = stack[stack.length - 1];
      const formula = symbol.formula!;
      if (formula.visiting) {
        const evaluation = this.fromSettled(formula.expression);
        this.evaluations.set(formula, evaluation);
        formula.visiting = false;
        const { plus, minus, specifier, constant } = evaluation.value ?? { constant: 0 };
        const section = minus || specifier ? undefined : plus?.section;
        symbol.define(SymbolSort.formula, section ? add(plus!.offset, constant) : 0, section);
        formula.label = symbol.section && (plus!.formula?.label ?? plus);
      }
      if (this.holds(this.evaluations.get(formula))) stack.pop();
      else {
        formula.visiting = true;
        forEachReference(formula.expression, push);
      }
    }
    return this.evaluations.get(variable.formula!)!;
  }

  /** What a variable last came to, if that is a constant. */
  constantOf({ constant, formula }: SourceSymbol): Integer | undefined {
    return constant ?? (formula && this.evaluations.get(formula)?.constant);
  }

  /** While a symbol is missing the value is no constant, whatever becomes of the others. At the end they all count. */
  private holds(evaluation: Evaluation | undefined): boolean {
    if (!evaluation?.missing) return evaluation !== undefined;
    return evaluation.final === this.final && evaluation.missing.sort === SymbolSort.undefined;
  }

  private fromSettled(term: SymbolTerm): Evaluation {
    const result = new Evaluation(this.final);
    result.value = this.valueOf(term, result);
    return result;
  }

  private valueOf(term: SymbolTerm, result: Evaluation): Value | undefined {
    if (typeof term !== 'object') return { constant: term };
    if (term instanceof Reference) return this.ofReference(term, result);
    if (term instanceof Binary) {
      const left = this.valueOf(term.left, result);
      const right = this.valueOf(term.right, result);
      return left && right && this.ofOperation(term.operator, left, right, result);
    }
    if (!(term instanceof Unary)) return this.ofCall(term, result);
    const operand = this.valueOf(term.operand, result);
    if (!operand || term.operator === '+') return operand;
    if (term.operator === '-') return this.ofOperation(Operator.subtract, { constant: 0 }, operand, result);
    return isConstant(operand)
      ? { constant: applyUnary(term.operator, operand.constant) }
      : fail(result, NOT_RELOCATABLE);
  }

  private ofReference({ symbol, specifier }: Reference<SourceSymbol>, result: Evaluation): Value | undefined {
    const itself = { constant: 0, plus: symbol, specifier };
    const { formula, constant } = symbol;
    if (constant !== undefined) return specifier ? itself : { constant };
    if (!formula) {
      if (symbol.sort === SymbolSort.undefined) result.missing ??= symbol;
      else result.usesLabels = true;
      return itself;
    }
    if (formula.visiting) {
      result.cyclic = true;
      return fail(result, `cyclic dependency detected for symbol '${symbol.name}'`);
    }
    const { value, fault, missing, usesLabels, cyclic } = this.evaluations.get(formula)!;
    result.missing ??= missing;
    result.usesLabels ||= usesLabels;
    result.cyclic ||= cyclic;
    if (!value) return fail(result, fault!);
    // Another name for a place is a symbol in its own right, with its own binding.
    if (symbol.section || (specifier && isConstant(value))) return itself;
    if (!specifier) return value;
    return value.minus || value.specifier ? fail(result, NOT_RELOCATABLE) : { ...value, specifier };
  }

  private ofOperation(operator: Operator, left: Value, right: Value, result: Evaluation): Value | undefined {
    if (isConstant(left) && isConstant(right)) {
      const constant = applyBinary(operator, left.constant, right.constant);
      return constant === undefined ? fail(result, 'division by zero') : { constant };
    }
    const negated = operator === Operator.subtract;
    if ((operator !== Operator.add && !negated) || (right.specifier && (negated || left.specifier))) {
      return fail(result, NOT_RELOCATABLE);
    }
    const specifier = left.specifier ?? right.specifier;
    let constant = (negated ? subtract : add)(left.constant, right.constant);
    const added = [left.plus, negated ? right.minus : right.plus];
    const subtracted = [left.minus, negated ? right.plus : right.minus];
    for (let pair = 0; pair < 4 && !specifier; pair++) {
      const plus = added[pair >> 1];
      const minus = subtracted[pair & 1];
      if (plus && minus && (plus === minus || (plus.section && plus.section === minus.section))) {
        constant = add(constant, subtract(plus.offset, minus.offset));
        added[pair >> 1] = subtracted[pair & 1] = undefined;
      }
    }
    if ((added[0] && added[1]) || (subtracted[0] && subtracted[1])) return fail(result, NOT_RELOCATABLE);
    return { constant, plus: added[0] ?? added[1], minus: subtracted[0] ?? subtracted[1], specifier };
  }

  private ofCall({ name, operands }: Call<SourceSymbol>, result: Evaluation): Value | undefined {
    const values = operands.map((operand) => this.valueOf(operand, result));
    if (!values.every((value): value is Value => value !== undefined && isConstant(value))) {
      return fail(result, `${name} takes only constants`);
    }
    const constant = this.functionNamed(name)!.apply(values.map((value) => value.constant));
    return constant === undefined ? fail(result, `an operand of ${name} is out of range`) : { constant };
  }
}

function fail(result: Evaluation, fault: string): undefined {
  result.fault ??= fault;
  return undefined;
}
