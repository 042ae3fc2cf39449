import type { Deferred, FixupKind, InstructionHost } from '../instruction/host';
import { InstructionParser } from '../instruction/parser';
import { type CodeObjectVersion, DEFAULT_CODE_OBJECT_VERSION, type OperatingSystem } from '../object/header';
import { type Section, SectionFlag } from '../object/model';
import { DOT } from '../syntax/characters';
import { ExpressionParser } from '../syntax/expression-parser';
import type { Integer } from '../syntax/integer';
import { Name, quoteName } from '../syntax/name';
import type { Scanner } from '../syntax/scanner';
import { SourceError } from '../syntax/source-error';
import type { InstructionSet } from '../target/load';
import type { TargetChoice } from '../target/select';
import { Conditions } from './conditions';
import { Evaluator } from './evaluator';
import { type Fixup, llvmKindOf } from './fixups';
import { outermostOffset, type Position } from './frame';
import type { Includes } from './includes';
import { type Block, type ExpansionBudget, Input } from './input';
import { Kernels } from './kernels';
import { LayoutGuesses } from './layout-guesses';
import { Budget, FatalError, LIMITS } from './limits';
import { Listing, withEncoding } from './listing';
import { Macros } from './macros/macros';
import type { AssembleOptions } from './options';
import { RegisterUse } from './register-use';
import { Reporter } from './reporter';
import { SourceScope } from './scope';
import { isDropped, Sections } from './sections';
import type { SourceFile } from './source-file';
import { strayCharacter } from './stray-character';
import { type SourceSymbol, type SymbolExpression, SymbolTable, type SymbolTerm } from './symbols';

/** What stays the same through all passes over a source. */
export interface Job {
  /** Absent while the source is only being searched for its `.amdgcn_target`. */
  readonly set: InstructionSet | undefined;
  readonly target: TargetChoice;
  /** The items of `-mattr`, which a source cannot overrule. */
  readonly attributes: readonly string[];
  readonly file: SourceFile;
  readonly options: AssembleOptions;
  readonly includes: Includes;
  readonly budget: ExpansionBudget;
}

/** An instruction for the line map. `at` is in the outermost file. */
export interface PlacedInstruction {
  readonly at: number;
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

const FIXUP_SIZES: Readonly<Record<FixupKind, number>> = { branch: 2, literal32: 4, literal64: 8 };

/** The state of one pass over a source, with what statements of every kind need. */
export class Assembler implements InstructionHost {
  /** `.amdgcn_target` may settle its xnack and sramecc. */
  target: TargetChoice;
  system: OperatingSystem;
  /** What the search for `.amdgcn_target` found. */
  declaredProcessor: string | undefined = undefined;
  codeObjectVersion: CodeObjectVersion = DEFAULT_CODE_OBJECT_VERSION;
  warnedOfPreprocessor: boolean = false;

  readonly input: Input;
  readonly scanner: Scanner;
  /** The name that the statement starts with, until a directive reads another. */
  readonly name: Name = new Name();
  readonly reporter: Reporter = new Reporter();
  readonly symbols: SymbolTable = new SymbolTable();
  readonly sections: Sections = new Sections();
  readonly macros: Macros = new Macros(this);
  readonly conditions: Conditions = new Conditions(this);
  readonly kernels: Kernels = new Kernels(this);
  readonly scope: SourceScope = new SourceScope(this);
  readonly evaluator: Evaluator = new Evaluator((name) => this.scope.functionNamed(name));
  readonly registerUse: RegisterUse = new RegisterUse();
  readonly guesses: LayoutGuesses;

  readonly fixups: Fixup[] = [];
  readonly explicitRelocations: ExplicitRelocation[] = [];
  readonly metadata: Block[] = [];
  readonly listing: Listing | undefined;
  readonly printed: Listing = new Listing();
  readonly placed: PlacedInstruction[] | undefined;

  private readonly expressions: ExpressionParser<SourceSymbol> = new ExpressionParser(this.scope);
  private parser: InstructionParser | undefined = undefined;
  private readonly pending = new Budget(LIMITS.fixups, 'too many values that are not known where they stand');
  /** The last expression that was not constant, and where it started, to explain an error about it. */
  private deferred: SymbolExpression | undefined = undefined;
  private deferredAt: number = -1;

  constructor(
    readonly job: Job,
    knownSizes: readonly Integer[],
  ) {
    const { set, options } = job;
    this.target = job.target;
    this.system = options.system ?? 'amdhsa';
    this.input = new Input(job.file, job.budget);
    this.scanner = this.input.scanner;
    if (set) this.use(set);
    this.guesses = new LayoutGuesses(knownSizes);
    this.listing = options.output === 'asm' ? new Listing() : undefined;
    this.placed = options.lineMap ? [] : undefined;
  }

  /** Assembles the instructions from here on for this set. */
  use(set: InstructionSet): void {
    this.parser = new InstructionParser(set, this);
    this.registerUse.follow(this.parser.highest);
  }

  expression(scanner: Scanner = this.scanner): SymbolTerm {
    const at = scanner.at;
    const term = this.expressions.expression(scanner, 0);
    return typeof term === 'object' ? this.defer(term, at) : term;
  }

  primaryExpression(scanner: Scanner): SymbolTerm {
    const at = scanner.at;
    const term = this.expressions.primary(scanner, 0);
    return typeof term === 'object' ? this.defer(term, at) : term;
  }

  private defer(expression: SymbolExpression, at: number): SymbolExpression {
    this.deferredAt = at;
    return (this.deferred = expression);
  }

