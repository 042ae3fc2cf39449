/** `.rept`, `.irp` and `.irpc`. Each round is expanded when the one before it has been read. */
import { COMMA } from '../../syntax/characters';
import { Name } from '../../syntax/name';
import { NameTable } from '../../syntax/name-table';
import { SourceError } from '../../syntax/source-error';
import type { Assembler } from '../assembler';
import { Delimiters, takeBlock } from '../blocks';
import type { Frame, Rounds } from '../frame';
import type { Input } from '../input';
import { limitError, LIMITS } from '../limits';
import { Arguments, scanArgument, scanCallArgument } from './arguments';
import { type Call, Template } from './template';

const LOOP_BODY = new Delimiters(['.rep', '.rept', '.irp', '.irpc'], ['.endr']);

/** What a loop's first line says. */
interface Header {
  readonly count: number;
  /** The one parameter, with a value for each round. */
  readonly parameter?: NameTable<number>;
  readonly values: Arguments;
}

class Loop implements Rounds {
  private round: number = 0;

  constructor(
    private readonly input: Input,
    private readonly template: Template,
    private readonly call: Call,
    private readonly header: Header,
  ) {}

  enterNext(finished?: Frame): void {
    const { input, template, header, round } = this;
    if (round === header.count) return;
    this.round++;
    if (finished && template.fixed) {
      input.budget.spend(1, finished.end - finished.start, this.call.at);
      input.enter(finished);
    } else {
      template.enter(input, this.call, header.values, round, round);
      input.frame.rounds = this;
    }
  }
}

function runLoop(assembler: Assembler, at: number, title: string, readHeader: () => Header): void {
  const { input, scanner, macros, conditions } = assembler;
  const header = assembler.attempt(() => {
    const read = readHeader();
    scanner.expectEndOfStatement();
    return read;
  });
  const body = takeBlock(input, LOOP_BODY, at, "no matching '.endr' in definition");
  scanner.expectEndOfStatement("unexpected token in '.endr' directive");
  if (!header || header.count === 0) return;
  if (header.count > LIMITS.expansions) throw limitError(at, `${title} has too many rounds`, LIMITS.expansions);
  const template = new Template(body, header.parameter, macros.alternate, header.parameter !== undefined);
  const call = { title, at, number: macros.calls, conditionDepth: conditions.depth };
  new Loop(input, template, call, header).enterNext();
}

const NO_VALUES = new Arguments();

export function repeat(assembler: Assembler, at: number): void {
  runLoop(assembler, at, '.rept', () => {
    const countAt = assembler.scanner.tokenStart();
    const count = Number(assembler.absolute());
    if (count < 0) throw new SourceError(countAt, `Count is negative: it is ${count}`);
    return { count, values: NO_VALUES };
  });
}

function loopParameter({ scanner }: Assembler, title: string): NameTable<number> {
  const parameter = new NameTable<number>();
  new Name().expect(scanner, `expected identifier in '${title}' directive`).enter(parameter, 0);
  scanner.expect(COMMA, 'expected comma');
  return parameter;
}

export function repeatForEach(assembler: Assembler, at: number): void {
  runLoop(assembler, at, '.irp', () => {
    const { scanner } = assembler;
    const parameter = loopParameter(assembler, '.irp');
    const values = new Arguments();
    let count = 0;
    for (let index = 0; !scanner.atEndOfStatement() && index <= LIMITS.expansions; index++) {
      const start = values.size;
      // Empty values at the end do not count.
      if (scanCallArgument(assembler, values, false)) count = index + 1;
      values.assign(index, start);
      scanner.accept(COMMA);
    }
    return { count, parameter, values };
  });
}

export function repeatForCharacters(assembler: Assembler, at: number): void {
  runLoop(assembler, at, '.irpc', () => {
    const parameter = loopParameter(assembler, '.irpc');
    const values = new Arguments();
    scanArgument(assembler.scanner, values);
    for (let index = 0; index < Math.min(values.size, LIMITS.expansions); index++) {
      values.starts.push(index);
      values.ends.push(index + 1);
    }
    return { count: values.size, parameter, values };
  });
}
