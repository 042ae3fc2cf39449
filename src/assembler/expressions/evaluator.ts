/* What the engine's evaluator has made of an expression, with the words for why that is no constant. */

import { EvaluationFields } from '../../../generated/engine/layout';
import type { Address } from '../../engine/exports';
import { EvaluationFault, ExpressionFunction } from '../../engine/protocol';
import { RELOCATION_SPECIFIERS } from '../../object/model';
import type { Integer } from '../../syntax/integer';
import type { SourceSymbol, SymbolTable, SymbolTerm } from './symbols';

/** The engine knows a specifier by its place here. */
export const SPECIFIERS: readonly (string | undefined)[] = [undefined, ...RELOCATION_SPECIFIERS.keys()];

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
  cyclic: boolean = false;
  /** Whether the whole source has been read. */
  final: boolean = false;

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

export class Evaluator {
  constructor(private readonly symbols: SymbolTable) {}

  evaluate(term: SymbolTerm, at: Address): Evaluation {
    if (typeof term === 'object') return this.read(this.symbols.engine.exports.evaluate(term.address, at));
    const evaluation = new Evaluation();
    evaluation.value = { constant: term };
    return evaluation;
  }

  /** For a variable that has a formula. */
  ofVariable({ address }: SourceSymbol, at: Address): Evaluation {
    return this.read(this.symbols.engine.exports.evaluateVariable(address, at));
  }

  /** What a variable last came to, if that is a constant. */
  constantOf({ constant, formula }: SourceSymbol): Integer | undefined {
    return constant ?? (formula?.isEvaluated ? this.read(formula.address).constant : undefined);
  }

  private read(record: Address): Evaluation {
    const { symbols } = this;
    const { engine } = symbols;
    const evaluation = new Evaluation();
    const fault = engine.int(record + EvaluationFields.fault);
    evaluation.missing = symbols.inField(record + EvaluationFields.missing);
    evaluation.cyclic = engine.flag(record + EvaluationFields.isCyclic);
    evaluation.final = engine.flag(record + EvaluationFields.isFinal);
    if (fault !== EvaluationFault.none)
      evaluation.fault = this.words(fault, engine.int(record + EvaluationFields.subject));
    else {
      evaluation.value = {
        constant: engine.long(record + EvaluationFields.constant),
        plus: symbols.inField(record + EvaluationFields.plus),
        minus: symbols.inField(record + EvaluationFields.minus),
        specifier: SPECIFIERS[engine.int(record + EvaluationFields.specifier)],
      };
    }
    return evaluation;
  }

  private words(fault: EvaluationFault, subject: number): string {
    if (fault === EvaluationFault.divisionByZero) return 'division by zero';
    if (fault === EvaluationFault.cycle)
      return `cyclic dependency detected for symbol '${this.symbols.at(subject).name}'`;
    if (fault === EvaluationFault.addressInCall) return `${ExpressionFunction[subject]} takes only constants`;
    if (fault === EvaluationFault.outsideDomain) return `an operand of ${ExpressionFunction[subject]} is out of range`;
    return 'an address can only have a constant added, or another address of its section subtracted';
  }
}
