import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const root = join(__dirname, '../..');
const files = ['src', 'codegen', 'engine'].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => join(folder, name)),
);

/** Types and parts that are loaded later count too. */
function importsOf(file: string): string[] {
  const names = readFileSync(join(root, file), 'utf8').matchAll(/(?:from |require\(|import\()'([.#][^']*?)(?:\.js)?'/g);
  const paths = Array.from(names, ([, name]) =>
    name.startsWith('#') ? join('src', name.slice(1)) : join(dirname(file), name),
  );
  return paths.flatMap((path) => [`${path}.ts`, join(path, 'index.ts')].filter((each) => files.includes(each)));
}

test('no files import each other in a circle', () => {
  const circles: string[] = [];
  const done = new Set<string>();
  const visit = (file: string, path: string[]) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    else if (!done.has(file)) {
      for (const next of new Set(importsOf(file))) visit(next, [...path, file]);
      done.add(file);
    }
  };
  for (const file of files) visit(file, []);
  expect(importsOf('src/cli/main.ts')).toContain('src/cli/command.ts');
  expect(importsOf('src/core/refuse.ts')).toContain('src/core/call-fault.ts');
  expect(circles).toEqual([]);
});