  /** Takes an expression that must have its value by now. The distance between two labels above it has. */
  absolute(): Integer {
    const at = this.scanner.tokenStart();
    const term = this.expression();
    const value = typeof term === 'object' ? this.evaluator.evaluate(term, at).constant : term;
    if (value === undefined) throw new SourceError(at, 'expected absolute expression');
    return value;
  }

  /** A size, which may depend on labels that come later. Within `section`, an address counts as its offset. */
  sizeFrom(term: SymbolTerm, at: number, section?: Section): Integer {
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

  /** A position for something that is settled at the end. */
  keep(at: number): Position {
    this.pending.spend(1, at);
    return this.input.position(at);
  }

  fixup(kind: FixupKind, offset: number, value: Deferred, at: number): void {
    this.addFixup(kind, this.sections.current.base + offset, FIXUP_SIZES[kind], value as SymbolExpression, at);
  }

  addFixup(kind: Fixup['kind'], offset: number, size: number, value: SymbolTerm, at: number): Fixup {
    const { section } = this.sections.current;
    const fixup = { frame: this.keep(at).frame, at, section, offset, size, kind, value, listed: -1 };
    if (!isDropped(section)) this.fixups.push(fixup);
    return fixup;
  }

  instruction(at: number): void {
    const { scanner, parser } = this;
    if (this.kernels.open) this.kernels.interrupt(at);
    scanner.at = at;
    if (!parser) scanner.skipToEndOfStatement();
    else if (this.listing || this.placed) this.recordInstruction(parser, at);
    else parser.assemble(scanner, this.name, this.sections.current.code);
  }

  private recordInstruction(parser: InstructionParser, at: number): void {
    const { code, section, offset, base } = this.sections.current;
    const { listing } = this;
    const firstFixup = this.fixups.length;
    parser.assemble(this.scanner, this.name, code);
    const size = base + code.offset - offset;
    this.placed?.push({ at: outermostOffset({ frame: this.input.frame, at }), section, offset, size });
    if (!listing) return;

    const fixups = this.fixups.slice(firstFixup);
    let line = `\t${parser.listing()}`;
    if (this.job.options.showEncoding) {
      const shown = fixups.map((fixup) => ({
        offset: fixup.offset - offset,
        size: fixup.size,
        value: String(fixup.value),
        kind: llvmKindOf(fixup),
      }));
      line = withEncoding(line, code.view().subarray(offset - base), shown);
    }
    if (fixups.length === 0) return listing.add(line, at);
    const listed = listing.addRemovable(line, at);
    for (const fixup of fixups) fixup.listed = listed;
  }

  /** Defines the statement's name as a label. */
  defineLabel(at: number): void {
    const { name } = this;
    if (name.end - name.start === 1 && name.bytes[name.start] === DOT) {
      throw new SourceError(at, "invalid use of pseudo-symbol '.' as a label");
    }
    let symbol = this.symbols.obtain(name, at);
    if (symbol.kind === 'variable' && symbol.redefinable) symbol = this.symbols.supersede(symbol, name, at);
    if (symbol.kind !== 'undefined') throw new SourceError(at, `symbol '${symbol.name}' is already defined`);
    this.placeLabel(symbol, at);
    const inCode = this.sections.current.section.flags & SectionFlag.execute;
    if (inCode && !symbol.name.startsWith('.L')) this.registerUse.startStretch(symbol);
  }

  placeLabel(symbol: SourceSymbol, at: number): void {
    const { current } = this.sections;
    symbol.kind = 'label';
    symbol.section = current.section;
    symbol.offset = current.offset;
    this.listing?.add(`${quoteName(symbol.name)}:`, at);
  }

  /** Adds a directive to the listing. Callers ask `listing` first where making the text takes time. */
  list(text: string): void {
    this.listing?.add(`\t${text}`, this.input.statementStart);
  }

  /** Lists the statement from `at` as it is written. */
  listAsWritten(at: number): void {
    if (this.listing) this.list(this.scanner.text(at, this.scanner.at).trimEnd());
  }

  warn(at: number, message: string): void {
    this.reporter.report('warning', { frame: this.input.frame, at }, message);
  }

  /** Returns whether reading can go on. */
  reportFault(fault: SourceError): boolean {
    const { frame, statementStart } = this.input;
    const stray = fault instanceof FatalError ? undefined : strayCharacter(frame, statementStart);
    const { at, message } = stray ?? fault;
    this.reporter.error({ frame, at }, message.endsWith('absolute expression') ? message + this.causeAt(at) : message);
    this.deferred = undefined;
    return !((stray ?? fault) instanceof FatalError) && !this.reporter.overflowed;
  }

  /** Why the expression at an offset is no constant, if it is the last that was not. */
  private causeAt(at: number): string {
    const { deferred, deferredAt } = this;
    if (!deferred || deferredAt > at || deferredAt < this.input.statementStart) return '';
    const evaluation = this.evaluator.evaluate(deferred, at);
    return `: ${evaluation.constant === undefined ? evaluation.cause : 'an operand cannot depend on where labels are'}`;
  }

  /** Reports a fault and goes back to the statement's start, for a directive that has a block to pass over. */
  recoverInPlace(error: unknown): void {
    if (!(error instanceof SourceError) || error instanceof FatalError || this.reporter.overflowed) throw error;
    this.reportFault(error);
    this.scanner.at = this.input.statementStart;
  }

  attempt<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      this.recoverInPlace(error);
      return undefined;
    }
  }
}
