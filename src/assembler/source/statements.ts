/* Runs the engine over the source, and does what its statements leave to the host. */

import { onDemand } from '../../core/on-demand';
import type { SourceHost } from '../../engine/host';
import { SourceError } from '../../engine/source-error';
import { instructionHost } from '../../parse/host';
import { printingHost } from '../../print/host';
import { HASH } from '../../syntax/characters';
import { scanFloat } from '../../syntax/literals';
import { exactText } from '../../syntax/scanner';
import type { Assembler } from '../assembler';
import { kernelParts } from '../load-kernel-parts';
import type * as Debug from '../debug';
import type * as Comments from './comments';
import type * as Flip from './flip';
import type * as Functions from '../expressions/hardware-functions';

const comments = onDemand((): typeof Comments => require('#assembler/source/comments'));
const flips = onDemand((): typeof Flip => require('#assembler/source/flip'));
const functions = onDemand((): typeof Functions => require('#assembler/expressions/hardware-functions'));

/** How many statements the engine reads in one call. */
const BATCH = 500;

function sourceHost(assembler: Assembler): SourceHost {
  const { engine, scanner } = assembler;
  return {
    checkText: (start, end, at) => void exactText(engine.bytes.subarray(start, end), at, 'name'),
    directive(start, end, at) {
      const { set } = assembler;
      kernelParts().runDirective(assembler, engine.text(start, end), at);
      if (assembler.set !== set) attach(assembler);
    },
    advance: (term, value, at) => kernelParts().advanceTo(assembler, assembler.termOf(term, value), 0, at),
    comment: (at) =>
      engine.bytes[at] === HASH ? comments().noteHashComment(assembler, at) : flips().noteFlipComment(assembler, at),
    parseFloat: () => scanFloat(scanner),
    applyHardwareFunction: (callee, operands) => functions().applyHardwareFunction(assembler, callee, operands),
  };
}

/** Has the engine assemble for the assembler's present set. */
function attach(assembler: Assembler): void {
  const { engine, set, scanner } = assembler;
  engine.use(set);
  if (set) Object.assign(engine.host, printingHost(engine, set), instructionHost(engine, set, scanner, assembler));
}

export function enterSource(assembler: Assembler): void {
  const { engine, job } = assembler;
  engine.host = sourceHost(assembler);
  attach(assembler);
  if (job.options.debug?.lines) (require('#assembler/debug/index') as typeof Debug).debugOf(assembler);
  engine.exports.enterSource(...job.frames.load(job.file));
  job.startEditing?.(assembler);
}

/** Reads the whole source, going on after each bad statement. It is false if it had to stop early. */
export function readStatements(assembler: Assembler): boolean {
  const { exports } = assembler.engine;
  for (let hasFailed = false; ; hasFailed = true) {
    try {
      if (hasFailed) exports.recover();
      while (exports.readStatements(BATCH));
      assembler.reporter.collect();
      return true;
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      if (!assembler.reportFault(error)) return false;
    }
  }
}
