import { COLON, COMMA, EQUALS } from '../../syntax/characters';
import { Name } from '../../syntax/name';
import { NameTable } from '../../syntax/name-table';
import { isIdentifierStart, type Scanner } from '../../syntax/scanner';
import { SourceError } from '../../syntax/source-error';
import type { Assembler } from '../assembler';
import { Delimiters, takeBlock } from '../blocks';
import type { Block } from '../input';
import { Budget, limitError, LIMITS } from '../limits';
import { Arguments, scanArgument, scanCallArgument } from './arguments';
import { Template } from './template';

const MACRO_BODY = new Delimiters(['.macro'], ['.endm', '.endmacro']);
const NOT_GIVEN = -1;

interface Parameter {
  readonly name: string;
  readonly required: boolean;
  /** Whether it takes all the remaining arguments. */
  readonly rest: boolean;
  readonly fallback: Uint8Array;
}

interface Signature {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly indices: NameTable<number>;
}

export interface Macro extends Signature {
  readonly body: Block;
  /** Without and with `.altmacro`, each made when it is first needed. */
  readonly templates: [Template | undefined, Template | undefined];
  expansions: number;
}

const encoder = new TextEncoder();

/** Whether `name=` is next. */
function atKeyword(scanner: Scanner): boolean {
  if (!isIdentifierStart(scanner.peek())) return false;
  const start = scanner.at;
  scanner.at = scanner.identifierEnd(start);
  const keyword = scanner.peek() === EQUALS && scanner.bytes[scanner.at + 1] !== EQUALS;
  scanner.at = start;
  return keyword;
}

/** The macros that are defined, with `.macro`, `.purgem` and calls. */
export class Macros {
  readonly table: NameTable<Macro | undefined> = new NameTable();
  /** Whether `.altmacro` is on. */
  alternate: boolean = false;
  /** How many calls there have been. */
  calls: number = 0;
  private readonly values = new Arguments();
  private readonly name = new Name();
  private readonly budget = new Budget(LIMITS.macros, 'too many macro definitions');

  constructor(private readonly assembler: Assembler) {}

  define(at: number): void {
    const { assembler } = this;
    const { input, scanner } = assembler;
    // After a fault in the first line the body is still no code to assemble.
    const signature = assembler.attempt(() => this.signature());
    const body = takeBlock(input, MACRO_BODY, at, "no matching '.endmacro' in definition");
    scanner.expectEndOfStatement("unexpected token in '.endm' directive");
    if (!signature) return;
    const name = this.name.set(encoder.encode(signature.name));
    if (name.lookUp(this.table)) throw new SourceError(at, `macro '${signature.name}' is already defined`);
    this.budget.spend(1, at);
    input.position(at);
    name.enter(this.table, { ...signature, body, templates: [undefined, undefined], expansions: 0 });
  }

  purge(at: number): void {
    const { scanner } = this.assembler;
    const name = this.name.expect(scanner, "expected identifier in '.purgem' directive");
    scanner.expectEndOfStatement();
    if (!name.lookUp(this.table)) throw new SourceError(at, `macro '${name}' is not defined`);
    name.enter(this.table, undefined);
  }

  call(macro: Macro, at: number): void {
    const { input, conditions } = this.assembler;
    this.readArguments(macro);
    const template = (macro.templates[this.alternate ? 1 : 0] ??= new Template(
      macro.body,
      macro.parameters.length > 0 ? macro.indices : undefined,
      this.alternate,
      true,
    ));
    const call = { title: macro.name, at, number: this.calls++, conditionDepth: conditions.depth };
    template.enter(input, call, this.values, 0, macro.expansions++);
  }

  private signature(): Signature {
    const { scanner, scope } = this.assembler;
    const missing = "expected identifier in '.macro' directive";
    const macro = this.name.expect(scanner, missing).toString();
    const parameters: Parameter[] = [];
    const indices = new NameTable<number>();
    for (scanner.accept(COMMA); !scanner.atEndOfStatement(); scanner.accept(COMMA)) {
      const at = scanner.at;
      const last = parameters.at(-1);
      if (last?.rest) throw new SourceError(at, `Vararg parameter '${last.name}' should be the last one`);
      if (parameters.length === LIMITS.macroParameters) throw limitError(at, 'too many parameters', parameters.length);
      scope.countNode(at);
      const name = this.name.expect(scanner, missing);
      if (name.lookUp(indices) !== undefined) {
        throw new SourceError(at, `macro '${macro}' has multiple parameters named '${name}'`);
      }
      name.enter(indices, parameters.length);
      parameters.push(this.parameter(name.toString(), macro));
    }
    return { name: macro, parameters, indices };
  }

  /** What follows a parameter's name. */
  private parameter(name: string, macro: string): Parameter {
    const { scanner } = this.assembler;
    const { values } = this;
    let qualifier: string | undefined;
    if (scanner.accept(COLON)) {
      const at = scanner.tokenStart();
      qualifier = scanner.identifier();
      if (qualifier !== 'req' && qualifier !== 'vararg') {
        const fault = qualifier ? `${qualifier} is not a valid parameter qualifier` : 'missing parameter qualifier';
        throw new SourceError(at, `${fault} for '${name}' in macro '${macro}': there are :req and :vararg`);
      }
    }
    values.size = 0;
    if (scanner.accept(EQUALS)) scanArgument(scanner, values);
    return {
      name,
      required: qualifier === 'req',
      rest: qualifier === 'vararg',
      fallback: values.text.slice(0, values.size),
    };
  }

  private readArguments(macro: Macro): void {
    const { assembler, values } = this;
    const { scanner } = assembler;
    const { parameters } = macro;
    values.size = 0;
    for (let index = 0; index < parameters.length; index++) values.starts[index] = NOT_GIVEN;

    let byKeyword = false;
    for (let position = 0; !scanner.atEndOfStatement(); position++) {
      const at = scanner.at;
      if (position === parameters.length) throw this.tooMany(macro);
      let index = position;
      if (atKeyword(scanner)) {
        index = this.keyword(macro);
        byKeyword = true;
      } else if (byKeyword) throw new SourceError(at, 'cannot mix positional and keyword arguments');
      const start = values.size;
      if (scanCallArgument(assembler, values, parameters[position].rest)) values.assign(index, start);
      if (scanner.accept(COMMA) && position + 1 === parameters.length) throw this.tooMany(macro);
    }

    for (let index = 0; index < parameters.length; index++) {
      if (values.starts[index] !== NOT_GIVEN) continue;
      const { name, required, fallback } = parameters[index];
      if (required) {
        throw new SourceError(scanner.at, `missing value for required parameter '${name}' in macro '${macro.name}'`);
      }
      const start = values.size;
      assembler.input.budget.spend(0, fallback.length + 1, scanner.at);
      values.append(fallback, 0, fallback.length);
      values.assign(index, start);
    }
  }

  /** Takes `name=`, and returns that parameter's index. */
  private keyword(macro: Macro): number {
    const { scanner } = this.assembler;
    const at = scanner.at;
    const index = this.name.expect(scanner).lookUp(macro.indices);
    if (index === undefined) {
      throw new SourceError(at, `parameter named '${this.name}' does not exist for macro '${macro.name}'`);
    }
    scanner.accept(EQUALS);
    return index;
  }

  private tooMany({ name, parameters }: Macro): SourceError {
    const takes = parameters.map((parameter) => parameter.name).join(', ') || 'none';
    return new SourceError(
      this.assembler.scanner.tokenStart(),
      `too many positional arguments: '${name}' takes ${takes}`,
    );
  }
}
