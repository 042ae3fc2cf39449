/* The first routine of each format, as it stands in generated/: a change to a template shows here. */
import { readdirSync, readFileSync } from 'node:fs';

const routines = new Map<string, string>();
for (const generation of ['gfx6', 'gfx940', 'gfx10', 'gfx11', 'gfx1250']) {
  const folder = `${__dirname}/../../generated/${generation}/instructions`;
  for (const file of readdirSync(folder).sort()) {
    for (const [routine, format] of readFileSync(`${folder}/${file}`, 'utf8').matchAll(
      /^\/\*\* (\w+), as in [^]*?^ {0,2}};$/gm,
    )) {
      if (!routines.has(format)) routines.set(format, routine);
    }
  }
}

test.each([...routines.keys()].sort())('%s', (format) => {
  expect(routines.get(format)).toMatchSnapshot();
});
