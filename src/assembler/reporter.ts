import { BufferFields, WarningFields, WarningSize } from '../../generated/engine/layout';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { type Diagnostic, underPolicy } from './diagnostic';
import type { Frames, Position } from './source/frames';
import { LIMITS } from './limits';
import type { AssembleOptions } from './options';

/** Collects diagnostics, up to their limits. */
export class Reporter {
  readonly diagnostics: Diagnostic[] = [];
  failed: boolean = false;
  /** Set once there are more errors than anyone would read. */
  overflowed: boolean = false;
  private readonly counts = { error: 0, warning: 0 };
  private readonly countsInExpansions = { error: 0, warning: 0 };

  /** @param pending The `Buffer` of the engine's own warnings. */
  constructor(
    private readonly engine: Engine,
    private readonly pending: Address,
    private readonly frames: Frames,
    private readonly warnings?: AssembleOptions['warnings'],
  ) {}

  /** Takes in what the engine has recorded so far. It comes before anything else is added, which keeps the order. */
  collect(): void {
    const { engine, pending } = this;
    if (engine.int(pending + BufferFields.size) === 0) return;
    const records: Address[] = [];
    engine.forEachRecord(pending, WarningSize, (record) => records.push(record));
    engine.setInt(pending + BufferFields.size, 0);
    for (const record of records) {
      const field = (name: keyof typeof WarningFields): number => engine.int(record + WarningFields[name]);
      const severity = engine.flag(record + WarningFields.isError) ? 'error' : 'warning';
      const message = engine.message(field('message'), field('quotes'), field('quotesEnd'));
      this.report(severity, { frame: field('frame'), at: field('at') }, message);
    }
  }

  /** @param complete Adds to the diagnostic, if that is within the limits. */
  report(
    severity: Diagnostic['severity'],
    position: Position,
    message: string,
    complete?: (plain: Diagnostic) => Diagnostic,
  ): void {
    this.collect();
    if (this.overflowed) return;
    const expanded = !this.frames.isOutermost(position.frame);
    const count = ++(expanded ? this.countsInExpansions : this.counts)[severity];
    const limit = expanded ? LIMITS.diagnosticsInExpansions : LIMITS.diagnostics;
    if (count > limit + 1) return;
    if (count > limit) {
      message = severity === 'error' ? `stopping after ${limit} errors` : `no more warnings are shown after ${limit}`;
      this.overflowed = severity === 'error';
    }
    const { file, line, column, text } = this.frames.note(position, message);
    const diagnostic = { severity, message, file, line, column, text, notes: this.frames.chain(position.frame) };
    this.add(complete && count <= limit ? complete(diagnostic) : diagnostic);
  }

  add(given: Diagnostic): void {
    this.collect();
    const diagnostic = underPolicy(given, this.warnings);
    if (!diagnostic) return;
    this.failed ||= diagnostic.severity === 'error';
    this.diagnostics.push(diagnostic);
  }

  error(position: Position, message: string): void {
    this.report('error', position, message);
  }
}
