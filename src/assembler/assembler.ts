import { BodyFields } from '../../generated/engine/layout';
import { onDemand } from '../core/on-demand';
import type { Engine } from '../engine/engine';
import type { Address, TermNumber } from '../engine/exports';
import type { EditingHost } from '../engine/host';
import { SymbolSort } from '../engine/protocol';
import { FatalError, SourceError } from '../engine/source-error';
import { type CodeObjectVersion, DEFAULT_CODE_OBJECT_VERSION, type OperatingSystem } from '../object/header';
import { type ObjectSymbol, type Section, SectionFlag } from '../object/model';
import type { Integer } from '../syntax/integer';
import { HASH } from '../syntax/characters';
import { quoteName } from '../syntax/name';
import { Scanner } from '../syntax/scanner';
import type { InstructionSet } from '../target/instruction-set';
import type { TargetChoice } from '../target/select';
import { Evaluator } from './expressions/evaluator';
import type { Fixup } from './layout/fixups';
import type { Block, Frames, Position } from './source/frames';
import type { Includes } from './source/includes';
import { LayoutGuesses } from './layout/guesses';
import { Listing } from './listing';
import type { AssembleOptions } from './options';
import { Reporter } from './reporter';
import { Sections, type Subsection } from './layout/sections';
import type { SourceFile } from './source/source-file';
import { type SourceSymbol, SymbolTable, type SymbolTerm } from './expressions/symbols';
import { Terms } from './expressions/terms';
import type * as Preprocessor from './source/preprocessor';
import type * as Functions from './expressions/functions';
import type * as StrayCharacter from './source/stray-character';

const functions = onDemand((): typeof Functions => require('./expressions/functions'));
const stray = onDemand((): typeof StrayCharacter => require('./source/stray-character'));

/** What stays the same through all passes over a source. */
export interface Job {
  readonly engine: Engine;
  /** Absent while the source is only being searched for its `.amdgcn_target`. */
  readonly set: InstructionSet | undefined;
  readonly target: TargetChoice;
  /** The items of `-mattr`, which a source cannot overrule. */
  readonly attributes: readonly string[];
  readonly file: SourceFile;
  readonly options: AssembleOptions;
  readonly includes: Includes;
  readonly frames: Frames;
  /** Where code is checked or fixed: has the engine keep its fragments, and gives what writes any edits. */
  readonly startEditing?: (assembler: Assembler) => EditingHost | undefined;
}

/** An instruction for the line map. Its line is in the outermost file. */
export interface PlacedInstruction {
  readonly line: number;
  readonly section: Section;
  readonly offset: number;
  readonly size: number;
}

/** `.reloc`. */
export interface ExplicitRelocation extends Position {
  readonly section: Section;
  readonly place: SymbolTerm;
  readonly type: number;
  readonly value: SymbolTerm;
}

/** An `.amdhsa_kernel` block. */
export interface KernelBlock {
  readonly code: SourceSymbol;
  readonly position: Position;
  readonly settings: Map<string, { readonly value: SymbolTerm; readonly position: Position }>;
  /** Whether one of its lines had an error, after which a missing setting is no news. */
  faulty: boolean;
}

/** A block that has ended. Its values may depend on later lines, so it is packed at the end. */
export interface Descriptor extends KernelBlock {
  readonly section: Section;
  readonly offset: number;
  readonly end: Position;
}

/** Gathers what a source says for debuggers. */
export interface DebugRecorder {
  noteInstruction(at: Address, section: Section, offset: number): void;
  noteLabel(symbol: SourceSymbol, at: Address): void;
  /** Runs a directive that aligns or switches sections. A `.loc` that nothing has followed yet moves along. */
  carryRowOver(run: () => void, at: Address): void;
  /** Adds the tables to the sections, which are closed. */
  write(): void;
}

