/** An editor's side of the protocol, for tests and benchmarks. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  createMessageConnection,
  type Diagnostic,
  type InitializeParams,
  type InitializeResult,
  type MessageConnection,
  type PublishDiagnosticsParams,
  type Range,
} from 'vscode-languageserver/node';

export class LspClient {
  readonly server: ChildProcessWithoutNullStreams;
  readonly connection: MessageConnection;
  private readonly versions = new Map<string, number>();
  private readonly waiting = new Map<string, (diagnostics: Diagnostic[]) => void>();

  constructor([program, ...words]: readonly string[]) {
    this.server = spawn(program, words, { env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined } });
    this.connection = createMessageConnection(this.server.stdout, this.server.stdin);
    this.connection.onNotification(
      'textDocument/publishDiagnostics',
      ({ uri, version, diagnostics }: PublishDiagnosticsParams) => {
        if (version === undefined || version === this.versions.get(uri)) this.waiting.get(uri)?.(diagnostics);
      },
    );
    this.connection.listen();
  }

  async initialize(params: Partial<InitializeParams> = {}): Promise<InitializeResult> {
    const result = await this.connection.sendRequest<InitializeResult>('initialize', {
      processId: null,
      rootUri: null,
      capabilities: {},
      ...params,
    });
    await this.connection.sendNotification('initialized', {});
    return result;
  }

  /** The next that come for a document's newest version. */
  diagnostics(uri: string): Promise<Diagnostic[]> {
    return new Promise((resolve) => this.waiting.set(uri, resolve));
  }

  open(uri: string, text: string): Promise<Diagnostic[]> {
    this.versions.set(uri, 1);
    void this.connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'amdgpu', version: 1, text },
    });
    return this.diagnostics(uri);
  }

  /** Without a range, it replaces all of the text. */
  edit(uri: string, text: string, range?: Range): Promise<Diagnostic[]> {
    const version = this.versions.get(uri)! + 1;
    this.versions.set(uri, version);
    void this.connection.sendNotification('textDocument/didChange', {
      textDocument: { uri, version },
      contentChanges: [{ range, text }],
    });
    return this.diagnostics(uri);
  }

  /** Returns the server's exit status. */
  async stop(): Promise<number> {
    const ended = once(this.server, 'exit');
    await this.connection.sendRequest('shutdown');
    await this.connection.sendNotification('exit');
    const [status] = await ended;
    this.connection.dispose();
    return status;
  }
}
