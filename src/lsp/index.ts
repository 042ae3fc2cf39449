/* `amdgpu-mc -lsp`: a language server on standard input and output. Nothing else loads it or its libraries. */

import { isAbsolute } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import {
  type ClientCapabilities,
  MessageType,
  ShowMessageNotification,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver';
import { createConnection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { version } from '../../package.json';
import { SERVER_NAME } from './convert';
import { onlyMessages } from './framing';
import { Publisher } from './publisher';
import { answerRequests, PROVIDERS } from './requests';
import { SECTION, type Settings, withSettings } from './settings';
import { pathOf, Workspace } from './workspace';

/** How long the first diagnostics wait for an editor that is asked for its settings. */
const SETTINGS_WAIT_MS = 1000;

/** The process ends when the editor says so, or when its input does. */
export function serve(fromFlags: Settings): void {
  const connection = createConnection(process.stdin.pipe(onlyMessages()), process.stdout);
  const documents = new TextDocuments(TextDocument);
  let [initial, settings] = [fromFlags, fromFlags];
  let client: ClientCapabilities = {};
  const workspace = new Workspace(documents, () => settings);
  const publisher = new Publisher(connection, workspace);

  const report = (message: string): void =>
    void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Error, message });
  const checkAllAgain = (): void => {
    workspace.forgetAll();
    publisher.schedule();
  };
  /** Some editors send their settings, and others wait to be asked. */
  const configure = async (sent?: Record<string, unknown>): Promise<void> => {
    const ask = (): Promise<unknown> => connection.workspace.getConfiguration(SECTION).catch(() => undefined);
    const isSent = sent?.[SECTION] !== undefined || !client.workspace?.configuration;
    settings = withSettings(initial, isSent ? (sent?.[SECTION] ?? sent) : await ask(), report);
    checkAllAgain();
  };

  connection.onInitialize(({ capabilities, initializationOptions, workspaceFolders, rootUri }) => {
    client = capabilities ?? {};
    settings = initial = withSettings(fromFlags, initializationOptions, report);
    const folder = pathOf(workspaceFolders?.[0]?.uri ?? rootUri ?? '');
    if (isAbsolute(folder)) workspace.folder = folder;
    const textDocumentSync = { openClose: true, change: TextDocumentSyncKind.Incremental, save: true } as const;
    return { capabilities: { textDocumentSync, ...PROVIDERS }, serverInfo: { name: SERVER_NAME, version } };
  });
  connection.onInitialized(() => (workspace.ready = Promise.race([configure(), setTimeout(SETTINGS_WAIT_MS)])));
  connection.onDidChangeConfiguration((change) => void configure(change?.settings));
  connection.onDidChangeWatchedFiles(checkAllAgain);
  documents.onDidSave(checkAllAgain);
  documents.onDidChangeContent(({ document }) => {
    workspace.noteChange(document.uri);
    publisher.schedule();
  });
  documents.onDidClose(({ document }) => {
    workspace.noteClosing(document.uri);
    publisher.schedule();
  });
  answerRequests(connection, workspace, () => client);
  documents.listen(connection);
  connection.listen();
}