/** The state of one pass over a source beside the engine's, with what directives of every kind need. */
export class Assembler {
  /** `.amdgcn_target` may settle its xnack and sramecc, and its comment may choose another wave size. */
  target: TargetChoice;
  set: InstructionSet | undefined;
  system: OperatingSystem;
  /** What the search for `.amdgcn_target` found. */
  declaredProcessor: string | undefined = undefined;
  codeObjectVersion: CodeObjectVersion;
  openKernel: KernelBlock | undefined = undefined;
  private fragment: readonly [Subsection, start: number] | undefined = undefined;
  /** Only a source with lines or call frames has it. */
  debug: DebugRecorder | undefined = undefined;

  readonly engine: Engine;
  readonly scanner: Scanner;
  readonly reporter: Reporter;
  readonly sections: Sections = new Sections();
  readonly symbols: SymbolTable;
  readonly terms: Terms;
  readonly evaluator: Evaluator = new Evaluator((name) => this.functionNamed(name));
  readonly guesses: LayoutGuesses;
  /** All but the branches to a bare symbol, which the engine keeps. */
  readonly fixups: Fixup[] = [];
  readonly explicitRelocations: ExplicitRelocation[] = [];
  readonly descriptors: Descriptor[] = [];
  readonly metadata: Block[] = [];
  /** What is left to do after the last statement: while sections can still grow, and once all their bytes are known. */
  readonly beforeClosing: (() => void)[] = [];
  readonly atEnd: (() => void)[] = [];
  readonly fileSymbols: ObjectSymbol[] = [];
  readonly listing: Listing | undefined;
  readonly printed: Listing = new Listing();
  readonly placed: PlacedInstruction[] | undefined;
  private readonly warned = new Set<string>();

  constructor(
    readonly job: Job,
    knownSizes: readonly Integer[],
  ) {
    const { engine, options } = job;
    this.target = job.target;
    this.set = job.set;
    this.system = options.system ?? 'amdhsa';
    this.codeObjectVersion = options.codeObjectVersion ?? DEFAULT_CODE_OBJECT_VERSION;
    this.engine = engine;
    this.scanner = new Scanner(engine);
    this.reporter = new Reporter(job.frames, options.warnings);
    this.symbols = new SymbolTable(engine, this.sections);
    this.terms = new Terms(engine, this.symbols);
    this.guesses = new LayoutGuesses(knownSizes);
    this.listing = options.output === 'asm' ? new Listing() : undefined;
    this.placed = options.lineMap ? [] : undefined;
  }

  get statementStart(): Address {
    return this.engine.exports.statementStart();
  }

  functionNamed(name: string): Functions.ExpressionFunction | undefined {
    return functions().expressionFunction(this.target, name);
  }

  /** Takes the code that the engine has gathered, and tells it where the next goes. It comes before and after any writing. */
  sync(): void {
    const { engine, sections } = this;
    const { exports } = engine;
    const code = engine.bytes.subarray(exports.gatheredCode(), exports.gatheredEnd());
    if (code.length > 0) sections.appendBytes(code, this.statementStart);
    const { section, offset } = sections.current;
    exports.setPlace(
      sections.numberOf(section),
      offset,
      (section.flags & SectionFlag.execute) !== 0,
      this.fixups.length,
    );
  }

  /** Starts a fragment of the engine's record, and returns whether there is one: only code that is checked or fixed has. */
  beginFragment(at: Address): boolean {
    const { current } = this.sections;
    if (!this.job.startEditing || !(current.section.flags & SectionFlag.execute)) return false;
    this.engine.exports.beginFragment(at);
    this.sync();
    this.fragment = [current, current.offset];
    return true;
  }

  endFragment(isInstruction: boolean): void {
    const [subsection, start] = this.fragment!;
    this.sync();
    this.engine.exports.endFragment(subsection.offset - start, isInstruction);
  }

  expression(): SymbolTerm {
    const { exports } = this.engine;
    return this.terms.of(exports.readExpression(), exports.constant());
  }

  /** Takes an expression that must have its value by now. The distance between two labels above it has. */
  absolute(): Integer {
    const at = this.scanner.tokenStart();
    return this.valueNow(this.expression(), at);
  }

  valueNow(term: SymbolTerm, at: Address): Integer {
    const value = typeof term === 'object' ? this.evaluator.evaluate(term, at).constant : term;
    if (value === undefined) throw new SourceError(at, 'expected absolute expression');
    return value;
  }

