/* A source with the files that it includes. Each is read once, so that all answers are about the same text. */

import { cached } from '../core/cached';
import type { AssembleOptions, IncludeResolver, Source } from '../assembler/options';
import { withName } from '../assembler/source/includes';
import { groupBy } from '../core/group';
import { readStatements, type Statement, statementIndexAt } from './syntax/statements';
import { unquoted } from './syntax/tokens';
import { type Place, SourceText, type Splice } from './text';

export interface SourceOptions {
  /** What locations call the source, and what `include` is told. */
  readonly file?: string;
  /** A processor or a target ID, for a source without `.amdgcn_target`. */
  readonly target?: string;
  /** Whether `target` applies whatever the source names. An `.amdgcn_target` for another is then an error. */
  readonly forcesTarget?: boolean;
  /** Whether hex, dumps and llvm-objdump's output may stand among the statements of the source itself. */
  readonly pasted?: boolean;
  /** As `-mattr` takes them. They are left out where the source names another processor than `target` does. */
  readonly features?: readonly string[];
  readonly symbols?: AssembleOptions['symbols'];
  /** Locations call a file by the name that this returns. */
  readonly include?: IncludeResolver;
  /** Wraps each run of the assembler, so that a front can stop one that takes too long, by throwing. */
  readonly guard?: <Result>(run: () => Result) => Result;
}

/** The C preprocessor's. Diagnostics would follow it, and name lines that are not the editor's. */
const LINE_MARKER = /^([ \t\ufeff]*)#(?=(?:line)?[ \t]+\d)/gm;

const withoutLineMarkers = (text: string): string => (text.includes('#') ? text.replace(LINE_MARKER, '$1;') : text);

export class Project {
  readonly main: SourceText;
  private readonly contents = new Map<string, Source>();
  private readonly resolved = new Map<string, string | undefined>();
  private readonly texts = new Map<string, SourceText>();
  private readonly statements = new Map<SourceText, readonly Statement[]>();
  /** The files that the assembler has asked for. */
  private readonly assembled = new Set<string>();
  private knownSources: readonly SourceText[] | undefined = undefined;

  constructor(
    text: string,
    readonly options: SourceOptions,
  ) {
    this.main = new SourceText(options.file ?? '<source>', text);
    this.contents.set(this.main.file, text);
    this.texts.set(this.main.file, this.main);
  }

  get assembledFiles(): string[] {
    return [...this.assembled];
  }

  /** The source, then all that it includes, in branches that are not taken too. */
  get sources(): readonly SourceText[] {
    if (this.knownSources) return this.knownSources;
    const found = new Set([this.main]);
    for (const source of found) {
      for (const statement of this.statementsOf(source)) {
        if (statement.keyword !== '.include') continue;
        for (const file of this.filesIncludedBy(statement)) found.add(file);
      }
    }
    return (this.knownSources = [...found]);
  }

  /** Where the name is a macro's argument, it is any text that the assembler has asked for. */
  filesIncludedBy({ operands: [name], source }: Statement): SourceText[] {
    if (name === undefined) return [];
    const file = this.resolve(unquoted(name), source.file);
    if (file !== undefined) return [this.sourceNamed(file)!];
    const all = name.text.includes('\\') ? this.assembledFiles.map((each) => this.sourceNamed(each)!) : [];
    return all.filter(({ text }): boolean => !text.includes('\0'));
  }

  sourceNamed(file: string): SourceText | undefined {
    const content = this.contents.get(file);
    if (content !== undefined && !this.texts.has(file))
      this.texts.set(
        file,
        new SourceText(file, typeof content === 'string' ? content : new TextDecoder().decode(content)),
      );
    return this.texts.get(file);
  }

  statementsOf(source: SourceText): readonly Statement[] {
    return cached(this.statements, source, () => readStatements(source));
  }

  /** Nothing for a file that is no part of the project. */
  statementAt(place: Place): { statement: Statement; offset: number } | undefined {
    const source = this.sourceNamed(place.file) ?? this.sources.find(({ file }): boolean => file === place.file);
    if (!source) return undefined;
    const [statements, offset] = [this.statementsOf(source), source.offsetAt(place)];
    return { statement: statements[statementIndexAt(statements, offset)], offset };
  }

  /** Gives `run` what the assembler needs to read the project, with some changes made to it. */
  withInput<Result>(splices: readonly Splice[], run: (text: string, options: AssembleOptions) => Result): Result {
    const { include: resolver, symbols, guard = (work) => work() } = this.options;
    const changed = groupBy(splices, ({ source }): string => source.file);
    const contentOf = (file: string): Source => {
      const own = changed.get(file);
      return own ? own[0].source.spliced(own) : this.contents.get(file)!;
    };
    const include: IncludeResolver = (name, from) => {
      const file = this.resolve(name, from);
      if (file === undefined) return undefined;
      this.assembled.add(file);
      return { name: file, content: contentOf(file) };
    };
    const text = withoutLineMarkers(contentOf(this.main.file) as string);
    return guard(() => run(text, { output: 'null', fileName: this.main.file, symbols, include: resolver && include }));
  }

  private resolve(name: string, from: string): string | undefined {
    const key = `${from}\0${name}`;
    if (!this.resolved.has(key)) {
      const answer = this.options.include?.(name, from);
      const found = answer === undefined || answer === null ? undefined : withName(answer, name);
      if (found && !this.contents.has(found.name)) this.contents.set(found.name, found.content);
      this.resolved.set(key, found?.name);
    }
    return this.resolved.get(key);
  }
}
