import { readFileSync } from 'node:fs';
import ts from 'typescript';

const file = `${__dirname}/typed-use.ts`;
const source = readFileSync(file, 'utf8');
let text = source;
let version = 0;

const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getScriptFileNames: () => [file],
  getScriptVersion: (name) => String(name === file ? version : 0),
  getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(name === file ? text : (ts.sys.readFile(name) ?? '')),
  getCompilationSettings: () => ({
    strict: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Node16,
    types: [],
  }),
  getDefaultLibFileName: ts.getDefaultLibFilePath,
});

function errorsIn(content: string): string[] {
  text = content;
  version++;
  return service
    .getSemanticDiagnostics(file)
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'));
}

test('right calls compile, and wrong ones do not', () => {
  expect(errorsIn(source)).toEqual([]);
});

test('the messages name what is wrong', () => {
  const messages = errorsIn(source.replaceAll('@ts-expect-error', '')).join('\n');
  expect(messages).toContain("Argument of type 'Vgpr<1>' is not assignable to parameter of type 'Sgpr<1>'");
  expect(messages).toContain("Property 'bufferLoadB32' does not exist");
  expect(messages).toContain("'dlc' does not exist");
});

test('hover text opens with the assembly form, and gives the ranges', () => {
  errorsIn(source);
  const { documentation } = service.getQuickInfoAtPosition(file, source.indexOf('bufferLoadDword'))!;
  expect(ts.displayPartsToString(documentation)).toMatch(
    /^`buffer_load_dword vdata, vaddr, srsrc, soffset .*offset:0\.\.4095/,
  );
});
