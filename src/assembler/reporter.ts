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

  constructor(
    private readonly frames: Frames,
    private readonly warnings?: AssembleOptions['warnings'],
  ) {}

  /** @param complete Adds to the diagnostic, if that is within the limits. */
  report(
    severity: Diagnostic['severity'],
    position: Position,
    message: string,
    complete?: (plain: Diagnostic) => Diagnostic,
  ): void {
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
    const diagnostic = underPolicy(given, this.warnings);
    if (!diagnostic) return;
    this.failed ||= diagnostic.severity === 'error';
    this.diagnostics.push(diagnostic);
  }

  error(position: Position, message: string): void {
    this.report('error', position, message);
  }
}
