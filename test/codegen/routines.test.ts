/* Samples of generated/, where a change to a template shows; and the names in all of it. */
import { readdirSync, readFileSync } from 'node:fs';
import { Named } from '../../codegen/views/naming';

const generated = `${__dirname}/../../generated`;
const read = (file: string) => readFileSync(`${generated}/${file}`, 'utf8');

const encoders = new Map<string, string>();
for (const generation of ['gfx6', 'gfx940', 'gfx10', 'gfx11', 'gfx1250']) {
  for (const file of readdirSync(`${generated}/${generation}/instructions`).sort()) {
    const text = read(`${generation}/instructions/${file}`);
    for (const [encoder, format] of text.matchAll(/^\/\*\* (\w+), as in .*\nconst encode[^]*?^};$/gm))
      if (!encoders.has(format)) encoders.set(format, encoder);
  }
}

test.each([...encoders.keys()].sort())('%s', (format) => {
  expect(encoders.get(format)).toMatchSnapshot();
});

test.each([
  ['gfx1250/instructions/buffer.ts', 'bufferLoadB32'],
  ['gfx11/instructions/vop2.ts', 'vAddF32'],
  ['gfx11/instructions/vop2.ts', 'vAddF32E64'],
  ['gfx11/instructions/vop2.ts', 'chooseLikeVAddF32'],
  ['gfx9/instructions/flat.ts', 'chooseLikeGlobalAtomicSwap'],
  ['gfx9/modifiers.ts', 'readMtbufModifiers'],
])('%s: %s', (file, name) => {
  const declaration = new RegExp(`^(?:\t*/\\*\\*.*\\n)?(\t*)(?:function|const) ${name}\\b[^]*?^\\1};?$`, 'm');
  expect(read(file).match(declaration)![0]).toMatchSnapshot();
});

test('no name is told from another by a counter or a digest', () => {
  const files = readdirSync(generated, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /^gfx.*\.ts$/.test(file),
  );
  const names = files.flatMap(
    (file) => read(file).match(/(?<=^(?:export )?(?:function|const|interface|type) )\w+/gm) ?? [],
  );
  expect(names.length).toBeGreaterThan(1000);
  expect(names.filter((name) => /_\d+$|^Shared\d|Hashed/.test(name))).toEqual([]);
});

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
