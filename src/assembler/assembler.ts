import { AssemblyFields, BodyFields } from '../../generated/engine/layout';
import { onDemand } from '../core/on-demand';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { FatalError, SourceError } from '../engine/source-error';
import { type CodeObjectVersion, DEFAULT_CODE_OBJECT_VERSION, type OperatingSystem } from '../object/header';
import type { ObjectSymbol, Section } from '../object/model';
import { type Integer, wrap } from '../syntax/integer';
import { HASH } from '../syntax/characters';
import { Scanner } from '../syntax/scanner';
import type { InstructionSet } from '../target/instruction-set';
import type { TargetChoice } from '../target/select';
import { Evaluator } from './expressions/evaluator';
import type { Block, Frames, Position } from './source/frames';
import type { Includes } from './source/includes';
import { LayoutGuesses } from './layout/guesses';
import { Budget, LIMITS } from './limits';
import { Listing } from './listing';
import type { AssembleOptions } from './options';
import { Reporter } from './reporter';
import { Sections } from './layout/sections';
import type { SourceFile } from './source/source-file';
import { type DeferredValue, Expression, type SourceSymbol, SymbolTable, type SymbolTerm } from './expressions/symbols';
import type * as Preprocessor from './source/preprocessor';
import type * as StrayCharacter from './source/stray-character';

const stray = onDemand((): typeof StrayCharacter => require('#assembler/source/stray-character'));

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
  /** Where code is checked or fixed: has the engine keep its fragments, and gives it any edits. */
  readonly startEditing?: (assembler: Assembler) => void;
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
  readonly settings: Map<string, DeferredValue>;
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
  /** Runs a directive that aligns or switches sections. A `.loc` that nothing has followed yet moves along. */
  carryRowOver(run: () => void, at: Address): void;
  /** Adds the tables to the sections, which are closed. */
  write(): void;
}

/** The host's part of one pass over a source, with what directives of every kind need. */
export class Assembler {
  /** `.amdgcn_target` may settle its xnack and sramecc, and its comment may choose another wave size. */
  target: TargetChoice;
  set: InstructionSet | undefined;
  /** What the search for `.amdgcn_target` found. */
  declaredProcessor: string | undefined = undefined;
  codeObjectVersion: CodeObjectVersion;
  /** What `.print` has printed. */
  printed: string = '';
  /** Only a source with lines or call frames has it. */
  debug: DebugRecorder | undefined = undefined;

  readonly engine: Engine;
  readonly scanner: Scanner;
  readonly reporter: Reporter;
  readonly sections: Sections;
  readonly symbols: SymbolTable;
  readonly evaluator: Evaluator;
  readonly guesses: LayoutGuesses;
  readonly explicitRelocations: ExplicitRelocation[] = [];
  readonly descriptors: Descriptor[] = [];
  readonly metadata: Block[] = [];
  /** What is left to do after the last statement: while sections can still grow, and once all their bytes are known. */
  readonly beforeClosing: (() => void)[] = [];
  readonly atEnd: (() => void)[] = [];
  readonly fileSymbols: ObjectSymbol[] = [];
  readonly listing: Listing | undefined;
  /** The engine's record of the pass. */
  private readonly assembly: Address;
  private readonly printedLength = new Budget(LIMITS.textLength, 'too much text to print');
  private lastKernel: KernelBlock | undefined = undefined;
  private chosenSystem!: OperatingSystem;
  private readonly warned = new Set<string>();

  constructor(
    readonly job: Job,
    knownSizes: readonly Integer[],
    isFirstPass: boolean,
  ) {
    const { engine, options } = job;
    this.engine = engine;
    this.assembly = engine.exports.startPass(isFirstPass);
    this.target = job.target;
    this.set = job.set;
    this.system = options.system ?? 'amdhsa';
    this.codeObjectVersion = options.codeObjectVersion ?? DEFAULT_CODE_OBJECT_VERSION;
    this.scanner = new Scanner(engine);
    this.reporter = new Reporter(engine, this.records('warnings'), job.frames, options.warnings);
    this.sections = new Sections(engine);
    this.symbols = new SymbolTable(engine, this.sections);
    this.evaluator = new Evaluator(this.symbols);
    this.guesses = new LayoutGuesses(knownSizes);
    this.listing = options.output === 'asm' ? new Listing(engine, this.assembly) : undefined;
    this.setFlag('lists', this.listing !== undefined);
    this.setFlag('showsEncoding', Boolean(options.showEncoding));
    this.setFlag('keepsPlaces', Boolean(options.lineMap || options.debug?.lines));
  }

  get statementStart(): Address {
    return this.engine.exports.statementStart();
  }

  get system(): OperatingSystem {
    return this.chosenSystem;
  }

  set system(system: OperatingSystem) {
    this.chosenSystem = system;
    this.setFlag('isForHsa', system === 'amdhsa');
  }

  /** The engine ends the block where code or data follows. */
  get openKernel(): KernelBlock | undefined {
    return this.engine.flag(this.assembly + AssemblyFields.isInKernel) ? this.lastKernel : undefined;
  }

  set openKernel(block: KernelBlock | undefined) {
    this.lastKernel = block;
    this.setFlag('isInKernel', block !== undefined);
  }

  setFlag(name: keyof typeof AssemblyFields, isSet: boolean): void {
    this.engine.setFlag(this.assembly + AssemblyFields[name], isSet);
  }

  /** The engine's `Buffer` of them. */
  records(name: 'fixups' | 'warnings' | 'places'): Address {
    return this.engine.int(this.assembly + AssemblyFields[name]);
  }

  /** What the engine has read: the address of a term, or else 0 and a constant. */
  termOf(term: Address, value: bigint): SymbolTerm {
    return term === 0 ? wrap(value) : new Expression(this.engine, term);
  }

  expression(): SymbolTerm {
    const { exports } = this.engine;
    return this.termOf(exports.readExpression(), exports.constant());
  }

  /** Takes an expression that must have its value by now. The distance between two labels above it has. */
  absolute(): Integer {
    return wrap(this.engine.exports.absolute());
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
      if (evaluation.constant === undefined && evaluation.final) {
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

  /** Takes the lines after the present one, and the name of the directive that closes them. */
  takeBlock(end: string, at: Address, unclosed: string = `expected directive ${end} not found`): Block {
    const { engine } = this;
    const body = engine.exports.takeForeignBlock(engine.exports.obtainName(...engine.put(end)));
    if (body === 0) throw new SourceError(at, unclosed);
    const block = { ...this.position(engine.int(body + BodyFields.start)), end: engine.int(body + BodyFields.end) };
    if (engine.bytes.subarray(block.at, block.end).includes(HASH)) {
      const { refuseDirectives } = require('#assembler/source/preprocessor') as typeof Preprocessor;
      refuseDirectives(engine.bytes, block.at, block.end, this.job.frames.fileName(block.frame));
    }
    return block;
  }

  /** Adds a directive to the listing. Callers ask `listing` first where making the text takes time. */
  list(text: string): void {
    this.listing?.add(`\t${text}`, this.statementStart);
  }

  /** Lists the statement from `at` as it is written. */
  listAsWritten(at: Address): void {
    if (this.listing) this.list(this.scanner.text(at, this.scanner.at).trimEnd());
  }

  print(text: string, at: Address): void {
    this.printedLength.spend(text.length + 1, at);
    this.printed += `${text}\n`;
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
  private causeOf(term: Address, at: Address): string {
    const evaluation = this.evaluator.evaluate(new Expression(this.engine, term), at);
    return evaluation.constant === undefined ? evaluation.cause : 'an operand cannot depend on where labels are';
  }
}
