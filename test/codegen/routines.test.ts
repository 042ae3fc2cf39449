/* How generated/ reads. What it does is tested by calling it, in test/api/ and test/instructions/. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { Named } from '../../codegen/views/naming';
import { root } from './support';

const generated = `${root}/generated`;
const read = (file: string) => readFileSync(`${generated}/${file}`, 'utf8');
const code = readdirSync(generated, { recursive: true, encoding: 'utf8' }).filter((file) =>
  /^api\.d\.ts$|^gfx\w+.(instructions.*|functions|guards|operands|options|spellings)\.ts$/.test(file),
);

/** An opcode's function, and all in its module that it leads to. */
function pathOf(file: string, opcode: string): string {
  const declarations = read(file).split(/\n\n(?=\S)/);
  const names = new Set([opcode]);
  const found: string[] = [];
  for (const name of names) {
    const text = declarations.find((each) => new RegExp(`^(export )?(function|const) ${name}\\b`, 'm').test(each))!;
    found.push(text.trim());
    for (const callee of text.match(/(?<![.\w])(choose|encode|read)[A-Z]\w+/g) ?? []) names.add(callee);
  }
  return found.join('\n\n');
}

// These show a reviewer what a change to a template does.
test.each([
  ['gfx1250/instructions/buffer.ts', 'bufferStoreB32'],
  ['gfx11/instructions/vop2.ts', 'vAddF32'],
  ['gfx940/instructions/scalar.ts', 'sCbranchScc1'],
])('%s: %s', (file, opcode) => expect(pathOf(file, opcode)).toMatchSnapshot());

test('the architecture shows generated code as it is', () => {
  const blocks = readFileSync(`${root}/docs/architecture.md`, 'utf8').match(/(?<=^```typescript\n)[^]*?(?=^```$)/gm)!;
  const text = read('gfx1250/instructions/buffer.ts') + read('gfx1250/operands.ts');
  expect(blocks).toHaveLength(4);
  for (const block of blocks) expect(text).toContain(block);
});

test('names are short, and none is told from another by a counter or a digest', () => {
  const names = code.flatMap(
    (file) => read(file).match(/(?<=^(?:export )?(?:function|const|interface|type) )\w+/gm) ?? [],
  );
  expect(names.length).toBeGreaterThan(1000);
  expect(names.filter((name) => /_\d+$|Hashed|Like[A-Z]/.test(name) || name.length > 52)).toEqual([]);
});

test('lines have the width of the rest of the project', () => {
  expect(code.length).toBeGreaterThan(100);
  expect(code.flatMap((file) => read(file).match(/^.{121,}/gm) ?? [])).toEqual([]);
});

test.each(['gfx1250/instructions/buffer.ts', 'gfx11/instructions/dual.ts', 'gfx9/instructions/flat-atomic.ts'])(
  '%s is as Prettier would leave it, although not all of it went through Prettier',
  (file) => {
    const prettier = [`${root}/node_modules/prettier/bin/prettier.cjs`, '--stdin-filepath', `${root}/sample.ts`];
    expect(execFileSync(process.execPath, prettier, { input: read(file), encoding: 'utf8' })).toBe(read(file));
  },
);

test('namesakes get the words in which they differ, and always distinct names', () => {
  const things = [
    { file: 'Vgpr', width: 'X2', hidden: 0 },
    { file: 'Vgpr', width: 'X4', hidden: 0 },
    { file: 'Sgpr', width: 'X2', hidden: 0 },
    { file: 'Sgpr', width: 'X2', hidden: 1 },
  ];
  const named = new Named(things, JSON.stringify, ({ file, width }) => ({
    stem: 'check',
    facets: Object.entries({ file, width }),
  }));
  expect(things.map((thing) => named.of(thing))).toEqual(['checkVgprX2', 'checkVgprX4', 'checkSgpr', 'checkSgprX2']);
});
