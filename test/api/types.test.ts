import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const file = `${__dirname}/typed-use.ts`;
const declarations = join(__dirname, '../../generated/api.d.ts');
const source = readFileSync(file, 'utf8');
const targetSource = readFileSync(`${__dirname}/target-use.ts`, 'utf8');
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
    resolveJsonModule: true,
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

test('a target has the types of the processors that its name may stand for', () => {
  expect(errorsIn(targetSource)).toEqual([]);
  const messages = errorsIn(targetSource.replaceAll('@ts-expect-error', '')).join('\n');
  expect(messages).toContain(`Property 'vAddF23' does not exist on type 'Emit<"gfx942">'. Did you mean 'vAddF32'?`);
}, 180_000);

test.each([
  ['emit.globalLoadB32(code, v(1), v.x2(2), off)', 'global_load_dword vdst'],
  ['emit.sCbranchScc1', 's_cbranch_scc1'],
  ['emit.vMfmaF32_16x16x4F32', 'v_mfma_f32_16x16x4_f32 vdst, src0'],
])('on a target, %s has hover text', (call, form) => {
  errorsIn(targetSource);
  const { documentation } = service.getQuickInfoAtPosition(file, targetSource.indexOf(call) + 'emit.'.length)!;
  expect(ts.displayPartsToString(documentation)).toContain(form);
});

// `tsc` skips the file, as it does all declarations.
test('the declarations of the instructions are sound, and no function has more overloads than a union reads', () => {
  errorsIn(source);
  expect(service.getSemanticDiagnostics(declarations).map(({ messageText }) => messageText)).toEqual([]);
  const names = readFileSync(declarations, 'utf8').match(/^ {2}\w+(?=\()|^interface/gm)!;
  const runs = names.filter(
    (name, at) => name !== 'interface' && names.slice(at, at + 7).join() === Array(7).fill(name).join(),
  );
  expect(runs).toEqual([]);
}, 180_000);
