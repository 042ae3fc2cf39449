/** Directives that include a file, or print a message. The engine has the others that steer what is read. */
import { FrameRecordFields } from '../../../generated/engine/layout';
import { FatalError, SourceError } from '../../engine/source-error';
import { scanStringText } from '../../syntax/literals';
import { textOf } from '../../syntax/scanner';
import type { Assembler } from '../assembler';
import { LIMITS } from '../limits';
import type { DirectiveTable } from './directive';

function include({ scanner, engine, job: { includes, frames } }: Assembler): void {
  const at = scanner.tokenStart();
  const name = scanStringText(scanner, "expected string in '.include' directive");
  scanner.expectEndOfStatement("unexpected token in '.include' directive");
  const frame = engine.exports.frame();
  const source = includes.find(name, frames.fileName(frame), at, 'include');
  if (engine.int(frame + FrameRecordFields.includeDepth) >= LIMITS.includeDepth) {
    const message = `files cannot be included more than ${LIMITS.includeDepth} levels deep`;
    throw new FatalError(at, `${message}: does '${source.name}' include itself?`);
  }
  engine.exports.enterFile(...frames.load(source), at);
}

/** A message as it is written: llvm-mc reads no escapes in it. */
function message({ scanner }: Assembler, directive: string): string {
  const raw = scanner.rawString(`${directive} argument must be a string`);
  return textOf(raw, 0, raw.length);
}

const optionalMessage = (assembler: Assembler, directive: string): string =>
  assembler.scanner.atEndOfStatement()
    ? `${directive} directive invoked in source file`
    : message(assembler, directive);

export const CONTROL_DIRECTIVES: DirectiveTable = {
  '.include': include,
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
    assembler.print(text, at);
  },
};
