/** Directives that steer what is read, or print a message. */
import { scanRawString, scanStringText } from '../../syntax/literals';
import { textOf } from '../../syntax/scanner';
import { SourceError } from '../../syntax/source-error';
import type { Assembler } from '../assembler';
import { TESTS } from '../conditions';
import { FatalError } from '../limits';
import { repeat, repeatForCharacters, repeatForEach } from '../macros/loops';
import type { Directive, DirectiveTable } from './directive';

/** Leaves the innermost macro or loop, and any file that it has included. */
function exitExpansion(assembler: Assembler, at: number): void {
  const { input, scanner, conditions, name } = assembler;
  if (input.frame.macroDepth === 0) {
    throw new SourceError(at, `unexpected '${name}' in file, no current macro definition`);
  }
  scanner.expectEndOfStatement();
  let left = input.leave();
  while (left.title === undefined) left = input.leave();
  conditions.unwind(left.conditionDepth);
}

function include(assembler: Assembler): void {
  const { scanner, input, job, conditions } = assembler;
  const at = scanner.tokenStart();
  const name = scanStringText(scanner, "expected string in '.include' directive");
  scanner.expectEndOfStatement("unexpected token in '.include' directive");
  input.enterFile(job.includes.find(name, input.frame.fileName, at, 'include').source, at, conditions.depth);
}

/** A message as it is written: llvm-mc reads no escapes in it. */
function message({ scanner }: Assembler, directive: string): string {
  const raw = scanRawString(scanner, `${directive} argument must be a string`);
  return textOf(raw, 0, raw.length);
}

const optionalMessage = (assembler: Assembler, directive: string): string =>
  assembler.scanner.atEndOfStatement()
    ? `${directive} directive invoked in source file`
    : message(assembler, directive);

const setAlternate =
  (on: boolean): Directive =>
  ({ scanner, macros }) => {
    scanner.expectEndOfStatement();
    macros.alternate = on;
  };

export const CONTROL_DIRECTIVES: DirectiveTable = {
  ...Object.fromEntries(
    Object.entries(TESTS).map(([name, test]): [string, Directive] => [
      name,
      ({ conditions }, at) => conditions.begin(test, at),
    ]),
  ),
  '.elseif': ({ conditions }, at) => conditions.elseIf(at),
  '.else': ({ conditions }, at) => conditions.otherwise(at),
  '.endif': ({ conditions }, at) => conditions.end(at),

  '.macro': ({ macros }, at) => macros.define(at),
  '.purgem': ({ macros }, at) => macros.purge(at),
  '.exitm .endm .endmacro': exitExpansion,
  '.altmacro': setAlternate(true),
  '.noaltmacro': setAlternate(false),
  '.rept .rep': repeat,
  '.irp': repeatForEach,
  '.irpc': repeatForCharacters,
  '.endr': (_, at) => {
    throw new SourceError(at, "unmatched '.endr' directive");
  },

  '.include': include,
  '.end': ({ scanner, input, conditions }) => {
    scanner.expectEndOfStatement();
    conditions.unwind(0);
    input.stop();
  },
  '.abort': (_, at) => {
    throw new FatalError(at, '.abort detected. Assembly stopping');
  },
  '.err': (_, at) => {
    throw new SourceError(at, '.err encountered');
  },
  '.error': (assembler, at) => {
    throw new SourceError(at, optionalMessage(assembler, '.error'));
  },
  '.warning': (assembler, at) => {
    const text = optionalMessage(assembler, '.warning');
    assembler.scanner.expectEndOfStatement();
    assembler.warn(at, text);
  },
  '.print': (assembler, at) => {
    const text = message(assembler, '.print');
    assembler.scanner.expectEndOfStatement();
    assembler.printed.add(text, at);
  },
};
