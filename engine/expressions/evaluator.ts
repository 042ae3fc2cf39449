/* Works out a term with the symbols as they are now. */
import { LIMIT_EVALUATION_STEPS } from '../../generated/engine/constants';
import { EvaluationFault, Operator, SymbolSort, TermSort } from '../../src/engine/protocol';
import { MINUS, PLUS } from '../../src/syntax/characters';
import { assembly } from '../base/assembly';
import { Buffer } from '../base/buffer';
import { exceed } from '../base/faults';
import { create } from '../base/memory';
import { FrameRecord, keepPosition } from '../syntax/input';
import { SymbolRecord } from '../syntax/symbols';
import { Applied, applyFunction } from './functions';
import { apply, applyUnary, dividesByZero } from './operators';
import { Binary, Call, CallOperand, Constant, forEachReference, Reference, Term, Unary } from './terms';

/** What a term comes to: `plus@specifier - minus + constant`, which is the most that a relocation can say. */
@unmanaged
export class Evaluation {
  constant: i64;
  plus: SymbolRecord | null;
  minus: SymbolRecord | null;
  specifier: i32;
  /** The first, after which those four mean nothing. Its subject is a symbol or an `ExpressionFunction`. */
  fault: EvaluationFault;
  subject: usize;
  /** The first symbol that it needs, and that is not defined. */
  missing: SymbolRecord | null;
  /** Whether it depends on where labels are. llvm-mc never takes such a value for an inline constant. */
  usesLabels: bool;
  isCyclic: bool;
  /** Whether the whole source had been read. */
  isFinal: bool;

  get isConstant(): bool {
    return this.fault == EvaluationFault.none && !this.plus && !this.minus;
  }
}

/** A variable's value that is not constant where it is set, with what it came to when it was last worked out. */
@unmanaged
export class Formula extends Evaluation {
  isEvaluated: bool;
  /** Set while the symbols that it names are being worked out. */
  isVisiting: bool;
  term: Term;
  frame: FrameRecord;
  at: usize;
  /** The label that it comes down to, through any other variables. */
  label: SymbolRecord | null;
}

const result = changetype<Evaluation>(memory.data(offsetof<Evaluation>(), 8));
/** The variables that are being worked out. A chain of them can be any length, so there is no recursion. */
let stack = changetype<Buffer>(0);
let steps = 0;
/** Where the expression stands that takes those steps. */
let place: usize = 0;

export function resetEvaluator(): void {
  stack = create<Buffer>();
  steps = 0;
}

export function setFormula(symbol: SymbolRecord, term: Term, at: usize): void {
  const formula = create<Formula>();
  formula.term = term;
  formula.at = at;
  symbol.formula = changetype<usize>(formula);
  formula.frame = keepPosition(at);
}

function formulaOf(symbol: SymbolRecord): Formula | null {
  return symbol.sort == SymbolSort.formula ? changetype<Formula>(symbol.formula) : null;
}

function setValue(constant: i64, plus: SymbolRecord | null, minus: SymbolRecord | null, specifier: i32): void {
  result.constant = constant;
  result.plus = plus;
  result.minus = minus;
  result.specifier = specifier;
}

function setFault(fault: EvaluationFault, subject: usize = 0): void {
  if (result.fault != EvaluationFault.none) return;
  result.fault = fault;
  result.subject = subject;
}

function ofReference(symbol: SymbolRecord, specifier: i32): void {
  setValue(0, symbol, null, specifier);
  const formula = formulaOf(symbol);
  if (symbol.sort == SymbolSort.constant) {
    if (!specifier) setValue(symbol.value, null, null, 0);
  } else if (symbol.sort == SymbolSort.undefined) {
    if (!result.missing) result.missing = symbol;
  } else if (!formula) result.usesLabels = true;
  else if (formula.isVisiting) {
    result.isCyclic = true;
    setFault(EvaluationFault.cycle, changetype<usize>(symbol));
  } else {
    if (!result.missing) result.missing = formula.missing;
    if (formula.usesLabels) result.usesLabels = true;
    if (formula.isCyclic) result.isCyclic = true;
    setFault(formula.fault, formula.subject);
    // Another name for a place is a symbol in its own right, with its own binding.
    if (symbol.section || (specifier && formula.isConstant)) return;
    if (specifier && (formula.minus != null || formula.specifier != 0)) setFault(EvaluationFault.notRelocatable);
    setValue(formula.constant, formula.plus, formula.minus, specifier ? specifier : formula.specifier);
  }
}

/** Whether the distance between two symbols is known. */
function cancels(plus: SymbolRecord | null, minus: SymbolRecord | null): bool {
  if (!plus || !minus) return false;
  return plus == minus || (plus.isPlaced && minus.isPlaced && plus.section == minus.section);
}

