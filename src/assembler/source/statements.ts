/* Runs the engine over the source, and does what its statements leave to the host. */

import { onDemand } from '../../core/on-demand';
import type { Address, TermNumber } from '../../engine/exports';
import type { StatementHost } from '../../engine/host';
import { FixupSort } from '../../engine/protocol';
import { SourceError } from '../../engine/source-error';
import { instructionHost } from '../../parse/host';
import { printingHost, withSymbol } from '../../print/host';
import { asOperand } from '../../print/operand-name';
import { HASH } from '../../syntax/characters';
import { quoteName } from '../../syntax/name';
import { exactText } from '../../syntax/scanner';
import type { Assembler } from '../assembler';
import { expressionHost } from '../expressions/expression-host';
import { withEncoding } from '../listing';
import type * as Comments from './comments';
import type * as Debug from '../debug/information';
import type * as Directives from '../directives';
import type * as Fixups from '../layout/fixups';
import type * as Flip from './flip';

const directives = onDemand((): typeof Directives => require('../directives'));
const comments = onDemand((): typeof Comments => require('./comments'));
const flips = onDemand((): typeof Flip => require('./flip'));
const fixups = onDemand((): typeof Fixups => require('../layout/fixups'));

/** How many statements the engine reads in one call. */
const BATCH = 500;

const FIXUPS = {
  [FixupSort.branch]: ['branch', 2],
  [FixupSort.literal32]: ['literal32', 4],
  [FixupSort.literal64]: ['literal64', 8],
  [FixupSort.literal16]: ['literal16', 4],
  [FixupSort.zeroExtended]: ['zeroExtended', 4],
  [FixupSort.signExtended]: ['signExtended', 4],
} as const;

/** Adds the instruction that has just been assembled to the line map and to the listing. */
function recordInstruction(assembler: Assembler, at: Address, size: number, term: TermNumber): void {
  assembler.sync();
  const { engine, listing, job } = assembler;
  const { code, section, offset: end } = assembler.sections.current;
  const offset = end - size;
  assembler.placed?.push({ line: job.frames.outermostLine(assembler.position(at)), section, offset, size });
  assembler.debug?.noteInstruction(at, section, offset);
  if (!listing) return;
  const last = term === 0 ? undefined : assembler.fixups.at(-1);
  const fixup = last?.section === section ? last : undefined;
  let line = `\t${engine.printed(engine.exports.printListing())}`;
  if (term !== 0) line = withSymbol(line, asOperand(engine, String(assembler.terms.tree(term)), true));
  if (job.options.showEncoding) {
    const shown = fixup && {
      ...fixup,
      offset: fixup.offset - offset,
      value: String(fixup.value),
      kind: fixups().llvmKindOf(fixup),
    };
    line = withEncoding(line, code.view().subarray(code.offset - size), shown);
  }
  if (fixup) fixup.listed = listing.addRemovable(line, at);
  else listing.add(line, at);
}

function statementHost(assembler: Assembler): StatementHost {
  const { engine, symbols, terms, listing } = assembler;
  const writing = (write: () => void): void => {
    assembler.sync();
    try {
      write();
    } finally {
      assembler.sync();
    }
  };
  /** What a directive writes into code is a fragment. */
  const fragment = (at: Address, write: () => void): void => {
    const isKept = assembler.beginFragment(at);
    writing(write);
    if (isKept) assembler.endFragment(false);
  };
  return {
    report: (frame, at, message) => assembler.reporter.error({ frame, at }, engine.message(message)),
    warn: (at, message) => assembler.warn(at, engine.message(message)),
    checkText: (start, end, at) => void exactText(engine.bytes.subarray(start, end), at, 'name'),
    flush: () => assembler.sync(),
    directive(start, end, at) {
      const { set } = assembler;
      fragment(at, () => directives().runDirective(assembler, engine.text(start, end), at));
      if (assembler.set !== set) attach(assembler);
    },
    hashComment: (at) =>
      engine.bytes[at] === HASH ? comments().noteHashComment(assembler, at) : flips().noteFlipComment(assembler, at),
    defineNumericLabel: (label, at) => void assembler.placeLabel(symbols.defineNumeric(label, at), at),
    setFormula(symbol, term, at) {
      const expression = terms.tree(term);
      symbols.at(symbol).formula = { expression, position: assembler.keep(at), label: undefined, visiting: false };
    },
    advance: (term, value, at) => fragment(at, () => directives().advanceTo(assembler, terms.of(term, value), 0, at)),
    writeValue: (term, value, size, at) =>
      writing(() => directives().writeValue(assembler, terms.of(term, value), size, at)),
    addFixup(sort, offset, term, at) {
      const [kind, size] = FIXUPS[sort];
      writing(() => assembler.addFixup(kind, Number(offset), size, terms.tree(term), at));
    },
    interruptKernel: (at) => directives().interruptKernel(assembler, at),
    listLabel(symbol, at) {
      assembler.debug?.noteLabel(symbols.at(symbol), at);
      listing?.add(`${quoteName(symbols.at(symbol).name)}:`, at);
    },
    listAssignment: (symbol, term, value, at) =>
      listing?.add(`.set ${quoteName(symbols.at(symbol).name)}, ${terms.of(term, value)}`, at),
    recordInstruction: (at, size, term) => recordInstruction(assembler, at, size, term),
  };
}

/** Has the engine assemble for the assembler's present set. */
function attach(assembler: Assembler): void {
  const { engine, set, scanner } = assembler;
  engine.use(set);
  if (set) Object.assign(engine.host, printingHost(engine, set), instructionHost(engine, set, scanner, assembler));
}

export function startPass(assembler: Assembler, isFirst: boolean): void {
  const { engine, job, listing, placed } = assembler;
  engine.host = { ...statementHost(assembler), ...expressionHost(assembler) };
  attach(assembler);
  if (job.options.debug?.lines) (require('../debug/information') as typeof Debug).debugOf(assembler);
  const watchesAll = Boolean(listing ?? assembler.debug);
  engine.exports.startPass(...job.frames.load(job.file), isFirst, watchesAll, watchesAll || placed !== undefined);
  Object.assign(engine.host, job.startEditing?.(assembler));
  assembler.sync();
}

/** Reads the whole source, going on after each bad statement. It is false if it had to stop early. */
export function readStatements(assembler: Assembler): boolean {
  const { exports } = assembler.engine;
  for (let hasFailed = false; ; hasFailed = true) {
    try {
      if (hasFailed) exports.recover();
      while (exports.readStatements(BATCH));
      assembler.sync();
      return true;
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      if (!assembler.reportFault(error)) return false;
    }
  }
}
