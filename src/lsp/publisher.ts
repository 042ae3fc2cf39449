/* Sends the editor the diagnostics that have changed. */

import { type Connection, type Diagnostic, DiagnosticSeverity, Range } from 'vscode-languageserver';
import { cached } from '../core/cached';
import { SERVER_NAME, toDiagnostic } from './convert';
import type { Opened, Workspace } from './workspace';

/** Long enough for the edits that are already waiting to be read, so that only the last is assembled. */
const PAUSE_MS = 2;

export class Publisher {
  /** By URI: what the editor has, as JSON. */
  private published = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined = undefined;

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
  ) {}

  schedule(): void {
    clearTimeout(this.timer);
    const timer = setTimeout(async () => {
      const roots = await this.workspace.roots();
      if (this.timer === timer) this.publish(roots);
    }, PAUSE_MS);
    this.timer = timer;
  }

  /** By file. Two sources can find the same fault in a file that both include. */
  private gather(roots: readonly Opened[]): Map<string, Map<string, Diagnostic>> {
    const byFile = new Map<string, Map<string, Diagnostic>>();
    const listOf = (file: string): Map<string, Diagnostic> => cached(byFile, file, () => new Map());
    const add = (file: string, diagnostic: Diagnostic): unknown =>
      listOf(file).set(JSON.stringify([diagnostic.range, diagnostic.message]), diagnostic);
    for (const root of roots) {
      if ('failure' in root) {
        add(root.file, {
          range: Range.create(0, 0, 0, 0),
          severity: DiagnosticSeverity.Error,
          message: root.failure,
          source: SERVER_NAME,
        });
        continue;
      }
      // An open document is also told that it has none.
      for (const file of [root.file, ...root.includedFiles])
        if (this.workspace.versionOf(file) !== undefined) listOf(file);
      for (const problem of root.problems) add(problem.file, toDiagnostic(this.workspace, problem));
    }
    return byFile;
  }

  private publish(roots: readonly Opened[]): void {
    const { connection, workspace, published: earlier } = this;
    this.published = new Map();
    for (const [file, list] of this.gather(roots)) {
      const message = {
        uri: workspace.uriOf(file),
        version: workspace.versionOf(file),
        diagnostics: [...list.values()],
      };
      this.published.set(message.uri, JSON.stringify(message));
      if (this.published.get(message.uri) !== earlier.get(message.uri)) void connection.sendDiagnostics(message);
    }
    for (const uri of earlier.keys())
      if (!this.published.has(uri)) void connection.sendDiagnostics({ uri, diagnostics: [] });
  }
}
