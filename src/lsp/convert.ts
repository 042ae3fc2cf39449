/* The service's answers in the protocol's terms. Both count lines and UTF-16 units from 0. */

import * as lsp from 'vscode-languageserver';
import { groupBy } from '../core/group';
import type {
  Completions,
  Hover,
  Location,
  OutlineEntry,
  Problem,
  Role,
  SignatureHelp,
  Span,
  TextEdit,
} from '../service';
import type { Workspace } from './workspace';

/** What the editor can show. */
type Supported = lsp.TextDocumentClientCapabilities;

export const SERVER_NAME = 'amdgpu-mc';

const { CompletionItemKind: Item, SemanticTokenTypes: Token, SymbolKind } = lsp;

const KINDS: Record<Role, readonly [lsp.SemanticTokenTypes, lsp.CompletionItemKind]> = {
  comment: [Token.comment, Item.Text],
  string: [Token.string, Item.Text],
  number: [Token.number, Item.Value],
  label: [Token.function, Item.Function],
  symbol: [Token.enumMember, Item.Constant],
  macro: [Token.macro, Item.Method],
  parameter: [Token.parameter, Item.Variable],
  directive: [Token.decorator, Item.Keyword],
  mnemonic: [Token.keyword, Item.Operator],
  register: [Token.variable, Item.Variable],
  modifier: [Token.property, Item.Property],
  keyword: [Token.type, Item.EnumMember],
};
const ROLES = Object.keys(KINDS) as Role[];
const SYMBOL_KINDS = { label: SymbolKind.Function, symbol: SymbolKind.Constant, macro: SymbolKind.Method } as const;

export const LEGEND: lsp.SemanticTokensLegend = { tokenTypes: ROLES.map((role) => KINDS[role][0]), tokenModifiers: [] };

export const toLocation = (workspace: Workspace, { file, range }: Location): lsp.Location => ({
  uri: workspace.uriOf(file),
  range,
});

export const toDiagnostic = (
  workspace: Workspace,
  { range, severity, message, code, related }: Problem,
): lsp.Diagnostic => ({
  range,
  severity: severity === 'error' ? lsp.DiagnosticSeverity.Error : lsp.DiagnosticSeverity.Warning,
  message,
  code,
  source: SERVER_NAME,
  relatedInformation: related.map((each) => ({ location: toLocation(workspace, each), message: each.message })),
});

/** With versions, an editor refuses an edit of text that has changed since. */
export function toWorkspaceEdit(
  workspace: Workspace,
  edits: readonly TextEdit[],
  hasVersions: boolean,
): lsp.WorkspaceEdit {
  const documentChanges = Array.from(
    groupBy(edits, ({ file }) => file),
    ([file, own]) => ({
      textDocument: { uri: workspace.uriOf(file), version: workspace.versionOf(file) ?? null },
      edits: own.map(({ range, text }): lsp.TextEdit => ({ range, newText: text })),
    }),
  );
  if (hasVersions) return { documentChanges };
  return { changes: Object.fromEntries(documentChanges.map((each) => [each.textDocument.uri, each.edits])) };
}

/** A source's own names must not become markup. */
function toMarkdown({ text, isCode }: Hover['paragraphs'][number]): string {
  if (!isCode) return text.replace(/[\\`*[\]<>&~]|\b_+|_+\b/g, (found): string => found.replace(/./g, '\\$&'));
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }): number => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

export function toHover({ range, paragraphs }: Hover, { hover }: Supported): lsp.Hover {
  const hasMarkdown = hover?.contentFormat?.includes(lsp.MarkupKind.Markdown);
  const value = paragraphs.map((each): string => (hasMarkdown ? toMarkdown(each) : each.text)).join('\n\n');
  return { range, contents: { kind: hasMarkdown ? lsp.MarkupKind.Markdown : lsp.MarkupKind.PlainText, value } };
}

export const toCompletionItems = ({ range, items }: Completions): lsp.CompletionItem[] =>
  items.map(({ label, role, detail }) => ({
    label,
    detail,
    kind: KINDS[role][1],
    textEdit: { range, newText: label },
  }));

export const toSignatureHelp = (
  { signatures, active }: SignatureHelp,
  { signatureHelp }: Supported,
): lsp.SignatureHelp => ({
  activeSignature: active,
  activeParameter: signatures[active].active,
  signatures: signatures.map(({ label, detail, parameters, active: activeParameter }) => ({
    label,
    documentation: detail,
    activeParameter,
    parameters: parameters.map(({ start, end, detail: documentation }) => ({
      label: signatureHelp?.signatureInformation?.parameterInformation?.labelOffsetSupport
        ? [start, end]
        : label.slice(start, end),
      documentation,
    })),
  })),
});

export const toDocumentSymbol = ({ name, kind, range, nameRange, children }: OutlineEntry): lsp.DocumentSymbol => ({
  name,
  detail: kind,
  kind: SYMBOL_KINDS[kind],
  range,
  selectionRange: nameRange,
  children: children.map(toDocumentSymbol),
});

/** For an editor that takes no tree. */
export const toFlatSymbols = (
  uri: string,
  entries: readonly OutlineEntry[],
  containerName?: string,
): lsp.SymbolInformation[] =>
  entries.flatMap(({ name, kind, range, children }) => [
    { name, kind: SYMBOL_KINDS[kind], location: { uri, range }, containerName },
    ...toFlatSymbols(uri, children, name),
  ]);

export function toSemanticTokens(spans: readonly Span[]): lsp.SemanticTokens {
  const builder = new lsp.SemanticTokensBuilder();
  for (const { line, character, length, role } of spans) builder.push(line, character, length, ROLES.indexOf(role), 0);
  return { data: builder.build().data };
}
