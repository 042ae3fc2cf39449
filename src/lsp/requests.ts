/* Answers the editor's questions about a document. */

import * as lsp from 'vscode-languageserver';
import type { Location, OpenSource, Place, Position, Problem } from '../service';
import * as convert from './convert';
import { pathOf, type Workspace } from './workspace';

export const PROVIDERS: lsp.ServerCapabilities = {
  hoverProvider: true,
  completionProvider: { triggerCharacters: ['.', '\\'] },
  signatureHelpProvider: { triggerCharacters: [' ', ','] },
  definitionProvider: true,
  referencesProvider: true,
  documentSymbolProvider: true,
  codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix] },
  semanticTokensProvider: { legend: convert.LEGEND, full: true },
};

/** Each fix is assembled before it is offered, and a selection may hold hundreds of problems. */
const MOST_FIXED_PROBLEMS = 8;

const isBefore = (one: Position, other: Position): boolean =>
  (one.line - other.line || one.character - other.character) < 0;

/** Those that a range touches, then the others of its lines. */
function problemsAt({ problems }: OpenSource, file: string, { start, end }: lsp.Range): Problem[] {
  const misses = ({ range }: Problem): number => Number(isBefore(range.end, start) || isBefore(end, range.start));
  return problems
    .filter(
      (each): boolean => each.file === file && each.range.end.line >= start.line && each.range.start.line <= end.line,
    )
    .sort((one, other) => misses(one) - misses(other))
    .slice(0, MOST_FIXED_PROBLEMS);
}

const distinct = <Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(keyOf(item)), item])).values(),
];

function codeActions(
  workspace: Workspace,
  source: OpenSource,
  problems: readonly Problem[],
  client: lsp.ClientCapabilities,
): lsp.CodeAction[] {
  const hasVersions = Boolean(client.workspace?.workspaceEdit?.documentChanges);
  const actions = problems.flatMap((problem) =>
    source.fixes(problem).flatMap(({ title, edits, refusal }, index): lsp.CodeAction[] => {
      const action = {
        title,
        kind: lsp.CodeActionKind.QuickFix,
        diagnostics: [convert.toDiagnostic(workspace, problem)],
      };
      if (refusal === undefined)
        return [{ ...action, isPreferred: index === 0, edit: convert.toWorkspaceEdit(workspace, edits, hasVersions) }];
      return client.textDocument?.codeAction?.disabledSupport ? [{ ...action, disabled: { reason: refusal } }] : [];
    }),
  );
  return distinct(actions, ({ title, edit }) => [title, edit]);
}

export function answerRequests(
  connection: lsp.Connection,
  workspace: Workspace,
  client: () => lsp.ClientCapabilities,
): void {
  type Params = { readonly textDocument: lsp.TextDocumentIdentifier; readonly position?: lsp.Position };
  /** What each source says that the document is a part of. */
  const ask = async <Answer>(
    { textDocument, position }: Params,
    question: (source: OpenSource, place: Place) => Answer,
    most: number,
  ): Promise<Answer[]> => {
    const place = { line: 0, character: 0, ...position, file: pathOf(textDocument.uri) };
    return (await workspace.sourcesWith(place.file)).slice(0, most).map((source) => question(source, place));
  };
  const askFirst = async <Answer, Result>(
    params: Params,
    question: (source: OpenSource, place: Place) => Answer | undefined,
    toResult: (answer: Answer, supported: lsp.TextDocumentClientCapabilities) => Result,
  ): Promise<Result | null> => {
    const [answer] = await ask(params, question, 1);
    return answer === undefined ? null : toResult(answer, client().textDocument ?? {});
  };
  const locate = async (
    params: Params,
    question: (source: OpenSource, place: Place) => Location[],
  ): Promise<lsp.Location[]> =>
    distinct((await ask(params, question, Infinity)).flat(), (each) => each).map((each) =>
      convert.toLocation(workspace, each),
    );

  connection.onHover((params) => askFirst(params, (source, place) => source.hover(place), convert.toHover));
  connection.onCompletion((params) =>
    askFirst(params, (source, place) => source.completions(place), convert.toCompletionItems),
  );
  connection.onSignatureHelp((params) =>
    askFirst(params, (source, place) => source.signatureHelp(place), convert.toSignatureHelp),
  );
  connection.onDefinition((params) => locate(params, (source, place) => source.definitions(place)));
  connection.onReferences((params) =>
    locate(params, (source, place) => source.references(place, params.context?.includeDeclaration)),
  );
  connection.onDocumentSymbol((params) =>
    askFirst(
      params,
      (source, { file }) => source.outline(file),
      (entries, { documentSymbol }) =>
        documentSymbol?.hierarchicalDocumentSymbolSupport
          ? entries.map(convert.toDocumentSymbol)
          : convert.toFlatSymbols(params.textDocument.uri, entries),
    ),
  );
  connection.onCodeAction(async (params) => {
    const isWanted = params.context?.only?.includes(lsp.CodeActionKind.QuickFix) ?? true;
    const question = (source: OpenSource, { file }: Place): lsp.CodeAction[] =>
      codeActions(workspace, source, problemsAt(source, file, params.range), client());
    return isWanted ? (await ask(params, question, Infinity)).flat() : [];
  });
  connection.languages.semanticTokens.on(async (params) =>
    convert.toSemanticTokens((await ask(params, (source, { file }) => source.spans(file), 1)).flat()),
  );
}