  /** A size, which may depend on labels that come later. Within `section`, an address counts as its offset. */
  sizeFrom(term: SymbolTerm, at: Address, section?: Section): Integer {
    if (typeof term !== 'object') return term;
    const { evaluator } = this;
    const position = this.keep(at);
    const workOut = (): Integer | undefined => {
      const evaluation = evaluator.evaluate(term, at);
      const { plus, minus, specifier, constant } = evaluation.value ?? { constant: 0 };
      if (section && plus?.section === section && !minus && !specifier) return plus.offset + Number(constant);
      if (evaluation.constant === undefined && evaluator.final) {
        this.reporter.error(position, `expected assembly-time absolute expression: ${evaluation.cause}`);
      }
      return evaluation.constant;
    };
    return workOut() ?? this.guesses.guess(position, workOut);
  }

  /** A position that lasts only as long as the present statement. */
  position(at: Address): Position {
    return { frame: this.engine.exports.frame(), at };
  }

  /** A position for something that is settled at the end. */
  keep(at: Address): Position {
    return { frame: this.engine.exports.keepPosition(at), at };
  }

  addFixup(kind: Fixup['kind'], offset: number, size: number, value: SymbolTerm, at: Address): Fixup {
    const { section } = this.sections.current;
    const fixup = { frame: this.keep(at).frame, at, section, offset, size, kind, value, listed: -1 };
    this.fixups.push(fixup);
    return fixup;
  }

  /** Takes the lines after the present one, and the name of the directive that closes them. */
  takeBlock(end: string, at: Address, unclosed: string): Block {
    const { engine } = this;
    const body = engine.exports.takeForeignBlock(engine.exports.obtainName(...engine.put(end)));
    if (body === 0) throw new SourceError(at, unclosed);
    const block = { ...this.position(engine.int(body + BodyFields.start)), end: engine.int(body + BodyFields.end) };
    if (engine.bytes.subarray(block.at, block.end).includes(HASH)) {
      const { refuseDirectives } = require('./source/preprocessor') as typeof Preprocessor;
      refuseDirectives(engine.bytes, block.at, block.end, this.job.frames.fileName(block.frame));
    }
    return block;
  }

  placeLabel(symbol: SourceSymbol, at: Address): SourceSymbol {
    this.sync();
    const { section, offset } = this.sections.current;
    this.listing?.add(`${quoteName(symbol.name)}:`, at);
    return symbol.define(SymbolSort.label, offset, section);
  }

  /** Adds a directive to the listing. Callers ask `listing` first where making the text takes time. */
  list(text: string): void {
    this.listing?.add(`\t${text}`, this.statementStart);
  }

  /** Lists the statement from `at` as it is written. */
  listAsWritten(at: Address): void {
    if (this.listing) this.list(this.scanner.text(at, this.scanner.at).trimEnd());
  }

  warn(at: Address, message: string): void {
    this.reporter.report('warning', this.position(at), message);
  }

  /** For what would be said of a thousand lines. */
  warnOnce(at: Address, message: string): void {
    if (!this.warned.has(message)) this.warn(at, message);
    this.warned.add(message);
  }

  /** Returns whether reading can go on. It leaves the scanner at the statement's start. */
  reportFault(fault: SourceError): boolean {
    const { scanner, statementStart } = this;
    const character = fault instanceof FatalError ? undefined : stray().strayCharacter(scanner, statementStart);
    const { at, message } = character ?? fault;
    const term = this.engine.exports.lastTermSince(statementStart, at);
    const cause = term !== 0 && message.endsWith('absolute expression') ? `: ${this.causeOf(term, at)}` : '';
    this.reporter.error(this.position(at), message + cause);
    scanner.at = statementStart;
    return !((character ?? fault) instanceof FatalError) && !this.reporter.overflowed;
  }

  /** Why an expression is no constant. */
  private causeOf(term: TermNumber, at: Address): string {
    const evaluation = this.evaluator.evaluate(this.terms.tree(term), at);
    return evaluation.constant === undefined ? evaluation.cause : 'an operand cannot depend on where labels are';
  }
}
