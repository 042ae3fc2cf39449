/** Every exported name and every flag is permanent. A line may be added to these snapshots, never removed. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { HELP } from '../../src/cli/flags/help';
import { parseFlags } from '../../src/cli/flags';

/** Members that the declarations hide. */
const INTERNAL = [
  'putInstructions',
  'aim',
  'checkLinked',
  'markRaw',
  'unlinked',
  'set',
  'reserve',
  'checkBound',
  'constructor',
];

const root = join(__dirname, '../..');

/** Types too, which leave no trace at run time. */
function exportsOf(path: string): string[] {
  const source = ts.createSourceFile(path, readFileSync(`${path}.ts`, 'utf8'), ts.ScriptTarget.Latest);
  return source.statements.flatMap((statement: any): string[] => {
    if (ts.isExportDeclaration(statement)) {
      const { exportClause, moduleSpecifier } = statement as any;
      return exportClause?.elements.map(({ name }) => name.text) ?? exportsOf(join(path, '..', moduleSpecifier.text));
    }
    if (!statement.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword)) return [];
    return (statement.declarationList?.declarations ?? [statement]).map(({ name }) => name.text);
  });
}

test.each([
  'src/index',
  'src/inspect/index',
  'src/service/index',
  ...['gfx600', 'gfx810', 'gfx942', 'gfx1100', 'gfx1250'].map((name) => `generated/entries/${name}`),
])('the names of %s', (path) => expect(exportsOf(join(root, path)).sort().join('\n')).toMatchSnapshot());

test('the paths of the package', () => {
  expect(Object.keys(require('../../package.json').exports)).toMatchSnapshot();
});

test('the members of a target and of a buffer', async () => {
  const { CodeBuffer, loadTarget } = require('../../src');
  const entry = exportsOf(join(root, 'generated/entries/gfx942'));
  const members = Object.keys(await loadTarget('gfx942')).filter(
    (name) => !entry.includes(name) && !INTERNAL.includes(name),
  );
  expect({
    target: members.sort(),
    buffer: Object.getOwnPropertyNames(CodeBuffer.prototype)
      .filter((name) => !INTERNAL.includes(name))
      .sort(),
  }).toMatchSnapshot();
});

test('the flags, each of which is in the help text and is taken', () => {
  const flags = [...new Set(HELP.match(/(?<=^ {2})-[\w-]+/gm))].sort();
  expect(flags).toMatchSnapshot();
  for (const flag of flags) {
    try {
      parseFlags([flag, 'x']);
    } catch (error) {
      expect((error as Error).message).not.toContain('Unknown command line argument');
    }
  }
  expect(() => parseFlags(['-absent'])).toThrow('Unknown command line argument');
});