/** Applies an operator to the result so far and a term. */
function ofOperation(operator: Operator, right: Term): void {
  const left = result.constant;
  const leftSpecifier = result.specifier;
  let leftPlus = result.plus;
  let leftMinus = result.minus;
  ofTerm(right);
  if (!leftPlus && !leftMinus && result.isConstant) {
    if (dividesByZero(operator, result.constant)) setFault(EvaluationFault.divisionByZero);
    else result.constant = apply(operator, left, result.constant);
    return;
  }
  const isNegated = operator == Operator.subtract;
  if ((operator != Operator.add && !isNegated) || (result.specifier && (isNegated || leftSpecifier))) {
    return setFault(EvaluationFault.notRelocatable);
  }
  const specifier = leftSpecifier ? leftSpecifier : result.specifier;
  let constant = isNegated ? left - result.constant : left + result.constant;
  let rightPlus = isNegated ? result.minus : result.plus;
  let rightMinus = isNegated ? result.plus : result.minus;
  for (let pair = 0; pair < 4 && !specifier; pair++) {
    const plus = pair & 2 ? rightPlus : leftPlus;
    const minus = pair & 1 ? rightMinus : leftMinus;
    if (!cancels(plus, minus)) continue;
    constant += plus!.value - minus!.value;
    if (pair & 2) rightPlus = null;
    else leftPlus = null;
    if (pair & 1) rightMinus = null;
    else leftMinus = null;
  }
  if ((leftPlus && rightPlus) || (leftMinus && rightMinus)) setFault(EvaluationFault.notRelocatable);
  setValue(constant, leftPlus ? leftPlus : rightPlus, leftMinus ? leftMinus : rightMinus, specifier);
}

function ofUnary(term: Unary): void {
  if (term.operator == MINUS) {
    setValue(0, null, null, 0);
    return ofOperation(Operator.subtract, term.operand);
  }
  ofTerm(term.operand);
  if (result.isConstant) result.constant = applyUnary(term.operator, result.constant);
  else if (term.operator != PLUS) setFault(EvaluationFault.notRelocatable);
}

function ofCall(call: Call): void {
  let areConstant = true;
  for (let operand: CallOperand | null = call.first; operand; operand = operand.next) {
    if (!operand.term) continue;
    ofTerm(operand.term!);
    operand.value = result.constant;
    if (!result.isConstant) areConstant = false;
  }
  if (!areConstant) setFault(EvaluationFault.addressInCall, call.callee);
  else if (!applyFunction(call.callee, call.first)) setFault(EvaluationFault.outsideDomain, call.callee);
  setValue(Applied.value, null, null, 0);
}

function ofTerm(term: Term): void {
  switch (term.sort) {
    case TermSort.constant:
      return setValue(changetype<Constant>(term).value, null, null, 0);
    case TermSort.reference:
      return ofReference(changetype<Reference>(term).symbol, changetype<Reference>(term).specifier);
    case TermSort.unary:
      return ofUnary(changetype<Unary>(term));
    case TermSort.binary:
      ofTerm(changetype<Binary>(term).left);
      return ofOperation(changetype<Binary>(term).operator, changetype<Binary>(term).right);
    default:
      return ofCall(changetype<Call>(term));
  }
}

/** Of a term whose variables have been worked out. */
function ofSettled(term: Term): Evaluation {
  memory.fill(changetype<usize>(result), 0, offsetof<Evaluation>());
  result.isFinal = assembly.isComplete;
  ofTerm(term);
  return result;
}

function settle(variable: SymbolRecord, formula: Formula): void {
  memory.copy(changetype<usize>(formula), changetype<usize>(ofSettled(formula.term)), offsetof<Evaluation>());
  formula.isEvaluated = true;
  formula.isVisiting = false;
  variable.value = variable.section = 0;
  formula.label = null;
  const plus = formula.plus;
  if (
    !plus ||
    !plus.isPlaced ||
    formula.minus != null ||
    formula.fault != EvaluationFault.none ||
    formula.specifier != 0
  )
    return;
  variable.section = plus.section;
  variable.value = plus.value + formula.constant;
  const other = formulaOf(plus);
  formula.label = other != null && other.label != null ? other.label : plus;
}

/** While a symbol is missing the value is no constant, whatever becomes of the others. At the end they all count. */
function stillHolds(formula: Formula): bool {
  const missing = formula.missing;
  if (!missing) return formula.isEvaluated;
  return formula.isFinal == assembly.isComplete && missing.sort == SymbolSort.undefined;
}

function pushVariable(reference: Reference): void {
  if (++steps > LIMIT_EVALUATION_STEPS)
    exceed(place, 'symbols take too many steps to work out', LIMIT_EVALUATION_STEPS);
  const formula = formulaOf(reference.symbol);
  if (formula && !formula.isVisiting) store<SymbolRecord>(stack.extend(4), reference.symbol);
}

/** For a variable that has a formula. */
export function evaluateVariable(variable: SymbolRecord, at: usize): Formula {
  place = at;
  stack.size = 0;
  store<SymbolRecord>(stack.extend(4), variable);
  while (stack.size > 0) {
    const symbol = load<SymbolRecord>(stack.end - 4);
    const formula = formulaOf(symbol)!;
    if (formula.isVisiting) settle(symbol, formula);
    if (stillHolds(formula)) stack.size -= 4;
    else {
      formula.isVisiting = true;
      forEachReference(formula.term, true, pushVariable);
    }
  }
  return formulaOf(variable)!;
}

/** The result lasts until the next. */
export function evaluate(term: Term, at: usize): Evaluation {
  place = at;
  forEachReference(term, true, (reference: Reference): void => {
    if (formulaOf(reference.symbol)) evaluateVariable(reference.symbol, place);
  });
  return ofSettled(term);
}
